"""Many decisions in one file."""

from datetime import date

import pytest

from engram_py.model.ids import date_of

HEADINGS = """# Decisions

## ADR-001: Bill monthly

- Status: superseded by ADR-002
- Date: 2022-01-10

## ADR-002: Bill by usage

- Status: accepted
- Date: 2022-09-01

## ADR-003: Take cheques

- Status: rejected
- Date: 2023-02-02
"""
SECTIONS = """# Billing

## How to add one

Append it.

## D-1 — Bill monthly (2022-01-10)

### Status

Accepted

### Decision

Monthly.

## D-2 — Bill by usage (2022-09-01)

### Status

Accepted. Supersedes D-1.

## D-3 — Take cheques

### Status

Declined
"""
DATED = """# Decision log

## 2022-01-10: ~~Bill monthly~~

**Status:** superseded by Bill by usage

## 2022-09-01: Bill by usage

Fairer.

## 2023-02-02: Take cheques

**Who:** Sales · **Status:** rejected
"""
TABLE = """# Entscheidungen

| Nr. | Datum | Entscheidung | Status |
|---|---|---|---|
| 1 | 10.01.2022 | Bill monthly | ersetzt durch 2 |
| 2 | 01.09.2022 | Bill by usage | angenommen |
| 3 | 02.02.2023 | Take cheques | verworfen |
"""
ITEMS = """# Decisions

- 2022-01-10 D-1: Bill monthly
- 2022-09-01 D-2: Bill by usage
  Supersedes D-1.
- 2023-02-02 D-3: Take cheques
  Status: rejected
"""
GROUPED = """# Decisions

## Accepted

### DEC-2 Bill by usage

Date: 2022-09-01
Replaces: DEC-1

### DEC-1 Bill monthly

## Rejected decisions

### DEC-3 Take cheques
"""


@pytest.mark.parametrize(
    "log",
    [HEADINGS, SECTIONS, DATED, TABLE, TABLE.replace("Entscheidung |", "Was |"), ITEMS, GROUPED],
)
def test_each_entry_of_a_log_is_a_memory(repo, importer, log):
    repo.write("DECISIONS.md", log)
    importer("DECISIONS.md")
    assert importer.statuses() == {
        "Bill monthly": "superseded",
        "Bill by usage": "active",
        "Take cheques": "rejected",
    }
    memories = importer.by_title()
    assert memories["Bill by usage"].supersedes == (memories["Bill monthly"].id,)
    assert date_of(memories["Bill by usage"].id) == date(2022, 9, 1)
    assert len(importer("DECISIONS.md").unchanged) == 3


def test_a_log_that_was_imported_whole_stays_whole(repo):
    repo.write("DECISIONS.md", HEADINGS)
    (added,) = repo.json("import", "DECISIONS.md", "--as", "markdown")["added"]
    files = repo.files()
    assert f"engram forget {added['id']}" in repo.engram("import", "DECISIONS.md").stderr
    assert repo.files() == files


def test_an_entry_marked_as_dead_later_is_the_same_entry(repo, importer):
    log = "# Decisions\n\n## 2024-01-02: Use kites{}\n\nWind.\n\n## 2024-02-03: Use poles\n"
    repo.write("DECISIONS.md", log.format(""))
    importer("DECISIONS.md")
    repo.write("DECISIONS.md", log.format(" (reverted)"))
    report = importer("DECISIONS.md")
    assert (report.added, [memory.status for memory in report.updated]) == ([], ["deprecated"])


@pytest.mark.parametrize(
    "rest",
    [
        "## Kites\n\nStatus: accepted\n\n## Poles\n\nStatus: rejected\n",
        "## Decision\n\n| Decision | Status |\n|-|-|\n| Red | done |\n| Blue | done |\n",
        "## 1. Context\n\nWind.\n\n## 2. Decision\n\n### D1: Red\n\n### D2: Blue\n",
    ],
)
def test_a_record_with_parts_is_not_a_log(importer, rest):
    assert importer.one(f"# Fly\n\nStatus: accepted\n\n{rest}", "fly.md").title == "Fly"


@pytest.mark.parametrize("title", ["[Kites](0001-kites.md)", "Kites"])
def test_a_table_of_the_records_beside_it_is_an_index(repo, importer, title):
    repo.write("adr/0001-kites.md", "# Kites\n")
    repo.write("adr/decision-log.md", f"| # | Title | Status |\n|-|-|-|\n| 1 | {title} | done |\n")
    assert [skipped.reason for skipped in importer().skipped] == ["an index"]


def test_a_log_beside_numbered_records_is_no_index(repo, importer):
    for number in (1, 2, 3):
        repo.write(f"adr/000{number}-kites.md", "# Kites\n")
    repo.write("adr/DECISIONS.md", HEADINGS)
    assert len(importer().added) == 6


def test_a_log_without_marks_is_kept_whole_with_a_warning(repo):
    repo.write("DECISIONS.md", "# Decisions\n\nWe fly kites, and we once used poles.\n")
    assert "could not be told apart" in repo.engram("import", "DECISIONS.md").stderr


def test_a_rules_file_is_one_memory_and_points_to_learn(repo):
    repo.write("AGENTS.md", "# Decisions\n\n## 1. Test\n\nAlways.\n\n## 2. Lint\n\nToo.\n")
    assert "engram learn" in repo.engram("import", "AGENTS.md").stderr
    assert len(repo.files()) == 1


def test_an_entry_taken_out_of_a_log_is_no_longer_current(repo, importer):
    repo.write("DECISIONS.md", HEADINGS)
    importer("DECISIONS.md")
    repo.write("DECISIONS.md", HEADINGS.replace("## ADR-002: Bill by usage", "## ADR-004: Free"))
    importer("DECISIONS.md")
    assert importer.statuses()["Bill by usage"] == "stale"
