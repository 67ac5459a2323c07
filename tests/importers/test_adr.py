"""What is read from a record."""

from datetime import date

import pytest

from engram_py.model.ids import date_of


@pytest.mark.parametrize(
    "text",
    [
        "---\nstatus: rejected\ndate: 2024-03-05\n---\n# Use kites\n",
        "---\ntitle: Use kites\nstatus: rejected\ndate: 2024-03-05\n---\n## Context\n",
        "# 1. Use kites\n\nDate: 2024-03-05\n\n## Status\n\n❌ Rejected\n\n## Context\n",
        "# Use kites\n\nDate 2024-03-05T00:00:00Z\nStatus: rejected\n",
        "# Use kites\n\nDate 2024-03-05\nStatus: rejected\n",
        "# ADR-0001: Use kites\n\n- Status: rejected\n- Date: 5 March 2024\n",
        "# Use **kites**\n\n* **Status:** Declined\n* **Last Modified:** Mar 5th, 2024\n",
        "# Use kites\n\n| | |\n|-|-|\n| **Status** | Rejected |\n| Date | 2024-03-05 |\n",
        "# Use kites\n\n| Date | Status |\n|-|-|\n| 2024-03-05 | Rejected |\n",
        "Use kites\n===\n\n## Context\n\nWind.\n\n## Status: rejected\n\n## Date\n\n2024/03/05\n",
        "# Use kites\r\n\r\nStatus: ~~accepted~~ rejected\r\nDate: 2024-03-05\r\n".encode("utf-16"),
    ],
)
def test_every_layout_gives_title_status_and_date(importer, text):
    memory = importer.one(text)
    assert (memory.title, memory.status) == ("Use kites", "rejected")
    assert date_of(memory.id) == date(2024, 3, 5)


@pytest.mark.parametrize(
    "example",
    [
        "```\nStatus: rejected\n```",
        "~~~md\n## Status\n\nRejected\n~~~",
        "    Status: rejected",
        "<!--\nStatus: rejected\n-->",
        "## Options\n\n* Status: rejected",
        "## Options\n\n### Balloons\n\n#### Status\n\nRejected",
        "## Context\n\nThe old mast is superseded by [a pole](https://example.org/pole).",
        "Superseded by: N/A",
    ],
)
def test_a_status_that_is_not_the_records_own_is_ignored(importer, example):
    assert importer.one(f"# Use kites\n\n{example}\n").status == ""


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


def test_the_body_is_kept_without_its_title_or_embedded_images(importer):
    image = "![plan](data:image/png;base64," + "QUJD" * 400_000 + ")"
    memory = importer.one(f"# Use kites\n\n- Tags: Wind, string\n\n## Why\n\n{image}\n")
    assert memory.body == "- Tags: Wind, string\n\n## Why\n\n![plan](data:,)"
    assert memory.topics == ("wind", "string")


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# 12 factor kites\n", "12 factor kites"),
        ("# 1 Kites\n", "Kites"),
        ("# 0001-Kites\n", "Kites"),
        ("Only a thought.\n", "Fly kites"),
        ("## Context and problem\n\nWind.\n\n## Decision\n\nYes.\n", "Fly kites"),
    ],
)
def test_titles(importer, text, title):
    assert importer.one(text, "0001-fly-kites.md").title == title


@pytest.mark.parametrize(
    ("name", "source_id"),
    [
        ("0007-kites.md", "0007"),
        ("adr-7-kites.md", "adr-7"),
        ("SKY-ADR-Core-0007-kites.md", "SKY-ADR-Core-0007"),
        ("20240105-kites.md", "20240105-kites"),
        ("2024-01-05-kites.md", "2024-01-05-kites"),
        ("use-postgres-15.md", "use-postgres-15"),
        ("0007-kites/README.md", "0007"),
    ],
)
def test_the_source_id_is_the_one_people_use(importer, name, source_id):
    memory = importer.one("# Kites\n\nStatus: accepted\n", name)
    assert (memory.source, memory.source_id) == (f"adr/{name}", source_id)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Status\n\nSuperseded by [2. New](0002-new.md)", ""),
        ("## Status\n\n⌛ Superseded [0002](0002-new.md)", ""),
        ("- Status: superseded by ADR-2", ""),
        ("- Status: superseded on 2024-05-06 by ADR-2", ""),
        ("Status: Superseded by New", ""),
        ("| | |\n|-|-|\n| Status | Approved |\n| Superseded by: | 0002 |", ""),
        ("", "Status: accepted; supersedes ADR-0001"),
        ("", "## Status\n\nAccepted\n\nSupersedes [1. Old](./0001-old.md#status)"),
        ("", "## Links\n\n- Supersedes [old](../moved/0001-old.md)"),
        ("", "## Context\n\nWind changed. This decision **supersedes** ADR 1."),
    ],
)
def test_supersession_stated_at_either_end(repo, importer, old, new):
    repo.write("adr/0001-old.md", f"# Old\n\n{old}\n")
    repo.write("adr/0002-new.md", f"# New\n\n{new}\n")
    importer()
    memories = importer.by_title()
    assert memories["New"].supersedes == (memories["Old"].id,)
    assert importer.statuses() == {"Old": "superseded", "New": "active"}


def test_a_successor_that_cannot_be_told_leaves_the_record_superseded(repo, importer):
    repo.write("adr/0001-old.md", "# Old\n\nStatus: superseded by ADR-2\n")
    repo.write("adr/0002-one.md", "# One\n")
    repo.write("adr/0002-other.md", "# Other\n")
    (note,) = importer().notes
    assert "matches no single record" in note.message
    assert importer.statuses()["Old"] == "superseded"
    assert not any(memory.supersedes for memory in importer.memories())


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


def test_templates_and_indexes_are_skipped_by_name_and_said_to_be(repo, importer):
    for name in ("README.md", "0000-adr-template.md", "0004-pick-a-template.md", "old.txt"):
        repo.write(f"adr/{name}", "# Pick a template\n\nStatus: accepted\n")
    repo.write("adr/blank.md", "# {short title}\n")
    repo.write("adr/diagram.png", b"\x89PNG")
    report = importer()
    assert [memory.source for memory in report.added] == ["adr/0004-pick-a-template.md"]
    assert {skipped.source: skipped.reason for skipped in report.skipped} == {
        "adr/0000-adr-template.md": "a template",
        "adr/README.md": "an index",
        "adr/blank.md": "a template",
        "adr/old.txt": "not Markdown",
    }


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
