import pytest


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


@pytest.mark.parametrize(
    ("sentence", "status"),
    [
        ("Supersedes ADR-0001's file format only; the retention rule there still holds.", "active"),
        ("This decision supersedes ADR-1, section 3.", "active"),
        ("Supersedes [old](0001-old.md) for mobile clients.", "active"),
        ("Supersedes ADR-1 (in part).", "active"),
        ("Ersetzt ADR-1 teilweise.", "active"),
        ("Supersedes [Read only mode](0001-old.md).", "superseded"),
        ("Supersedes ADR-1 for reasons of cost.", "superseded"),
        ("Supersedes ADR-1, which is no longer wanted.", "superseded"),
    ],
)
def test_replacing_part_of_a_record_leaves_it_in_force(repo, importer, sentence, status):
    repo.write("adr/0001-old.md", "# Old\n\nStatus: accepted\n")
    repo.write("adr/0002-new.md", f"# New\n\n## Consequences\n\n- {sentence}\n")
    notes = importer().notes
    assert importer.statuses()["Old"] == status
    assert any("only part" in note.message for note in notes) == (status == "active")


@pytest.mark.parametrize("heading", ["## Details", "## Details\n\n### The upload endpoint"])
def test_a_sentence_in_the_body_changes_no_status(repo, importer, heading):
    repo.write("adr/0001-old.md", f"# Old\n\n{heading}\n\nReplaced by [ADR 2](0002-new.md).\n")
    repo.write("adr/0002-new.md", "# New\n\n## Details\n\n### Pings\n\nReplaces ADR 1.\n")
    importer()
    assert importer.statuses() == {"Old": "active", "New": "active"}


def test_the_same_characters_are_kept_in_chinese_and_on_hold_in_japanese(repo, importer):
    repo.write("adr/0001-a.md", "# 缓存\n\n- 状态：主体方案保留\n")
    repo.write("adr/0002-b.md", "# キャッシュ\n\n- ステータス：保留\n")
    importer()
    assert importer.statuses() == {"缓存": "active", "キャッシュ": "proposed"}


def test_a_section_heading_with_a_comment_is_no_title(repo, importer):
    repo.write("adr/0001-typed-slots.md", "## Summary <!-- no toc -->\n\nA.\n\n## Motivation\n")
    importer()
    assert list(importer.statuses()) == ["Typed slots"]
