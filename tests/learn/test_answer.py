"""Verifying an agent's answer."""

import json

import pytest

from engram_py.model.errors import EngramError
from tests.support.fakes import TOKEN
from tests.support.rules_files import BANNED, QUOTE, RULE, TITLE, item, teach, verdict

ARRAY = json.dumps([item()])


@pytest.fixture(autouse=True)
def rules(repo):
    repo.write("AGENTS.md", f"# Rules\n\n{RULE}- ~~Use requests~~\n<!-- Use urllib -->\n")


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        ("A sentence", "not an object"),
        (item(quote=""), "needs a source and a quote"),
        (item(quote="Never unpickle anything."), "not in AGENTS.md"),
        (item(quote="Use requests"), "not in AGENTS.md"),
        (item(quote="Use urllib"), "not in AGENTS.md"),
        (item(quote="on"), "too short"),
        (item(source="STYLE.md"), "no source"),
        (item(source="../outside.md"), "no source"),
        (item(source="commit:0123456789ab"), "no commit of this branch"),
        (item(title=""), "title"),
        (item(trigers=[]), "trigers"),
        (item(triggers=[{"regex": "pickle("}]), "regex"),
        (item(against=["+ json.loads(body)"]), "against example"),
        (item(against=["$ make pickles"]), "against example"),
        (item(fine=["+ pickle.loads(ours)"]), "fine example"),
        (item(title=f"Log in with {TOKEN}"), "secret"),
        (item(body=f"Log in with\n{TOKEN}"), "secret"),
        (item(fine=[f"$ login \\\n{TOKEN}"]), "secret"),
        (item(against=[f"+ key =\t{TOKEN}"]), "secret"),
    ],
)
def test_a_refused_item_costs_only_itself(repo, wrong, reason):
    repo.write("../outside.md", RULE)
    learned = repo.project.answer([wrong, item()])
    [(name, why)] = learned.skipped
    assert learned.refused == 1 and name.startswith("item 1") and reason in why
    assert TOKEN not in name + why
    assert [draft.memory.title for draft in repo.project.inbox()] == [TITLE]


def test_it_exits_1_only_if_something_was_refused(repo):
    file = repo.write("../answer.json", json.dumps([item(), item(quote="Invented")]))
    assert "Refused item 2" in repo.engram("learn", "--answer", file, code=1).stdout
    repo.project.accept_drafts(None)
    assert "accepted or dismissed" in repo.engram("learn", "--answer", "-", stdin=ARRAY).stdout
    assert repo.json("learn", "--answer", "-", stdin="[]")["drafts"] == []


@pytest.mark.parametrize(
    "reply",
    [
        f"See [1] and {{this}}:\n```json\n{ARRAY}\n```\nOr [] if you prefer.",
        json.dumps({"result": f"Here: {ARRAY}", "errors": []}),
    ],
    ids=["among words", "in a host's JSON"],
)
def test_the_array_is_found_wherever_it_stands(repo, reply):
    [draft] = repo.project.answer(reply).drafts
    assert (draft.origin, draft.memory.kind) == ("AGENTS.md:3", "constraint")


@pytest.mark.parametrize("reply", ["", "I cannot.", json.dumps([item(fine=[])])[:-2]])
def test_a_reply_without_a_whole_array_is_an_error(repo, reply):
    with pytest.raises(EngramError, match="no JSON array"):
        repo.project.answer(reply)


@pytest.mark.parametrize("quote", [QUOTE, "Never call `pickle.loads`\n> on a request body."])
def test_a_quote_may_be_wrapped(repo, quote):
    repo.write("AGENTS.md", "> Never call `pickle.loads`\r\n> on a request body.\r\n")
    [recorded] = teach(repo, item(quote=quote))
    assert recorded.entry.memory.quote == QUOTE and verdict(repo) == "PAUSE"


def test_a_mended_item_replaces_its_draft(repo):
    repo.project.answer([item()])
    repo.project.answer([item(instead="Use JSON")])
    assert [draft.memory.instead for draft in repo.project.inbox()] == ["Use JSON"]


def test_old_violations_are_reported_and_the_rule_is_kept(repo):
    repo.write("app.py", f"{BANNED}\n")
    repo.commit()
    [draft] = repo.project.answer([item()]).drafts
    [matches] = draft.matches
    assert (
        "1 line" in matches and matches in repo.engram("learn", "--answer", "-", stdin=ARRAY).stdout
    )


@pytest.mark.parametrize(("condition", "is_told"), [({}, True), ({"unless": "^poetry run"}, False)])
def test_a_command_of_the_source_that_would_be_stopped_is_reported(repo, condition, is_told):
    repo.write("AGENTS.md", "Never run `alembic` directly. Use `poetry run alembic upgrade`.\n")
    ban = {"triggers": [{"command": "alembic"} | condition], "against": ["$ alembic"]}
    learned = repo.project.answer([item(quote="Never run `alembic` directly.", **ban)])
    assert len(learned.drafts) == 1
    assert any("stop `poetry run alembic upgrade`" in w for w in learned.warnings) == is_told


@pytest.mark.parametrize("paths", [[], ["*.py"], ["**/*.py"], ["!web/gen/**"]])
def test_two_folders_may_have_one_rule_which_reaches_no_further(repo, paths):
    for folder in ("web", "api"):
        repo.write(f"{folder}/AGENTS.md", RULE)
        assert teach(repo, item(source=f"{folder}/AGENTS.md", paths=paths))
    found = [verdict(repo, path=f"{folder}/a.py") for folder in ("web", "api/v1", "cli")]
    assert found == ["PAUSE", "PAUSE", "PROCEED"]
    assert not repo.project.guard(edit="x = 1", files=["web/a.py"]).matches
