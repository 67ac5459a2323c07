"""The sample stores hold invented content; crumb-kit 0.6.2 wrote the Breadcrumbs one."""

import json
import shutil
from pathlib import Path

import pytest

from engram_py.model.quoting import fact
from tests.support.fakes import TOKEN
from tests.support.repo import MEMORIES, Repo

STORES = Path(__file__).with_name("stores")
A, B = 20260101120000, 20260102120000


def with_store(repo, name):
    shutil.copytree(STORES / name, repo.root, dirs_exist_ok=True)
    repo.commit()
    return repo


def replace_in(repo, name, old, new):
    text = (repo.root / name).read_text("utf-8")
    assert old in text
    repo.write(name, text.replace(old, new))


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


def test_breadcrumbs_records_keep_what_they_say(repo):
    project = with_store(repo, "crumb").project
    project.import_path(".project-memory")
    attempt = project.show("att_20261225_upgraded-urllib3-to-2-x").memory
    assert (attempt.id, attempt.kind, attempt.paths) == (
        20261225043010,
        "attempt",
        ("requirements.txt",),
    )
    assert attempt.retry_unless == "the base image moves to OpenSSL 1.1.1 or later"
    old = project.show("dec_20261225_redirect-with-301")
    assert project.show(old.standing.superseded_by).title.startswith("Redirect with 302")
    assert "The team kept 302" in fact(project.show("Redirect with 308"))
    assert project.show("pytest -n auto").memory.instead == "Run pytest serially"
    assert project.show("404 or 410").status == "resolved"
    session = project.show("Day 5: webhooks and clean-up")
    assert (session.kind, session.topics, session.status) == ("handoff", ["session"], "superseded")
    assert len(project.list(kind="handoff")) == 3
    assert "Next: Settle the Redis dispute with operations." in str(project.resume())


def record(old_id, **fields):
    given = {
        "id": old_id,
        "type": "jot",
        "title": old_id,
        "created_at": "2026-03-01T10:00:00+02:00",
    }
    return (
        "---\n" + "".join(f"{k}: {v}\n" for k, v in (given | fields).items()) + "---\n## Note\nText"
    )


def test_private_and_local_records_stay_out_of_git(repo):
    store = ".project-memory"
    repo.write(f"{store}/manifest.yml", "session_tracking: distillate  # local\n")
    repo.write(f"{store}/private/inbox/a.md", record("a"))
    repo.write(f"{store}/ideas/b.md", record("b", privacy="local-private"))
    repo.write(f"{store}/sessions/c.md", record("c", type="session"))
    evidence = "\n  - type: command\n    ref: echo a: b # c\n  - type: hunch\n    ref: strong"
    repo.write(f"{store}/ideas/d.md", record("d", supersedes="\n  - a", evidence=evidence))
    repo.project.import_path(store)
    [shared] = [entry.memory for entry in repo.project.list() if not entry.memory.private]
    assert (shared.supersedes, shared.evidence) == ((), ("command:echo a: b # c",))
    assert "ref strong" in shared.body and len(repo.project.list()) == 4
    repo.write(f"{store}/ideas/d.md", record("d", privacy="local-private"))
    assert len(repo.project.import_path(store).updated) == 1
    assert repo.files() == {} and repo.project.show(shared.id).memory.private


def test_the_older_block_form(repo):
    example = "<!--\n## trap_example: Not one\n## Q: Nor this\n-->\n"
    repo.write(
        ".project-memory/known-traps.md",
        f"# Traps\n{example}## trap_lock: Stop: it corrupts the lock\n- Area / files: build/\n"
        "- Symptom: Builds\n  hang\n- Safe approach: Kill by pid\n\n"
        "## trap_old: Gone\n- Status: stale\n",
    )
    repo.write(
        ".project-memory/open-questions.md", f"{example}## Q: Keep logs?\n- Opened: 2026-02-03\n"
    )
    repo.project.import_path(".project-memory")
    trap = repo.project.show("trap_lock")
    assert fact(trap) == "Stop: it corrupts the lock. Builds hang. Instead: Kill by pid."
    assert (trap.memory.paths, repo.project.show("trap_old").status) == (("build/",), "stale")
    assert repo.project.show("q:keep-logs").summary()["date"] == "2026-02-03"
    assert len(repo.files()) == 3


def test_continuity_keeps_freezes_parking_and_reasons_and_follows_a_change(repo):
    project = with_store(repo, "continuity").project
    project.import_path(".continuity")
    assert [project.show(ref).status for ref in ("c1", "c2qa", "d1k3", "rk1hb", "x1p4")] == [
        *("frozen", "needs_review", "superseded", "resolved", "rejected")
    ]
    successor = project.show("d2m9")
    assert "daily quota" in fact(successor) and "session s-0042" in successor.memory.body
    assert successor.memory.depends_on == (project.show("c1").id,)
    assert "own timestamp" in project.show("rk1hb").memory.body
    assert project.show("n1wd").memory.next.startswith("Verify webhook")
    replace_in(repo, ".continuity/claims/q1zt.md", "status: open", "status: resolved")
    report = project.import_path(".continuity/claims/q1zt.md")
    assert ([m.status for m in report.updated], len(repo.files())) == (["resolved"], 9)


def test_a_claim_that_cannot_be_imported_is_skipped_with_the_reason(repo):
    repo.write(".continuity/claims/a.md", "---\nschema: 2\ntitle: Newer\n---\n")
    repo.write(".continuity/claims/b.md", f"---\ntitle: Leak\nreason: {TOKEN}\n---\n")
    repo.write(
        ".continuity/claims/c.md",
        "---\ntype: experiment\nprovenance: {origin: auto}\n---\nIt failed.",
    )
    said = repo.engram("import", ".continuity").stdout
    assert "newer than 1" in said and "GitHub token" in said and TOKEN not in said
    assert [(e.title, e.kind) for e in repo.project.list()] == [("It failed.", "attempt")]


def test_memory_trail(repo):
    project = with_store(repo, "memory-trail").project
    project.import_path("docs")
    assert [project.show(f"DEC-00{n}").status for n in range(1, 6)] == [
        *("superseded", "active", "deprecated", "active", "proposed")
    ]
    assert project.show("DEC-004").memory.supersedes == (project.show("DEC-001").id,)
    assert "moved to e-mail" in project.show("DEC-003").memory.body
    assert "db/schema.sql" in project.show("SES-2026-09-14-001").memory.paths
    assert "Next: wait for a choice on refunds." in str(project.resume())
    replace_in(repo, "docs/DECISION_MEMORY.md", "PROPOSED", "ACTIVE")
    assert [m.source_id for m in project.import_path("docs/DECISION_MEMORY.md").updated] == [
        "DEC-005"
    ]


def test_an_export_reads_back_without_loss(repo, tmp_path):
    repo.write(f"{MEMORIES}/{A}_by hand.md", "---\n# kept\ntitle: 缓存\nodd: [1]\n---\nBody\u2028.")
    repo.project.new("Successor", supersedes=[A], triggers=["text:a, b"], body="  indented")
    repo.project.freeze("Successor")
    repo.project.new("Mine", private=True)
    exported = repo.write("out.jsonl", repo.engram("export").stdout)
    other = Repo.create(tmp_path / "other")
    assert len(other.project.import_path(exported).added) == 3
    assert other.files() == repo.files()
    assert len(other.project.import_path(exported).unchanged) == 3


def test_an_export_overwrites_nothing_and_writes_nowhere_else(repo):
    mine = repo.memory(A, "Mine").read_bytes()
    lines = [
        {"id": A, "title": "Theirs"},
        {"id": B, "title": "T", "file_path": "../../x.md"},
        [],
        {"id": 1.5},
    ]
    report = repo.project.import_path(repo.write("in.jsonl", "\n".join(map(json.dumps, lines))))
    assert [skipped.source for skipped in report.skipped] == [
        "in.jsonl:1",
        "in.jsonl:3",
        "in.jsonl:4",
    ]
    assert repo.files().keys() == {f"{A}_memory.md", f"{B}_t.md"} and mine in repo.files().values()
