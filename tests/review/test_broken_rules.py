import json
import random
import tracemalloc

import pytest

from engram_py.actions.commits import WHOLE_BYTES
from tests.review.helpers import found
from tests.support.fakes import TOKEN

A, B, C = 20260101120000, 20260102120000, 20260103120000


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
    repo.project.check(base="main")  # so that imports are not measured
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


@pytest.mark.parametrize("rule_names", ["old.py", "new.py"])
@pytest.mark.parametrize("trigger", ["text:os.getenv(", "edit:{}"])
def test_a_file_that_the_base_has_renamed_stays_under_its_rule(repo, trigger, rule_names):
    before, after = {"old.py": "x = 1\n"}, {"old.py": "x = 1\ny = os.getenv('Y')\n"}
    changed(repo, trigger.format("old.py"), before, after, paths=["old.py"]).commit()
    repo.git("switch", "-q", "main")
    repo.git("mv", "old.py", "new.py")
    triggers = [trigger.format(rule_names)]
    repo.memory(A, "Rule", status="frozen", triggers=triggers, paths=[rule_names])
    repo.commit()
    repo.git("switch", "-q", "work")
    (finding,) = repo.project.check(base="main").findings
    assert (finding.code, finding.file_path, finding.line) == ("frozen-trigger", "old.py", 2)
