import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engram_py.model.verdict import Verdict
from tests.support.repo import MEMORIES

A, B, C, D, E = (20260101120000 + n * 1_000_000 for n in range(5))


@pytest.fixture
def project(repo):
    repo.memory(A, "Zephyr", "It needs a second server.", kind="rejection", instead="Use cron")
    repo.memory(
        B,
        "Raising POOL_WARM_SIZE",
        "The workers ran out of sockets.",
        kind="attempt",
        paths=["conf/live.py"],
        retry_unless="there is a proxy",
    )
    repo.memory(C, "Ledger entries are never amended", status="frozen", paths=["ledger/models.py"])
    repo.memory(D, "`npm run deploy` from a laptop", "It shipped a stale bundle.", kind="attempt")
    repo.memory(E, "Quasar dashboards", kind="idea", triggers=["text:quasar"])
    return repo.project


@pytest.mark.parametrize(
    ("action", "verdict", "cited"),
    [
        ({"command": "pip install 'zephyr[fast]'"}, Verdict.PAUSE, A),
        ({"command": "zephyr start"}, Verdict.PAUSE, A),
        ({"edit": "from zephyr import App", "files": ["jobs.py"]}, Verdict.PAUSE, A),
        ({"text": "Read the scheduler and then switch it to Zephyr"}, Verdict.PAUSE, A),
        ({"edit": "POOL_WARM_SIZE = 40", "files": ["conf/live.py"]}, Verdict.PAUSE, B),
        ({"command": "echo POOL_WARM_SIZE=9 >> .env"}, Verdict.PAUSE, B),
        ({"text": "Amend the wrong ledger entries in place"}, Verdict.ASK_HUMAN, C),
        ({"edit": "x = 1", "files": ["ledger/models.py"]}, Verdict.READ_FIRST, C),
        ({"command": "npm run deploy"}, Verdict.PAUSE, D),
        ({"text": "npm run deploy"}, Verdict.PAUSE, D),
    ],
)
def test_an_action_meets_the_memory_that_bears_on_it(project, action, verdict, cited):
    judgement = project.guard(**action)
    assert (judgement.verdict, judgement.matches[0].entry.id) == (verdict, cited)


@pytest.mark.parametrize(
    "action",
    [
        *(
            {"command": text}
            for text in ("ls", "git status", "grep deploy README.md", "npm run build")
        ),
        {"command": "rg zephyr | wc -l; cat ledger/models.py; git commit -m 'No Zephyr'"},
        {"command": "pip uninstall zephyr"},
        {"edit": "# POOL_WARM_SIZE stays small", "files": ["conf/live.py"]},
        {"edit": "We do not use Zephyr.", "files": ["docs/jobs.md"]},
        {"edit": "x = 1", "files": ["old/ledger/models.py"]},
        {"text": "Document why we rejected Zephyr"},
        {"text": "Add a test for amended ledger entries"},
        {"text": "Add a second server"},
        {"text": "Uninstall Zephyr"},
        {"text": "Replace Zephyr with cron"},
        {"text": "Build Quasar dashboards"},
    ],
)
def test_near_misses_are_silent(project, action):
    judgement = project.guard(**action)
    assert (judgement.verdict, judgement.matches) == (Verdict.PROCEED, [])


def test_the_answer_gives_the_fact_and_advice_of_engrams_own(project, repo):
    said = repo.engram(
        "guard", "--edit=POOL_WARM_SIZE = 9", "--files=conf/live.py", "--exit-code", code=15
    )
    assert said.stdout.startswith("PAUSE: This failed before.")
    assert "ran out of sockets. Do not retry unless there is a proxy." in said.stdout
    answer = repo.json("guard", "--command=pip install zephyr")
    assert (
        answer["matches"][0].items() >= {"instead": "Use cron", "reason": "it adds zephyr"}.items()
    )
    assert "cron" not in answer["recommended_action"]


@pytest.mark.parametrize(
    ("trigger", "action", "fires"),
    [
        ("command:run -n *", {"command": "cd x && A=1 uv run run -n 4"}, True),
        ("command:run -n *", {"command": "echo 'run -n 4'"}, False),
        ("command:run -n *", {"command": "run tests -q -n 4"}, True),
        ("command:run -n *", {"command": "run tests -q"}, False),
        ("text:Real", {"text": "Replace Real with Cents"}, False),
        ("text:Real", {"text": "Replace Cents with Real"}, True),
        ("command:git push", {"command": "git -C sub push"}, True),
        ('text:a["b"]', {"edit": 'a"', "files": ["src/a.py"]}, False),
        ("command:cat .env", {"command": "cat .env | head"}, True),
        ("package:left-pad", {"command": "yarn add Left_Pad@1"}, True),
        ("package:left-*", {"edit": '"left-pad": "^1.0",', "files": ["package.json"]}, True),
        ("package:left", {"edit": "import left.core", "files": ["src/a.py"]}, True),
        ("package:left", {"command": "pip install leftover"}, False),
        ("package:left[fast]", {"command": "pip install 'left[fast]'"}, True),
        ("package:left", {"command": "docker container run -dit -m 1g --net host left:7"}, True),
        ("package:left", {"command": "docker run --rm -p80:80 --cpus=2 left"}, True),
        ("package:left", {"command": "docker run -h left right"}, False),
        ("package:a.b:left", {"edit": 'api("a.b:left:1")', "files": ["build.gradle"]}, True),
        ("package:a.b:left", {"edit": 'api("a.b:right:1")', "files": ["build.gradle"]}, False),
        (
            "package:a.b:*",
            {"edit": "<groupId>a.b</groupId>\n  <artifactId>c</artifactId>", "files": ["pom.xml"]},
            True,
        ),
        ("package:left", {"edit": 'dev = ["a", "left>=2"]', "files": ["pyproject.toml"]}, True),
        ("package:left", {"edit": 'keywords = ["a", "left"]', "files": ["pyproject.toml"]}, False),
        (
            "package:left",
            {"edit": '"x": {"a": "1", "left": "^2"}', "files": ["package.json"]},
            True,
        ),
        ("package:left", {"edit": "import os, left.core as c", "files": ["src/a.py"]}, True),
        ("package:left", {"edit": "from os import a, left", "files": ["src/a.py"]}, False),
        ("package:left", {"edit": "RUN pip3 install a \\\n  left", "files": ["Dockerfile"]}, True),
        ("package:left", {"edit": "  - run: npm i left", "files": ["ci.yml"]}, True),
        ("package:left", {"edit": "echo no pip install left", "files": ["a.sh"]}, False),
        ("text:Real(*)", {"edit": "x = Real(2)", "files": ["src/a.py"]}, True),
        ('text:a["b"]', {"edit": 'a["b"] = 1', "files": ["src/a.py"]}, True),
        ("text:Real", {"edit": "x = Real", "files": ["other/a.py"]}, False),
        ("text:Real", {"text": "Store it as a Real"}, True),
        ("text:Real", {"text": "Find each Real"}, False),
        ("text:Real", {"command": "grep Real src/a.py"}, False),
        ("text:R.*l", {"edit": "Real", "files": ["src/a.py"]}, False),
        ("text:Real", {"edit": "Real", "files": [f"{MEMORIES}/{B}_x.md"]}, False),
        ("edit:api/v1/**", {"edit": "# hm", "files": ["api/v1/a/b.py"]}, True),
        ("edit:api/v1/**", {"command": "rm -r api"}, True),
        ("edit:api/v1/**", {"command": "cat api/v1/b.py"}, False),
    ],
)
def test_triggers_fire_on_exactly_what_they_cover(repo, trigger, action, fires):
    repo.memory(A, "Rule", triggers=[trigger], paths=["src/", ".agents/"])
    assert (repo.project.guard(**action).verdict == Verdict.PAUSE) == fires


@pytest.mark.parametrize("text", ["Stop using zephyr", "Remove zephyr from the cache"])
def test_getting_rid_of_a_banned_thing_follows_the_ban(repo, text):
    repo.memory(A, "Never use zephyr", status="frozen", triggers=["text:zephyr"])
    assert repo.project.guard(text).verdict == Verdict.PROCEED


def test_a_reason_forbids_nothing(repo):
    repo.memory(A, "Only add files", "**Why:** They never conflict in git.", status="frozen")
    assert repo.project.guard(edit="conflicts = []", files=["a.py"]).verdict == Verdict.PROCEED


def test_superseded_and_resolved_memories_are_history(repo):
    repo.memory(A, "Old", triggers=["command:make ship"])
    repo.memory(B, "New", supersedes=[A])
    repo.memory(C, "Mended", status="resolved", triggers=["command:make ship"])
    judgement = repo.project.guard(command="make ship")
    assert judgement.verdict == Verdict.PROCEED
    assert [match.entry.id for match in judgement.history] == [C, A]


def test_at_most_five_memories_with_the_gravest_first(repo):
    for n in range(8):
        repo.memory(
            A + n, f"Rule {n}", triggers=["command:make"], status="active" if n else "frozen"
        )
    matches = repo.project.guard(command="make").matches
    assert (len(matches), matches[0].entry.id) == (5, A)


def test_touching_the_files_that_hold_a_freeze_needs_a_person(repo):
    repo.memory(A, "Rule")
    repo.memory(B, "Other")
    freeze = repo.project.freeze(A).changes[0].file_path
    for action in (
        {"edit": "reworded", "files": [f"{MEMORIES}/{A}_memory.md"]},
        {"edit": f"target: {A}\nunfreeze: true", "files": [f"{MEMORIES}/{C}_x.md"]},
        {"command": f"git rm {freeze}"},
        {"command": f"rm {MEMORIES}/*.md"},
        {"command": "rm -r .agents"},
    ):
        assert repo.project.guard(**action).verdict == Verdict.ASK_HUMAN, action
    assert repo.project.guard(command=f"rm {MEMORIES}/{B}_memory.md").verdict == Verdict.PROCEED


WORDS = (
    "rm git push -rf --force sed -i s/a/b find -exec xargs cd sh -c psql pip install mv "
    "> | ' \" $ ~ \0 . / zephyr"
)


@settings(suppress_health_check=list(HealthCheck))
@given(st.text() | st.lists(st.sampled_from(WORDS.split(" "))).map(" ".join))
def test_any_action_gets_a_verdict(project, text):
    assert project.guard(text, command=text, edit=text, files=[text]).verdict in Verdict


@pytest.mark.parametrize(
    ("memory", "action", "verdict"),
    [
        (("rejection", "Kafka for events"), {"command": "docker run -p 1:1 kafka"}, Verdict.PAUSE),
        (("decision", "State lives in Zustand"), {"command": "npm i luxon"}, Verdict.PROCEED),
        (
            ("rejection", "Moving to Zephyrbase"),
            {"text": "Keep users in Zephyrbase"},
            Verdict.PAUSE,
        ),
        (("rejection", "Vitest"), {"command": "npm i -D vitest"}, Verdict.PAUSE),
        (
            ("rejection", "Polly"),
            {"command": "dotnet add package Polly --version 8"},
            Verdict.PAUSE,
        ),
        (("rejection", "Zephyr"), {"command": "zephyr job queue list -o json"}, Verdict.PROCEED),
        (
            ("trap", "alembic stamp skips work"),
            {"command": "alembic stamp head"},
            Verdict.PROCEED,
        ),
        (
            ("constraint", "The ledger is append-only", "Rows are never deleted."),
            {"text": "Delete the old logo"},
            Verdict.PROCEED,
        ),
        (("rejection", "Git LFS"), {"command": "git pull"}, Verdict.PROCEED),
        (
            ("attempt", "WAL mode for the SQLite cache"),
            {"text": "Add an index to the SQLite cache"},
            Verdict.PROCEED,
        ),
        (
            ("attempt", "Parallel tests", "`pytest -n 16` was killed on the runner."),
            {"command": "pytest -n 16"},
            Verdict.PAUSE,
        ),
        (
            ("decision", "Search is built in", "We turned down Elasticsearch and Whoosh."),
            {"text": "Add Whoosh"},
            Verdict.READ_FIRST,
        ),
        (
            ("constraint", "Never log a passport number"),
            {"edit": 'log.info(f"Seen at the gate: {passport_number}")', "files": ["a.py"]},
            Verdict.PROCEED,
        ),
    ],
)
def test_what_prose_names_whole_and_its_near_misses(repo, memory, action, verdict):
    repo.memory(A, *memory[1:], kind=memory[0])
    assert repo.project.guard(**action).verdict == verdict


def test_a_challenge_that_is_parked_or_rejected_leaves_the_freeze_as_strong(repo):
    repo.memory(A, "No telemetry or network calls by default", "Users are air-gapped.")
    repo.project.freeze(A)
    repo.memory(B, "Opt-out telemetry", "We need usage data.", supersedes=[A])
    assert repo.project.guard("add opt-out telemetry").matches[0].entry.id == A
    repo.project.resolve(B, "reject", reason="Privacy.")
    for text in ("add opt-out telemetry", "add telemetry"):
        assert repo.project.guard(text).verdict == Verdict.ASK_HUMAN


def test_following_the_winner_of_a_conflict_is_no_return_to_the_loser(repo):
    repo.memory(A, "Line length is 79")
    repo.memory(B, "Line length is 100", supersedes=[A])
    repo.memory(C, "Line length is 120", supersedes=[A])
    repo.project.resolve(B, "accept", reason="Voted.")
    won, lost = (repo.project.guard(f"Set the line length to {n}") for n in (100, 120))
    assert (won.verdict, lost.verdict) == (Verdict.READ_FIRST, Verdict.PAUSE)


@pytest.mark.parametrize(
    "action",
    [
        {"edit": "branch_names = []", "files": ["src/a.py"]},
        {"edit": "run(x, shell=False)", "files": ["src/a.py"]},
        {"text": "Add fish shell completion", "files": ["src/a.py"]},
        {"text": "Remove the last shell=True call"},
    ],
)
def test_a_frozen_rule_with_a_trigger_does_not_stop_work_that_only_shares_a_word(repo, action):
    title, body = "Never call subprocess with shell=True", "Branch names come from strangers."
    repo.memory(A, title, body, status="frozen", triggers=["text:shell=True"], paths=["src"])
    assert repo.project.guard(**action).verdict <= Verdict.READ_FIRST


def test_confidence_does_not_wave_a_warning_through(project):
    judgement = project.guard(command="pip install zephyr", confidence=99)
    assert judgement.confidence.behaviour.startswith("Heed the warning first.")


def test_one_failed_install_pauses_neither_other_installs_nor_the_safe_way(repo):
    safe = ".venv/bin/python -m pip install -e ."
    repo.memory(A, "pip install -e . broke the system", kind="attempt", instead=f"Use `{safe}`")
    commands = ("pip install -e .", "pip install requests", safe)
    verdicts = [repo.project.guard(command=command).verdict for command in commands]
    assert verdicts == [Verdict.PAUSE, Verdict.PROCEED, Verdict.PROCEED]
