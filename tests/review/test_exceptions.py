import pytest

from engram_py.model.errors import EnvironmentProblem
from tests.guard.test_conditions import SLOW, SLOW_LINE
from tests.review.helpers import found
from tests.review.test_broken_rules import FAILS, A, B, changed

SHOWN = [("warning", "exception")]
ALLOW = f"engram-allow {A}: a weight"
TRAILER = f"Work\n\nEngram-Allow: {A} agreed with the owners"
BOT = {"GIT_AUTHOR_NAME": "dependabot[bot]"}
SKIP_BOT = "check:\n  skip_authors: ['dependabot[bot]']\n"
WITH = {"edit": "docs/*.mdx", "with": "docs/docs.json"}


def codes(report):
    return sorted((finding.severity, finding.code) for finding in report.findings)


def on_branch(repo):
    return codes(repo.project.check(base="main"))


def commit_as_bot(repo):
    repo.git("add", "-A")
    repo.git("commit", "-qm", "Bump", env=BOT)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", f"Real()  # {ALLOW}\n", SHOWN),
        ("a.py", f"# {ALLOW}\nReal()\n", SHOWN),
        ("a.js", f"Real() /* {ALLOW} */\n", SHOWN),
        ("a.md", f"<!-- {ALLOW} -->\nReal()\n", SHOWN),
        ("a.unheard", f"Real() ; {ALLOW}\n", SHOWN),
        ("a.py", f"x = 1  # {ALLOW}\n", SHOWN),
        ("a.py", f"# {ALLOW}\n\nReal()\n", FAILS + SHOWN),
        ("a.py", f"Real()\n# {ALLOW}\n", FAILS + SHOWN),
        ("a.py", f"Real(1)  # {ALLOW}\nReal(2)\n", FAILS + SHOWN),
        ("a.py", f"Real()  # engram-allow {A}\n", FAILS),
        ("a.py", f"Real()  # engram-allow {A}:  \n", FAILS),
        ("a.js", f"Real() /* engram-allow {A}: */ + x\n", FAILS),
        ("a.py", f"Real()  # engram-allow {B}: another memory\n", FAILS),
        ("a.py", f'Real("{ALLOW}")\n', FAILS),
    ],
)
def test_a_comment_with_a_reason_exempts_one_line_from_one_memory(repo, path, text, expected):
    assert found(changed(repo, "text:Real(", {}, {path: text})) == expected


@pytest.mark.parametrize(
    ("after", "expected"), [(f"# {ALLOW}\nReal()\nx = 1\n", []), ("Real()\n", FAILS)]
)
def test_an_old_exception_is_not_shown_again_and_its_line_needs_it(repo, after, expected):
    before = {"a.py": f"# {ALLOW}\nReal()\n"}
    assert found(changed(repo, "text:Real(", before, {"a.py": after})) == expected


@pytest.mark.parametrize(
    ("trigger", "message", "expected"),
    [
        ("edit:a.go", TRAILER, SHOWN),
        ("removes:Lock()", TRAILER, SHOWN),
        ({"regex": "Lock", "removed": True}, TRAILER, SHOWN),
        ({"edit": "a.go", "with": "CHANGES"}, TRAILER, SHOWN),
        ("text:Real(", TRAILER, FAILS),
        ("edit:a.go", f"Work\n\nEngram-Allow: {A}", FAILS),
        ("edit:a.go", f"Work\n\nEngram-Allow: {A}\nSigned-off-by: dev", FAILS),
        ("edit:a.go", f"Work\n\nEngram-Allow: {B} another memory", FAILS),
    ],
)
def test_a_trailer_with_a_reason_exempts_what_has_no_line(repo, trigger, message, expected):
    changed(repo, trigger, {"a.go": "Lock()\n"}, {"a.go": "Real()\n"}).commit(message)
    report = repo.project.check(base="main")
    assert codes(report) == expected
    assert ("agreed with the owners" in report.findings[0].message) == report.ok


def test_a_trailer_covers_no_other_commit_and_no_uncommitted_work(repo):
    changed(repo, "edit:api/**", {}, {"api/a": "1\n"}).commit(TRAILER)
    repo.write("api/a", "2\n")
    assert codes(repo.project.check(base="main", worktree=True)) == FAILS
    repo.commit()
    assert on_branch(repo) == FAILS


@pytest.mark.parametrize(
    ("after", "expected"),
    [({"docs/a.mdx": "A\n"}, FAILS), ({"docs/a.mdx": "A\n", "docs/docs.json": "[]\n"}, [])],
)
def test_with_asks_for_another_file_in_the_same_change(repo, after, expected):
    assert found(changed(repo, WITH, {}, after)) == expected


def test_a_later_commit_may_bring_what_with_asks_for(repo):
    changed(repo, WITH, {}, {"docs/a.mdx": "A\n"}).commit()
    repo.write("docs/docs.json", "[]\n")
    repo.commit()
    assert on_branch(repo) == []


def test_a_skipped_author_exempts_only_its_own_commits(repo):
    repo.write(".agents/engram.yml", SKIP_BOT)
    commit_as_bot(changed(repo, "text:Real(", {}, {"a.py": "Real(1)\n"}))
    assert on_branch(repo) == []
    repo.write("a.py", "Real(1)\nReal(2)\n")
    repo.commit()
    assert [finding.line for finding in repo.project.check(base="main").findings] == [2]


def test_a_branch_cannot_add_its_author_to_those_skipped(repo):
    after = {"a.py": "Real()\n", ".agents/engram.yml": SKIP_BOT}
    commit_as_bot(changed(repo, "text:Real(", {}, after))
    assert on_branch(repo) == FAILS


def test_worktree_reads_staged_unstaged_and_untracked_files_but_no_ignored_one(repo):
    after = dict.fromkeys(("ignored.py", "staged.py", "tracked.py", "untracked.py"), "Real()\n")
    changed(repo, "text:Real(", {"tracked.py": ""}, after | {".gitignore": "ignored.py\n"})
    repo.git("add", "staged.py")
    status = repo.git("status", "--porcelain")
    findings = repo.json("check", "--worktree", code=1)["findings"]
    assert [one["file_path"] for one in findings] == ["staged.py", "tracked.py", "untracked.py"]
    assert [one.file_path for one in repo.project.check().findings] == ["staged.py"]
    assert repo.git("status", "--porcelain") == status


def test_strict_fails_on_a_trigger_that_is_not_frozen_but_not_on_its_exception(repo):
    changed(repo, "text:Real(", {}, {"a.py": "Real()\n"}, status="active")
    assert found(repo) == [("warning", "trigger")]
    repo.engram("check", "--base=main", "--strict", code=1)
    repo.write("a.py", f"Real()  # {ALLOW}\n")
    assert codes(repo.project.check(worktree=True, strict=True)) == SHOWN


@pytest.mark.parametrize("trigger", ["text:fetch(", r"regex:fetch\(", "code:fetch($$$)"])
@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("x = fetch('a', wait=3)\n", 'x = fetch("a", wait = 3)\n', []),
        ("x = fetch(\n    'a'\n)\n", "x = fetch('a')\n", []),
        ("x = fetch('a', 3)\n", "x = fetch(\n    'a',\n    3,\n)\n", []),
        ("x = fetch('a')\n", "x = fetch('b')\n", FAILS),
    ],
)
def test_what_a_formatter_does_to_an_old_line_is_not_new(repo, trigger, before, after, expected):
    assert found(changed(repo, trigger, {"a.py": before}, {"a.py": after})) == expected


LOCKED = "package p\nfunc A() {\n\tmu.Lock()\n\tx++\n}\n"
LONG = "".join(f"x = {n}\n" for n in range(50))


@pytest.mark.parametrize(
    ("trigger", "after"),
    [
        ("removes:mu.Lock()", {"a.go": LOCKED.replace("mu.", "// mu.")}),
        ("removes:mu.Lock()", {"a.go": LOCKED.replace("mu.Lock()", ""), "a.md": "\tmu.Lock()\n"}),
        (
            "needs:func Test => t.Helper()",
            {"a.go": LOCKED + "func TestB() {\n\tt.Helper()\n}\nfunc TestC() {\n}\n"},
        ),
    ],
)
def test_a_comment_a_quotation_or_a_neighbour_does_not_stand_in(repo, trigger, after):
    assert found(changed(repo, trigger, {"a.go": LOCKED}, after)) == FAILS


@pytest.mark.parametrize(
    ("trigger", "added", "passes"), [("removes:x = 1", "", True), ("text:Real(", "Real()\n", False)]
)
def test_a_file_renamed_out_of_a_rule_fails_only_for_what_it_gains(repo, trigger, added, passes):
    changed(repo, trigger, {"db.py": LONG}, {"store.py": LONG + added}, paths=["db.py"])
    assert (FAILS[0] not in found(repo)) == passes


def test_escaped_brackets_in_a_path_name_a_folder(repo):
    changed(repo, "text:Real(", {}, {"app/[id]/a.ts": "Real()\n"}, paths=[r"app/\[id\]/**"])
    assert found(repo) == FAILS


@pytest.mark.parametrize(
    ("trigger", "files"), [(SLOW, {"a.py": SLOW_LINE}), ("code:eval($A)", {"a.pl": "eval($x);\n"})]
)
def test_what_cannot_be_judged_is_a_warning_unless_it_is_enforced(repo, trigger, files):
    changed(repo, trigger, {}, files, status="active").commit()
    assert on_branch(repo) == [("warning", "unchecked")]
    repo.project.freeze(A)
    repo.commit()
    with pytest.raises(EnvironmentProblem, match="unchecked"):
        on_branch(repo)


def test_a_base_that_a_shallow_clone_lacks_is_not_taken_for_a_broken_rule(repo, tmp_path):
    changed(repo, "text:Real(", {}, {"a.py": "x = 1\n"}).commit()
    job = tmp_path / "job"
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), job)
    repo.engram("check", "--base=origin/main", cwd=job, code=2)
    repo.git("fetch", "-q", "--depth=1", "origin", "main:refs/remotes/origin/main", cwd=job)
    repo.engram("check", "--base=origin/main", cwd=job, code=2)
