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


def test_the_body_is_kept_without_its_title_or_embedded_images(importer):
    image = "![plan](data:image/png;base64," + "QUJD" * 400_000 + ")"
    memory = importer.one(f"# Use kites\n\n- Tags: Wind, string\n\n## Why\n\n{image}\n")
    assert memory.body == "- Tags: Wind, string\n\n## Why\n\n![plan](data:,)"
    assert memory.topics == ("wind", "string")


PEP = """PEP: 7
Title: Use
  kites
Status: Withdrawn
Created: 05-Mar-2024

Abstract
========
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pep-0007.rst", PEP),
        ("7.rst", "=========\nUse kites\n=========\n\n:Status: Rejected\n:Date: 2024-03-05\n"),
        ("7.rst", "7. Use kites\n####\n\nDate: 2024-03-05\n\nStatus\n****\n\nRejected\n"),
        ("7.adoc", "= ADR 7: Use kites\n:toc:\n:status: rejected\n:revdate: 2024-03-05\n"),
        ("7.adoc", "== 7. Use kites\n\nDate:: 2024-03-05\n\n== Status\n\n*Rejected*\n"),
        (
            "7.adoc",
            '= Use kites\n\n[cols="1,3"]\n|===\n|Status\n|Rejected\n|Date\n|2024-03-05\n|===',
        ),
        ("7.md", "---\ntitle: Use kites\n---\n# 7. We fly\n\nStatus: rejected\nDate: 2024-03-05"),
        ("7-use-kites.md", "---\nstage: closed, rejected\nstart-date: 2024-03-05\n---\n# Summary"),
        ("7-use-kites.md", "- Start Date: 2024-03-05\n- Status: rejected\n\n# Summary\n"),
        ("7.md", "# ADR-7\n\n## Title\n\nUse kites\n\n## Status\n\nRejected on 2024-03-05\n"),
        ("7.md", "# Use kites\n\n## Context\n\nWind.\n\n---\nStatus: rejected\nDate: 2024-03-05"),
        ("rejected/7.md", "# Use kites\n\nDate: 2024-03-05\n"),
        (
            "adr-007.md",
            "# ADR #007: Use kites\n\n## Changelog\n\n* 2024-06-01: reworded\n"
            "* 2024-03-05: first draft\n\n## Status\n\nRejected\n",
        ),
    ],
)
def test_every_shape_gives_title_status_and_date(importer, name, text):
    memory = importer.one(text, name)
    assert (memory.title, memory.status) == ("Use kites", "rejected")
    assert date_of(memory.id) == date(2024, 3, 5)
