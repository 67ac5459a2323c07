"""Mangled and repetitive text for each parser: an answer or a refusal, within a processor cap."""

import io
import json
import os
import random
import re
import sys
from contextlib import redirect_stdout, suppress
from functools import partial

import pytest

from engram_py.actions.commits import edits_of
from engram_py.agent_hooks import main as agent_hook
from engram_py.git.changes import changes
from engram_py.git.failure_log import failures
from engram_py.git.objects import reading
from engram_py.model.citation import lines_of, parse_citation
from engram_py.model.errors import EngramError
from engram_py.model.verdict import Verdict
from engram_py.store.config import parse_config
from engram_py.store.parse import parse_file
from tests.faults.children import cap, in_child, needs_fork
from tests.support.payloads import FOLDER, payload
from tests.support.repo import MEMORIES

ROUNDS = int(os.environ.get("ENGRAM_EXAMPLES", "8"))
# Stops work that grows with the square of its input; no case here needs a tenth of it.
CPU_SECONDS = 30
A = 20250101120000
PIECES = (
    *"\n\t\r \"'`[]{}()<>#*&!|:,-\\$%@=;_?.\0\x85\u2028\ufeff²٣İß😀",
    *("\n---\n", "\n  ", "\n- ", "\n## ", ": ", "<!--", "-->", "```", "$(", "<<", "\\ud800"),
    *("9" * 5000, "0000-00-00", "9999-12-31", "0001-01-01", "null", "[]", "{}", "1e999", "../"),
)
HEADER = f"""---
id: {A}
title: "Use queues" # why
kind: attempt
tags: [a, 'b c']
paths:
  - *.sql
supersedes: [20240101120000]
evidence: ["file:a.py:1-2@0123456789ab"]
expires: 2030-01-01
note: {{a: [b]}}
---
Body.
"""
CONFIG = """synonyms: [[k8s, kubernetes]]
stale_days: 30
guard:
  stop: [destructive]
  allow: ["make *"]
embedder: {fusion: rrf, local: no}
"""
COMMANDS = (
    "cd a && sudo -u x env A=1 bash -c 'rm -rf \"$(pwd)/b\"' | tee >(cat) 2>&1",
    "cat <<EOF > a.py\n`git push --force origin main`\nEOF\nfind . -exec rm {} \\;",
    'for f in *; do psql -c "DROP TABLE $f"; done; pip install a==1; python -c "print(1)"',
)
PATCH = "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n@@\n-a\n+b\n*** End Patch"
ORIGINALS = {
    "adr/0002-queues.md": (
        "---\ndate: 2024-01-02\ntags: [a]\n---\n# 2. Use queues\n\nDate: 2 January 2024\n\n"
        "## Status\n\nAccepted\n\nSupersedes [1. Cron](0001-cron.md)\n\n## Decision\n\nWe do.\n"
    ),
    ".project-memory/decisions/2024-01-02-queues.md": (
        "---\nid: dec_1\ntitle: Use queues\nstatus: rejected\ncreated_at: 2024-01-02T03:04:05+01:00"
        "\nexpires_at: 2030-01-01\nevidence:\n  - type: file\n    ref: a.py\nsupersedes: [dec_0]\n"
        "---\n## Area / files\n`a.py`\n<!-- status: active -> rejected (slow) by dev -->\n"
    ),
    ".project-memory/known-traps.md": (
        "## trap_a: Slow\n- Area / files: a.py\n- Status: active\n\n"
        "## Q: Why?\n- Opened: 2024-01-02\n"
    ),
    ".project-memory/handoff.md": (
        "_Last updated: 2024-01-02T03:04:05Z_\n_Branch: main_\n\n## Next Action\nShip\n"
    ),
    ".continuity/claims/d1.md": (
        "---\nid: d1\ntype: decision\ntitle: Use queues\nstatus: frozen\nconflicts_with: [d2]\n"
        "provenance:\n  created: 2024-01-02T03:04:05Z\n---\nBody.\n"
    ),
    "docs/DECISION_MEMORY.md": (
        "## [DEC-001] Cron\n**Status:** Superseded by DEC-002\n**Date:** 2024-01-02\n\n"
        "## [DEC-002] Queues\n**Category:** Jobs\nSupersedes DEC-001\n"
    ),
    "docs/sessions/SES-2024-01-02-001.md": (
        "# Session\n**Agent:** dev\n| Did | a.py |\n## Handoff\nNext: ship DEC-002\n"
    ),
    "export.jsonl": json.dumps(
        {"format": 1, "id": A, "title": "Use queues", "topics": ["a"], "expires": "2030-01-01"}
    ),
}
ODD_VALUES = (None, True, -1, 1e99, "", "\0", "\ud800", "x" * 5000, [], [None], [[1]], {"a": {}})


def mangled(text, count):
    chance = random.Random(text)
    for _ in range(count):
        parts = re.findall(r"\w+|\W", text)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(parts) + 1)
            piece = chance.choice(chance.choice((PIECES, PIECES, parts or PIECES)))
            parts[at : at + chance.choice((0, 0, 1, 1, 3))] = [piece]
        yield "".join(parts)


def with_odd_values(value):
    """Every copy of some JSON in which one value is of the wrong sort."""
    yield from ODD_VALUES
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (value | {key: odd} for odd in with_odd_values(inner))


def check_each(inputs, check):
    for given in inputs:
        try:
            check(given)
        except BaseException as error:
            error.add_note(f"given {given!r:.700}")
            raise


def within_cap(work):
    def capped():
        cap(CPU_SECONDS)
        return work()

    return in_child(capped)


def check_memory(text):
    memory, findings = parse_file(f"{MEMORIES}/{A}_a.md", text.encode())
    assert (memory.id == A and memory.title) if memory else findings
    assert all(finding.hint for finding in findings)


def check_config(text):
    config = parse_config(text.encode())
    assert config.stale_days >= 0 and config.embedder_fusion in ("sum", "rrf")
    assert all(finding.hint and finding.line >= 1 for finding in config.findings)


def test_mangled_frontmatter():
    check_each(mangled(HEADER, ROUNDS * 100), check_memory)


def test_mangled_configuration():
    check_each(mangled(CONFIG, ROUNDS * 50), check_config)


@needs_fork
@pytest.mark.parametrize("opening", ["title: ", "tags: [", "tags: [a", "title: 'a' ", "a:\n"])
def test_repetitive_frontmatter(opening):
    texts = [
        f"---\n{opening}{unit * (60_000 // len(unit))}{closing}\n---\n"
        for unit in (" ", "'", '"', "\\", ', "a', " #", " a: b\n")
        for closing in ("#]", "x")
    ]
    within_cap(lambda: check_each(texts, check_memory))


@pytest.fixture
def guarded(repo):
    repo.memory(A, "Never drop the queues table", kind="constraint", triggers=["edit:*a*b*c*"])
    repo.project.sync()
    return repo.project


def check_guard(project, **action):
    assert isinstance(project.guard(**action).verdict, Verdict)


def test_mangled_commands(guarded):
    for command in COMMANDS:
        texts = mangled(command, ROUNDS * 10)
        check_each(texts, lambda text: check_guard(guarded, command=text))


@needs_fork
@pytest.mark.parametrize(
    "unit",
    [
        *("$(", '"$(', "${", "(", "`", "'", "<<a\n", "a|", "sudo ", "eval ", "bash -c ", "xargs "),
        *("cd a;", "rm a ", "find -exec ", "a=$a$a;", "{a,b}", "delete from ", "ab", " ", "/*"),
        *(">a ", "mv a ", "rm /a ", "/a", "\n"),
    ],
)
def test_long_and_deeply_nested_actions(guarded, unit):
    text = unit * (300_000 // len(unit))

    def work():
        check_guard(guarded, command=f"{text} rm -rf /srv")
        check_guard(guarded, command=f"rm -rf {text}")
        check_guard(guarded, command=f"psql -c '{text}'")
        check_guard(guarded, edit=text, files=["a.py"])
        check_guard(guarded, edit="a", files=[text])
        check_guard(guarded, text=text[:10_000])

    within_cap(work)


@pytest.fixture
def check_hook(repo, guarded, monkeypatch):
    def check(event, sent):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(sent).encode())))
        with redirect_stdout(io.StringIO()) as said:
            assert agent_hook.run([event], str(repo.root)) == 0
        assert isinstance(json.loads(said.getvalue()), dict)
        assert not failures(guarded.repository)

    return check


@pytest.mark.parametrize(
    ("event", "names"),
    [
        ("pre-tool", "tool|shell"),
        ("start", "start|compact"),
        ("prompt", "prompt"),
        ("stop", "stop"),
    ],
)
def test_odd_hook_payloads_are_answered_without_a_failure(repo, check_hook, event, names):
    paths = [p for p in sorted(FOLDER.glob("*/*.json")) if re.search(names, p.stem.lower())]
    samples = [payload(path.parent.name, path.stem, repo) for path in paths]
    odd = [sent for s in samples for sent in with_odd_values(s) if isinstance(sent, dict)]
    assert len(odd) > 100
    chosen = random.Random(0).sample(odd, min(len(odd), ROUNDS * 20))
    check_each(chosen, partial(check_hook, event))


def test_mangled_patches_and_prompts_are_answered_without_a_failure(check_hook):
    edits = ({"tool_name": "apply_patch", "tool_input": t} for t in mangled(PATCH, ROUNDS * 10))
    check_each(edits, partial(check_hook, "pre-tool"))
    prompts = mangled("Please drop the `queues` table, then move a/b.py", ROUNDS * 10)
    check_each(({"prompt": text} for text in prompts), partial(check_hook, "prompt"))


@pytest.mark.skipif(os.name == "nt", reason="Windows forbids these file names")
def test_a_commits_edits_hold_both_versions_whatever_the_files_hold(repo):
    lookalike = "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-- a\n++ b\n\\ No newline\n"
    names = ("plain", "a b", 'a"b', "a\tb", "a\nb", "a\\b", "日本", "c b/d", "-a", 'я"')
    texts = (text.replace("\0", "") for text in mangled(lookalike, ROUNDS * len(names)))
    old = {}
    for _ in range(ROUNDS):
        new = {name: next(texts).replace("\r", "").replace("\ufeff", "") for name in names}
        for name, text in new.items():
            repo.write(name, text)
        repo.commit()
        with reading(repo.project.repository) as objects:
            files = changes(objects.repository, "HEAD~", "HEAD")
            sides = {edit.path: edit.sides for edit in edits_of(objects, files)}
        assert sides == {n: (old.get(n, ""), new[n]) for n in names if old.get(n) != new[n]}
        old = new


def test_mangled_citations_are_found_again_after_a_move():
    lines = lines_of(b"one\r\ntwo\n\xff\nfour\n")

    def check(text):
        citation = parse_citation(text)
        if citation and citation.first and (taken := citation.taken_from(lines)):
            assert taken.found_in(["new", *lines]).first == citation.first + 1
        elif citation and citation.first:
            assert citation.found_in(lines) is None

    check_each(mangled("file:src/a.py:2-3@0123456789ab", ROUNDS * 100), check)


def check_import(repo, name, text):
    """Whatever is imported can be read back, and importing again changes nothing."""
    project, top = repo.project, name.partition("/")[0]
    repo.write(name, text)
    added = []
    with suppress(EngramError):
        added = project.import_path(top).added
    assert {e.id for e in project.list(include_hidden=True)} >= {memory.id for memory in added}
    if added:
        again = project.import_path(top, dry_run=True)
        assert not again.added and not again.updated
    for memory in added:
        (repo.root / memory.file_path).unlink()
    return added


@pytest.mark.parametrize("name", ORIGINALS)
def test_mangled_imports(repo, name):
    assert check_import(repo, name, ORIGINALS[name])
    check_each(mangled(ORIGINALS[name], ROUNDS * 2), lambda text: check_import(repo, name, text))


@needs_fork
@pytest.mark.parametrize("name", ORIGINALS)
def test_repetitive_imports(repo, name):
    def check(unit):
        repo.write(name, f"{ORIGINALS[name]}{unit * (150_000 // len(unit))}x")
        report = repo.project.import_path(name.partition("/")[0], dry_run=True)
        assert report.added or report.skipped

    # Each makes a careless pattern search the rest of the text from every position.
    within_cap(lambda: check_each(("\n", "*", "<!--", "<!-- status: "), check))


def test_exported_records_with_odd_values(repo):
    record = json.loads(ORIGINALS["export.jsonl"]) | {"file_path": "", "text": "", "body": ""}
    lines = "\n".join(map(json.dumps, with_odd_values(record)))
    assert check_import(repo, "export.jsonl", lines)
