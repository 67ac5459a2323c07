"""Serena's memories: one note in free Markdown to a file, in folders that are topics."""

import os
import re

from engram_py.importers import free_text
from engram_py.importers.collector import Collector
from engram_py.importers.sources import markdown_in, stem_of
from engram_py.importers.values import body_with, line, moment
from engram_py.model.memory import Memory
from engram_py.store.header import split_frontmatter

# Onboarding writes these under names of the model's choosing, made of much the same words.
_OVERVIEW = re.compile(
    r"(?:(?:project|code|codebase|repo|repository|directory|and|suggested|tech|technology"
    r"|overview|structure|purpose|stack|commands|onboarding|summary|info) ?)+"
)
_SESSION_LOG = re.compile(r"^session \d|\bsession (?:summary|notes|log)\b|\bhandoff\b")


def is_store(folder: str) -> bool:
    return folder.endswith(os.path.join(os.sep + ".serena", "memories")) and os.path.isdir(folder)


def read_store(collector: Collector, folder: str) -> None:
    def read(path: str, text: str) -> None:
        *topics, _ = os.path.relpath(path, folder).split(os.sep)
        name = " ".join(re.findall(r"[^\W_]+", stem_of(path).lower()))
        if not topics and _OVERVIEW.fullmatch(name) and path != collector.asked_for:
            hint = "To keep it, import that file by itself."
            collector.skip(path, "an overview from onboarding, which the code tells better", hint)
        elif text.strip():
            _add_note(collector, path, text, name, topics)
        else:
            collector.skip(path, "an empty file")

    collector.read_each(markdown_in(folder), read)
    collector.follow(set())


def _add_note(collector: Collector, path: str, text: str, name: str, topics: list[str]) -> None:
    header, text = split_frontmatter(text)
    fields = dict(header.values) if header else {}
    title, body = free_text.title_and_body(text)
    heading = free_text.first_line(text)
    notes: list[str] = []
    kind = next(filter(None, map(free_text.kind_named, (name, *reversed(topics)))), "")
    stated_status = f"Status: {line(fields.get('status'))}\n" if fields.get("status") else ""
    status = free_text.status_of([*topics, heading], stated_status + free_text.head_of(body), notes)
    if _SESSION_LOG.search(name):
        kind, status = "handoff", status or "resolved"
        notes.append("it is named as a session's log, and is taken as a finished handoff")
    elif not kind:
        notes.append("its name gives no kind, so it is taken as a decision")
    # Those in the home folder are one person's, for all of their projects.
    is_global = topics[:1] == ["global"] and collector.in_repository(path) is None
    if is_global:
        notes.append("it is one of your global memories, so it is private")
    memory = Memory(
        line(fields.pop("title", "")) or title,
        body_with(body, {}, fields),
        kind=kind or "decision",
        status=status,
        topics=tuple(topics),
        private=is_global,
    )
    stated = moment(fields.get("date")) or free_text.date_of(
        f"{stem_of(path)} {title}", body, notes
    )
    collector.add(path, "/".join((*topics, stem_of(path))), memory, stated, notes)
