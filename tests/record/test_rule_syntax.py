import json

import pytest

from engram_py import EngramError
from tests.record.helpers import rules

ID = 20260101000000


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"triggers": ["FloatField"]}, "has no type"),
        ({"triggers": ["needs:func Test"]}, "both sides of =>"),
        ({"triggers": ["code:eval("]}, "without its pair"),
        ({"against": ["$ "]}, "nothing after its sign"),
        ({"against": ["- old\n+ new"]}, "separate examples"),
        ({"against": ["Use floats"], "fine": ["Use floats"]}, "both against and fine"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_and_reported(repo, fields, said):
    project = repo.project
    opened = project.open_for_edit(project.new("A rule").id)
    typed = "".join(f"{name}: {json.dumps(value)}\n" for name, value in fields.items())
    for write in (
        lambda: project.new("Another", **fields),
        lambda: project.edit_rules(opened, **fields),
        lambda: project.save_edit(opened, opened.text.replace("title:", f"{typed}title:")),
    ):
        with pytest.raises(EngramError) as raised:
            write()
        assert said in f"{raised.value.message} {raised.value.hint}"
    repo.memory(ID, "By hand", **fields)
    [found] = project.validate().findings
    assert said in f"{found.message} {found.hint}"


def test_a_code_trigger_must_be_code_in_the_language_of_its_paths(repo):
    pytest.importorskip("ast_grep_py")
    said = repo.engram("new", "A rule", "--paths=*.py", "--trigger=code:a(); b()", code=1).stderr
    assert "no pattern that ast-grep takes for python" in said


def test_a_bad_trigger_written_by_hand_can_be_dropped_and_blocks_no_other_edit(repo):
    repo.memory(ID, "By hand", triggers=["FloatField"])
    repo.engram("edit", str(ID), "--fine=Use decimals")
    repo.engram("edit", str(ID), "--drop=FloatField")
    assert rules(repo, ID) == ([], [], ["Use decimals"])
