import pytest

from engram_py.git.command import UnreadableContent
from engram_py.git.objects import GitTrees, Pygit2Trees, open_trees
from tests.support.repo import MEMORIES

A, B = 20260101120000, 20260102120000


def test_pygit2_is_chosen_for_many_commits_of_a_whole_clone(repo):
    repository = repo.project.repository
    assert isinstance(open_trees(repository, many_commits=True), Pygit2Trees)
    assert isinstance(open_trees(repository, many_commits=False), GitTrees)
    repo.git("config", "remote.origin.promisor", "true")
    assert isinstance(open_trees(repository, many_commits=True), GitTrees)


@pytest.mark.parametrize("many_commits", [True, False])
def test_both_readers_list_a_folder(repo, many_commits):
    for memory_id in (A, B):
        repo.memory(memory_id, "Café", slug="café")
        repo.commit()
    trees = open_trees(repo.project.repository, many_commits=many_commits)
    new, old, none = map(trees.memories_folder, repo.git("rev-list", "HEAD").split())
    assert none is None
    assert [entry.name for entry in trees.entries(new)] == [f"{A}_café.md", f"{B}_café.md"]
    blob = repo.git("rev-parse", f"HEAD:{MEMORIES}/{B}_café.md")
    assert trees.added(old, new) == [(f"{B}_café.md", 0o100644, blob)]


@pytest.mark.parametrize("many_commits", [True, False])
@pytest.mark.parametrize("lost", ["", ".agents", MEMORIES])
def test_a_lost_folder_is_not_an_empty_one(repo, many_commits, lost):
    repo.memory(A, "Log in UTC")
    repo.commit()
    oid = repo.git("rev-parse", f"HEAD:{lost}")
    (repo.root / ".git/objects" / oid[:2] / oid[2:]).unlink()
    trees = open_trees(repo.project.repository, many_commits=many_commits)
    with pytest.raises(UnreadableContent):
        trees.entries(trees.memories_folder(repo.git("rev-parse", "HEAD")))
