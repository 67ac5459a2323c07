ISSUE = '{"_type":"issue","id":"shop-1","title":"Fix the till"}\n'


def memory(key, value):
    return f'{{"_type":"memory","key":"{key}","value":"{value}"}}\n'


def test_memories_are_taken_from_among_the_issues(repo, importer):
    repo.write("out.jsonl", ISSUE * 30 + memory("cents", "Keep amounts in cents"))
    report = importer("out.jsonl")
    assert [(m.title, m.source_id) for m in report.added] == [("Keep amounts in cents", "cents")]
    assert "30 issues" in report.skipped[0].reason


def test_a_plain_export_says_how_to_get_the_memories(repo, importer):
    repo.write(".beads/issues.jsonl", ISSUE)
    for path in (".", ".beads", ".beads/issues.jsonl"):
        assert "bd export --include-memories" in importer(path).skipped[0].hint
    assert repo.files() == {}


def test_a_later_export_under_another_name_updates_the_same_memory(repo, importer):
    repo.write("monday.jsonl", memory("cents", "Keep cents"))
    (before,) = importer("monday.jsonl").added
    repo.write("friday.jsonl", memory("cents", "Keep whole cents"))
    importer("friday.jsonl")
    assert [(m.id, m.title) for m in importer.memories()] == [(before.id, "Keep whole cents")]
