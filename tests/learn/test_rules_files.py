"""Drafts from AGENTS.md and its kin, and what becomes of them once they are accepted."""

import json

from tests.support.rules_files import CENTS, RULE, accept_all


def audited(repo):
    return [(f.code, f.hint) for f in repo.project.audit().findings if f.code.startswith("rule-")]


def test_a_folder_of_rules_does_not_warn_of_every_edit_there(repo):
    repo.write("web/AGENTS.md", "- Do not edit `gen/` by hand.\n- Describe each `UserError`.\n")
    repo.write("web/api/AGENTS.md", "- Generated clients are never edited by hand.\n")
    accept_all(repo)
    guard = repo.project.guard
    assert not guard(edit="throw new UserError(x)", files=["web/api/app.ts"]).matches
    assert guard(edit="x = 1", files=["web/gen/app.ts"]).verdict.name == "PAUSE"


def test_the_briefing_leaves_out_what_the_host_loads(repo):
    repo.write("AGENTS.md", RULE)
    repo.write("CONTRIBUTING.md", "Every commit must be signed off.\n")
    cents, _ = accept_all(repo)

    def briefs(host=""):
        return CENTS in str(repo.project.resume(host=host))

    assert "signed off" in str(repo.project.resume())
    assert repo.search("cents") == [CENTS]
    assert not briefs() and not briefs("codex") and briefs("claude")
    payload = json.dumps({"cwd": str(repo.root), "session_id": "s", "source": "startup"})
    assert CENTS in str(repo.engram("agent-hook", "start", "--host", "claude", stdin=payload))
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    assert not briefs("claude")
    repo.engram("edit", str(cents.id), "--pin")
    assert briefs()


def test_a_rule_that_only_moves_is_the_same_rule(repo):
    repo.write("AGENTS.md", RULE)
    accept_all(repo)
    repo.write("AGENTS.md", "# Shop\n")
    repo.write("CLAUDE.md", "# Shop\n\n## Money\n\n* Keep every amount\n  in whole cents.\n")
    assert audited(repo) == [] and repo.project.learn().drafts == []


def test_a_changed_rule_supersedes_the_old_one_even_when_it_changes_back(repo):
    repo.write("AGENTS.md", RULE)
    [old] = accept_all(repo)
    for text in (f"- {CENTS}. Floats lost one.\n", "- Keep every amount in whole mills.\n", RULE):
        repo.write("AGENTS.md", text)
        [(code, hint)] = audited(repo)
        assert code == "rule-changed" and "engram learn" in hint
        [new] = accept_all(repo)
        assert new.entry.memory.supersedes == (old.id,)
        assert audited(repo) == [] and repo.project.learn().drafts == []
        old = new


def test_audit_notices_a_rule_that_has_gone(repo):
    repo.write("AGENTS.md", RULE)
    [old] = accept_all(repo)
    repo.write("AGENTS.md", "- Never log a card number.\n")
    [(code, hint)] = audited(repo)
    assert code == "rule-gone" and f"engram mark {old.id} stale" in hint
    (repo.root / "AGENTS.md").unlink()
    assert [code for code, _ in audited(repo)] == ["rule-gone"]


def test_importing_the_same_file_leaves_learned_rules_alone(repo):
    repo.write("AGENTS.md", f"# Rules\n\n{RULE}")
    [learned] = accept_all(repo)
    before = (repo.root / learned.file_path).read_bytes()
    repo.engram("import", "AGENTS.md")
    assert (repo.root / learned.file_path).read_bytes() == before and audited(repo) == []


def test_guard_says_a_rule_once(repo):
    repo.write("AGENTS.md", "- **Never call `pickle.loads()`.** It runs what it reads.\n")
    accept_all(repo)
    said = str(repo.project.guard(edit="pickle.loads(x)", files=["app.py"]).matches[0])
    assert "Never call `pickle.loads()`. It runs what it reads." in said
    assert said.count("Never call") == 1


def test_a_waiting_draft_follows_its_rule(repo):
    def waiting():
        return [draft.memory.title for draft in repo.project.inbox()]

    repo.write("AGENTS.md", RULE)
    repo.write("notes/style.md", "- Never log a card number.\n")
    repo.project.learn(["AGENTS.md", "notes/style.md"])
    repo.write("AGENTS.md", "- Keep every amount in whole mills.\n")
    assert waiting() == ["Never log a card number"]
    repo.project.learn()
    assert waiting() == ["Never log a card number", "Keep every amount in whole mills"]
    repo.write("AGENTS.md", RULE)
    repo.project.learn()
    assert waiting() == ["Never log a card number", CENTS]
