"""Drafts from AGENTS.md and its kin, and what becomes of them once they are accepted."""

import json
import os

import pytest

from engram_py.learn import rules_files
from engram_py.learn.draft import Draft, Skipped
from engram_py.learn.rules.splitting import split_rules
from engram_py.learn.rules.triggers import forbidden_triggers

CENTS = "Keep every amount in whole cents"
RULE = f"- {CENTS}.\n"


def found(repo, *paths):
    return list(rules_files.drafts(repo.project.repository, paths))


def memories(repo, *paths):
    return [one.memory for one in found(repo, *paths) if isinstance(one, Draft)]


def titles(text, **options):
    return [rule.title for rule in split_rules(text, **options)]


def accept_all(repo):
    repo.project.learn()
    return [recorded for _, recorded in repo.project.accept_drafts(None).written]


def audited(repo):
    return [(f.code, f.hint) for f in repo.project.audit().findings if f.code.startswith("rule-")]


def test_only_the_rules_of_a_file_are_drafted():
    text = """# Shop

Welcome! Thanks for helping, and don't hesitate to ask. This file describes the project.

## Contents

- [Money and how we keep it](#money)

## Layout

- `billing/` - invoices and the ledger behind them
- The web front end lives beside it

## Money

- Keep every amount in whole cents.
- [The ledger's design](docs/ledger.md)
- Refunds are always made to the original card.

Invoices must never change once they are sent. Issue a credit note.

<!-- - Never do what is commented out. -->
<!-- engram:begin -->
Always run `engram resume` first.
<!-- engram:end -->

## License

You must keep the notice in every copy.
"""
    assert titles(text) == [
        CENTS,
        "Refunds are always made to the original card",
        "Invoices must never change once they are sent",
    ]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Never:\n- Commit secrets\n", "Never commit secrets"),
        ("**Never**\n- Commit secrets\n", "Never commit secrets"),
        ("## Don't\n- Commit secrets\n", "Don't commit secrets"),
        ("## Don't\n- Never commit any secrets here\n", "Never commit any secrets here"),
        ("- Never:\n  - commit secrets\n", "Never commit secrets"),
        ("Agents **must not**:\n\n- Skip the tests\n", "Agents must not skip the tests"),
        ("Never do any of these:\n- Skip a test\n", "Never do any of these: Skip a test"),
        ("- Changes to the schema go in a migration\n", "Changes to the schema go in a migration"),
        ("## Before a release\n- Run `make docs`\n", "Before a release: Run `make docs`"),
        ("## Migrations\n- They must be reversible.\n", "Migrations: They must be reversible"),
        ("To release:\n1. Bump it\n2. Run `tag`\n", "To release: Bump it; Run `tag`"),
        ("Always format with:\n```sh\nmake fmt\n```\n", "Always format with: `make fmt`"),
        ("Beträge dürfen niemals gerundet werden.\n", "Beträge dürfen niemals gerundet werden"),
        ("金额必须以分为单位保存。\n", "金额必须以分为单位保存"),
        (
            "- Rahat säilytetään aina kokonaisina sentteinä\n",
            "Rahat säilytetään aina kokonaisina sentteinä",
        ),
    ],
)
def test_a_title_can_be_read_alone(text, title):
    assert titles(text) == [title]


def test_details_and_examples_stay_with_their_rule():
    text = f"- {CENTS}.\n  - Floats lost a cent.\n\n  ```py\n  # Never\n  x = 1\n  ```\n"
    [rule] = split_rules(text)
    assert "Floats lost a cent" in rule.text and "x = 1" in rule.text


def test_each_line_of_a_plain_file_is_a_rule():
    text = "Always write the test first\nNever log a card number\n"
    assert titles(text) == ["Always write the test first", "Never log a card number"]


def test_a_guide_for_people_gives_its_rules_and_not_its_walkthrough():
    text = (
        "## Getting started\n1. Fork the repository\n2. Run `make`\n\n"
        "## Changes\nIf you want to chat, you can open an issue.\n\n"
        "Every commit must be signed off.\n"
    )
    assert titles(text, is_for_people=True) == ["Every commit must be signed off"]


@pytest.mark.parametrize(
    ("path", "header", "scope"),
    [
        ("AGENTS.md", "", ()),
        ("billing/CLAUDE.md", "", ("billing/",)),
        (".claude/CLAUDE.md", "", ()),
        (".github/CONTRIBUTING.md", "", ()),
        (".claude/rules/a/b.md", 'paths: ["billing/**"]', ("billing/**",)),
        (".claude/rules/b.md", 'paths: "*.md"', ("*.md", "!*/**/*.md")),
        (".cursor/rules/b.mdc", "globs: *.py,src/*.{ts,tsx}", ("*.py", "src/*.{ts,tsx}")),
        (".cursor/rules/b.mdc", "globs: *.py\nalwaysApply: true", ()),
        (".cursor/rules/b.mdc", "description:\nglobs:\nalwaysApply: false", ()),
        ("web/.cursor/rules/b.mdc", "globs: *.ts", ("web/**/*.ts",)),
        (".cursorrules", "", ()),
        (".github/copilot-instructions.md", "", ()),
        (".github/instructions/b.instructions.md", 'applyTo: "**"', ()),
        (".github/instructions/b.instructions.md", 'applyTo: "a/**, b/**"', ("a/**", "b/**")),
        ("web/.windsurf/rules/b.md", "trigger: always_on", ("web/",)),
        (".devin/rules/b.md", "trigger: glob\nglobs: billing/**", ("billing/**",)),
        (".clinerules/b.md", "paths:\n  - billing/**", ("billing/**",)),
        (".clinerules", "", ()),
        (".kiro/steering/b.md", 'inclusion: fileMatch\nfileMatchPattern: "a/**"', ("a/**",)),
    ],
)
def test_a_rule_is_scoped_by_its_folder_or_globs(repo, path, header, scope):
    repo.write(path, f"---\n{header}\n---\n{RULE}" if header else RULE)
    assert [(m.title, m.paths, m.source) for m in memories(repo)] == [(CENTS, scope, path)]


def test_what_is_switched_off_ignored_or_vendored_is_passed_over(repo):
    repo.write(".clinerules/off.md", f"---\npaths: []\n---\n{RULE}")
    repo.write(".gitignore", "build/\n")
    for folder in ("build", "vendor/lib", "web/node_modules/lib"):
        repo.write(f"{folder}/AGENTS.md", RULE)
    assert found(repo) == []


def test_twins_count_once(repo):
    repo.write("AGENTS.md", RULE)
    os.symlink("AGENTS.md", repo.root / "CLAUDE.md")
    repo.write("GEMINI.md", "@AGENTS.md\n@docs/more.md\n")
    repo.write("docs/more.md", "- Never log a card number.\n")
    repo.write(".cursorrules", "* Keep every amount in\n  **whole** cents\n")
    assert [m.source for m in memories(repo)] == ["AGENTS.md", "docs/more.md"]
    assert rules_files.count(repo.project.repository) == (2, 2)


def test_nothing_outside_the_repository_is_followed(repo):
    outside = repo.root.parent / "outside.md"
    outside.write_text(RULE)
    os.symlink(outside, repo.root / "AGENTS.md")
    repo.write("CLAUDE.md", f"@../outside.md\n@{outside}\n")
    assert found(repo) == [Skipped("AGENTS.md", "it leads outside the repository")]


def test_local_rules_are_private_though_git_ignores_them(repo):
    repo.write(".gitignore", "CLAUDE.local.md\n")
    repo.write("CLAUDE.local.md", RULE)
    assert [m.private for m in memories(repo)] == [True]


def test_paths_choose_what_is_read(repo):
    repo.write("notes/house-style.md", RULE)
    repo.write("web/AGENTS.md", "- Never log a card number.\n")
    assert [m.title for m in memories(repo, "notes/house-style.md")] == [CENTS]
    assert [m.source for m in memories(repo, "web")] == ["web/AGENTS.md"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_way_a_file_is_saved_changes_nothing(repo, encoding):
    text = "---\npaths: a/**\n---\n- Never round a café's bill.\n"
    repo.write("AGENTS.md", text)
    clean = found(repo)
    (repo.root / "AGENTS.md").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert found(repo) == clean and clean[0].origin == "AGENTS.md:4"


@pytest.mark.parametrize(
    ("rule", "triggers"),
    [
        ("**Never** run `git push --force`.", ["command:git push --force"]),
        ("Never use `--no-verify`.", ["command:* --no-verify"]),
        ("Use `pnpm`, not `npm` or `yarn`.", ["command:npm", "command:yarn"]),
        ("Use `clock.now()` instead of `datetime.now()`.", ["text:datetime.now("]),
        ("Do not use `console.log`; use the logger.", ["text:console.log"]),
        ("Never use `print()` in library code.", ["text:print("]),
        ("Never use `time.sleep()` in tests.", ["text:time.sleep("]),
        ("`pickle.loads()` is forbidden.", ["text:pickle.loads("]),
        ("Don't add `moment`.", ["package:moment"]),
        ("Do not edit `gen/` by hand.", ["edit:gen/"]),
        ("`gen/api.ts` is generated; do not edit it.", ["edit:gen/api.ts"]),
        ("Verwende niemals `eval()`.", ["text:eval("]),
        ("Never run `npm` because it fights with the lockfile.", ["command:npm"]),
        ("Never run `npm` - it fights with the lockfile.", ["command:npm"]),
        ("Do not call the deprecated `save_all()`.", ["text:save_all("]),
        ("Never use naive clocks (e.g. `datetime.now()`).", ["text:datetime.now("]),
        ("Use `pnpm` over `yarn`.", ["command:yarn"]),
        ("Never call `save_all()` without the lock.", []),
        ("Do not rename `save_all()`.", []),
        ("Don't forget `make format`.", []),
        ("Always run `make format`.", []),
    ],
)
def test_only_an_outright_ban_gives_a_trigger(rule, triggers):
    assert forbidden_triggers(rule) == triggers


def test_a_trigger_must_pass_the_backtest_and_is_then_enforced(repo):
    repo.write("app.py", "log_line(1)\n" * 12)
    rules = ("Never call `log_line()`", "Never call `pickle.loads()`", "Never use `--no-verify`")
    repo.write("AGENTS.md", "".join(f"- {rule}.\n" for rule in rules))
    armed = {one.entry.title: bool(one.entry.memory.triggers) for one in accept_all(repo)}
    assert armed == dict(zip(rules, (False, True, True), strict=True))
    guard = repo.project.guard
    assert guard(edit="pickle.loads(x)", files=["app.py"]).matches[0].basis == "rule"
    assert guard(command="git commit -m x --no-verify").matches[0].basis == "rule"
    assert guard(command="git commit -m x").verdict.name == "PROCEED"


def test_a_file_that_commits_keep_regenerating_gets_no_trigger(repo):
    repo.write("AGENTS.md", "- Never edit `gen/api.ts`.\n- Never edit `gen/old.ts`.\n")
    for number in range(4):
        repo.write("gen/api.ts", str(number))
        repo.commit()
    for _ in range(30):
        repo.git("commit", "--allow-empty", "-m", "Later")
    assert [m.triggers for m in memories(repo)] == [("edit:gen/old.ts",), ()]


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


@pytest.mark.parametrize(
    "text",
    [
        "## Report a bug\n- Describe what you expected to happen.\n",
        "## Paid work\n### Terms\n- Only adults can be paid for a change.\n",
        "## Reviewing pull requests\nDo not overwhelm the author of a change.\n",
        "## Changes\n1. Fork the project\n2. Write tests for your change\n",
        "## Changes\nPlease use our form to report a vulnerability.\n",
    ],
)
def test_joining_in_is_not_working_on_the_code(text):
    rules = "## Issues and pull requests\nEvery commit must be signed off.\n"
    guide = f"# Contributing\n{text}{rules}"
    assert titles(guide, is_for_people=True) == ["Every commit must be signed off"]


def test_an_account_of_what_a_tool_does_is_no_rule():
    text = "The pipeline runs:\n- Format checking with the linter\n- Tests, which must pass\n"
    assert titles(text) == ["The pipeline runs: Tests, which must pass"]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (f"Some key facts:\n{RULE}", CENTS),
        (f"Money has cost us a great deal over the years:\n{RULE}", CENTS),
        (f"In the ledger:\n{RULE}", f"In the ledger: {CENTS}"),
        (f"- **{CENTS}** This is what the bank expects.\n", CENTS),
        (f"- {CENTS}, because {'floats lose a little, ' * 6}and it adds up.\n", CENTS),
    ],
)
def test_a_title_has_only_what_the_rule_needs(text, title):
    assert titles(text) == [title]


def test_a_long_title_does_not_pass_for_whole_without_its_exception():
    [title] = titles(f"- {CENTS}; {'do so all over the shop, ' * 5}unless it is a rate.\n")
    assert len(title) <= 140 and title.endswith("...")


def test_guard_says_a_rule_once(repo):
    repo.write("AGENTS.md", "- **Never call `pickle.loads()`.** It runs what it reads.\n")
    accept_all(repo)
    said = str(repo.project.guard(edit="pickle.loads(x)", files=["app.py"]).matches[0])
    assert "Never call `pickle.loads()`. It runs what it reads." in said
    assert said.count("Never call") == 1


def test_a_banned_type_is_told_from_the_word(repo):
    repo.write("AGENTS.md", "- Never use `any`.\n")
    accept_all(repo)
    lines = ("function f(x: any) {", "const y = x as any;", "if (hasAnyRows) {", "{kind: anyOf(a)}")
    warns = [bool(repo.project.guard(edit=line, files=["app.ts"]).matches) for line in lines]
    assert warns == [True, True, False, False]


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


def test_a_glossary_is_no_list_of_rules():
    text = "## Names\n- db - Queries and connections\n- rpc: Never call it in a loop\n"
    assert titles(text) == ["rpc: Never call it in a loop"]


def test_a_step_or_an_option_keeps_its_heading_and_a_remark_its_rule():
    text = (
        "## Updating dependencies\n1. Run `go mod tidy` in each module\n"
        "## Releases\n- Always pass `--notes`.\n- This applies to patch releases too.\n"
    )
    step, option = split_rules(text)
    assert step.title == "Updating dependencies: Run `go mod tidy` in each module"
    assert option.title == "Releases: Always pass `--notes`" and "patch releases" in option.text


@pytest.mark.parametrize("line", [f"-\xa0{CENTS}.", f"- {CENTS}.\0", f"- \x1b[1m{CENTS}\x1b[0m.\1"])
def test_what_pasting_leaves_in_a_rule_changes_nothing(repo, line):
    repo.write("AGENTS.md", f"# Rules\n\n{line}\n")
    assert [memory.title for memory in memories(repo)] == [CENTS]
