"""Changing fields in a memory's text without an editor."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError
from engram_py.model.fields import EDITABLE_FIELDS, FIELDS, draft_from
from engram_py.model.memory import Memory
from engram_py.model.remedy import shell_line
from engram_py.model.text import clip
from engram_py.model.triggers import readable
from engram_py.record.anchoring import anchored, stored_condition
from engram_py.record.editing import Editable
from engram_py.record.patching import with_field
from engram_py.store.config import load_config
from engram_py.store.parse import parse_file
from engram_py.store.render import field_line
from engram_py.store.secrets import refuse_secrets

# The lists that an edit adds to and drops from. It replaces any other field.
_DROPPABLE = tuple(name for name in EDITABLE_FIELDS if FIELDS[name].is_list and name != "paths")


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
