import json
import random
import tracemalloc

import pytest

from engram_py.guard.facts.commits import WHOLE_BYTES
from engram_py.model.errors import EnvironmentProblem
from tests.support.fakes import TOKEN
from tests.support.repo import ENGRAM, MEMORIES

A, B, C = 20260101120000, 20260102120000, 20260103120000
RULE = f"{MEMORIES}/{A}_memory.md"


@pytest.fixture
def branch(repo):
    """A branch off a main that has a frozen rule."""
    repo.memory(A, "Money is whole cents", triggers=["text:Real("], instead="Use Cents")
    repo.project.freeze(A)
    repo.commit()
    repo.git("switch", "-qc", "work")
    return repo


def found(repo):
    """The findings, which must be the same before the commit and after it."""
    repo.git("add", "-A")
    staged = repo.project.check()
    repo.commit()
    assert repo.project.check(base="main") == staged
    return sorted((finding.severity, finding.code) for finding in staged.findings)


def test_a_frozen_trigger_fails_with_file_and_line(branch):
    branch.write("a b/é.py", "x = 1\nprice = Real(2)\n")
    branch.write(".gitattributes", "*.py -diff\n")
    branch.git("add", "-A")
    [finding] = branch.json("check", "--staged", code=1)["findings"]
    assert (finding["file_path"], finding["line"], finding["ids"]) == ("a b/é.py", 2, [A])
    assert "Instead: Use Cents" in finding["message"]


def test_only_what_is_staged_and_added_counts(branch):
    branch.write("a.py", "Real(1)\n")
    assert branch.engram("check").stdout == "What is staged breaks no rule.\n"
    branch.commit()
    branch.write("a.py", "Real(1)\nmore = 2\n")
    branch.git("add", "-A")
    assert branch.project.check().findings == []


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


def test_a_rule_frozen_on_the_base_after_the_fork_applies(branch):
    branch.write("a.py", "import zephyr\n")
    branch.commit()
    branch.git("switch", "-q", "main")
    branch.memory(B, "No more servers", status="frozen", triggers=["package:zephyr"])
    branch.commit()
    branch.git("switch", "-q", "work")
    assert [f.code for f in branch.project.check(base="main").findings] == ["frozen-trigger"]


def test_inferred_matches_and_unfrozen_triggers_are_reported_and_pass(branch):
    branch.memory(B, "Zephyr", kind="rejection")
    branch.memory(C, "No sleeping", triggers=["text:sleep("])
    branch.write("a.py", "import zephyr\nsleep(1)\n")
    assert found(branch) == [("warning", "related"), ("warning", "trigger")]


def test_a_file_moved_into_a_rules_paths_is_checked_whole(branch):
    branch.memory(
        B, "No sleeping in jobs", status="frozen", triggers=["text:sleep("], paths=["jobs/"]
    )
    branch.write("a.py", "sleep(1)\n")
    branch.write("jobs/b.py", "")
    branch.commit()
    branch.git("mv", "a.py", "jobs/a.py")
    assert [f.code for f in branch.project.check().findings] == ["frozen-trigger"]


def test_duplicates_conflicts_and_secrets_fail(branch):
    branch.memory(B, "One", TOKEN, slug="one", kind="idea")
    branch.memory(B, "Two", slug="two")
    branch.memory(C, "Old")
    for n in (1, 2):
        branch.memory(C + n, f"New {n}", supersedes=[C])
    branch.write("deploy.sh", f"export T={TOKEN}\n")
    assert found(branch) == [("error", c) for c in ("conflict", "duplicate-id", "secret", "secret")]
    branch.write("later.py", "")
    branch.git("add", "-A")
    assert branch.project.check().ok


def test_annotations_cannot_be_broken_out_of(branch):
    branch.write("a,b\n::error::x.py", "Real(100%)\n")
    branch.commit()
    [line] = branch.engram("check", "--base=main", "--format=github", code=1).stdout.splitlines()
    assert line.startswith("::error file=a%2Cb%0A%3A%3Aerror%3A%3Ax.py,line=1,title=engram ")


def test_the_first_commit_and_an_unknown_base(repo, tmp_path):
    unborn = type(repo).create(tmp_path / "unborn")
    unborn.memory(A, "Rule", status="frozen", triggers=["edit:*.lock"])
    unborn.write("x.lock", "")
    unborn.git("add", "-A")
    assert not unborn.project.check().ok
    assert "knows no commit" in repo.engram("check", "--base=--nope", code=1).stderr


def test_as_a_pre_commit_hook_it_sees_what_commit_dash_a_stages(branch):
    branch.write("a.py", "")
    branch.commit()
    branch.write(".git/hooks/pre-commit", f"#!/bin/sh\nexec '{ENGRAM}' check\n").chmod(0o755)
    branch.write("a.py", "Real(1)\n")
    assert "whole cents" in branch.run("git", "commit", "-am", "Real", code=1).stderr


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


def test_neither_a_saved_briefing_nor_a_new_id_breaks_a_rule(repo):
    repo.memory(A, "Never Real(x)", status="frozen", triggers=["text:Real("])
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.project.renumber(RULE)
    repo.project.write_briefing("BRIEFING.md")
    assert found(repo) == []


def test_finishing_a_merge_answers_only_for_its_own_lines(branch):
    branch.commit()
    branch.git("switch", "-q", "main")
    branch.write("a.py", "Real(1)\n")
    branch.commit()
    branch.git("switch", "-q", "work")
    branch.git("merge", "--no-commit", "main")
    assert branch.project.check().findings == []
    branch.write("a.py", "Real(1)\nReal(2)\n")
    branch.git("add", "-A")
    assert [finding.line for finding in branch.project.check().findings] == [2]


def test_the_reviewer_sees_the_reason_for_an_exception(branch):
    branch.project.mark(A, "active", unfreeze=True, reason="Only here.")
    branch.project.freeze(A)
    assert [n.reason for n in branch.project.diff().changed] == [
        "Unfrozen for this change: Only here."
    ]


def test_a_rule_made_in_a_subfolder_fires_at_the_right_line(repo):
    repo.write("src/db/m.py", "")
    rules = ("--trigger=edit:db/*.py", "--trigger=package:left", "--trigger=text:x", "--paths=scr")
    assert "scr does not exist" in repo.engram("new", "Rule", *rules, cwd="src").stderr
    repo.commit()
    repo.write("src/db/m.py", "pass\n")
    repo.write("requirements.txt", "right\nleft==1\n")
    repo.git("add", "-A")
    places = [(finding.file_path, finding.line) for finding in repo.project.check().findings]
    assert places == [("requirements.txt", 2), ("src/db/m.py", 1)]


def test_a_briefings_stamp_excuses_nothing_else(branch):
    branch.project.write_briefing("BRIEFING.md")
    branch.write("BRIEFING.md", (branch.root / "BRIEFING.md").read_text() + "Use Real(1)\n")
    assert found(branch) == [("error", "frozen-trigger")]


def test_a_clean_merge_of_what_both_sides_committed_passes(branch):
    branch.git("switch", "-q", "main")
    branch.memory(B, "The API is closed", status="frozen", triggers=["edit:api/**"])
    branch.write("api/a.py", "1\n2\n3\n4\n5\n")
    branch.commit()
    branch.git("switch", "-qC", "work")
    branch.write("api/a.py", "one\n2\n3\n4\n5\n")
    branch.commit()
    branch.git("switch", "-q", "main")
    branch.write("api/a.py", "1\n2\n3\n4\nfive\n")
    branch.project.forget(A, unfreeze=True)
    branch.commit()
    branch.git("switch", "-q", "work")
    branch.git("merge", "--no-commit", "main")
    assert branch.project.check().ok
    branch.write("api/a.py", "one\n2\n4\nfive\n")
    branch.git("add", "-A")
    assert not branch.project.check().ok


FAILS = [("error", "frozen-trigger")]
GO_TEST = "func TestA(t *T) {\n\tt.Parallel()\n}\n"
NEEDS = "needs:func Test => t.Parallel()"
PADDING = ("y = " + "1" * 200 + "\n") * (WHOLE_BYTES // 200)


def changed(repo, trigger, before, after, **fields):
    """A branch that turns the files `before` into those `after`, under a frozen trigger."""
    repo.memory(A, "Rule", **{"status": "frozen", "triggers": [trigger]} | fields)
    for name, content in before.items():
        repo.write(name, content)
    repo.commit()
    repo.git("switch", "-qc", "work")
    for name in before:
        (repo.root / name).unlink()
    for name, content in after.items():
        repo.write(name, content)
    return repo


@pytest.mark.parametrize(
    ("trigger", "before", "after"),
    [
        (
            "package:celery",
            {"Dockerfile": "RUN pip install \\\n  flask \\\n  rq\n"},
            {"Dockerfile": "RUN pip install \\\n  celery \\\n  flask \\\n  rq\n"},
        ),
        ("package:celery", {}, {"requirements.txt": "\ufeffcelery==5.3\r\n"}),
        ("package:celery", {}, {"a.py": "\ufeffimport celery\r\n"}),
        ("package:celery", {}, {"requirements.txt": "celery==5.3\r\n".encode("utf-16")}),
        ("package:celery", {}, {"a.ipynb": json.dumps({"cells": [{"source": "import celery"}]})}),
        ("package:redis", {"a.py": '"""\nA\n'}, {"a.py": '"""\nA\n"""\nimport redis\n'}),
        ("package:redis", {"Pipfile": "[packages]\n"}, {"Pipfile": '[packages]\nredis = "*"\n'}),
        ("package:redis", {}, {"package.json": '{"dependencies": {\n"redis": "latest"\n}}'}),
        ("text:Real(", {}, {"a.py": "x = Real()\r\n".encode("utf-16-be")}),
        ("text:Real(", {}, {"a.js": "x = '\0'\nReal()\n"}),
        ("text:café", {}, {"a.txt": "Café\n".encode("cp1252")}),
        ("text:café", {}, {"a.txt": "Café\n".encode() + b"\xff"}),
        ("text:Real(", {"a.py": "Real()\n"}, {"a.py": "Real()\n", "b.py": "Real()\n"}),
        ("edit:api/**", {"api/a.png": b"\0\0\0\0\1"}, {}),
        ("removes:Lock()", {"a.go": "Lock()\nx\nLock()\n"}, {"a.go": "x\nLock()\n"}),
        ("removes:Lock()", {"a.go": "Lock()\n"}, {}),
        (NEEDS, {"a.go": GO_TEST}, {"a.go": GO_TEST + "func TestB(t *T) {}\n"}),
        ("code:f($A, $B)", {"a.py": "f(\n1,\n)\n"}, {"a.py": "f(\n1,\n2,\n)\n"}),
    ],
)
def test_every_form_is_enforced_however_the_file_is_saved(repo, trigger, before, after):
    assert found(changed(repo, trigger, before, after)) == FAILS


@pytest.mark.parametrize(
    "trigger", ["text:Real(", "package:real", "removes:Real(", "needs:Real( => no", "code:Real($A)"]
)
def test_lines_that_only_move_or_change_their_spacing_pass(repo, trigger):
    def text(n):
        return f"import real\nReal({n})\n"

    before = {f"{name}.py": text(n) for n, name in enumerate("abcde")}
    after = {
        "a.py": text(0).replace("\n", "\r\n").encode("utf-16"),
        "b.py": "if x:\n    Real(1)\n    import real\n",
        "c.py": text(2) + text(3),
        "d.py": "pass\n",
        "renamed.py": text(4),
    }
    assert found(changed(repo, trigger, before, after)) == []


@pytest.mark.parametrize("trigger", ["text:import real", "package:real"])
def test_a_line_that_moves_out_of_a_left_out_file_is_new(repo, trigger):
    before, after = {"old/a.py": "import real\n"}, {"old/a.py": "", "b.py": "x\nimport real\n"}
    assert found(changed(repo, trigger, before, after, paths=["!old/**"])) == FAILS


def test_the_line_is_that_of_the_new_copy(repo):
    changed(repo, "text:Real(", {"a.py": "Real()\nx\n"}, {"a.py": "Real()\nx\nReal()\n"}).commit()
    assert [finding.line for finding in repo.project.check(base="main").findings] == [3]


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


@pytest.mark.parametrize("packed", [False, True])
def test_a_large_file_is_read_to_its_end_and_never_held(repo, packed):
    text = "Real(1)\n" + PADDING * 6
    after = {
        "a.py": f"{text}Real(2)\n{TOKEN}\n",
        "one-line.js": "x" * 5 * WHOLE_BYTES + "Real(",
        "b.bin": b"Real(" + random.Random(0).randbytes(2 * WHOLE_BYTES),
    }
    changed(repo, "text:Real(", {"a.py": text}, after).commit()
    if packed:
        repo.git("repack", "-adq")
    repo.project.check()  # so that imports are not measured
    tracemalloc.start()
    findings = repo.project.check(base="main").findings
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    last = text.count("\n")
    places = [(finding.file_path, finding.line) for finding in findings]
    assert places == [("a.py", last + 1), ("a.py", last + 2), ("one-line.js", 1)]
    assert peak < len(text) / 2


@pytest.mark.parametrize(
    ("trigger", "line", "times", "why"),
    [("code:f($A)", "f(1)\n", 1, "too large"), ("text:f(", "f(1)\n", 20_000, "too many")],
)
def test_a_frozen_rule_that_cannot_be_checked_does_not_pass(repo, trigger, line, times, why):
    text = PADDING + line * times
    changed(repo, trigger, {"a.py": text}, {"a.py": text + "f(2)\n"}).commit()
    assert why in repo.engram("check", "--base=main", code=2).stderr


@pytest.mark.parametrize("may_be_a_rename", [False, True])
def test_content_that_git_has_lost_is_an_environment_problem(branch, may_be_a_rename):
    if may_be_a_rename:
        branch.write("b.py", "Real(2)\n")
        branch.commit()
        branch.git("rm", "b.py")
    branch.write("a.py", "Real(1)\n")
    branch.git("add", "-A")
    blob = branch.git("rev-parse", ":a.py")
    loose = branch.root / ".git/objects" / blob[:2] / blob[2:]
    loose.chmod(0o600)
    loose.unlink()
    assert "git fsck" in branch.engram("check", code=2).stderr


def test_without_ast_grep_check_guard_and_doctor_say_what_to_install(repo, monkeypatch):
    monkeypatch.setattr("engram_py.guard.rules.structure.find_spec", lambda name: None)
    changed(repo, "code:f($A)", {}, {"a.py": "f(1)\n"}, status="active")
    assert found(repo) == [("warning", "unchecked")]
    assert "engram-py[code]" in str(repo.project.guard(edit="f(1)", files=["a.py"]).to_json())
    assert "engram-py[code]" in dict(repo.project.doctor().checks)["code-rules"].hint
    repo.project.freeze(A)
    repo.commit()
    with pytest.raises(EnvironmentProblem, match="ast-grep"):
        repo.project.check(base="main")
