"""What `check` could not read is exit 2, and only for as long as it cannot."""

import pytest

from tests.support.repo import MEMORIES, Repo

A = 20260101120000
RULE = f"{MEMORIES}/{A}_memory.md"


def break_a_rule(repo):
    repo.memory(A, "No Celery", status="frozen", triggers=["package:celery"])
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.write("src/app.py", "import celery\n")
    repo.commit()


def test_a_failed_fetch_in_a_partial_clone_is_not_remembered(repo, tmp_path):
    break_a_rule(repo)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = Repo(tmp_path / "clone")
    repo.git("clone", "-q", "--filter=blob:none", "--sparse", repo.root.as_uri(), clone.root)
    clone.git("sparse-checkout", "set", "src")
    away = repo.root.rename(tmp_path / "away")
    assert "partial clone" in clone.engram("check", "--base", "origin/main", code=2).stderr
    away.rename(repo.root)
    assert "No Celery" in clone.engram("check", "--base", "origin/main", code=1).stdout


@pytest.mark.parametrize("lost", [RULE, MEMORIES, ".agents", "src/app.py"])
def test_a_lost_object_is_not_remembered(repo, tmp_path, lost):
    break_a_rule(repo)
    oid = repo.git("rev-parse", f"HEAD:{lost}")
    stored = repo.root / ".git/objects" / oid[:2] / oid[2:]
    away = stored.rename(tmp_path / "object")
    repo.engram("check", "--base", "main", code=2)
    away.rename(stored)
    repo.engram("check", "--base", "main", code=1)


@pytest.mark.parametrize("frozen", ["in its file", "by a change", "not at all"])
def test_an_unreadable_memory_stops_the_check_if_it_is_frozen(repo, frozen):
    status = "frozen" if frozen == "in its file" else "active"
    whole = repo.memory(A, "No Celery", status=status, triggers=["package:celery"]).read_text()
    if frozen == "by a change":
        repo.project.freeze(A)
    repo.write(RULE, f"{whole}<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    repo.commit()
    done = repo.engram("check", code=0 if frozen == "not at all" else 2)
    assert (RULE in done.stderr) == bool(done.returncode)
    repo.write(RULE, whole)
    repo.git("add", "-A")
    repo.engram("check")


@pytest.mark.parametrize(("last", "code"), [("frozen", 2), ("active", 0)])
def test_whether_an_unreadable_memory_is_frozen_does_not_depend_on_clocks(repo, last, code):
    def change(change_id, status, **fields):
        lifts = {"unfreeze": True} if status == "active" else {}
        repo.memory(change_id, status, kind="change", target=A, status=status, **lifts, **fields)

    from_a_fast_clock = A + 50
    change(from_a_fast_clock, "active" if last == "frozen" else "frozen")
    change(A + 1, last, supersedes=[from_a_fast_clock])
    repo.write(RULE, "---\ntitle: No Celery\n")
    repo.commit()
    repo.engram("check", code=code)


def test_a_frozen_rule_with_a_mistyped_trigger_does_not_pass_in_silence(repo):
    repo.memory(A, "No Celery", status="frozen", triggers=["pakage:celery"])
    repo.commit()
    repo.write("notes.txt", "Unrelated\n")
    repo.git("add", "-A")
    for arguments in (["check"], ["check", "--pre-commit", RULE]):
        assert repo.engram(*arguments).stdout.count("'pakage:celery' has no type") == 1
