import os
import shutil
import sys

import pytest

from engram_py.store import folder
from tests.support.repo import MEMORIES

if sys.platform != "linux":
    pytest.skip("only Linux has inotify", allow_module_level=True)

from engram_py.store import watching

FIRST = f"{MEMORIES}/20260101000000_memory.md"


@pytest.fixture
def scans(monkeypatch):
    """The scans of the shared folder, in a process that watches."""
    monkeypatch.setattr(folder, "_watches", {})
    monkeypatch.setattr(folder, "_SETTLE_NS", 0)
    monkeypatch.setattr(watching, "FEWEST_FILES", 1)
    monkeypatch.setattr(watching, "file_system_of", lambda *_: "ext4")
    made, scan = [], folder.Folder._scan

    def counted(self, name, settled_before):
        if name == MEMORIES:
            made.append(name)
        return scan(self, name, settled_before)

    monkeypatch.setattr(folder.Folder, "_scan", counted)
    return made


def titles(repo):
    return [entry.title for entry in repo.project.list()]


def is_watched(repo, scans):
    """Whether reads come to need no scan."""
    titles(repo)
    titles(repo)
    scans.clear()
    titles(repo)
    return not scans


@pytest.fixture
def watched(repo, scans):
    repo.memory(20260101000000, "Use Redis")
    repo.commit()
    assert is_watched(repo, scans)
    return repo


def reword(path):
    path.write_text(path.read_text().replace("Redis", "Valkey"))


def edit_in_place(repo):
    reword(repo.root / FIRST)


def rename_into_place(repo):
    reword(shutil.copyfile(repo.root / FIRST, repo.root / "copy"))
    os.replace(repo.root / "copy", repo.root / FIRST)


def edit_through_a_hard_link(repo):
    os.link(repo.root / FIRST, repo.root / "link")
    reword(repo.root / "link")


def replace_the_folder(repo):
    shutil.rmtree(repo.root / MEMORIES)
    repo.memory(20260101000000, "Use Valkey")


def replace_the_folder_above(repo):
    os.rename(repo.root / ".agents", repo.root / "old")
    repo.memory(20260101000000, "Use Valkey")


@pytest.mark.parametrize(
    "change",
    [
        edit_in_place,
        rename_into_place,
        edit_through_a_hard_link,
        replace_the_folder,
        replace_the_folder_above,
    ],
)
def test_the_next_read_sees_a_change_and_the_watch_goes_on(watched, scans, change):
    change(watched)
    assert titles(watched) == ["Use Valkey"]

    assert is_watched(watched, scans)
    added = watched.memory(20260102000000, "Pin it")
    assert titles(watched) == ["Pin it", "Use Valkey"]

    assert is_watched(watched, scans)
    added.unlink()
    assert titles(watched) == ["Use Valkey"]


def test_a_write_is_seen_before_its_file_is_closed(watched):
    with open(watched.root / FIRST, "a") as file:
        file.write("It is quick.\n")
        file.flush()
        assert watched.project.list()[0].memory.body == "It is quick."


def test_a_young_file_is_not_vouched_for(repo, scans, monkeypatch):
    monkeypatch.setattr(folder, "_SETTLE_NS", 3600 * 10**9)
    repo.memory(20260101000000, "Use Redis")
    assert not is_watched(repo, scans)


def no_instances_left():
    raise OSError("Too many open files")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("file_system_of", lambda *_: "nfs4"),
        ("_SHARE_OF_WATCHES", 0),
        ("INotify", no_instances_left),
    ],
)
def test_where_it_cannot_watch_every_read_scans(repo, scans, monkeypatch, name, value):
    monkeypatch.setattr(watching, name, value)
    repo.memory(20260101000000, "Use Redis")
    assert not is_watched(repo, scans)
    edit_in_place(repo)
    assert titles(repo) == ["Use Valkey"]


def test_the_last_mount_that_holds_a_path_gives_its_file_system():
    mounts = (
        b"/dev/sda1 / ext4 rw 0 0\n"
        b"tmpfs /mnt/team\\040share/hidden tmpfs rw 0 0\n"
        b"files:/team /mnt/team\\040share nfs4 rw 0 0\n"
    )
    assert watching.file_system_of("/mnt/team share/hidden/shop", mounts) == "nfs4"
    assert watching.file_system_of("/mnt/team shares", mounts) == "ext4"
