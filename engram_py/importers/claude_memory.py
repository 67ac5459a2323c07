"""Claude Code's auto-memory: one person's notes, a file each, and an index. All are private."""

import glob
import os
import re
from contextlib import suppress
from typing import Any

from engram_py.importers import free_text
from engram_py.importers.collector import Collector
from engram_py.importers.sections import sections_of, with_ids
from engram_py.importers.sources import markdown_in, read_text, stem_of
from engram_py.importers.values import body_with, line, moment
from engram_py.model.errors import UnreadableFile
from engram_py.model.memory import Memory
from engram_py.store.header import split_frontmatter

_INDEX = "MEMORY.md"
_KINDS = {"feedback": "constraint", **dict.fromkeys(("user", "project", "reference"), "decision")}
# A line of the index: "- [Title](file.md) - summary".
_POINTER = re.compile(r"(?m)^[-*+\d. ]*\[([^\]\n]*)\]\((?:\./)?([^):\n]+\.md)\)[ :–—-]*(.*)$")
_NOTES_TO_RECOGNISE = 10


def is_store(folder: str) -> bool:
    if not os.path.isdir(folder):
        return False
    has_index = os.path.isfile(os.path.join(folder, _INDEX))
    if _is_in_default_place(folder) or (has_index and os.path.basename(folder) == "memory"):
        return True
    # A setting can put the folder anywhere, under any name.
    names = sorted(set(glob.glob("*.md", root_dir=folder)) - {_INDEX})[:_NOTES_TO_RECOGNISE]
    typed = sum(_is_typed(os.path.join(folder, name)) for name in names)
    return bool(typed) and (typed == len(names) or (has_index and typed * 2 >= len(names)))


def holds_many_projects(folder: str) -> bool:
    """Whether this is Claude Code's own folder, or its `projects`."""
    patterns = ("*/memory", "projects/*/memory")
    found = (name for pattern in patterns for name in glob.iglob(pattern, root_dir=folder))
    return any(_is_in_default_place(os.path.join(folder, name)) for name in found)


def read_store(collector: Collector, folder: str) -> None:
    index = os.path.join(folder, _INDEX)
    summaries: dict[str, str] = {}

    def read_index(path: str, text: str) -> None:
        for title, file, summary in _POINTER.findall(text):
            summaries[os.path.normpath(os.path.join(folder, file))] = summary or title
        # Earlier versions wrote the notes themselves here.
        sections = sections_of(_POINTER.sub("", text))
        for old_id, section in with_ids(stem_of(path), sections):
            title = ": ".join(filter(None, (section.name, free_text.first_line(section.text))))
            fields = {"description": section.name if section.is_entry else title}
            _add_note(collector, path, old_id, section.text, fields)
        if not sections:
            collector.skip(path, "an index")

    def read(path: str, text: str) -> None:
        fields, body = _fields_and_body(text)
        if not body.strip() and not line(fields.get("description")):
            collector.skip(path, "an empty file")
            return
        fields["description"] = line(fields.get("description")) or summaries.get(path)
        old_id = os.path.relpath(path, folder)[: -len(".md")].replace(os.sep, "/")
        _add_note(collector, path, old_id, body, fields)

    collector.read_each(filter(os.path.lexists, [index]), read_index)
    collector.read_each((path for path in markdown_in(folder) if path != index), read)
    collector.follow({collector.source(index)})


def _add_note(
    collector: Collector, path: str, old_id: str, body: str, fields: dict[str, Any]
) -> None:
    notes: list[str] = []
    type_ = line(fields.pop("type", "")).lower()
    if type_ not in _KINDS:
        notes.append("it has no known type, and is taken as a decision")
    description = line(fields.get("description"))
    title = free_text.title_from(description) or free_text.title_and_body(body)[0]
    if title == description:
        del fields["description"]
    stated = moment(fields.get("modified"))
    if stated:
        del fields["modified"]
    memory = Memory(
        title,
        body_with(body, {}, fields),
        kind=_KINDS.get(type_, "decision"),
        status=free_text.status_of([title], free_text.head_of(body), notes),
        topics=(type_,) if type_ else (),
        private=True,
    )
    collector.add(path, old_id, memory, stated, notes)


def _fields_and_body(text: str) -> tuple[dict[str, Any], str]:
    header, body = split_frontmatter(text)
    fields = dict(header.values) if header else {}
    if isinstance(fields.get("metadata"), dict):
        nested = fields.pop("metadata")
        fields = nested | fields
    return fields, body


def _is_typed(path: str) -> bool:
    with suppress(UnreadableFile):
        fields = _fields_and_body(read_text(path)[0])[0]
        return line(fields.get("type")) in _KINDS and "name" in fields
    return False


def _is_in_default_place(folder: str) -> bool:
    # The project's folder is its path, with a dash for each separator.
    return bool(re.search(r"[/\\]projects[/\\](?:[A-Za-z]-)?-[^/\\]*[/\\]memory$", folder))
