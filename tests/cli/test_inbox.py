"""`engram inbox`, from a script and on a terminal."""

import json
import re
import sys
from pathlib import Path

from tests.learn.test_inbox import draft, offer
from tests.support.rules_files import BANNED, QUOTE, RULE, item
from tests.support.terminal import on_terminal


def editor(tmp_path, *replacements):
    """Each time that it is opened, it makes the next replacement."""
    script, steps = tmp_path / "editor.py", tmp_path / "steps.json"
    steps.write_text(json.dumps(replacements))
    script.write_text(
        "import json, pathlib, sys\n"
        "steps, file = map(pathlib.Path, sys.argv[1:])\n"
        "(old, new), *rest = json.loads(steps.read_text())\n"
        "steps.write_text(json.dumps(rest))\n"
        "file.write_text(file.read_text().replace(old, new))\n"
    )
    command = f"{sys.executable} {script} {steps}"
    return {"EDITOR": command, "VISUAL": command, "TMPDIR": str(tmp_path)}


def test_listing_accepting_and_dismissing(repo):
    repo.commit()
    kept, dropped = draft("Money is whole cents", paths=("billing/",)), draft("Be welcoming")
    offer(repo, kept, dropped)
    assert repo.json("inbox")[0] == {
        "draft": kept.id,
        "origin": "AGENTS.md:1",
        "title": "Money is whole cents",
        "body": "",
        "kind": "constraint",
        "paths": ["billing/"],
    }
    assert f"{dropped.id}  Be welcoming  (constraint, AGENTS.md:1)" in repo.engram("inbox").stdout

    for words in (["accept"], ["dismiss", kept.id, "--all"], ["accept", kept.id, "nothing"]):
        assert "hint: " in repo.engram("inbox", *words, code=1).stderr
    assert repo.project.inbox() == [kept, dropped]

    [accepted] = repo.json("inbox", "accept", kept.id, "--commit")
    assert accepted["draft"] == kept.id and repo.git("ls-files") == accepted["file_path"]
    dismissed = repo.engram("inbox", "dismiss", "--all", "--json").stdout
    assert json.loads(dismissed) == [dropped.to_json()]
    assert "empty" in repo.engram("inbox", "accept", "--all").stdout
    assert repo.titles("list") == ["Money is whole cents"]


def test_accepting_many_is_summed_up_and_a_bad_draft_stays(repo):
    bad = draft("Broken", triggers=("nonsense:x",))
    offer(repo, bad, *(draft(f"Rule {n}", paths=(f"gone/{n}.py",)) for n in range(60)))
    done = repo.engram("inbox", "accept", "--all", code=1)
    assert "Accepted 60 drafts: 60 constraints." in done.stdout
    assert f"{bad.id} stays in the inbox" in done.stderr
    assert len((done.stdout + done.stderr).splitlines()) < 12
    assert repo.project.inbox() == [bad]


def test_a_terminal_walks_through_the_drafts(repo):
    drafts = [draft(title) for title in ("Kept", "Dropped", "Skipped", "Stopped at", "Unseen")]
    offer(repo, *drafts)
    code, screen = on_terminal(repo, "inbox", typed="what\na\nd\n\nq\n")
    assert code == 0 and "type a, e, d, s or q" in screen
    assert "Unseen" not in screen and "3 drafts left" in screen
    assert repo.titles("list") == ["Kept"]
    assert repo.project.inbox() == drafts[2:]


def test_refused_text_goes_back_to_the_editor(repo, tmp_path):
    offer(repo, draft("cents", body="Why.", paths=("billing/",), private=True))
    mistake = ["title: cents", "title: Money is whole cents\ninsted: Use integers"]
    env = editor(tmp_path, mistake, ["insted", "instead"], ["paths: [billing/]\n", ""])
    code, screen = on_terminal(repo, "inbox", typed="e\ny\ne\na\n", env=env)
    assert code == 0 and "insted" in screen
    memory = repo.project.show("whole cents").memory
    assert (memory.instead, memory.body, memory.paths) == ("Use integers", "Why.", ())
    assert memory.private


def test_giving_up_on_an_edit_keeps_the_text_and_the_draft(repo, tmp_path):
    [waiting] = offer(repo, draft("cents")).drafts
    env = editor(tmp_path, ["kind: constraint", "kind: much typing"])
    code, screen = on_terminal(repo, "inbox", typed="e\nn\n", env=env)
    assert code == 1 and repo.project.inbox() == [waiting]
    assert "much typing" in Path(re.search(r"text is in (\S+)\.", screen)[1]).read_text()


def test_a_draft_is_shown_whole_with_its_quote_matches_and_nearest_memories(repo):
    repo.write("AGENTS.md", RULE)
    repo.write("app.py", f"{BANNED}\n")
    near = repo.project.new("Sessions are unpickled with pickle")
    repo.commit()
    repo.project.answer([item(body="It runs what it reads.")])
    said = repo.engram("inbox").stdout
    for part in (f"quote: {QUOTE}", "matches: ", f"(#{near.id})", "It runs what it reads."):
        assert part in said
    [listed] = repo.json("inbox")
    assert [one["id"] for one in listed["nearest"]] == [near.id] and listed["matches"]
