"""Repairing ids: one file, or every duplicate at once."""

import os

import pytest

from engram_py import EngramError
from tests.support.repo import MEMORIES

A, B = 20260101120000, 20260102120000


def test_renumber_repairs_a_duplicate_and_changes_no_other_byte(repo):
    repo.memory(A, "Ours", slug="ours")
    theirs = f"\ufeff---\r\n# note\r\nid: {A}\r\ntitle: Theirs\r\n---\r\nSee {A}.\r\n"
    repo.write(f"{MEMORIES}/{A}_theirs.md", theirs)
    repo.memory(B, "Successor", supersedes=[A])
    done = repo.json("renumber", f"{MEMORIES}/{A}_theirs.md", "--refs", f"{B}_memory.md")
    assert (repo.root / done["file_path"]).read_bytes() == theirs.replace(
        f"id: {A}", f"id: {done['id']}"
    ).encode()
    repo.engram("sync")
    assert repo.titles("list") == ["Successor", "Ours"]


def test_renumbering_a_unique_id_takes_its_links_along(repo):
    repo.memory(A, "Rule", status="frozen")
    repo.memory(B, "Challenger", supersedes=[A])
    repo.project.renumber(f"{A}_memory.md")
    assert repo.project.show(B).status == "needs_review"


def test_renumber_names_a_misnamed_file_and_touches_nothing_outside(repo):
    repo.write(f"{MEMORIES}/notes.md", "# Misnamed")
    outside = repo.write("notes.md", "# Outside")
    assert "not a memory file" in repo.engram("renumber", outside, code=1).stderr
    repo.engram("renumber", f"{MEMORIES}/notes.md")
    assert repo.titles("list") == ["Misnamed"]
    assert outside.exists()


def test_renumbering_after_a_merge_takes_along_what_was_written_beside_the_file(repo):
    for branch, name in (("theirs", "Their rule"), ("main", "Our rule")):
        repo.git("checkout", "-qB", branch, "main")
        repo.memory(A, name, slug=branch)
        repo.memory(B + len(branch), f"After {branch}", depends_on=[A])
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "theirs")
    repo.memory(B + 10, "Frozen: Their rule", kind="change", target=A, status="frozen")
    repo.memory(B + 11, "Either", depends_on=[A])
    done = repo.engram("renumber", f"{A}_theirs.md")
    theirs = repo.project.show("Their rule")
    assert (theirs.status, repo.project.show("Our rule").status) == ("frozen", "active")
    relies = [repo.project.show(t).memory.depends_on for t in ("After theirs", "After main")]
    assert relies == [(theirs.id,), (A,)]
    assert done.stderr.count("warning") == 2 and f"{B + 11}_memory.md" in done.stderr


def test_renumbering_after_a_rebase_goes_by_the_branch_that_each_was_written_on(repo):
    repo.memory(A, "Logs are JSON", slug="ana", branch="ana")
    repo.memory(A, "Timeout 5s", slug="bob", branch="bob")
    repo.memory(B, "Timeout 9s", supersedes=[A], branch="bob")
    repo.commit()
    assert repo.project.renumber(f"{A}_bob.md").left == []
    assert repo.titles("list") == ["Timeout 9s", "Logs are JSON"]


def test_renumbering_leaves_a_reference_written_when_both_files_were_there(repo):
    repo.memory(A, "Use A", slug="a", branch="a")
    repo.memory(A, "Use B", slug="b", branch="main")
    repo.commit()
    successor = repo.project.new("Use A2", supersedes=["Use A"])
    repo.commit()
    assert repo.project.renumber(f"{A}_b.md").left == [successor.file_path]
    assert sorted(repo.titles("list")) == ["Use A2", "Use B"]


def record_a_story(repo, name):
    """The same ids in every clone, each with a reference to another."""
    origin = {"branch": repo.project.branch, "commit": repo.git("rev-parse", "HEAD"), "slug": name}
    repo.memory(A, f"{name} old", **origin)
    repo.memory(A + 1, f"{name} new", supersedes=[A], **origin)
    about = {"kind": "change", "target": A + 1, **origin}
    repo.memory(A + 2, f"Disputed: {name} new", status="disputed", **about)
    repo.memory(A + 3, f"Frozen: {name} new", status="frozen", supersedes=[A + 2], **about)
    repo.memory(A + 4, f"{name} note", depends_on=[A, A + 1], **origin)


def assert_both_stories_hold(repo, kept, moved):
    assert repo.project.validate().findings == []
    for name in (kept, moved):
        old, new, note = (repo.project.show(f"{name} {end}") for end in ("old", "new", "note"))
        assert (old.standing.superseded_by, new.status) == (new.id, "frozen")
        assert note.memory.depends_on == (old.id, new.id)
        assert (old.id == A) == (name == kept)
        assert old.summary()["date"] == "2026-01-01"


@pytest.mark.parametrize(("theirs", "ours"), [("ana", "zed"), ("zed", "ana")])
@pytest.mark.parametrize("joining", ["--no-rebase", "--rebase", "uncommitted"])
def test_a_bare_renumber_moves_all_that_is_not_yet_pushed(repo, tmp_path, joining, theirs, ours):
    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    record_a_story(repo, theirs)
    repo.commit()
    record_a_story(clone, ours)
    if joining == "uncommitted":
        clone.git("pull", "-q", "--ff-only")
    else:
        clone.commit("Ours")
        clone.git("pull", "-q", "--no-edit", joining)
    assert "`engram renumber`" in clone.engram("validate", code=1).stdout
    moves = clone.json("renumber")
    assert len(moves) == 5 and not any(move["left"] for move in moves)
    assert all((clone.root / path).exists() for move in moves for path in move["updated"])
    assert_both_stories_hold(clone, kept=theirs, moved=ours)
    assert repo.files().items() <= clone.files().items()
    assert clone.json("renumber") == []


def test_when_both_are_merged_the_later_arrival_moves_and_alike_in_every_clone(repo, tmp_path):
    repo.write(".agents/engram.yml", "auto_commit: true\n")
    repo.git("config", "log.diffMerges", "combined")  # hides what a clean merge brings
    repo.commit()
    for name in ("ana", "zed"):
        repo.git("switch", "-qc", name, "main")
        record_a_story(repo, name)
        repo.commit()
    repo.git("switch", "-q", "main")
    for name in ("zed", "ana"):
        repo.git("merge", "-q", "--no-ff", "--no-edit", name)
    clone = repo.clone(tmp_path / "clone")
    repo.engram("renumber")
    clone.engram("renumber")
    assert_both_stories_hold(repo, kept="zed", moved="ana")
    assert repo.is_clean() and repo.files() == clone.files()


def test_a_bare_renumber_takes_no_id_of_another_branch_and_names_what_is_unclear(repo):
    repo.commit()
    repo.git("switch", "-qc", "other")
    repo.memory(A + 1, "Elsewhere")
    repo.commit()
    repo.git("switch", "-q", "main")
    for slug in "abc":
        repo.memory(A, f"Use {slug}", slug=slug)
    repo.memory(B, "Either", depends_on=[A])
    assert f"{B}_memory.md now means" in repo.engram("renumber").stderr
    assert sorted(entry.id for entry in repo.project.list()) == [A, A + 2, A + 3, B]


def test_a_private_file_gives_way_to_a_shared_one(repo):
    repo.write(f".git/engram/private/{A}_a.md", "# Mine")
    repo.memory(A, "Shared", slug="z")
    repo.memory(B, "Note", depends_on=[A])
    [move] = repo.project.renumber_duplicates()
    assert (repo.project.show("Mine").id, move.updated, move.left) == (move.id, [], [])


def test_a_renumber_that_fails_changes_nothing(repo, monkeypatch):
    repo.commit()
    for name in ("ana", "zed"):
        record_a_story(repo, name)
    before, unlink = repo.files(), os.unlink

    def failing(path):
        if f"{A + 3}_" in str(path):
            raise OSError(5, "Input/output error", path)
        unlink(path)

    monkeypatch.setattr(os, "unlink", failing)
    with pytest.raises(EngramError, match="cannot write"):
        repo.project.renumber_duplicates()
    assert repo.files() == before
