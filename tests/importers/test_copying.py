import pytest

from tests.support.repo import Repo


@pytest.mark.parametrize("part", ["", ".agents", ".agents/memories"])
def test_another_engram_store_is_copied_whole(repo, tmp_path, part):
    other = type(repo).create(tmp_path / "other")
    other.write("README.md", "# Not a record\n")
    made = other.project.new("Celery", kind="rejection", triggers=["package:celery"])
    other.project.freeze(made.id)
    assert len(repo.project.import_path(other.root / part).added) == 2
    assert repo.files() == other.files()
    assert len(repo.project.import_path(other.root / made.file_path).unchanged) == 1


def test_a_copy_never_points_at_another_memory_that_has_the_same_id(repo, tmp_path):
    other, first = Repo.create(tmp_path / "other"), 20260101120000
    other.memory(first, "Theirs", slug="theirs")
    other.memory(first + 1, "Next", supersedes=[first])
    other.memory(first + 2, "Last", supersedes=[first + 1])
    ours = repo.memory(first, "Ours")
    report = repo.project.import_path(other.root)
    assert (len(report.skipped), repo.titles("list")) == (3, ["Ours"])
    repo.project.renumber(ours.name)
    assert len(repo.project.import_path(other.root).added) == 3
