import json

import pytest


def record(id_, type_="convention", **fields):
    base = {"classification": "foundational", "recorded_at": "2024-03-01T09:00:00.120Z"}
    return {"id": id_, "type": type_, **base, **fields}


def write(repo, name, *records, opening=""):
    repo.write(f".mulch/{name}.jsonl", opening + "".join(f"{json.dumps(r)}\n" for r in records))


def test_every_field_of_a_failure_finds_a_place(repo, importer):
    failure = record(
        "mx-1",
        "failure",
        description="Floats lost a cent",
        resolution="Use integers",
        classification="tactical",
        dir_anchors=["billing"],
        tags=["money"],
        evidence={"commit": "abc1234", "file": "billing/sum.py", "bead": "shop-7"},
        outcomes=[{"status": "success", "duration": 42}],
    )
    write(repo, "expertise/shop", failure)
    (memory,) = importer(".mulch").added
    assert (memory.id, memory.kind, memory.instead) == (20240301090000, "trap", "Use integers")
    assert (memory.paths, memory.topics) == (("billing",), ("shop", "failure", "money"))
    assert memory.evidence == ("commit:abc1234", "file:billing/sum.py")
    assert memory.expires == "2024-03-15"
    assert "bead shop-7" in memory.body
    assert "duration 42" in memory.body


def test_settings_give_shelf_lives_and_custom_types(repo, importer):
    repo.write(
        ".mulch/mulch.config.yaml",
        "classification_defaults:\n  shelf_life:\n    tactical: 2\n"
        "custom_types:\n  flake:\n    extends: failure\n  hunch:\n    required: [claim]\n",
    )
    flake = record("mx-1", "flake", description="Clock drifts", classification="tactical")
    write(repo, "expertise/shop", flake, record("mx-2", "hunch", claim="Caching would help"))
    report = importer(".")
    memories = importer.by_title()
    assert (memories["Clock drifts"].kind, memories["Clock drifts"].expires) == (
        "trap",
        "2024-03-03",
    )
    assert memories["Caching would help"].kind == "decision"
    assert any("'hunch'" in note.message for note in report.notes)


@pytest.mark.parametrize("order", [1, -1])
def test_of_repeated_ids_the_latest_counts(repo, importer, order):
    newer = record("mx-1", content="Round once", recorded_at="2024-04-01T09:00:00Z")
    write(repo, "expertise/shop", *[record("mx-1", content="Round twice"), newer][::order])
    assert [memory.title for memory in importer(".mulch/expertise/shop.jsonl").added] == [
        "Round once"
    ]


def test_statuses_and_supersession_across_domains(repo, importer):
    write(
        repo,
        "expertise/a",
        record("mx-1", content="Old"),
        record("mx-2", content="Maybe", status="draft"),
    )
    write(repo, "expertise/b", record("mx-3", content="New", supersedes=["a:mx-1"]))
    importer(".mulch")
    assert importer.statuses() == {"Old": "superseded", "Maybe": "proposed", "New": "active"}


def test_a_record_is_followed_into_the_archive_and_a_deleted_one_goes_stale(repo, importer):
    cents, euros = record("mx-1", content="Cents"), record("mx-2", content="Euros")
    write(repo, "expertise/shop", cents, euros)
    importer(".mulch")
    write(repo, "expertise/shop")
    write(repo, "archive/shop", cents | {"status": "archived"}, opening="# ARCHIVED\n")
    assert importer(".mulch").added == []
    assert importer.statuses() == {"Cents": "deprecated", "Euros": "stale"}
    again = importer(".mulch")
    assert (again.added, again.updated, again.skipped) == ([], [], [])


def test_a_broken_line_is_named_and_retires_nothing(repo, importer):
    write(repo, "expertise/shop", record("mx-1", content="Cents"))
    importer(".mulch")
    write(repo, "expertise/shop", opening='{"id": "mx-1", "ty\n')
    assert "line 1" in importer(".mulch").skipped[0].reason
    assert importer.statuses() == {"Cents": "active"}


def test_added_rules_and_exclusions_outlast_a_change(repo, importer):
    write(repo, "expertise/shop", record("mx-1", content="Cents", dir_anchors=["billing"]))
    (memory,) = importer(".mulch").added
    file = repo.root / memory.file_path
    added = 'paths: [billing, "!billing/old/**"]\npin: true\ntriggers: ["text:float("]'
    file.write_text(file.read_text().replace("paths: [billing]", added))
    write(repo, "expertise/shop", record("mx-1", content="Whole cents", dir_anchors=["pay"]))
    (memory,) = importer(".mulch").updated
    assert memory.paths == ("pay", "!billing/old/**")
    assert (memory.pin, memory.triggers) == (True, ("text:float(",))
    assert importer(".mulch").unchanged == [memory]


def test_another_projects_store_of_the_same_name_retires_nothing(repo, importer):
    for name in ("Cents", "Euros"):
        text = json.dumps(record(f"mx-{name}", content=name))
        file = repo.write(f"../{name}/.mulch/expertise/shop.jsonl", text)
        importer(file.resolve())
    assert importer.statuses() == {"Cents": "active", "Euros": "active"}
