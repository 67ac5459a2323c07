import pytest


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
    ("top", "status"),
    [
        ("# [Deprecated] Use kites\n\nStatus: accepted", "deprecated"),
        ("# Use kites\n\n> **Note:** this decision was reversed in May.", "deprecated"),
        ("# Use kites\n\nStatus: ~~accepted~~", "deprecated"),
        ("# Use kites\n\nStatus: superseded by ADR-9; kept for history only", "superseded"),
        ("# Use kites\n\nSuperseded by ADR-2, which still applies.", "superseded"),
        ("# Use kites\n\nStatus: superseded by [Partly managed hosts](2.md)", "superseded"),
        ("# Use kites\n\nStatus: accepted (2023), rejected in 2024", "rejected"),
        ("# Use kites\n\nStatus: Ersetzt am 2024-03-01 durch ADR-2", "superseded"),
        ("# Retry (rejected jobs)\n\nRejected jobs pile up.", ""),
        ("# Use kites\n\nSuperseded decisions: none so far", ""),
    ],
)
def test_a_record_retired_in_other_ways(importer, top, status):
    assert importer.one(top).status == status
