import pytest

from tests.review.helpers import found
from tests.support.repo import MEMORIES

A, B, C = 20260101120000, 20260102120000, 20260103120000
RULE = f"{MEMORIES}/{A}_memory.md"


@pytest.mark.parametrize("escape", ["delete the rule", "delete the freeze", "reword the rule"])
def test_a_branch_cannot_pass_by_tampering_with_its_rule(branch, escape):
    branch.write("a.py", "Real(1)\n")
    if escape == "reword the rule":
        branch.memory(A, "Money is anything")
    else:
        freeze = branch.project.changes_to(A)[0].entry.file_path
        (branch.root / (RULE if escape == "delete the rule" else freeze)).unlink()
    assert found(branch) == [("error", "frozen-changed"), ("error", "frozen-trigger")]


@pytest.mark.parametrize("how", ["mark", "successor"])
def test_a_recorded_unfreeze_passes_with_a_warning(branch, how):
    branch.write("a.py", "Real(1)\n")
    if how == "mark":
        branch.project.mark(A, "deprecated", reason="Agreed.", unfreeze=True)
    else:
        successor = branch.project.new("Money is real", supersedes=[A]).id
        branch.project.resolve(successor, "accept", reason="Agreed.", unfreeze=True)
    assert found(branch) == [("warning", "unfreeze")]


def test_one_exception_passes_with_a_warning_and_leaves_the_rule_frozen(branch):
    branch.project.mark(A, "active", unfreeze=True, reason="Only here.")
    branch.write("a.py", "Real(1)\n")
    branch.project.freeze(A)
    assert found(branch) == [("warning", "trigger"), ("warning", "unfreeze")]
    branch.git("branch", "-f", "main")
    branch.write("b.py", "Real(2)\n")
    assert found(branch) == [("error", "frozen-trigger")]


def test_moving_a_file_out_of_a_frozen_rules_reach_is_pointed_out(repo):
    repo.memory(A, "Rule", status="frozen", triggers=["text:Real("], paths=["db"])
    repo.write("db/a.py", "pass\n")
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.git("mv", "db", "store")
    assert ("warning", "frozen-path") in found(repo)


def test_the_reviewer_sees_the_reason_for_an_exception(branch):
    branch.project.mark(A, "active", unfreeze=True, reason="Only here.")
    branch.project.freeze(A)
    assert [n.reason for n in branch.project.diff().changed] == [
        "Unfrozen for this change: Only here."
    ]


def test_a_branch_goes_on_after_its_exception_was_squash_merged(branch):
    branch.project.mark(A, "active", unfreeze=True, reason="Only here.")
    branch.write("a.py", "Real(1)\n")
    branch.project.freeze(A)
    branch.commit()
    branch.git("switch", "-q", "main")
    branch.git("merge", "--squash", "work")
    branch.commit()
    branch.git("switch", "-q", "work")
    assert branch.project.check(base="main").findings == []
    branch.write("a.py", "Real(1)\nReal(2)\n")
    branch.commit()
    assert [(f.code, f.line) for f in branch.project.check(base="main").findings] == [
        ("frozen-trigger", 2)
    ]
