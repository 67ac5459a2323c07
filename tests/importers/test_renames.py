import pytest


@pytest.mark.parametrize(
    ("name", "text", "is_the_same"),
    [
        ("docs/0001-queues.md", "# Use queues\n\nRewritten.\n", True),
        ("docs/0007-queues.md", "# Use queues\n\nWe do.\n", True),
        ("docs/0001-jobs.md", "# Queue the jobs\n\nWe do.\n", True),
        ("docs/0001-caches.md", "# Use caches\n\nAnother matter.\n", False),
        ("docs/0001-queues.md", "# Use queues\n\nDate: 2024-01-02\n", False),
    ],
)
def test_a_renamed_original_keeps_its_memory(repo, name, text, is_the_same):
    original = repo.write("adr/0001-queues.md", "# Use queues\n\nWe do.\n")
    [first] = repo.project.import_path("adr").added
    original.unlink()
    repo.write(name, text)
    report = repo.project.import_path("docs")
    assert [(m.id, m.source) for m in report.updated] == [(first.id, name)] * is_the_same
    assert len(repo.files()) == 2 - is_the_same
    assert len(repo.project.import_path("docs").unchanged) == 1
