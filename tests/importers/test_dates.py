from datetime import date

import pytest

from engram_py.model.ids import date_of


def test_an_ambiguous_date_is_reported_rather_than_guessed(repo, importer):
    repo.write("adr/0001-a.md", "# A\n\nDate: 01/02/2024\n")
    report = importer()
    assert date_of(report.added[0].id) is None
    assert "2024-02-01 or 2024-01-02" in report.notes[0].message


@pytest.mark.parametrize(
    ("others", "day"),
    [
        (["25/03/2024"], date(2024, 2, 1)),
        (["03/25/24", "2024-03-04"], date(2024, 1, 2)),
        (["25/03/2024", "03/25/2024"], None),
    ],
)
def test_the_folders_other_dates_settle_an_ambiguous_one(repo, importer, others, day):
    for number, other in enumerate(others, 2):
        repo.write(f"adr/000{number}-b.md", f"# B\n\nDate: {other}\n")
    assert date_of(importer.one("# A\n\nDate: 01/02/2024\n").id) == day


def test_a_stated_time_is_the_id(importer):
    memory = importer.one("---\ndate: 2024-03-05T10:20:30+02:00\n---\n# A\n")
    assert memory.id == 20240305082030


@pytest.mark.parametrize("typo", ["2024-02-31", "2024-02-1o", "soon"])
def test_the_file_name_dates_a_record_whose_own_date_is_mistyped(importer, typo):
    memory = importer.one(f"# A\n\nDate: {typo}\n", "20240105-a.md")
    assert date_of(memory.id) == date(2024, 1, 5)
