from tests.review.helpers import found
from tests.support.fakes import TOKEN
from tests.support.repo import ENGRAM, MEMORIES

A, B, C = 20260101120000, 20260102120000, 20260103120000
RULE = f"{MEMORIES}/{A}_memory.md"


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
    assert "knows no commit" in repo.engram("check", "--base=--nope", code=2).stderr


def test_as_a_pre_commit_hook_it_sees_what_commit_dash_a_stages(branch):
    branch.write("a.py", "")
    branch.commit()
    branch.write(".git/hooks/pre-commit", f"#!/bin/sh\nexec '{ENGRAM}' check\n").chmod(0o755)
    branch.write("a.py", "Real(1)\n")
    assert "whole cents" in branch.run("git", "commit", "-am", "Real", code=1).stderr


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


def test_someone_who_means_to_check_a_branch_is_shown_how(branch):
    branch.write("a.py", "x = 1\n")
    branch.git("add", "-A")
    assert not branch.engram("check").stderr
    branch.commit()
    assert "--base for a branch" in branch.engram("check").stderr
    assert "to check a branch, give --base" in branch.engram("check", "main", code=1).stderr
