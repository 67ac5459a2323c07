"""Every read equals a plain reading of the files."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from engram_py.cache import access
from tests.support.repo import ENGRAM, MEMORIES, Repo

A, B, C = 20260101120000, 20260102120000, 20260103120000


def answers(repo):
    """What the cache says, checked against a rebuild from nothing."""
    cached = repo.project.search("note redis queue", include_hidden=True)
    repo.project.sync(rebuild=True)
    assert repo.project.search("note redis queue", include_hidden=True) == cached
    return sorted(entry.title for entry in cached)


def test_sync_reports_the_set_difference(repo):
    repo.memory(A, "One")
    second = repo.memory(B, "Two")
    assert (
        repo.engram("sync").stdout == "engram: +2 applied, -0 rolled back, 0 updated (2 active)\n"
    )
    second.unlink()
    repo.memory(A, "Uno")
    repo.memory(C, "Three", supersedes=[A])
    assert repo.engram("sync", "--verbose").stdout.splitlines() == [
        "engram: +1 applied, -1 rolled back, 1 updated (1 active)",
        *(f"  + {C}", f"  - {B}", f"  ~ {A}"),
    ]
    assert repo.engram("sync", "--quiet").stdout == ""
    assert repo.json("sync") == {
        "applied": 0,
        "rolled_back": 0,
        "updated": 0,
        "active": 1,
        "problems": [],
    }


def test_reads_follow_git_commands_that_fire_no_hook(repo):
    repo.memory(A, "First note")
    repo.commit()
    repo.memory(B, "Second note", supersedes=[A])
    repo.commit()
    second = repo.git("rev-parse", "HEAD")
    assert answers(repo) == ["First note", "Second note"]
    repo.git("reset", "-q", "--hard", "HEAD~")
    assert [entry.status for entry in repo.project.list()] == ["active"]
    repo.memory(C, "Loose note")
    assert answers(repo) == ["First note", "Loose note"]
    repo.git("stash", "-u")
    assert answers(repo) == ["First note"]
    repo.git("cherry-pick", second)
    assert [entry.title for entry in repo.project.list()] == ["Second note"]
    repo.git("rm", "-qr", ".agents")
    assert answers(repo) == []


@pytest.mark.parametrize("settled", [False, True])
def test_an_edit_that_keeps_size_and_time_is_seen(repo, settled):
    path = repo.memory(A, "Use redis")
    before = path.stat()
    time.sleep(2.1 if settled else 0)
    assert repo.search("redis") == ["Use redis"]
    repo.memory(A, "Use queue")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert answers(repo) == ["Use queue"]


def test_duplicate_ids_fail_sync_and_reads_serve_both(repo):
    repo.memory(A, "Redis one", slug="one")
    repo.memory(A, "Redis two", slug="two")
    failed = repo.engram("sync", code=1)
    assert f"{A}_one.md" in failed.stderr and f"{A}_two.md" in failed.stderr
    found = repo.engram("search", "redis")
    assert found.stdout.count("Redis") == 2 and "renumber" in found.stderr


def test_a_real_merge_conflict_in_one_file_leaves_the_rest_served(repo):
    for memory_id in (A, B, C):
        repo.memory(memory_id, f"Note {memory_id}")
    repo.commit()
    for branch in ("other", "main"):
        repo.git("checkout", "-q", "-B", branch, "main")
        repo.memory(B, f"Note from {branch}")
        repo.commit()
    repo.git("merge", "other", code=1)
    found = repo.engram("search", "note")
    assert found.stdout.count("Note") == 2
    assert f"{B}_memory.md:3: there are merge conflict markers" in found.stderr
    assert f"{B}_memory.md" in repo.engram("resume").stdout
    repo.engram("sync", code=1)


def foreign_schema(version):
    def write(path):
        path.unlink()
        with closing(sqlite3.connect(path)) as db:
            db.executescript(f"create table memories(id); pragma user_version = {version}")

    return write


def overwrite_the_middle(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * (len(data) - 8192))


DAMAGE = {
    "older schema": foreign_schema(0),
    "newer schema": foreign_schema(2**31 - 1),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "garbage": lambda path: path.write_bytes(b"garbage" * 2000),
    "overwritten": overwrite_the_middle,
    "deleted": lambda path: path.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt(repo, damage):
    repo.memory(A, "Keep the ledger")
    repo.project.sync()
    DAMAGE[damage](repo.root / ".git/engram.db")
    assert "Keep the ledger" in str(repo.project.resume())
    assert repo.project.sync().applied == ()


@pytest.mark.parametrize("lock", ["immediate", "exclusive"])
def test_a_locked_cache_is_kept_and_the_answer_comes_from_memory(repo, lock):
    repo.memory(A, "Old")
    repo.project.sync()
    repo.memory(B, "New")
    path = repo.root / ".git/engram.db"
    inode = path.stat().st_ino
    with closing(sqlite3.connect(path, isolation_level=None)) as holder:
        holder.execute(f"begin {lock}")
        entries = access.read(repo.project.repository, lambda index: index.entries(), patience=0.05)
    assert [entry.title for entry in entries] == ["New", "Old"]
    assert path.stat().st_ino == inode
    assert repo.project.sync().applied == (B,)


def test_readers_racing_on_a_cold_cache_all_answer(repo):
    for n in range(30):
        repo.memory(A + n, f"Note {n}")
    for _ in range(3):
        (repo.root / ".git/engram.db").unlink(missing_ok=True)
        commands = [[ENGRAM, "resume"], [ENGRAM, "search", "note"]] * 5
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        for process in [subprocess.Popen(argv, cwd=repo.root, **pipes) for argv in commands]:
            stdout, stderr = process.communicate()
            assert (process.returncode, stderr) == (0, b"")
            assert b"Note 29" in stdout


WITHOUT_FTS5 = """
import sqlite3, sys
class Connection(sqlite3.Connection):
    def execute(self, sql, *args):
        return super().execute(sql.replace("fts5", "fts5_absent"), *args)
connect = sqlite3.connect
sqlite3.connect = lambda *args, **options: connect(*args, factory=Connection, **options)
from engram_py.__main__ import main
sys.exit(main())
"""


def test_without_fts5_a_note_is_still_saved_and_search_names_the_fix(repo):
    repo.run(sys.executable, "-c", WITHOUT_FTS5, "new", "Saved anyway")
    assert len(repo.files()) == 1
    failed = repo.run(sys.executable, "-c", WITHOUT_FTS5, "search", "saved", code=2)
    assert "FTS5" in failed.stderr and "hint: Install" in failed.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks and pipes")
def test_links_and_special_files_are_reported_and_never_followed(repo, tmp_path):
    outside = tmp_path / "outside.md"
    outside.write_text("# Outside")
    repo.memory(A, "Inside")
    folder = repo.root / MEMORIES
    (folder / f"{B}_link.md").symlink_to(outside)
    os.mkfifo(folder / f"{C}_pipe.md")
    (folder / "archive").mkdir()
    (folder / "README.md").write_text("About this folder.")
    (folder / "notes.md").write_text("# Misnamed")
    assert [entry.title for entry in repo.project.list()] == ["Inside"]
    assert [p.code for p in repo.project.sync().problems] == ["not-a-file"] * 3 + ["file-name"]


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_a_linked_store_is_neither_read_nor_written(repo, tmp_path):
    (tmp_path / "elsewhere/memories").mkdir(parents=True)
    (tmp_path / f"elsewhere/memories/{A}_x.md").write_text("# Outside")
    (tmp_path / "elsewhere/engram.yml").write_text("stale_days: 1")
    (repo.root / ".agents").symlink_to(tmp_path / "elsewhere")
    assert repo.project.config.stale_days == 21
    listed = repo.engram("list")
    assert "Outside" not in listed.stdout and "symlink" in listed.stderr
    assert "symlink" in repo.engram("new", "Mine", code=1).stderr
    assert len(list((tmp_path / "elsewhere/memories").iterdir())) == 1


def test_reading_a_folder_without_git_writes_nothing_in_it(tmp_path):
    folder = Repo(tmp_path / "plain")
    folder.memory(A, "Plain note")
    before = sorted(folder.root.rglob("*"))
    assert folder.search("plain") == ["Plain note"]
    assert sorted(folder.root.rglob("*")) == before
