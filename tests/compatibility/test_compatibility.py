import json
import shutil
from pathlib import Path

from tests.compatibility.surface import recorded, surface
from tests.support.repo import MEMORIES

FORMAT_1 = Path(__file__).with_name("format1")


def test_nothing_that_programs_rely_on_has_gone(repo):
    now = surface(repo)
    assert sorted(recorded() - now) == []
    assert sorted(now - recorded()) == [], "Run python -m tests.compatibility.surface"


def test_a_format_1_store_opens_whole_and_stays_unchanged(repo):
    shutil.copytree(FORMAT_1 / "memories", repo.root / MEMORIES)
    shutil.copytree(FORMAT_1 / "private", repo.root / ".git/engram/private")
    shutil.copy(FORMAT_1 / "engram.yml", repo.root / ".agents")
    before = repo.files()
    expected = json.loads((FORMAT_1 / "expected.json").read_text("utf-8"))
    assert len(repo.project.log()) == len(expected)
    for memory_id, fields in expected.items():
        details = repo.project.show(memory_id).details()
        assert {name: details[name] for name in fields} == fields
    assert [finding.code for finding in repo.project.validate().findings] == ["conflict", "parked"]
    config = repo.project.config
    assert (config.stale_days, config.guard_stop, config.findings) == (30, ("financial",), ())
    assert repo.files() == before
