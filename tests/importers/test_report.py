def test_what_was_assumed_is_said_once_for_all_records(repo):
    for number in range(1, 7):
        repo.write(f"adr/{number}.md", "# Kites\n\nDate: 2024-03-05\n")
    assert repo.engram("import", "adr").stderr.splitlines() == [
        "warning: adr/1.md, adr/2.md, adr/3.md and 3 more: "
        "it states no status, and is taken as active"
    ]
