"""The work for an agent: instructions, the form of its answer, and the sources in parts."""

import json
import math
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from engram_py.git.repository import Repository
from engram_py.guard.backtest.files import tree_files
from engram_py.learn.draft import Draft
from engram_py.learn.known import Known
from engram_py.learn.sources import NOTICED, SESSIONS, Source
from engram_py.model.quotes import REWORDED, follows_a_file, quote_of, squeezed
from engram_py.recall.checks import Checks
from engram_py.recall.drift import working_text
from engram_py.store.secrets import redacted
from engram_py.text.lines import clip, inert

PART_BYTES = 60_000
_REVERTS = (
    "A source named `commit:...` is a change that was reverted. Give one object for each, so that "
    "nobody repeats it. Its `title` says what was done, and its `body` why that failed, in whole "
    "sentences that need no link or other context; claim only what the message and patch show. "
    "Its `quote` is from the message. Give `instead` if the source shows a better way, two or "
    "three `against` in plain words (how someone would ask for the same change, by its goal and "
    "by its means), and triggers only for lines that would repeat it. If there is no reason "
    'that still holds, such as timing or none at all, say so with `"confidence": "unverified"`.'
)
_WORK = (
    f"`{NOTICED}` and `{SESSIONS}` hold what a person said and what happened in past sessions. "
    "Take only what will hold for later work, with a `kind` of constraint, decision, attempt or "
    "trap, and triggers where they fit. Memories are shared: use your own words, and leave out "
    "whatever is private."
)
_LINTER_FILES = (
    r"\.?ruff\.toml|pyproject\.toml|\.flake8|eslint\.config\.\w+|\.eslintrc[.\w]*|biome\.jsonc?"
    r"|\.oxlintrc\.jsonc?|\.golangci\.\w+|\.rubocop\.yml|\.?clippy\.toml"
)
# For a whole project, however long its files are.
_MOST_RULES = 72
_MOST_OF_SETTINGS, _MOST_FOLDERS = 3000, 25


class Part(NamedTuple):
    text: str
    # The sources that end in this part.
    finished: list[Source]


def parts_of(
    repository: Repository,
    sources: Sequence[Source],
    known: Known,
    waiting: Sequence[Draft],
    size: int = PART_BYTES,
) -> list[Part]:
    """Split the brief into parts by the sources alone, so answering one does not shift the next."""
    groups: list[list[tuple[Source, str, bool]]] = []
    room = 0
    for source in sources:
        *leading, last = _pieces(source.text, size)
        for piece, is_last in (*((piece, False) for piece in leading), (last, True)):
            if len(piece.encode(errors="replace")) > room:
                groups.append([])
                room = size
            groups[-1].append((source, piece, is_last))
            room -= len(piece.encode(errors="replace"))
    instructions = Path(__file__).with_suffix(".md").read_text("utf-8").strip()
    project, checks = list(_about_the_project(repository)), Checks(repository)
    total = sum(len(source.text) for source in sources if source.is_file)
    parts = []
    for group in groups:
        blocks = [instructions]
        share = sum(len(piece) for source, piece, _ in group if source.is_file) / max(1, total)
        blocks += [f"Give at most {math.ceil(_MOST_RULES * share)} for these files."] * (share > 0)
        blocks += [_REVERTS] * any(source.revert for source, *_ in group)
        blocks += [_WORK] * any(source.name in (NOTICED, SESSIONS) for source, *_ in group)
        blocks += project if not all(source.revert for source, *_ in group) else []
        for source, piece, _ in group:
            scope = f" (applies to {', '.join(source.scope)})" if source.scope else ""
            blocks.append(
                _quoted(f"Source {json.dumps(source.name, ensure_ascii=False)}{scope}", piece)
            )
            blocks += _settled(source, piece, known, waiting, checks)
        parts.append(Part("\n\n".join(blocks), [source for source, _, last in group if last]))
    return parts


def _pieces(text: str, size: int) -> Iterator[str]:
    """Cut before a heading where there is one, and else between paragraphs or lines."""
    while len(start := text.encode(errors="replace")[:size].decode(errors="ignore")) < len(text):
        cuts = (start.rfind(mark, len(start) // 2) for mark in ("\n#", "\n\n", "\n"))
        cut = next((cut for cut in cuts if cut > 0), len(start))
        yield text[:cut]
        text = text[cut:]
    yield text


def _quoted(heading: str, text: str) -> str:
    """Wrap the text in a code fence that it cannot close."""
    fence = "`" * max(4, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"## {clip(heading, 600)}\n\n{fence}\n{inert(redacted(text)).strip()}\n{fence}"


def _settled(
    source: Source, piece: str, known: Known, waiting: Sequence[Draft], checks: Checks
) -> Iterator[str]:
    if not source.is_file:
        return
    drafted = [draft.memory.quote for draft in waiting if draft.memory.source == source.name]
    done = [
        q for q in (*known.quotes[source.name], *drafted) if q and squeezed(q) in squeezed(piece)
    ]
    if done:
        lines = "\n".join(clip(quote, 100) for quote in dict.fromkeys(done))
        yield _quoted("Passages of it that are settled already, so skip them", lines)
    active = (e.memory for e in known.learned if e.status == "active" and follows_a_file(e.memory))
    ours = (memory for memory in active if checks.home(memory.source) == source.name)
    if changed := [memory for memory in ours if checks.quote_state(memory) == REWORDED]:
        lines = "\n".join(clip(quote_of(memory), 300) for memory in changed)
        heading = "Rules that it has reworded. Give each with its new quote; its triggers are kept"
        yield _quoted(heading, lines)


def _about_the_project(repository: Repository) -> Iterator[str]:
    files = tree_files(repository)
    kinds: dict[str, Counter[str]] = {}
    for path in (path for path in files if "/" in path and not path.startswith(".agents/")):
        kinds.setdefault(path.partition("/")[0], Counter())[os.path.splitext(path)[1]] += 1
    largest = sorted(kinds, key=lambda folder: -kinds[folder].total())[:_MOST_FOLDERS]
    lines = [f"{f}/ {' '.join(ending for ending, _ in kinds[f].most_common(3))}" for f in largest]
    if lines:
        yield _quoted("The project's folders, and their usual files", "\n".join(sorted(lines)))
    for path in (path for path in files if re.fullmatch(_LINTER_FILES, path)):
        text = working_text(repository, path) or ""
        if path == "pyproject.toml":
            text = "".join(re.findall(r"(?m)^\[tool\.ruff.*\n(?:(?!\[).*\n)*", text))
        if text.strip():
            yield _quoted(f"The linter's settings, in {path}", text[:_MOST_OF_SETTINGS])
