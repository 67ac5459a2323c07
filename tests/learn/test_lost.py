"""Memories that git never got to keep."""

import pytest

from engram_py.git import command
from engram_py.learn import lost
from engram_py.learn.lost_notice import lost_warnings
from engram_py.store import copies
from engram_py.store.writer import Writer

TITLE = "Keep amounts in cents"


@pytest.fixture
def written(repo):
    repo.write("app.py", "print()\n")
    repo.commit()
    return repo.project.new(TITLE, body="Floats drift.", kind="constraint", paths=["app.py"])


def lost_titles(repo):
    return [draft.memory.title for draft in lost.drafts(repo.project.repository)]


def is_mentioned(repo):
    return "lost memor" in str(repo.project.resume())


def bring_back(repo):
    repo.project.learn()
    return repo.project.accept_drafts(None)


def test_it_is_mentioned_once_and_comes_back_whole_each_time_it_is_lost(repo, written):
    repo.project.freeze(written.id)
    files = repo.files()
    for _ in range(2):
        repo.git("clean", "-fdq")
        repo.project.write_briefing("../saved.md")
        assert "lost" not in (repo.root / "../saved.md").read_text()
        briefing = str(repo.project.resume())
        assert "1 lost memory" in briefing and TITLE in briefing and "engram learn" in briefing
        assert not is_mentioned(repo)
        assert len(bring_back(repo).written) == 1
        assert repo.files() == files


def test_a_branch_holds_it_until_the_branch_is_deleted(repo, written):
    repo.git("switch", "-qc", "side")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("pack-refs", "--all")
    assert not is_mentioned(repo) and lost_titles(repo) == []
    repo.git("branch", "-D", "side")
    assert is_mentioned(repo) and lost_titles(repo) == [TITLE]


@pytest.mark.parametrize("staged", [True, False])
def test_an_older_stash_holds_it_until_it_is_dropped(repo, written, staged):
    if staged:
        repo.git("add", "-A")
    repo.git("stash", "-u")
    repo.write("app.py", "other\n")
    repo.git("stash")
    assert not is_mentioned(repo)
    repo.git("stash", "drop", "stash@{1}")
    assert is_mentioned(repo)


def test_another_worktree_holds_it_until_it_is_removed(repo, written, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "side"))
    repo.project.worktree("side").new("Retry only reads")
    assert not is_mentioned(repo)
    repo.git("worktree", "remove", "--force", str(tmp_path / "side"))
    assert is_mentioned(repo) and lost_titles(repo) == ["Retry only reads"]


def test_what_was_forgotten_deleted_by_a_commit_or_never_shared_is_not_lost(repo, written):
    repo.commit()
    repo.git("rm", "-q", written.file_path)
    repo.commit()
    repo.project.forget(repo.project.new("Forgotten").id)
    for place in ("private", "personal"):
        (repo.root / repo.project.new(place, **{place: True}).file_path).unlink()
    assert not is_mentioned(repo)
    assert copies.Copies(repo.project.repository).names() == []


def test_a_renamed_file_is_not_lost(repo, written):
    path = repo.root / written.file_path
    path.rename(path.with_name(f"{written.id}_cents.md"))
    assert lost_titles(repo) == []


def test_the_copy_follows_an_edit_and_a_new_number(repo, written):
    repo.project.edit_rules(repo.project.open_for_edit(written.id), triggers=["text:float("])
    repo.project.renumber(written.file_path)
    files = repo.files()
    repo.git("clean", "-fdq")
    bring_back(repo)
    assert repo.files() == files


def test_it_takes_a_new_id_if_its_own_is_taken(repo, written):
    repo.project.freeze(written.id)
    repo.git("clean", "-fdq")
    repo.memory(written.id, "Another clone's")
    [(_, back)] = bring_back(repo).written
    assert back.id != written.id and repo.project.show(back.id).status == "frozen"
    assert repo.project.show(written.id).status == "active" and lost_titles(repo) == []


def test_a_reworded_draft_keeps_the_id(repo, written):
    repo.git("clean", "-fdq")
    [draft] = repo.project.learn().drafts
    repo.project.reword_draft(draft.id, title="Money is in cents")
    repo.project.accept_drafts(None)
    assert repo.project.show(written.id).title == "Money is in cents"


def test_a_dismissed_one_is_not_mentioned_or_drafted_again(repo, written):
    repo.git("clean", "-fdq")
    repo.project.learn()
    repo.project.dismiss_drafts(None)
    assert not is_mentioned(repo) and repo.project.learn().drafts == []


def test_a_batch_that_was_taken_back_leaves_no_copy(repo, monkeypatch):
    put = Writer._put_or_remove

    def fail_on_the_second(writer, file_path, data):
        if data and b"Second" in data:
            raise OSError(28, "No space left on device")
        put(writer, file_path, data)

    monkeypatch.setattr(Writer, "_put_or_remove", fail_on_the_second)
    with pytest.raises(Exception, match="No space"):
        repo.project.capture([{"title": "First"}, {"title": "Second"}])
    assert copies.Copies(repo.project.repository).names() == []


def test_only_the_latest_copies_are_kept(repo, monkeypatch):
    monkeypatch.setattr(copies, "MOST_COPIES", 2)
    for title in ("One", "Two", "Three"):
        repo.project.new(title)
    repo.git("clean", "-fdq")
    assert lost_titles(repo) == ["Three", "Two"]


def test_git_is_not_asked_about_what_is_here_or_accounted_for(repo, written, monkeypatch):
    repo.git("stash", "-u")
    repo.project.new("Cleaned away")
    repo.git("clean", "-fdq")
    assert is_mentioned(repo)
    repo.project.new("Still here")
    monkeypatch.setattr(command, "_program", lambda: pytest.fail("git was started"))
    assert lost_warnings(None, repo.project.repository) == []
