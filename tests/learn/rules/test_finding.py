import os

import pytest

from engram_py.learn import rules_files
from engram_py.learn.draft import Skipped
from tests.support.rules_files import CENTS, RULE, found, memories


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


@pytest.mark.parametrize("line", [f"-\xa0{CENTS}.", f"- {CENTS}.\0", f"- \x1b[1m{CENTS}\x1b[0m.\1"])
def test_what_pasting_leaves_in_a_rule_changes_nothing(repo, line):
    repo.write("AGENTS.md", f"# Rules\n\n{line}\n")
    assert [memory.title for memory in memories(repo)] == [CENTS]
