import json
import shutil
from pathlib import Path

from engram_py.actions.action import Action
from tests.compatibility.surface import recorded, surface
from tests.support.repo import MEMORIES

FORMAT_1 = Path(__file__).with_name("format1")
FORMAT_2 = Path(__file__).with_name("format2")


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


def test_a_format_2_store_opens_whole_and_stays_unchanged(repo):
    shutil.copytree(FORMAT_2 / "memories", repo.root / MEMORIES)
    before = repo.files()
    expected = json.loads((FORMAT_2 / "expected.json").read_text("utf-8"))
    assert len(repo.project.log()) == len(expected)
    for memory_id, fields in expected.items():
        details = repo.project.show(memory_id).details()
        assert {name: details[name] for name in fields} == fields
    assert repo.project.validate().findings == []
    assert repo.files() == before


def test_every_rule_of_a_format_2_store_fires(repo):
    shutil.copytree(FORMAT_2 / "memories", repo.root / MEMORIES)
    repo.write("views.py", "@require_login\n")
    repo.commit()
    repo.write(
        "views.py", "FloatField()\ndef handle_a():\n    fetch(a)\nprint(1)\nlogger.info(1)\n"
    )
    repo.write("docs/a.mdx", "Github\n")
    project = repo.project
    fired = [one.ids[0] for one in project.check(worktree=True).findings if one.code == "trigger"]
    for judgement in (
        project.guard(command="poetry update"),
        project.guard(edit="logger.info(2)", files=["a.py"]),
        project.judge(Action(command="git commit", cwd=str(repo.root)), has_run=lambda _: False),
    ):
        fired += [match.entry.id for match in judgement.matches if match.basis == "rule"]
    assert sorted(fired) == list(range(20261201090001, 20261201090011))
