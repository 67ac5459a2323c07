import jsonschema
import pytest
import yaml

from engram_py.model.prose import TEMPLATES
from tests.support.repo import MEMORIES

A, B, C = 20260101120000, 20260102120000, 20260103120000


@pytest.mark.parametrize(
    ("fields", "code", "severity", "line"),
    [
        ({"supersedes": [C]}, "missing-reference", "warning", 4),
        ({"topics": ["a"], "supersedes": [B]}, "self-reference", "error", 5),
        ({"supersedes": [A]}, "parked", "warning", 4),
        ({"kind": "change", "target": A, "status": "stale"}, "frozen-override", "warning", 6),
        ({"kind": "change"}, "bad-value", "error", 4),
        ({"triggers": ["celery"]}, "bad-value", "error", 4),
        ({"paths": ["../x"]}, "bad-value", "error", 4),
        ({"kind": "verification"}, "no-outcome", "warning", 4),
        ({"format": 3}, "newer-format", "error", 4),
    ],
)
def test_a_fault_is_given_with_file_and_line(repo, fields, code, severity, line):
    repo.memory(A, "Rule", status="frozen")
    repo.memory(B, "Faulty", **fields)
    report = repo.project.validate()
    assert [(f.code, f.severity, f.file_path, f.line) for f in report.findings] == [
        (code, severity, f"{MEMORIES}/{B}_memory.md", line)
    ]
    assert report.ok == (severity == "warning")


def test_every_kind_that_new_writes_is_valid_and_fits_the_schema(repo):
    schema = repo.json("schema")
    for kind in TEMPLATES:
        repo.project.new("T", kind=kind, topics="a", outcome="open" * (kind == "verification"))
    for data in repo.files().values():
        jsonschema.validate(yaml.safe_load(data.split(b"---")[1]), schema)
    assert not jsonschema.Draft202012Validator(schema).is_valid({"title": "T", "kind": "wish"})
    assert repo.json("validate") == {"ok": True, "findings": []}
    assert "**Tried:**" in repo.engram("schema", "attempt", "--template").stdout
    assert "outcome" not in repo.json("schema", "trap")["properties"]
