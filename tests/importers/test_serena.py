import os


def test_names_and_folders_give_kinds_topics_and_statuses(repo, importer):
    repo.write(".serena/memories/billing/rounding.md", "Round half-even, once.")
    repo.write(".serena/memories/till_gotchas.md", "# The till drops zeros\n\nPad them.")
    repo.write(".serena/memories/archive/queue.md", "# Use the old queue\n")
    repo.write(".serena/memories/apis.md", "# Avoid deprecated APIs\n")
    importer(".serena")
    assert {m.title: (m.kind, m.topics, m.status) for m in importer.memories()} == {
        "Round half-even, once.": ("decision", ("billing",), ""),
        "The till drops zeros": ("trap", (), ""),
        "Use the old queue": ("decision", ("archive",), "deprecated"),
        "Avoid deprecated APIs": ("decision", (), ""),
    }


def test_an_overview_is_imported_only_by_name(repo, importer):
    repo.write(".serena/memories/project_overview.md", "# A shop\n\nIt sells kites.")
    assert "onboarding" in importer(".").skipped[0].reason
    assert len(importer(".serena/memories/project_overview.md").added) == 1


def test_notes_once_read_as_plain_markdown_are_not_doubled(repo, importer):
    repo.write(".serena/memories/billing/01-rounding.md", "# Round once\n")
    (before,) = importer(".serena/memories", format="markdown").added
    importer(".serena/memories")
    assert [(m.id, m.topics) for m in importer.memories()] == [(before.id, ("billing",))]


def test_a_store_elsewhere_leaves_the_home_folder_out(repo, importer):
    home = os.path.expanduser("~")
    note = repo.write("../other/.serena/memories/keys.md", f"Certificates are in {home}/certs")
    (memory,) = importer(note.resolve().parent).added
    assert (memory.title, memory.source) == (
        "Certificates are in ~/certs",
        "external:memories/keys.md",
    )


def test_init_and_a_bare_import_name_the_store(repo):
    repo.write(".serena/memories/rounding.md", "Round once.")
    assert "`engram import .serena/memories`" in repo.engram("import", code=1).stderr
    assert repo.json("init")["importable"] == [".serena/memories"]


def test_an_empty_label_or_one_sections_status_does_not_end_a_note(repo, importer):
    repo.write(".serena/memories/a.md", "# Cents\n\nSuperseded by: N/A\n")
    repo.write(".serena/memories/b.md", "# Mail\n\nSuperseded by:\nDate: 2024-03-01\n")
    repo.write(".serena/memories/c.md", "# Tills\n\nTwo.\n\n## The old one\n\nStatus: deprecated\n")
    importer(".serena")
    assert set(importer.statuses().values()) == {"active"}
