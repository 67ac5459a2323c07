from itertools import permutations

import pytest

from engram_py.git.repository import discover
from engram_py.importers.run import import_path
from tests.support.decision_records import CHAIN, write_chain
from tests.support.repo import Repo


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
