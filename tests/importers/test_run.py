"""Ids, repeated imports and what is refused."""

import errno
import os

import pytest

from engram_py.model.errors import EngramError
from engram_py.store import writer
from tests.support.decision_records import write_chain
from tests.support.repo import MEMORIES


def test_a_dry_run_reports_the_same_and_writes_nothing(repo, importer):
    write_chain(repo)
    planned = importer(dry_run=True).to_json()
    assert not (repo.root / ".agents").exists()
    assert planned == importer().to_json() | {"dry_run": True}


def test_refused_records_are_named_and_the_rest_imported(repo, importer):
    repo.write("adr/0001-merge.md", "# Merge\n\n<<<<<<< ours\n")
    repo.write("adr/0002-open.md", "---\nstatus: accepted\n")
    repo.write("adr/0003-good.md", "# Good\n\nSupersedes ADR-1\n")
    assert [s.source for s in importer().skipped] == ["adr/0001-merge.md", "adr/0002-open.md"]
    assert [(m.title, m.supersedes) for m in importer.memories()] == [("Good", ())]


def test_a_failed_write_leaves_the_store_as_it_was(repo, importer, monkeypatch):
    importer.one("# A\n")
    before = repo.files()
    for name in ("0001-record", "0002-b", "0003-full"):
        repo.write(f"adr/{name}.md", f"# {name}\n")
    write = writer.write_atomically

    def write_until_full(path, data, **options):
        if "full" in os.path.basename(path):
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, data, **options)

    monkeypatch.setattr(writer, "write_atomically", write_until_full)
    with pytest.raises(EngramError, match="No space"):
        importer()
    assert repo.files() == before


@pytest.mark.parametrize(
    ("path", "said"),
    [("absent", "does not exist"), ("src", "no Markdown"), (MEMORIES, "the store itself")],
)
def test_a_path_with_nothing_to_import_is_an_error(repo, importer, path, said):
    repo.write("src/main.py", "")
    repo.memory(20250101000000, "Ours")
    with pytest.raises(EngramError, match=said):
        importer(path)


def test_progress_counts_the_files(repo, importer):
    write_chain(repo)
    calls = []
    importer(progress=lambda *counts: calls.append(counts))
    assert calls == [(1, 2), (2, 2)]


def test_a_status_that_a_change_here_overrules_is_pointed_out(repo):
    repo.write("adr/0001-a.md", "# A\n\nStatus: proposed\n")
    repo.project.mark(repo.project.import_path("adr").added[0].id, "active")
    repo.write("adr/0001-a.md", "# A\n\nStatus: rejected\n")
    assert "here it is active" in repo.project.import_path("adr").notes[0].message


def test_records_beside_a_store_are_pointed_out_and_may_be_named_by_a_time(repo, tmp_path):
    other = type(repo).create(tmp_path / "other")
    other.project.new("Celery")
    other.write("docs/adr/20240101120000-queue.md", "---\nid: 20240101120000\n---\n# Use a queue\n")
    [skipped] = repo.project.import_path(other.root).skipped
    assert skipped.source.endswith("docs/adr")
    assert [m.title for m in repo.project.import_path(other.root / "docs/adr").added] == [
        "Use a queue"
    ]
