import pytest

PATTERNS = "memory-bank/systemPatterns.md"
TWO_DECISIONS = "# Patterns\n\n## Key decisions\n\n- Keep cents\n- Queue the mail\n"


@pytest.mark.parametrize(
    "text",
    [
        TWO_DECISIONS,
        "# Log\n\n[2024-03-01 09:00:00] - Keep cents\n[2024-03-02 09:00:00] - Queue the mail\n",
        "# Log\n\n## Decision\n\n* Keep cents\n\n## Rationale\n\n* Floats drift\n\n"
        "## Decision\n\n* Queue the mail\n\n## Implementation Details (Plan)\n\n* A table\n",
        "# Log\n\n## Keep cents\n\n### Context\n\nDrift\n\n### Decision\n\nIntegers\n\n"
        "## Queue the mail\n\n### Decision\n\n```sh\n# not a heading\n```\nA table\n",
    ],
)
def test_a_long_file_gives_a_memory_for_each_decision(repo, importer, text):
    repo.write(PATTERNS, text)
    importer(".")
    assert importer.statuses() == {"Keep cents": "active", "Queue the mail": "active"}
    assert importer(PATTERNS).added == []


def test_dead_decisions_are_not_current(repo, importer):
    repo.write(
        "memory-bank/decisionLog.md",
        "## ADR-1: Poll the till\n\nEvery minute.\n\n"
        "## ADR-2: Push from the till\n\nSupersedes ADR-1.\n\n"
        "## Deprecated decisions\n\n- Print receipts twice\n",
    )
    importer("memory-bank")
    assert importer.statuses() == {
        "ADR-1: Poll the till": "superseded",
        "ADR-2: Push from the till": "active",
        "Print receipts twice": "deprecated",
    }


def test_context_and_progress_are_not_decisions(repo, importer):
    repo.write(
        "memory-bank/activeContext.md",
        "# Context\n\n## Current focus\n\nRefunds\n\n## Next steps\n\n1. Test the till\n",
    )
    repo.write(
        "memory-bank/progress.md",
        "## What works\n- Sales\n## What's left\n- Refunds\n## Known issues\n- Slow\n",
    )
    importer("memory-bank")
    assert {m.title: (m.kind, m.status, m.next) for m in importer.memories()} == {
        "Refunds": ("handoff", "", "Test the till"),
        "What works: Sales": ("goal", "resolved", ""),
        "What's left: Refunds": ("goal", "", ""),
        "Known issues: Slow": ("risk", "", ""),
    }


def test_a_file_imported_whole_gives_way_to_its_parts(repo, importer):
    repo.write(PATTERNS, TWO_DECISIONS)
    (whole,) = importer("memory-bank", format="markdown").added
    importer("memory-bank")
    assert sorted(importer.by_title()) == ["Keep cents", "Queue the mail"]
    assert importer.by_title()["Keep cents"].id == whole.id
    assert "in parts" in importer("memory-bank", format="markdown").skipped[0].reason


def test_a_whole_file_that_was_edited_is_kept_and_not_doubled(repo, importer):
    repo.write(PATTERNS, TWO_DECISIONS)
    (whole,) = importer("memory-bank", format="markdown").added
    file = repo.root / whole.file_path
    file.write_text(file.read_text() + "- Ours\n")
    files = repo.files()
    assert f"#{whole.id}" in importer("memory-bank").skipped[0].reason
    assert repo.files() == files


def test_a_date_or_a_status_is_not_taken_for_a_title(repo, importer):
    repo.write(PATTERNS, "# Patterns\n\n## Queue\n\nDate: 2024-03-05\n\nMail goes through SQS\n")
    assert [memory.title for memory in importer("memory-bank").added] == [
        "Queue: Mail goes through SQS"
    ]
