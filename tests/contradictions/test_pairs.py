import pytest

from tests.benchmarks import contradictions as benchmark


def memory(title, kind="decision", **fields):
    return {"title": title, "kind": kind, **fields}


QUEUE = memory("Redis as the job queue", "rejection", instead="Postgres")
NO_REQUESTS = memory("One HTTP client", "constraint", triggers=["package:requests"])
NO_PUSH = memory("Keep history", "constraint", triggers=["command:git push --force"])
OPPOSED = [
    (memory("Backups must be encrypted"), memory("Leave backups unencrypted")),
    (memory("Tests use WAL mode"), memory("Tests must not use WAL mode")),
    (memory("Enable WAL mode in tests"), memory("Disable WAL mode in tests")),
    (memory("Always squash merges"), memory("Don't squash merges")),
    (memory("Use tabs, not spaces"), memory("Use spaces, not tabs")),
    (memory("Use pnpm"), memory("Never use pnpm", "constraint")),
    (memory("Use Redis for the job queue"), QUEUE),
    (memory("Use Kafka for events"), memory("Use Kafka for events", status="rejected")),
    (
        memory("Put orders in MongoDB"),
        memory("Orders use Postgres", body="**Rejected:** MongoDB"),
    ),
    (memory("Fetch feeds with requests"), NO_REQUESTS),
    (memory("Tidy branches", body="Run `git push --force` after a rebase."), NO_PUSH),
    (memory("Edit gen/api.py by hand"), memory("Generated", triggers=["edit:gen/**"])),
]
AGREED = [
    (memory("Use Redis for caching"), QUEUE),
    (memory("Sessions are cached in Redis"), QUEUE),
    (memory("Use Postgres for the job queue, not Redis"), QUEUE),
    (memory("Production uses WAL mode"), memory("Tests must not use WAL mode")),
    (memory("Never use WAL mode in tests"), memory("Tests must not use WAL mode")),
    (memory("Encrypt user emails"), memory("Never log user emails")),
    (memory("Deploy from main"), memory("Never deploy without a review")),
    (memory("Use mocks", paths=["unit/"]), memory("Never use mocks", paths=["e2e/"])),
    (memory("Use AWS Shield"), memory("AWS Cloud Map", "rejection")),
    (memory("Retry failed requests"), NO_REQUESTS),
    (memory("Use httpx", body="We replaced the client built with requests."), NO_REQUESTS),
    (memory("Tidy branches", body="Never run `git push --force`."), NO_PUSH),
    (memory("Run git push --force-with-lease"), NO_PUSH),
    (memory("Should tests use WAL mode?", "question"), memory("Tests must not use WAL mode")),
    (memory("Containers run as non-root"), memory("Do not run containers as root")),
    (memory("Bundle dependencies"), memory("If a dependency cannot be bundled: pin it")),
    (
        memory("Fill in the issue number, tick the template boxes, ask a reviewer"),
        memory("No issue needed"),
    ),
    (memory("Forbidden: `uv pip install`"), memory("Only use uv, never pip")),
    (memory("Chose Vite over Webpack"), memory("Webpack", "rejection")),
    (memory("Use pnpm", status="stale"), memory("Never use pnpm")),
]


@pytest.mark.parametrize("pair", OPPOSED + AGREED, ids=lambda pair: pair[0]["title"])
def test_opposites_are_reported_and_neighbours_are_not(tmp_path, pair):
    answers = benchmark.alone(tmp_path, [dict(zip("ab", pair, strict=True))])
    assert answers == [pair in OPPOSED]


def test_the_held_out_rates_do_not_fall(tmp_path):
    pairs = sorted(benchmark.pairs_of("held_out"), key=lambda pair: pair["project"])
    answers, across = benchmark.together(tmp_path, pairs)
    found, false = benchmark.rates(pairs, answers)
    strays = len(across)  # counted here, so that a failure prints no pair
    assert found >= 34 / 60
    assert false <= 2 / 60
    assert strays <= 1
