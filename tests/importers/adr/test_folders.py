from datetime import date

from engram_py.model.ids import date_of


def test_a_folder_for_each_record(repo, importer):
    repo.write("adr/README.md", "# Proposals\n")
    repo.write("adr/12-export/README.md", "# KEP-12: Export\n\n## Summary\n")
    repo.write("adr/12-export/faq.md", "# Questions\n")
    repo.write("adr/12-export/kep.yaml", "status: implemented\ncreation-date: 2022-04-01\n")
    repo.write("adr/13-stream/README.md", "# Stream\n")
    repo.write("adr/13-stream/kep.yaml", 'replaces:\n  - "/keps/sig-io/12-export"\n')
    repo.write("adr/14-pipe/index.md", "# Pipe\n")
    importer()
    assert importer.statuses() == {"Export": "superseded", "Stream": "active", "Pipe": "active"}
    assert date_of(importer.by_title()["Export"].id) == date(2022, 4, 1)
