"""Kills, I/O errors, a full disk and a read-only repository."""

import errno
import os
import shutil
import sys
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from engram_py.model.errors import EngramError, EnvironmentProblem
from tests.faults.children import KILLED, in_child, needs_fork
from tests.support.repo import MEMORIES, Repo

pytestmark = needs_fork
A, B = 20250101120000, 20250102120000
NOBODY = 65534


def write_records(repo, decision):
    for number, name in enumerate(("queues", "caches"), 1):
        text = f"# {number}. Use {name}\n\nDate: 2024-01-0{number}\n\n## Status\n\nAccepted\n\n"
        repo.write(f"adr/000{number}-{name}.md", f"{text}## Decision\n\n{decision}\n")


def import_then_revise(repo):
    repo.project.import_path("adr")
    write_records(repo, "We thought again.")


def set_up(project):
    return project.setup(["claude"])


# What comes first, and the job to interrupt.
JOBS = {
    "write": (None, lambda project: project.new("Use queues", body="Long. " * 3000)),
    "batch": (None, lambda project: project.capture([{"title": "Queues"}, {"title": "Caches"}])),
    "first import": (None, lambda project: project.import_path("adr")),
    "repeated import": (import_then_revise, lambda project: project.import_path("adr")),
    "setup": (None, set_up),
    "setup removal": (
        lambda repo: set_up(repo.project),
        lambda project: project.setup(remove=True),
    ),
}


def working_tree(repo):
    """Bytes by path, leaving out the ids, which come from the clock."""
    files = {}
    for path in repo.root.rglob("*"):
        name = path.relative_to(repo.root).as_posix()
        if path.is_file() and not name.startswith(".git/"):
            id_ = path.name[:14] if name.startswith(MEMORIES) else "no id"
            timeless = name.replace(id_, "ID")
            files[name if timeless in files else timeless] = path.read_bytes().replace(
                id_.encode(), b"ID"
            )
    return files


def interrupted(repo, job, fault, step):
    """Run the job with a fault at one file operation. Call it only in a child process."""
    steps, struck = count(), []

    def reach_step():
        if next(steps) == step:
            if fault == "kill":
                os._exit(KILLED)
            struck.append(step)
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    def on_audit(event, arguments):
        changes = event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod")
        opens = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (changes or opens) and str(arguments[0]).startswith(str(repo.root)):
            reach_step()

    sys.addaudithook(on_audit)
    os.fsync = lambda descriptor: reach_step()
    try:
        job(repo.project)
    except EngramError as error:
        assert struck and error.hint
        return "refused"
    return "survived" if struck else "untouched"


@pytest.mark.parametrize("fault", ["kill", "error"])
@pytest.mark.parametrize("name", JOBS)
def test_a_fault_at_any_step_leaves_whole_files_and_a_retry_recovers(repo, tmp_path, name, fault):
    prepare, job = JOBS[name]
    repo.memory(A, "Keep the ledger")
    repo.write("CLAUDE.md", "# Our notes\n")
    repo.write(".claude/settings.json", '{"hooks": {}}\n')
    write_records(repo, "We agreed.")
    if prepare:
        prepare(repo)
    shutil.rmtree(repo.root / ".git/hooks", ignore_errors=True)

    def copy(label):
        return Repo(shutil.copytree(repo.root, tmp_path.resolve() / str(label)))

    finished = copy("finished")
    job(finished.project)
    old, new = working_tree(repo), working_tree(finished)
    assert old != new

    for step in count():
        trial = copy(step)
        outcome = in_child(partial(interrupted, trial, job, fault, step))
        left = working_tree(trial)
        for path in {*old, *new, *left}:
            assert left.get(path) in (old.get(path), new.get(path)), (step, path)
        if outcome != KILLED:
            assert left == (old if outcome == "refused" else new), (step, outcome)
        if outcome == "untouched":
            break
        project = trial.project
        assert len(project.list()) == len(trial.files())
        assert not project.list().warnings
        if name in ("write", "batch") and left != old:
            # These add memories each time that they run.
            assert project.new("Carry on").id == project.list()[0].id
        else:
            job(project)
            assert working_tree(trial) == new, step
        if name == "setup" and outcome == KILLED:
            project.setup(remove=True)
            assert working_tree(trial) == old, step
    assert step > 3


def prepare_cache(repo, cache):
    repo.memory(A, "Keep the ledger in Postgres")
    if cache == "stale":
        repo.project.sync()
    rule = {"kind": "constraint", "status": "frozen", "triggers": ["command:make ledger*"]}
    repo.memory(B, "Never rebuild the ledger", **rule)
    repo.write(".agents/engram.yml", "stale_days: 30\n")
    repo.commit()


def answers(project):
    judgement = project.guard(command="make ledger")
    return (
        sorted(entry.id for entry in project.search("ledger")),
        [match.entry.id for match in judgement.matches][:1],
        "Never rebuild the ledger" in str(project.resume()),
    )


def assert_reads_work_and_saving_names_a_remedy(project):
    assert answers(project) == ([A, B], [B], True)
    with pytest.raises(EnvironmentProblem, match="cannot write") as refusal:
        project.new("Use queues", body="Long. " * 3000)
    assert "permissions and free space" in refusal.value.hint


@pytest.mark.parametrize("cache", ["stale", "absent"])
@pytest.mark.parametrize("room", [0, 5000])
def test_a_full_disk(repo, cache, room):
    prepare_cache(repo, cache)
    before = working_tree(repo)

    def work():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        assert_reads_work_and_saving_names_a_remedy(repo.project)

    in_child(work)
    assert working_tree(repo) == before
    assert not list(repo.root.rglob("*.tmp"))
    assert answers(repo.project) == ([A, B], [B], True)
    assert repo.project.new("Use queues").id == repo.project.list()[0].id


@pytest.mark.parametrize("cache", ["stale", "absent"])
@pytest.mark.parametrize("protected", [".git", ".agents", ".git .agents"])
def test_a_read_only_repository(cache, protected):
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory() as scratch:
        repo = Repo.create(Path(scratch).resolve())
        prepare_cache(repo, cache)
        before = working_tree(repo)
        for path in (repo.root, *repo.root.rglob("*")):
            if os.geteuid() == 0:
                os.chown(path, NOBODY, NOBODY)
            if set(path.relative_to(repo.root).parts[:1]) & set(protected.split()):
                path.chmod(path.stat().st_mode & ~0o222)

        def work():
            os.chdir(repo.root)
            os.environ["HOME"] = scratch
            if os.geteuid() == 0:
                os.setgroups([])
                os.setgid(NOBODY)
                os.setuid(NOBODY)
            assert_reads_work_and_saving_names_a_remedy(repo.project)

        in_child(work)
        assert working_tree(repo) == before
