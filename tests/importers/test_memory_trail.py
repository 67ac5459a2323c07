from tests.support.sample_stores import replace_in, with_store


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
