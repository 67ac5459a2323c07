"""Changing a memory's file: by edited text, or field by field."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.contradictions import brought_by
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.fields import EDITABLE_FIELDS, FIELDS, draft_from
from engram_py.model.finding import ERROR
from engram_py.model.memory import Memory
from engram_py.model.remedy import WHY, engram, shell_line
from engram_py.model.triggers import readable
from engram_py.recall.refs import find_one
from engram_py.record.advice import rule_advice, try_edited
from engram_py.record.anchoring import anchored, stored_condition
from engram_py.record.changes import change_to, frozen_error
from engram_py.record.drafts import check_may_cite
from engram_py.record.patching import with_field, with_format
from engram_py.record.recorder import Recorder
from engram_py.record.rule_syntax import check_rules
from engram_py.store.config import load_config
from engram_py.store.decoding import decode
from engram_py.store.folder import Folder
from engram_py.store.parse import parse_file, parse_memory
from engram_py.store.render import field_line
from engram_py.store.secrets import refuse_secrets
from engram_py.store.writer import Writer, writing
from engram_py.text.lines import clip

# The lists that an edit adds to and drops from. It replaces any other field.
_DROPPABLE = tuple(name for name in EDITABLE_FIELDS if FIELDS[name].is_list and name != "paths")


class Editable(NamedTuple):
    entry: Entry
    text: str


def open_for_edit(recorder: Recorder, ref: str | int, unfreeze: bool) -> Editable:
    entry = recorder.read(lambda index: find_one(index, ref))
    if entry.is_frozen and not unfreeze:
        raise frozen_error(entry)
    if entry.is_frozen:
        recorder.read(lambda index: _require_nothing_parked(index, entry))
    return Editable(entry, decode(Folder(recorder.repository).read(entry.file_path))[0])


def _require_nothing_parked(index: Index, frozen: Entry) -> None:
    """Raise if a memory is parked against `frozen`, which it would replace on any unfreeze."""
    for other in index.linking_to([frozen.id]):
        if other.status == "needs_review" and frozen.id in other.standing.opposes:
            hint = f"Settle that first, as with {engram('resolve', other.id, '--reject', *WHY)}."
            raise EngramError(f"#{other.id} is parked against #{frozen.id}", hint=hint)


def _unfreeze_and_freeze(
    recorder: Recorder, writer: Writer, entry: Entry, edited: Memory
) -> dict[str, bytes]:
    """Return the change files for editing a frozen memory, since `check` requires an unfreeze."""
    if not entry.is_frozen or entry.memory.private:
        return {}
    first, second = writer.issue_ids(2)
    changes = [change_to(entry, "active", "For an edit.", unfreeze=True)._replace(id=first)]
    if edited.status in (entry.memory.status, "frozen"):
        again = change_to(entry, "frozen", "After an edit.")
        changes.append(again._replace(id=second, supersedes=(first,)))
    prepared = (writer.prepare(recorder.signed(change)) for change in changes)
    return {change.file_path: data for change, data in prepared}


def _check_citations(index: Index, memory: Memory) -> None:
    for cited_id in memory.cited_ids:
        for cited in index.named_by(memory, [cited_id]) or index.with_ids([cited_id]):
            check_may_cite(memory, cited.memory)


def save_edit(recorder: Recorder, opened: Editable, text: str) -> list[str]:
    """Save the edit and return warnings. Text with errors is refused, and the file is kept."""
    path = opened.entry.file_path
    refuse_secrets(text, recorder.config.secrets_allow)
    try:
        memory, findings = parse_memory(path, text.encode())
    except UnreadableFile as error:
        raise EngramError(f"line {error.line}: {error.message}", hint=error.hint) from None
    for finding in findings:
        if finding.severity == ERROR:
            raise EngramError(f"line {finding.line}: {finding.message}", hint=finding.hint)
    text, before = with_format(text), opened.entry.memory
    check_rules(recorder.repository, memory, before)
    recorder.read(lambda index: _check_citations(index, memory))
    with writing(recorder.repository, personal=memory.personal) as writer:
        if decode(writer.folder.read(path))[0] != opened.text:
            raise EngramError(
                f"{path} changed while you were editing", hint="Copy your text, and start again."
            )
        files = _unfreeze_and_freeze(recorder, writer, opened.entry, memory) | {path: text.encode()}
        writer.put_all(files)
    _, warnings = recorder.commit(list(files), f"edit {memory.title}")
    disputes = recorder.read(lambda index: [f for f in index.findings() if memory.id in f.ids])
    disputes += recorder.read(lambda index: brought_by(index, recorder.repository, [path]))
    known = set(rule_advice(recorder.repository, before))
    warnings += [said for said in rule_advice(recorder.repository, memory) if said not in known]
    warnings += try_edited(recorder.repository, before, memory)
    return [finding.brief for finding in (*findings, *disputes)] + warnings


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
        spellings = {str(text)}
        for name in ("triggers", "fine"):
            with suppress(EngramError):
                read = draft_from({name: [text]})
                spellings.update(getattr(read, name), anchored(repository, start, read).triggers)
        with suppress(EngramError):
            spellings.add(stored_condition(repository, start, text))
        named = spellings.intersection(rules)
        if not named:
            listed = "".join(f" {shell_line(readable(rule))}" for rule in rules)
            raise EngramError(
                f"#{memory.id} has no trigger, example or condition {clip(str(text), 60)!r}",
                hint=f"Give one of these in full:{listed}" if rules else "It has none to drop.",
            )
        dropped |= named
    left: dict[str, Any] = {
        name: tuple(rule for rule in getattr(memory, name) if rule not in dropped)
        for name in _DROPPABLE
    }
    return memory._replace(**left)
