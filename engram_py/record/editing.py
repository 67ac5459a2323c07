"""Replacing a memory's file with edited text."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from engram_py.cache.index import Index
from engram_py.contradictions.reports import brought_by
from engram_py.git.repository import Repository
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.fields import EDITABLE_FIELDS, FIELDS, draft_from
from engram_py.model.finding import ERROR
from engram_py.model.memory import Memory
from engram_py.model.text import clip
from engram_py.recall.refs import find_one
from engram_py.record.changes import frozen_error
from engram_py.record.drafts import anchored, check_may_cite, stored_condition
from engram_py.record.recorder import Recorder
from engram_py.record.rule_advice import rule_advice
from engram_py.record.rule_syntax import check_rules
from engram_py.record.trial import try_edited
from engram_py.store.config import load_config
from engram_py.store.decoding import decode
from engram_py.store.folder import Folder
from engram_py.store.header import split_frontmatter
from engram_py.store.parse import parse_file, parse_memory
from engram_py.store.render import field_line
from engram_py.store.secrets import refuse_secrets
from engram_py.store.writer import writing

# The lists that an edit adds to and drops from. It replaces any other field.
_DROPPABLE = tuple(name for name in EDITABLE_FIELDS if FIELDS[name].is_list and name != "paths")


class Editable(NamedTuple):
    entry: Entry
    text: str


def open_for_edit(recorder: Recorder, ref: str | int, unfreeze: bool) -> Editable:
    entry = recorder.read(lambda index: find_one(index, ref))
    if entry.status == "frozen" and not unfreeze:
        raise frozen_error(entry)
    return Editable(entry, decode(Folder(recorder.repository).read(entry.file_path))[0])


def with_fields(
    repository: Repository,
    start: str,
    opened: Editable,
    given: Mapping[str, Any],
    drop: Sequence[str],
) -> str:
    """The file's text with the `given` fields and without `drop`, and the rest as it was."""
    memory = opened.entry.memory
    # First of all, since a later complaint might quote the value.
    allowed = load_config(repository).secrets_allow
    refuse_secrets("\n".join(map(str, [*given.values(), drop])), allowed)
    added = anchored(repository, start, draft_from(given))
    wanted = _without(repository, start, memory, [drop] if isinstance(drop, str) else drop)
    for name in given:
        value = getattr(added, name)
        if name in _DROPPABLE:
            value = tuple(dict.fromkeys(getattr(wanted, name) + value))
        if value != ():  # a list is emptied only by dropping its items
            wanted = wanted._replace(**{name: value})
    text = opened.text
    for name in EDITABLE_FIELDS:
        value = getattr(wanted, name)
        if value != getattr(memory, name):
            text = with_field(text, name, field_line(name, value) if value else "")
    if parse_file(memory.file_path, text.encode())[0] != wanted:
        hint = f"Edit {memory.file_path} directly."
        raise EngramError("its frontmatter is laid out in a way that needs an editor", hint=hint)
    return text


def _without(repository: Repository, start: str, memory: Memory, drop: Sequence[str]) -> Memory:
    rules = [rule for name in _DROPPABLE for rule in getattr(memory, name)]
    dropped: set[str] = set()
    for text in drop:
        # It may be typed as it is stored, or as it was first given.
        read = draft_from({"triggers": [text], "fine": [text]})
        stored = anchored(repository, start, read)
        spellings = {text, *read.triggers, *read.fine, *stored.triggers}
        with suppress(EngramError):
            spellings.add(stored_condition(repository, start, text))
        named = spellings.intersection(rules)
        if not named:
            listed = "".join(f"\n  {rule}" for rule in rules)
            raise EngramError(
                f"#{memory.id} has no trigger or example {clip(text, 60)!r}, nor such a condition",
                hint=f"Give one of these in full:{listed}" if rules else "It has none to drop.",
            )
        dropped |= named
    left: dict[str, Any] = {
        name: tuple(rule for rule in getattr(memory, name) if rule not in dropped)
        for name in _DROPPABLE
    }
    return memory._replace(**left)


def with_field(text: str, name: str, line: str) -> str:
    header, body = split_frontmatter(text)
    if not header:
        return f"---\n{line}---\n\n{text}"
    *lines, closing = text[: len(text) - len(body)].removesuffix("\n").split("\n")
    start = end = header.lines.get(name, len(lines) + 1) - 1
    while end < len(lines) and (end == start or lines[end][:1] in (" ", "\t", "-")):
        end += 1
    lines[start:end] = [line.removesuffix("\n")] if line else []
    return "\n".join([*lines, closing, body])


def _check_citations(index: Index, memory: Memory) -> None:
    for cited_id in memory.cited_ids:
        for cited in index.named_by(memory, [cited_id]) or index.with_ids([cited_id]):
            check_may_cite(memory, cited.memory)


def save_edit(recorder: Recorder, opened: Editable, text: str) -> list[str]:
    """Returns warnings. Text that would not read back whole is refused, and the file is kept."""
    path = opened.entry.file_path
    refuse_secrets(text, recorder.config.secrets_allow)
    try:
        memory, findings = parse_memory(path, text.encode())
    except UnreadableFile as error:
        raise EngramError(f"line {error.line}: {error.message}", hint=error.hint) from None
    for finding in findings:
        if finding.severity == ERROR:
            raise EngramError(f"line {finding.line}: {finding.message}", hint=finding.hint)
    before = opened.entry.memory
    check_rules(recorder.repository, memory, before)
    recorder.read(lambda index: _check_citations(index, memory))
    with writing(recorder.repository, personal=memory.personal) as writer:
        if decode(writer.folder.read(path))[0] != opened.text:
            raise EngramError(
                f"{path} changed while you were editing", hint="Copy your text, and start again."
            )
        writer.put(path, text.encode())
    _, warnings = recorder.commit([path], f"edit {memory.title}")
    disputes = recorder.read(lambda index: [f for f in index.findings() if memory.id in f.ids])
    disputes += recorder.read(lambda index: brought_by(index, [path]))
    known = set(rule_advice(recorder.repository, before))
    warnings += [said for said in rule_advice(recorder.repository, memory) if said not in known]
    warnings += try_edited(recorder.repository, before, memory)
    return [finding.brief for finding in (*findings, *disputes)] + warnings
