import pytest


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


def test_templates_and_indexes_in_other_languages_are_skipped(repo, importer):
    for name in ("PLANTILLA.md", "INDICE.md", "0000-vorlage.md", "modèle.md", "0007-modelo.md"):
        repo.write(f"adr/{name}", "# Algo\n")
    assert [memory.source_id for memory in importer().added] == ["0007"]
