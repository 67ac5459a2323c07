import pytest
from markdown_it import MarkdownIt

from tests.support.repo import MEMORIES

A, B, C, D, E, F = (20260101120000 + n * 1_000_000 for n in range(6))


@pytest.fixture
def branch(repo):
    repo.write("db.py", "one\ntwo\nthree\n")
    repo.memory(A, "Replaced")
    repo.memory(B, "Marked")
    repo.memory(C, "Reworded")
    repo.memory(D, "Dropped", "It was wrong.")
    repo.memory(E, "About the API", paths=["api/"])
    repo.project.new("Cites two", evidence=["file:db.py:2"])
    repo.project.new("Cites three", evidence=["file:db.py:3"])
    repo.commit()
    repo.git("switch", "-qc", "work")
    return repo


def reasons(found):
    return {
        name: {item["title"]: item["reason"] for item in items} for name, items in found.items()
    }


def test_what_a_branch_does_is_the_same_before_and_after_its_commit(branch):
    branch.memory(F, "Successor", "Faster.", supersedes=[A])
    branch.project.mark(B, "stale", reason="Moved on.")
    branch.memory(C, "Reworded", "Now with a body.")
    (branch.root / MEMORIES / f"{D}_memory.md").unlink()
    branch.write("api/new.py", "")
    branch.write("db.py", "zero\none\nTWO\nthree\n")
    branch.project.new("Mine", private=True)
    uncommitted = branch.json("diff")
    branch.commit()
    assert branch.json("diff") == branch.json("diff", "main...work") == uncommitted
    assert reasons(uncommitted) == {
        "added": {"Successor": "Faster."},
        "removed": {"Dropped": "It was wrong."},
        "changed": {
            "Replaced": 'Replaced by "Successor". Faster.',
            "Marked": "Moved on.",
            "Reworded": "Edited: body.",
        },
        "touched": {
            "About the API": "It concerns api/new.py.",
            "Cites two": "It cites db.py:2, which changes.",
        },
        "conflicts": {},
    }
    assert "active -> stale): Moved on." in branch.engram("diff").stdout


def test_a_conflict_is_seen_before_the_merge(branch):
    branch.memory(F, "Ours", supersedes=[A])
    branch.commit()
    branch.git("switch", "-q", "main")
    assert branch.engram("diff").stdout == "No memory changes, and none is touched.\n"
    branch.memory(F + 1, "Theirs", supersedes=[A])
    branch.commit()
    found = branch.json("diff", "...work")
    assert [item["title"] for item in found["added"]] == ["Ours"]
    assert [(c["code"], c["ids"]) for c in found["conflicts"]] == [("conflict", [F, F + 1])]


def test_text_cannot_break_out_of_a_markdown_comment(branch):
    hostile = "# <img src=x> ![a](http://x.test/a) [b](c) `d` | @team **e** <!-- https://x.test"
    branch.memory(F, hostile, f"1. {hostile}\n\n```\n{hostile}")
    comment = branch.engram("diff", "--format=markdown").stdout
    tokens = MarkdownIt().parse(comment)
    [item] = [token for token in tokens if "img" in token.content]
    assert {child.type for child in item.children} == {"text"}
    assert sum(token.type == "list_item_open" for token in tokens) == 1
    assert "@team" not in comment and "https://" not in comment


def test_the_git_hook_prints_one_line_when_memories_come_or_go(branch):
    def switch(*words):
        said = branch.run("git", *words)
        return (said.stdout + said.stderr).strip()

    branch.engram("hook", "install")
    branch.project.new("Only here", commit=True)
    assert switch("switch", "-q", "main") == "engram: 1 memory went with this switch."
    assert switch("switch", "-qc", "same") == ""
    assert switch("switch", "-q", "work") == "engram: 1 memory came with this switch."
    assert switch("checkout", "-q", "--", "db.py") == ""


def test_a_twin_of_an_edited_line_does_not_hide_the_edit(repo):
    repo.write("d.py", "a\nverify = True\nb\nverify = True\n")
    repo.project.new("Verify", evidence=["file:d.py:2"])
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.write("d.py", "a\nverify = False\nb\nverify = True\n")
    repo.project.freeze(repo.project.new("Retry twice", body="Users complained.").id, reason="ok")
    found = reasons(repo.json("diff"))
    assert found["touched"] == {"Verify": "It cites d.py:2, which changes."}
    assert found["added"] == {"Retry twice": "Users complained."}


def test_a_trigger_that_the_branch_fires_is_named(repo):
    repo.memory(A, "Scoped", paths=["api/"], triggers=["text:eval("])
    repo.memory(B, "Anywhere", triggers=["package:celery"])
    repo.memory(C, "Quiet", paths=["api/"], triggers=["text:exec("])
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.write("api/new.py", "import celery\neval(text)\n")
    uncommitted = repo.json("diff")
    repo.commit()
    assert repo.json("diff", "main...work") == uncommitted
    assert reasons(uncommitted)["touched"] == {
        "Scoped": "The change to api/new.py fires `text:eval(`.",
        "Anywhere": "The change to api/new.py fires `package:celery`.",
        "Quiet": "It concerns api/new.py.",
    }


def test_advice_names_the_ids_and_asks_for_a_merge_only_while_one_is_needed(branch):
    branch.git("switch", "-q", "main")
    branch.memory(F + 1, "Theirs", supersedes=[A])
    branch.memory(F + 2, "Use pnpm", instead="`pnpm install`")
    branch.commit()
    branch.git("switch", "-q", "work")
    branch.memory(F, "Ours", supersedes=[A])
    branch.memory(F + 3, "Never use pnpm", triggers=["command:pnpm"])
    branch.commit()
    rivals, opposites = (found.hint for found in branch.project.diff("main").conflicts)
    assert rivals.startswith("First merge main into this branch. Pick one")
    assert f"`engram resolve {F} --accept --reason WHY`" in rivals
    assert opposites.startswith("First merge main")

    branch.git("merge", "-q", "--no-edit", "main")
    hints = [found.hint for found in branch.project.diff("main").conflicts]
    assert [hint.split()[0] for hint in hints] == ["Pick", "Retire"]
