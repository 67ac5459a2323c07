from engram_py.model.quoting import fact
from tests.support.fakes import TOKEN
from tests.support.sample_stores import replace_in, with_store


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
