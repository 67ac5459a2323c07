import pytest

from tests.support.sample_stores import with_store


@pytest.mark.parametrize(
    ("name", "path", "count"),
    [
        ("crumb", ".project-memory", 38),
        ("continuity", ".continuity", 9),
        ("memory-trail", "docs", 9),
    ],
)
def test_init_points_out_a_store_and_every_clone_imports_it_alike_and_once(
    repo, tmp_path, name, path, count
):
    clone = with_store(repo, name).clone(tmp_path / "clone")
    assert f"`engram import {path}`" in repo.engram("init", "--no-hooks").stdout
    assert len(repo.json("import", path, "--dry-run")["added"]) == count and not repo.files()
    report = repo.project.import_path(path)
    assert (len(report.added), report.skipped) == (count, [])
    clone.project.import_path(".")
    assert clone.files() == repo.files()
    assert len(repo.project.import_path(path).unchanged) == count
    assert repo.project.validate().ok and repo.project.importable() == []
