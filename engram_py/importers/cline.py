"""Cline's memory bank, and Roo Code's version of it: a few long files with fixed names."""

import os
import re
from contextlib import suppress

from engram_py.importers import free_text
from engram_py.importers.collector import Collector
from engram_py.importers.sections import STAMP, Section, sections_of, with_ids
from engram_py.importers.sources import markdown_in, stem_of
from engram_py.importers.values import take_comments
from engram_py.model.errors import UnreadableFile
from engram_py.model.memory import Memory
from engram_py.store.header import split_frontmatter

FOLDERS = ("memory-bank", "memory_bank", ".memory-bank", "cline_docs")
_PURPOSE = ("projectbrief", "productcontext")
_CORE = (*_PURPOSE, "activecontext", "systempatterns", "techcontext")
# What Roo Code's templates put in every file.
_TEMPLATE_LINE = re.compile(
    r"(?im)^\s?[ \t]*(?:This file (?:records|documents|tracks|provides) .*"
    r"|It is optional, but recommended .*|.{0,30} - Log of updates made\b.*|[-*])$"
)
_STILL_TO_DO = re.compile(r"(?i)\b(?:left|next|remaining|current tasks|in progress|planned|to.?do)")
_NUMBER = re.compile(r"(?i)\b(?:adr|dec(?:ision)?|d)[ #-]{0,2}0*(\d+)\b")


def is_store(folder: str) -> bool:
    if not os.path.isdir(folder) or not os.access(folder, os.R_OK):
        return False
    roles = {_role(name) for name in os.listdir(folder) if name.lower().endswith(".md")}
    if os.path.basename(folder) in FOLDERS:
        return bool(roles.intersection((*_CORE, "progress", "decisionlog")))
    return len(roles.intersection(_CORE)) > 2


def read_store(collector: Collector, folder: str) -> None:
    sources = set()

    def read(path: str, text: str) -> None:
        with suppress(UnreadableFile):  # the opening `---` may be only a rule
            text = split_frontmatter(text)[1]
        text = _TEMPLATE_LINE.sub("", take_comments(text)[0])
        sections = sections_of(text)
        sources.add(collector.source(path))
        if not sections:
            collector.skip(path, "it has only headings")
        elif _role(path) == "activecontext":
            _add_handoff(collector, path, text)
        elif _role(path) in _PURPOSE:
            title = free_text.title_from(free_text.first_line(sections[0].text))
            memory = Memory(title, text, kind="goal", topics=(stem_of(path),))
            collector.add(path, stem_of(path), memory, None)
        else:
            folders = os.path.relpath(path, folder).split(os.sep)[:-1]
            for old_id, section in with_ids(stem_of(path), sections):
                _add_section(collector, path, old_id, section, folders)

    collector.read_each(markdown_in(folder), read)
    _link_successors(collector)
    collector.follow(sources)


def _role(path: str) -> str:
    return re.sub(r"[^a-z]", "", stem_of(path).lower())


def _add_handoff(collector: Collector, path: str, text: str) -> None:
    focus = free_text.labelled(text, "current (?:work )?focus|current work|focus")
    next_step = free_text.labelled(text, "(?:immediate )?next steps?")
    memory = Memory(
        free_text.title_from(free_text.first_line(focus)) or "Active context",
        text,
        kind="handoff",
        topics=(stem_of(path),),
        next=free_text.first_line(next_step),
    )
    notes: list[str] = []
    collector.add(path, stem_of(path), memory, free_text.date_of("", text, notes), notes)


def _add_section(
    collector: Collector, path: str, old_id: str, section: Section, folders: list[str]
) -> None:
    notes: list[str] = []
    name = re.sub(rf"(?i)^(?:{STAMP}[\s:–—-]*)?(?:[*_]*decision[*_]*:[*_ ]*)?", "", section.name)
    names = [*folders, *section.above, name]
    status = free_text.status_of(names, section.text, notes)
    # An entry's own words are its subject: "Drop the style checker" is no convention.
    headings = section.above if section.is_entry else (*section.above, name)
    kind = next(filter(None, map(free_text.kind_named, (*reversed(headings), stem_of(path)))), "")
    if _role(path) == "progress" and kind not in ("risk", "trap", "question"):
        is_open = any(map(_STILL_TO_DO.search, headings)) or "[ ]" in section.text
        is_a_decision = kind == "decision" and section.is_entry
        if not is_a_decision:
            kind, status = "goal", status or ("" if is_open else "resolved")
    elif not kind:
        notes.append("its heading names no kind, so it is taken as a decision")

    opening = free_text.labelled(section.text, "decision") or free_text.first_statement(
        section.text
    )
    # A short heading is only a subject, so the section's opening words go with it.
    says_enough = name and (section.is_entry or len(name.split()) > 3)
    title = name if says_enough else ": ".join(filter(None, (name, opening)))
    memory = Memory(
        free_text.title_from(title),
        re.sub(r"(?:\n+(?:---|\*\*\*|[-*]) *)+$", "", section.text.rstrip()),
        kind=kind or "decision",
        status=status,
        topics=(stem_of(path),),
    )
    stated = free_text.date_of(" ".join((section.name, *section.above[-1:])), section.text, notes)
    collector.add(path, old_id, memory, stated, notes)


def _link_successors(collector: Collector) -> None:
    memories = [draft.memory for draft in collector.drafts]

    def named_by(memory: Memory, label: str) -> list[str]:
        found = re.search(rf"(?i)\b{label}\b[*_: ]*(.+)", memory.body)
        if not found:
            return []
        others = [m for m in memories if m is not memory and _is_named(m.title, found[1])]
        return [others[0].source_id] if len(others) == 1 else []

    for memory in memories:
        collector.link(memory.source_id, "supersedes", named_by(memory, "super[sc]edes"))
        if memory.status == "superseded":
            successor = named_by(memory, "(?:super[sc]eded|replaced) by")
            collector.link(successor, "supersedes", memory.source_id)


def _is_named(title: str, reference: str) -> bool:
    own, cited = _NUMBER.match(title), _NUMBER.search(reference)
    if own and cited:
        return own[1] == cited[1]
    return title.lower().rstrip(".") in reference.lower()
