"""The GitHub Action and the GitLab recipe, against local repositories; and SARIF."""

import json
import os
import re
from pathlib import Path

import pytest
import yaml

from tests.support.repo import ENGRAM, Repo

ROOT = Path(__file__).parents[2]
A, B = 20260101120000, 20260102120000
LINES = "".join(f"line_{n} = {n}\n" for n in range(20))
BAD, GOOD = "price = float(x)\n", "price = int(x)\n"
needs_bash = pytest.mark.skipif(os.name == "nt", reason="runs a POSIX shell")


def freeze(repo):
    repo.memory(A, "Prices are [whole] {cents}", status="frozen", triggers=["text:float("])


def diverge(repo, line, target="main"):
    """The branch adds line 21. Then its target adds 30 lines above, and freezes the rule."""
    repo.git("branch", "-M", target)
    repo.write("a.py", LINES)
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.write("a.py", LINES + line)
    repo.commit()
    repo.memory(B, "Checkout shows a price")
    repo.commit()
    repo.git("switch", "-q", target)
    repo.write("a.py", "# A notice\n" * 30 + LINES)
    freeze(repo)
    repo.commit()
    base = repo.git("rev-parse", "HEAD")
    repo.git("switch", "-q", "--detach")
    repo.git("merge", "-q", "--no-edit", "work")
    repo.git("update-ref", "refs/pull/1/merge", "HEAD")
    return base


def checkout(origin, ref):
    """One commit and no branch, as a runner has it."""
    runner = Repo.create(origin.root.parent / "runner")
    runner.git("remote", "add", "origin", origin.root.as_uri())
    runner.git("fetch", "-q", "--depth=1", "origin", ref)
    runner.git("switch", "-q", "--detach", "FETCH_HEAD")
    return runner


def bash(runner, script, code, **env):
    path = f"{Path(ENGRAM).parent}{os.pathsep}{os.environ['PATH']}"
    return runner.run("bash", "-ec", script, code=code, env=env | {"PATH": path}).stdout


def action(runner, event, code, inputs=None, **payload):
    """Runs the last step of action.yml. Gives its output and the job's summary."""
    definition = yaml.safe_load((ROOT / "action.yml").read_text())
    given = {name: one["default"] for name, one in definition["inputs"].items()} | (inputs or {})
    payload["repository"] = {"default_branch": "main"}

    def evaluate(expression):
        value = {"inputs": given, "github": {"event_name": event, "event": payload}}
        for key in expression.strip("${} ").split("."):
            value = value.get(key, {})
        return value or ""

    step, summary = definition["runs"]["steps"][-1], runner.root.parent / "summary.md"
    summary.touch()
    env = {name: evaluate(expression) for name, expression in step["env"].items()}
    env |= {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_STEP_SUMMARY": str(summary)}
    return bash(runner, step["run"], code, GITHUB_EVENT_NAME=event, **env), summary.read_text()


def errors(output):
    return re.findall(r"^::error file=(.*?),line=(\d+)", output, re.M)


def test_text_from_the_event_reaches_no_script():
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)


@needs_bash
@pytest.mark.parametrize("target", ["main", "a$(>marker)`>marker`;'\"&|b"])
@pytest.mark.parametrize("line", [BAD, GOOD])
def test_a_pull_request_is_annotated_at_the_branchs_own_line(repo, target, line):
    base = {"sha": diverge(repo, line, target), "ref": target}
    runner = checkout(repo, "refs/pull/1/merge")
    output, summary = action(runner, "pull_request", int(line == BAD), pull_request={"base": base})
    assert errors(output) == ([("a.py", "21")] if line == BAD else [])
    assert "Checkout shows a price" in summary and runner.is_clean()
    assert runner.git("rev-parse", f"refs/remotes/origin/{target}") == base["sha"]


@needs_bash
@pytest.mark.parametrize("line", [BAD, GOOD])
def test_a_merge_queue_is_checked_against_its_own_base(repo, line):
    group = {"base_sha": diverge(repo, line, "release")}
    runner = checkout(repo, "refs/pull/1/merge")
    output, _ = action(runner, "merge_group", int(line == BAD), merge_group=group)
    assert len(errors(output)) == (line == BAD)


@needs_bash
@pytest.mark.parametrize(("before", "code"), [("work~", 0), ("0" * 40, 1), ("1" * 40, 1)])
def test_a_push_is_checked_from_its_last_commit_or_else_the_default_branch(repo, before, code):
    diverge(repo, BAD)
    output, _ = action(checkout(repo, "work"), "push", code, before=repo.git("rev-parse", before))
    assert errors(output) == [("a.py", "21")] * code


@needs_bash
def test_a_pushed_merge_is_annotated_at_the_line_of_the_merge(repo):
    before = diverge(repo, BAD)
    output, _ = action(checkout(repo, "refs/pull/1/merge"), "push", 1, before=before)
    assert errors(output) == [("a.py", "51")]


@needs_bash
@pytest.mark.parametrize(
    ("inputs", "code"), [({"base": "origin/main"}, 0), ({"strict": "true"}, 1), ({"base": "no"}, 2)]
)
def test_the_inputs_choose_the_base_and_the_strictness(repo, inputs, code):
    repo.memory(B, "Prices are decimals", triggers=["text:int("])
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.write("a.py", GOOD)
    repo.commit()
    action(checkout(repo, "work"), "workflow_dispatch", code, inputs)


@needs_bash
def test_an_invalid_store_fails_the_job(repo):
    repo.memory(A, "Odd", status="sideways")
    repo.commit()
    assert "sideways" in action(checkout(repo, "main"), "schedule", 1)[0]


@needs_bash
@pytest.mark.parametrize("line", [BAD, GOOD])
def test_the_gitlab_recipe_meets_a_rule_frozen_since_the_fork(repo, tmp_path, line):
    page = (ROOT / "docs/teams-and-ci.md").read_text(encoding="utf-8")
    job = yaml.safe_load(re.search(r"```yaml\n(memory:.*?)```", page, re.S)[1])["memory"]
    install, *script = job["script"]
    assert install.startswith("pip install") and job["variables"] == {"GIT_DEPTH": 0}
    diverge(repo, line, "a$(>marker);b")
    repo.git("clone", "-q", "--single-branch", "-b", "work", ".", tmp_path / "runner")
    runner, env = (
        Repo(tmp_path / "runner"),
        {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "a$(>marker);b"},
    )
    assert ("a.py:21" in bash(runner, "\n".join(script), int(line == BAD), **env)) == (line == BAD)
    assert runner.is_clean()


def results(repo, text, code):
    repo.write("my shop/a.py", text)
    log = json.loads(repo.engram("check", "--worktree", "--format", "sarif", code=code).stdout)
    [run] = log["runs"]
    assert log["version"] == "2.1.0"
    assert {r["id"] for r in run["tool"]["driver"]["rules"]} == {
        r["ruleId"] for r in run["results"]
    }
    return run["results"]


def test_sarif_fingerprints_differ_and_outlast_moved_lines(repo):
    freeze(repo)
    repo.commit()
    assert results(repo, GOOD, 0) == []
    first, moved = (results(repo, f"{top}{BAD}tax = float(y)\n{BAD}", 1) for top in ("", LINES))
    prints = [one["partialFingerprints"] for one in first]
    assert prints == [one["partialFingerprints"] for one in moved]
    assert len(set(map(str, prints))) == 3
    place = {"artifactLocation": {"uri": "my%20shop/a.py"}, "region": {"startLine": 21}}
    assert moved[0]["locations"] == [{"physicalLocation": place}]
    assert (moved[0]["ruleId"], moved[0]["level"]) == (f"memory/{A}", "error")
    assert r"\[whole\] {{cents}}" in moved[0]["message"]["text"] and "suppressions" not in moved[0]


def test_an_exception_is_a_sarif_suppression(repo):
    freeze(repo)
    repo.commit()
    [result] = results(repo, f"w = float(x)  # engram-allow {A}: a weight\n", 0)
    [suppression] = result["suppressions"]
    assert suppression["kind"] == "inSource" and "a weight" in suppression["justification"]
    assert result["ruleId"] == f"memory/{A}"


@pytest.mark.parametrize("name", [".agents/BRIEFING.md", "docs/memory.md"])
def test_the_signpost_names_the_saved_briefing_and_a_stale_one_only_warns(repo, name):
    repo.memory(A, "Prices are cents")
    repo.write("docs/index.md", "")
    repo.engram("resume", "--write", name)
    repo.engram("setup", "codex")
    assert f"read `{name}`" in (repo.root / "AGENTS.md").read_text()
    repo.memory(B, "Written by hand")
    [finding] = repo.json("validate")["findings"]
    assert (finding["code"], finding["severity"]) == ("stale-briefing", "warning")
