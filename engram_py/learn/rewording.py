"""Working out the changes to a draft, from an editor's text or from rules to add and drop."""

from collections.abc import Mapping, Sequence
from typing import Any

from engram_py.learn.accepting import ANY_ID, PROVENANCE
from engram_py.learn.draft import Draft
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.fields import FIELDS, RULE_FIELDS, coerce
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.header import split_frontmatter
from engram_py.store.parse import parse_memory
from engram_py.store.render import render
from engram_py.text.lines import clip

_NOT_EDITED = ("id", "private", *PROVENANCE)


def editable_text(draft: Draft) -> str:
    """Render the draft as a memory file, for editing."""
    hidden: dict[str, Any] = dict.fromkeys(_NOT_EDITED)
    return render(draft.memory._replace(**hidden))


def changes_in(draft: Draft, text: str) -> dict[str, Any]:
    """Return the edited fields. A deleted one is cleared, and an unreadable one is refused."""
    try:
        memory, findings = parse_memory(f"{MEMORIES_DIR}/{ANY_ID}_draft.md", text.encode())
    except UnreadableFile as error:
        raise EngramError(f"line {error.line}: {error.message}", hint=error.hint) from None
    for finding in findings:
        raise EngramError(f"line {finding.line}: {finding.message}", hint=finding.hint)
    header, _ = split_frontmatter(text)
    for name, line in header.lines.items() if header else ():
        if name not in (*FIELDS, "tags"):
            message = f"line {line}: {clip(name, 30)!r} is not a field of a memory"
            raise EngramError(message, hint="`engram schema` lists them.")
    changes = dict.fromkeys(draft.fields(), "") | draft._replace(memory=memory).fields()
    return {name: value for name, value in changes.items() if name not in _NOT_EDITED}


def keeping_rules(draft: Draft, given: Mapping[str, Any], drop: Sequence[str]) -> dict[str, Any]:
    """`given`, with the triggers and examples that the draft has already, less `drop`."""
    rules = {name: getattr(draft.memory, name) for name in RULE_FIELDS}
    for text in drop:
        if not any(text in values for values in rules.values()):
            message = f"the draft has no trigger or example {clip(text, 60)!r}"
            raise EngramError(message, hint="Give it in full, as the draft shows it.")
    changes = dict(given)
    for name, values in rules.items():
        kept = [rule for rule in values if rule not in drop]
        changes[name] = [*kept, *coerce(name, given.get(name, ()))]
    return changes
