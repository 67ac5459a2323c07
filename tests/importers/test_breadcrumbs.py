from engram_py.model.quoting import fact
from tests.support.sample_stores import with_store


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
