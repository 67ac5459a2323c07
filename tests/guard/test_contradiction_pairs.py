import pytest

from tests.benchmarks import contradictions as benchmark


def memory(title, kind="decision", **fields):
    return {"title": title, "kind": kind, **fields}


NO_REQUESTS = memory("One HTTP client", "constraint", triggers=["package:requests"])
NO_PUSH = memory("Keep history", "constraint", triggers=["command:git push --force"])
PUSH = "Run `git push --force` after a rebase."
OPPOSED = [
    (memory("A package", instead="`import requests`"), NO_REQUESTS),
    (memory("A command in backticks", instead=PUSH), NO_PUSH),
    (memory("A command that its body prescribes", body=PUSH), NO_PUSH),
    (memory("A bare command", instead="git push --force origin"), NO_PUSH),
    (memory("Paths that overlap", instead=PUSH, paths=["a/b/"]), NO_PUSH | {"paths": ["a/"]}),
]
LEFT_ALONE = [
    (memory("Tests use WAL mode"), memory("Tests must not use WAL mode")),
    (memory("Another option", instead="`git push --force-with-lease`"), NO_PUSH),
    (memory("Retry failed requests"), NO_REQUESTS),
    (memory("Paths apart", instead=PUSH, paths=["unit/"]), NO_PUSH | {"paths": ["e2e/"]}),
    (memory("A question", "question", instead=PUSH), NO_PUSH),
    (memory("Out of force", instead=PUSH, status="stale"), NO_PUSH),
    (NO_PUSH | {"instead": "`git push`, not `git push --force`"}, NO_PUSH),
]


@pytest.mark.parametrize("pair", OPPOSED + LEFT_ALONE, ids=lambda pair: pair[0]["title"])
def test_only_a_safe_way_that_fires_anothers_trigger_is_reported(tmp_path, pair):
    [outcome], _ = benchmark.measure(tmp_path, [dict(zip("ab", pair, strict=True))])
    assert outcome.exact == (pair in OPPOSED)


def test_the_held_out_rates_do_not_fall(tmp_path):
    outcomes, across = benchmark.measure(tmp_path, benchmark.pairs_of("held_out"))
    # Counted here, so that a failure prints no pair.
    near = sum(one.near for one in outcomes if one.pair["contradicts"])
    false = sum(one.exact for one in outcomes if not one.pair["contradicts"])
    strays = len(across)
    assert near >= 49
    assert false == 0
    assert strays == 0
