"""Ids, repeated imports and what is refused."""

import errno
import os
from itertools import permutations

import pytest

from engram_py.git.repository import discover
from engram_py.importers.run import import_path
from engram_py.model.errors import EngramError
from engram_py.store import writer
from tests.support.repo import MEMORIES, Repo

needs_symlinks = pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege")
CHAIN = {
    "adr/0001-old.md": "# Old\n\nDate: 01/02/2024\n\nStatus: superseded by [x](../web/0001-mid.md)",
    "web/0001-mid.md": "# Mid\n\nDate: 2024-03-01\n",
    "adr/0002-new.md": "# New\n\nDate: 25/04/2024\n\nSupersedes [x](../web/0001-mid.md)\n",
}


def write_chain(repo):
    for name, text in CHAIN.items():
        repo.write(name, text)
    return repo


def test_files_imported_singly_in_any_order_equal_the_whole(repo, importer, importer_for, tmp_path):
    write_chain(repo)
    importer(".")
    assert importer.statuses() == {"Old": "superseded", "Mid": "superseded", "New": "active"}
    for number, order in enumerate(permutations(CHAIN)):
        other = write_chain(Repo.create(tmp_path / f"other{number}"))
        for name in (*order, *order):
            importer_for(other)(name)
            if name == order[-1]:
                assert other.files() == repo.files()


def test_a_second_import_changes_nothing_and_the_originals_are_untouched(repo, importer):
    write_chain(repo).commit()
    importer(".")
    assert repo.git("status", "--porcelain") == "?? .agents/"
    repo.commit()
    report = importer(".")
    assert (report.added, report.updated, len(report.unchanged)) == ([], [], 3)
    assert repo.is_clean()
    assert not (repo.root / ".git/engram/last-id").exists()


def test_an_import_that_waited_for_another_adds_nothing(repo, importer):
    write_chain(repo)
    importer(".")
    repository = discover(repo.root)
    assert import_path(repository, repository.root, []).added == []


def test_a_dry_run_reports_the_same_and_writes_nothing(repo, importer):
    write_chain(repo)
    planned = importer(dry_run=True).to_json()
    assert not (repo.root / ".agents").exists()
    assert planned == importer().to_json() | {"dry_run": True}


def test_records_stating_one_time_get_ids_in_source_order(repo, importer):
    for name, second in (("a", "00"), ("b", "00"), ("c", "01")):
        repo.write(f"adr/{name}.md", f"# {name}\n\nDate: 2024-03-05 10:00:{second}\n")
    assert [memory.id % 100 for memory in importer().added] == [0, 2, 1]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_changed_original_rewrites_the_same_file(repo, importer, line_end):
    before = importer.one("# Kites\n\nDate: 2024-03-05\n\nStatus: proposed\n")
    path = repo.root / before.file_path
    path.write_bytes(path.read_bytes().replace(b"\n", line_end))
    repo.write(before.source, "# Big kites\n\nDate: 2024-06-07\n\nStatus: accepted\n")
    assert len(importer().updated) == 1
    (after,) = importer.memories()
    assert (after.id, after.file_path) == (before.id, before.file_path)
    assert (after.title, after.status) == ("Big kites", "")


@pytest.mark.parametrize("edit", [(b"Wind", b"Gales"), (b"title:", b"owner: sam\ntitle:")])
def test_an_edited_memory_is_never_overwritten(repo, importer, edit):
    memory = importer.one("# Kites\n\nWind.\n")
    path = repo.root / memory.file_path
    path.write_bytes(edited := path.read_bytes().replace(*edit))
    assert len(importer().unchanged) == 1
    repo.write(memory.source, "# Kites\n\nCalm.\n")
    assert "was edited" in importer().skipped[0].reason
    assert path.read_bytes() == edited


def test_a_frozen_memory_is_not_rewritten(repo, importer):
    memory = importer.one("# Kites\n\nWind.\n")
    repo.memory(20250101000000, "Freeze", kind="change", target=memory.id, status="frozen")
    repo.write(memory.source, "# Kites\n\nCalm.\n")
    assert "frozen" in importer().skipped[0].reason
    assert importer.by_title()["Kites"].body == "Wind."


def test_a_memory_broken_by_a_merge_is_not_doubled(repo, importer):
    memory = importer.one("# Kites\n")
    repo.write(memory.file_path, "<<<<<<< ours\n")
    repository = discover(repo.root)
    report = import_path(repository, repository.path("adr"), [])
    assert "cannot be read" in report.skipped[0].reason
    assert len(repo.files()) == 1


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


def test_an_outside_source_says_nothing_of_this_machine(repo, importer, tmp_path):
    for owner, day in (("sam", "05"), ("kim", "05"), ("unrelated", "06")):
        Repo(tmp_path / owner).write("adr/0001-a.md", f"# A\n\nDate: 2024-03-{day}\n")
    assert importer(tmp_path / "sam").added[0].source == "external:adr/0001-a.md"
    assert len(importer(tmp_path / "kim/adr/0001-a.md").unchanged) == 1
    assert "another date" in importer(tmp_path / "unrelated").skipped[0].reason


@needs_symlinks
def test_symlinks_are_never_followed(repo, importer, tmp_path):
    dummy = Repo(tmp_path / "sibling").write("0002-dummy.md", "# Dummy\n")
    repo.write("adr/0001-a.md", "# A\n")
    (repo.root / "adr/0002-link.md").symlink_to(dummy)
    (repo.root / "adr/more").symlink_to(dummy.parent)
    assert ["symlink" in skipped.reason for skipped in importer().skipped] == [True, True]
    for path in ("adr/0002-link.md", "adr/more", "adr/more/0002-dummy.md"):
        with pytest.raises(EngramError, match="symlink"):
            importer(path)
    assert list(importer.by_title()) == ["A"]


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


@pytest.mark.parametrize("part", ["", ".agents", ".agents/memories"])
def test_another_engram_store_is_copied_whole(repo, tmp_path, part):
    other = type(repo).create(tmp_path / "other")
    other.write("README.md", "# Not a record\n")
    made = other.project.new("Celery", kind="rejection", triggers=["package:celery"])
    other.project.freeze(made.id)
    assert len(repo.project.import_path(other.root / part).added) == 2
    assert repo.files() == other.files()
    assert len(repo.project.import_path(other.root / made.file_path).unchanged) == 1


@pytest.mark.parametrize(
    ("name", "text", "is_the_same"),
    [
        ("docs/0001-queues.md", "# Use queues\n\nRewritten.\n", True),
        ("docs/0007-queues.md", "# Use queues\n\nWe do.\n", True),
        ("docs/0001-jobs.md", "# Queue the jobs\n\nWe do.\n", True),
        ("docs/0001-caches.md", "# Use caches\n\nAnother matter.\n", False),
        ("docs/0001-queues.md", "# Use queues\n\nDate: 2024-01-02\n", False),
    ],
)
def test_a_renamed_original_keeps_its_memory(repo, name, text, is_the_same):
    original = repo.write("adr/0001-queues.md", "# Use queues\n\nWe do.\n")
    [first] = repo.project.import_path("adr").added
    original.unlink()
    repo.write(name, text)
    report = repo.project.import_path("docs")
    assert [(m.id, m.source) for m in report.updated] == [(first.id, name)] * is_the_same
    assert len(repo.files()) == 2 - is_the_same
    assert len(repo.project.import_path("docs").unchanged) == 1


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
