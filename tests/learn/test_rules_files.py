"""A learned rule follows the file that it quotes."""

import json

import pytest

from tests.support.repo import Repo
from tests.support.rules_files import (
    BANNED,
    QUOTE,
    REWORDED,
    RULE,
    TITLE,
    brief,
    item,
    teach,
    verdict,
)

SIBLING = "- Never call `marshal.loads` on a request body.\n"
GONE = {
    "deleted beside a similar rule": SIBLING,
    "struck out": f"- ~~{QUOTE}~~\n{SIBLING}",
    "commented out": f"<!--\n{RULE}-->\n{SIBLING}",
}


@pytest.fixture
def rule(repo):
    repo.write("AGENTS.md", RULE + SIBLING)
    repo.commit()
    [recorded] = teach(repo)
    repo.commit()
    return recorded


def codes(findings):
    return [finding.code for finding in findings if finding.code.startswith("rule-")]


def audited(repo):
    return codes(repo.project.audit().findings)


def hook(repo, session):
    written = {"file_path": str(repo.root / "app.py"), "content": BANNED}
    payload = {"cwd": str(repo.root), "session_id": session, "permission_mode": "default"}
    payload |= {"tool_name": "Write", "tool_input": written}
    return repo.engram("agent-hook", "pre-tool", stdin=json.dumps(payload)).stdout


def test_a_rule_that_is_only_moved_or_wrapped_is_in_force(repo, rule):
    repo.write("AGENTS.md", "# Shop\n\n> * Never call `pickle.loads`\n>   on a request body.\n")
    assert verdict(repo) == "PAUSE" and audited(repo) == []


def test_it_follows_a_file_that_is_renamed(repo, rule):
    repo.git("switch", "-c", "topic")
    repo.git("mv", "AGENTS.md", "CLAUDE.md")
    assert verdict(repo) == "PAUSE"
    repo.commit()
    assert verdict(repo) == "PAUSE" and audited(repo) == []
    assert codes(repo.project.check(base="main").findings) == []
    assert repo.project.answer([item(source="CLAUDE.md")]).drafts == []

    repo.write("CLAUDE.md", f"- {REWORDED}\n{SIBLING}")
    [finding] = [f for f in repo.project.audit().findings if f.code == "rule-changed"]
    assert "--brief CLAUDE.md" in finding.hint and "has reworded" in brief(repo)


def test_a_reworded_rule_only_informs_and_says_why(repo, rule):
    repo.write("AGENTS.md", f"- {REWORDED}\n{SIBLING}")
    judged = repo.project.guard(edit=BANNED, files=["app.py"])
    assert judged.verdict.name == "READ_FIRST" and "reworded in AGENTS.md" in str(judged.matches[0])


@pytest.mark.parametrize("how", [*GONE, "with its file"])
def test_a_rule_that_is_gone_is_silent(repo, rule, how):
    file = repo.write("AGENTS.md", GONE.get(how, ""))
    if how not in GONE:
        file.unlink()
    repo.commit()
    assert not repo.project.guard(edit=BANNED, files=["app.py"]).matches
    assert TITLE not in str(repo.project.resume(host="claude"))
    [finding] = [f for f in repo.project.audit().findings if f.code == "rule-gone"]
    assert f"engram mark {rule.id} stale" in finding.hint


def test_a_hook_refuses_then_informs_then_is_silent(repo, rule):
    assert '"deny"' in hook(repo, "in force")
    repo.write("AGENTS.md", f"- {REWORDED}\n")
    said = hook(repo, "reworded")
    assert "reworded" in said and '"deny"' not in said
    repo.write("AGENTS.md", SIBLING)
    assert TITLE not in hook(repo, "gone")


@pytest.mark.parametrize("text", [f"- {REWORDED}\n", SIBLING])
def test_a_frozen_rule_stays_in_force(repo, rule, text):
    repo.project.freeze(rule.id)
    before = verdict(repo)
    repo.write("AGENTS.md", text)
    assert verdict(repo) == before and TITLE in str(repo.project.resume())


@pytest.mark.parametrize(
    ("text", "code"), [(f"- {REWORDED}\n", "rule-changed"), (SIBLING, "rule-gone")]
)
def test_only_the_branch_that_causes_it_is_told_and_audit_afterwards(repo, rule, text, code):
    repo.git("switch", "-c", "topic")
    repo.write("AGENTS.md", text)
    repo.commit()
    assert codes(repo.project.check(base="main").findings) == audited(repo) == [code]
    [touched] = repo.project.diff("main", "topic").touched
    assert touched.entry.id == rule.id and touched.reason.startswith("Its rule")
    repo.git("switch", "-c", "later")
    repo.write("AGENTS.md", f"# Shop\n\n{text}")
    repo.commit()
    assert codes(repo.project.check(base="topic").findings) == [] and audited(repo) == [code]


def test_learning_it_again_keeps_its_triggers_even_when_it_changes_back(repo, rule):
    for quote in (REWORDED, QUOTE):
        repo.write("AGENTS.md", f"- {quote}\n{SIBLING}")
        repo.commit()
        assert "has reworded" in brief(repo)
        [new] = teach(repo, item(quote=quote, triggers=[], against=[]))
        assert new.entry.memory.supersedes == (rule.id,)
        assert verdict(repo) == "PAUSE" and audited(repo) == []
        rule = new


def test_a_rule_without_a_quote_is_looked_up_by_its_text(repo):
    repo.write("AGENTS.md", "- **Never call `pickle.loads`** on a\n  request body.\n")
    fields = {"source": "AGENTS.md", "source_id": "rules-0123abcd", "kind": "constraint"}
    repo.memory(20260101000000, TITLE, QUOTE, triggers=["text:pickle.loads("], **fields)
    repo.commit()
    assert verdict(repo) == "PAUSE" and audited(repo) == []
    repo.write("AGENTS.md", "- Be kind.\n")
    assert verdict(repo) == "PROCEED" and audited(repo) == ["rule-gone"]
    repo.write("AGENTS.md", f"- {REWORDED}\n")
    assert verdict(repo) == "READ_FIRST"
    [new] = teach(repo, item(quote=REWORDED, triggers=[], against=[]))
    assert new.entry.memory.supersedes == (20260101000000,) and verdict(repo) == "PAUSE"


def test_the_briefing_leaves_out_what_the_host_loads(repo, rule):
    repo.write("CONTRIBUTING.md", "Every commit must be signed off.\n")
    teach(repo, {"source": "CONTRIBUTING.md", "quote": "signed off", "title": "Sign off"})

    def briefs(host=""):
        return TITLE in str(repo.project.resume(host=host))

    assert "Sign off" in str(repo.project.resume())
    assert not briefs() and not briefs("codex") and briefs("claude")
    payload = json.dumps({"cwd": str(repo.root), "session_id": "s", "source": "startup"})
    assert TITLE in str(repo.engram("agent-hook", "start", "--host", "claude", stdin=payload))
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    assert not briefs("claude")
    repo.engram("edit", str(rule.id), "--pin")
    assert briefs()


def test_importing_the_same_file_leaves_learned_rules_alone(repo, rule):
    before = (repo.root / rule.file_path).read_bytes()
    repo.engram("import", "AGENTS.md")
    assert (repo.root / rule.file_path).read_bytes() == before and audited(repo) == []


def test_a_worktree_lists_only_the_drafts_whose_quote_it_has(repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "other", str(tmp_path / "other"))
    other = Repo(tmp_path / "other").project
    repo.write("AGENTS.md", RULE)
    repo.commit()
    waiting = repo.project.answer([item()]).drafts
    other.learn()
    assert other.inbox() == other.dismiss_drafts(None) == other.accept_drafts(None).written == []
    assert repo.project.inbox() == waiting
    Repo(tmp_path / "other").git("merge", "main")
    assert other.inbox() == waiting


def test_dismissals_reach_a_teammate_and_merge_without_conflict(repo, tmp_path):
    repo.write("AGENTS.md", RULE + SIBLING)
    repo.commit()
    items = [item(), item(quote=SIBLING, title="No marshal")]
    teammate = repo.clone(tmp_path / "teammate")
    for clone, answer in ((repo, items[:1]), (teammate, items[1:])):
        clone.project.answer(answer)
        assert ".agents/dismissed/" in clone.engram("inbox", "dismiss", "--all").stdout
        clone.commit()
    teammate.git("pull", "--no-rebase", "--no-edit")
    learned = teammate.project.answer([one | {"title": "In other words"} for one in items])
    assert (learned.drafts, learned.refused, len(learned.skipped)) == ([], 0, 2)


def test_a_damaged_dismissal_stops_nothing(repo):
    repo.write("AGENTS.md", RULE)
    lines = [json.dumps({"source": source}) for source in ("../x", "/x", "a\0b", ":(bad)x", 7)]
    repo.write(".agents/dismissed/a.jsonl", "\n".join([*lines, "[]", "{"]))
    assert teach(repo)


@pytest.mark.parametrize("name", ["CLAUDE.local.md", "ignored.md"])
def test_what_comes_from_a_private_file_stays_in_the_clone(repo, name):
    repo.write(".gitignore", "ignored.md\n")
    repo.write(name, RULE + SIBLING)
    repo.commit()
    kept, dropped = repo.project.answer(
        [item(source=name), item(source=name, quote=SIBLING)]
    ).drafts
    repo.project.accept_drafts([kept.id])
    repo.project.dismiss_drafts([dropped.id])
    assert repo.is_clean() and verdict(repo) == "PAUSE"


@pytest.mark.parametrize(
    ("path", "header", "inside", "outside"),
    [
        (".cursor/rules/a.mdc", "globs: src/*.ts, *.{js,jsx}", ["src/a.ts", "a.jsx"], ["a.ts"]),
        (".cursor/rules/a.mdc", "globs: src/*.ts\nalwaysApply: true", ["a.py"], []),
        ("web/.cursor/rules/a.mdc", "globs: src/*.ts", ["web/src/a.ts"], ["src/a.ts"]),
        (".claude/rules/a.md", 'paths: ["api/**", "!api/old/**"]', ["api/a.py"], ["api/old/a.py"]),
        (".github/instructions/a.instructions.md", 'applyTo: "**/*.go"', ["a/b.go"], ["b.py"]),
    ],
)
def test_a_rule_applies_where_its_files_header_says(repo, path, header, inside, outside):
    repo.write(path, f"---\n{header}\n---\n{RULE}")
    teach(repo, item(source=path))
    assert [file for file in inside + outside if verdict(repo, path=file) == "PAUSE"] == inside


def test_a_rule_that_was_learned_without_a_quote_is_not_said_twice(repo):
    repo.write("AGENTS.md", "- Never use floats for money. They lose cents.\n")
    repo.memory(
        20250101120000,
        "Never use floats for money",
        "Never use floats for money. They lose cents.",
        kind="constraint",
        source="AGENTS.md",
        source_id="rules-761fa2ff",
        triggers=["text:float("],
    )
    said = repo.engram("guard", "--files=a.py", "--edit=float(x)").stdout
    assert "- Never use floats for money. They lose cents. (#" in said
