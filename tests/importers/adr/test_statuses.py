import pytest


@pytest.mark.parametrize(
    ("stated", "status"),
    [
        ("Approved", "active"),
        ("Draft", "proposed"),
        ("Not accepted", "rejected"),
        ("Accepted, later deprecated", "deprecated"),
        ("Proposed 2024-01-02, accepted 2024-02-03", "active"),
        ("Accepted over the rejected plan", "active"),
        ("Accepted; supersedes ADR-0009", "active"),
        ("Superceded", "superseded"),
    ],
)
def test_status_words(importer, stated, status):
    importer.one(f"# Use kites\n\nStatus: {stated}\n")
    assert importer.statuses() == {"Use kites": status}


@pytest.mark.parametrize("stated", ["Simmering", "Partly superseded by ADR-2"])
def test_a_doubtful_status_is_active_and_reported(repo, importer, stated):
    repo.write("adr/0001-a.md", f"# A\n\nStatus: {stated}\n")
    repo.write("adr/0002-b.md", "# B\n")
    assert [note.message for note in importer().notes] == [
        f'the status "{stated}" is taken as active'
    ]
    assert importer.statuses()["A"] == "active"


@pytest.mark.parametrize(
    ("listed", "status"),
    [
        ("Accepted (2026-01-09)\n\nDeprecated (2026-06-01)", "deprecated"),
        ("- 2026-01-08 Proposed\n- 2026-01-20 Accepted", ""),
        ("- 2026-01-20: Rejected\n- 2026-01-08: Proposed", "rejected"),
        ("- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected", ""),
        ("Accepted 2026-01-09\n\nIt follows the plan rejected on 2026-02-01.", ""),
    ],
)
def test_a_list_of_statuses_gives_the_current_one(importer, listed, status):
    assert importer.one(f"# Use kites\n\n## Status\n\n{listed}\n").status == status
