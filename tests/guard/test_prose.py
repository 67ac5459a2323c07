"""What guard makes of a memory that has no triggers and no examples."""

import pytest

from engram_py.actions.action import Action, Edit
from engram_py.model.memory import Memory
from engram_py.model.sides import BANNED, PRESCRIBED, spans
from engram_py.model.verdict import Verdict

A = 20260101120000


def edit(line, path="src/a.py"):
    return {"edit": line, "files": [path]}


@pytest.mark.parametrize(
    ("title", "banned", "prescribed"),
    [
        ("Use anyio.Lock, not asyncio.Lock", "asyncio.Lock", "Use anyio.Lock"),
        ("Prefer joins to subqueries", "subqueries", "Prefer joins"),
        ("Never call `sleep` in a test", "call `sleep`", ""),
        ("Swing is banned", "Swing", ""),
        ("Fix the types instead of reaching for cast()", "reaching for cast()", "Fix the types"),
        ("Keep secrets out of logs", "secrets", ""),
        ("Write `a is not b`", "", "Write `a is not b`"),
    ],
)
def test_a_title_is_split_into_its_sides(title, banned, prescribed):
    found = list(spans(Memory(title, "", kind="constraint"), "active"))
    sides = ["".join(s.text for s in found if s.side == side) for side in (BANNED, PRESCRIBED)]
    assert [side.strip() for side in sides] == [banned, prescribed]


@pytest.mark.parametrize(
    ("kind", "title", "fields", "action"),
    [
        ("constraint", "Never run make test", {}, {"command": "make test"}),
        ("constraint", "Don't run `mypy --strict`", {}, {"command": "mypy --strict src"}),
        ("constraint", "Never use --no-verify", {}, {"command": "git commit --no-verify -m x"}),
        ("trap", "pytest -n corrupts the shared test database", {}, {"command": "pytest -n 4"}),
        (
            "decision",
            "Varnish served private pages",
            {},
            {"text": "put Varnish in front of private pages"},
        ),
        (
            "constraint",
            "Never use gpt-4o in docs",
            {"paths": ["docs/"]},
            edit("Agent('openai:gpt-4o')", "docs/a.md"),
        ),
        ("constraint", "No time.sleep in tests", {}, edit("time.sleep(1)", "tests/test_a.py")),
        ("constraint", "Do not add `# type: ignore`", {}, edit("x = y  # type: ignore")),
        ("constraint", "Use anyio.Lock, not asyncio.Lock", {}, edit("lock = asyncio.Lock()")),
    ],
)
def test_what_is_forbidden_in_so_many_words_is_caught(repo, kind, title, fields, action):
    repo.memory(A, title, kind=kind, **fields)
    (match,) = repo.project.guard(**action).matches
    assert match.basis == "words"


@pytest.mark.parametrize(
    ("title", "body", "action"),
    [
        ("Run make lint before each commit", "", {"command": "make lint"}),
        ("Never run make test", "", {"command": "make build"}),
        ("Never `make ship`; use `make stage`", "", {"command": "make stage"}),
        ("No git pull --rebase", "", {"command": "git pull"}),
        ("Use anyio.Lock, not asyncio.Lock", "", edit("lock = anyio.Lock()")),
        ("Never use gpt-4o", "", edit("Agent('gpt-4o-mini')")),
        ("Never use eval_js", "", edit("# eval_js was here")),
        ("Let it branch", "Use `java.util.Optional`.", edit("import java.util.Map;", "A.java")),
        ("Avoid it", "Never `java.util.Optional`.", edit("import java.util.Map;", "A.java")),
        (
            "Follow the guide",
            "See https://github.com/acme/guide.",
            edit('URL = "https://github.com/other/thing"'),
        ),
    ],
)
def test_what_is_prescribed_or_only_alike_is_silent(repo, title, body, action):
    repo.memory(A, title, body, kind="constraint")
    assert repo.project.guard(**action).verdict == Verdict.PROCEED


def test_a_word_that_fills_the_store_is_no_evidence_in_any_language(repo):
    things = "cache serveur client compte panier tarif stock rapport export import journal profil"
    for n, thing in enumerate(things.split()):
        repo.memory(A + n, f"Le {thing} envoie un message au bus", kind="constraint")
    assert not repo.project.guard(**edit("afficher(un, bouton, au, centre, le, soir)")).matches


def test_a_name_that_the_file_uses_already_is_no_evidence(repo):
    repo.memory(A, "Sharing one run_context between threads", kind="attempt")
    assert repo.project.guard(**edit("x = run_context.user")).matches
    before = "def f(run_context): ...\n"
    added = Edit("src/a.py", before + "x = run_context.user\n", before)
    assert not repo.project.judge(Action(edits=[added])).matches


def test_a_memory_about_a_folder_is_a_note_and_a_frozen_one_about_the_file_a_warning(repo):
    repo.memory(A, "Keep handlers thin", kind="constraint", paths=["src/", "!src/old/**"])
    answer = repo.json("guard", "--edit=x = 1", "--files=src/a.py")
    assert (answer["verdict"], [note["id"] for note in answer["notes"]]) == ("PROCEED", [A])
    assert not repo.project.guard(**edit("x = 1", "src/old/a.py")).notes
    repo.memory(A + 1, "Order matters here", status="frozen", paths=["src/a.py"])
    answer = repo.json("guard", "--edit=x = 1", "--files=src/a.py")
    assert (answer["verdict"], answer["matches"][0]["basis"]) == ("READ_FIRST", "path")


def test_a_decision_marked_rejected_pauses(repo):
    repo.memory(A, "Celery for background jobs")
    repo.engram("mark", A, "rejected", "--reason=Too heavy.")
    assert repo.project.guard("Use Celery").verdict == Verdict.PAUSE


def test_the_prose_of_a_memory_with_rules_never_pauses(repo):
    fields = {"triggers": ["text:get_running_loop"], "paths": ["utils.py"]}
    repo.memory(A, "Calling get_running_loop", kind="attempt", **fields)
    assert repo.project.guard(**edit("get_running_loop()", "other.py")).verdict < Verdict.PAUSE


def test_the_file_to_edit_instead_is_not_off_limits(repo):
    body = "Edit `schema.proto` and run the compiler."
    repo.memory(A, "The stubs are generated", kind="constraint", body=body, paths=["api/"])
    assert repo.project.guard(**edit("x = 1", "api/stubs.py")).verdict == Verdict.READ_FIRST
    assert repo.project.guard(**edit("int32 x = 1;", "api/schema.proto")).verdict == Verdict.PROCEED


def test_a_name_with_a_dash_after_its_first_letter_is_found(repo):
    repo.new("x-ray", "--kind", "rejection")
    assert repo.project.guard(command="npm install x-ray").verdict.name == "PAUSE"
