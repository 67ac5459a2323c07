import json

from tests.support.repo import MEMORIES, Repo

A, B = 20260101120000, 20260102120000


def test_an_export_reads_back_without_loss(repo, tmp_path):
    repo.write(f"{MEMORIES}/{A}_by hand.md", "---\n# kept\ntitle: 缓存\nodd: [1]\n---\nBody\u2028.")
    repo.project.new("Successor", supersedes=[A], triggers=["text:a, b"], body="  indented")
    repo.project.freeze("Successor")
    repo.project.new("Mine", private=True)
    exported = repo.write("out.jsonl", repo.engram("export").stdout)
    other = Repo.create(tmp_path / "other")
    assert len(other.project.import_path(exported).added) == 3
    assert other.files() == repo.files()
    assert len(other.project.import_path(exported).unchanged) == 3


def test_an_export_overwrites_nothing_and_writes_nowhere_else(repo):
    mine = repo.memory(A, "Mine").read_bytes()
    lines = [
        {"id": A, "title": "Theirs"},
        {"id": B, "title": "T", "file_path": "../../x.md"},
        [],
        {"id": 1.5},
    ]
    report = repo.project.import_path(repo.write("in.jsonl", "\n".join(map(json.dumps, lines))))
    assert [skipped.source for skipped in report.skipped] == [
        "in.jsonl:1",
        "in.jsonl:3",
        "in.jsonl:4",
    ]
    assert repo.files().keys() == {f"{A}_memory.md", f"{B}_t.md"} and mine in repo.files().values()
