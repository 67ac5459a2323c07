"""Every field of a memory's file, declared once.

The reader, the writer, the schema, the flags, the MCP arguments, the search index, `show` and the
page all work from this table. docs/contributing.md says how to add to it.
"""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from engram_py.model.errors import EngramError
from engram_py.model.kinds import KIND_OF_TYPE, is_failed_experiment
from engram_py.model.memory import KINDS, OUTCOMES, STATUSES, Memory
from engram_py.model.shapes import LIST_SHAPES, READERS
from engram_py.model.triggers import TRIGGER_TYPES, needs_format_2, readable
from engram_py.text.lines import capitalized


class Field(NamedTuple):
    # A key of shapes.READERS.
    shape: str
    meaning: str
    choices: tuple[str, ...] = ()
    # "engram": nobody is asked for it. "new": it is given when the memory is recorded.
    # "edit": it is also a flag of `edit`, and a repeated import keeps what was added to it.
    set_by: Literal["engram", "new", "edit"] = "edit"
    # Its flags, if they are more than --its-name.
    flags: tuple[str, ...] = ()
    # Replaces `meaning` in MCP's definitions, where every character is paid for in each session.
    for_agents: str | None = None
    # What a reader sees in place of its name.
    label: str = ""
    # The one kind of memory that has it.
    only_for: str = ""
    # False keeps free text out of the search index, or leaves it to a rule of the index's own.
    searched: bool = True

    @property
    def is_list(self) -> bool:
        return self.shape in LIST_SHAPES

    @property
    def is_free_text(self) -> bool:
        return not self.choices and self.shape not in ("id", "ids", "date", "flag")


# In the order in which they are written.
FIELDS = {
    "id": Field("id", "UTC YYYYMMDDHHMMSS, the same as in the file's name", set_by="engram"),
    "kind": Field("text", "what sort of memory this is; decision if absent", KINDS, set_by="new"),
    "title": Field("text", "the fact, in one line", set_by="new", searched=False),
    "status": Field(
        "text",
        "where it starts; active if absent",
        STATUSES,
        set_by="new",
        for_agents="Default active; or proposed, frozen...",
    ),
    "topics": Field(
        "list",
        "words to file it under",
        set_by="new",
        flags=("--topics", "--topic", "--tags"),
        for_agents="",
        searched=False,
    ),
    "supersedes": Field(
        "ids", "memories that this one replaces", set_by="new", for_agents="Ids that it replaces"
    ),
    "confidence": Field(
        "text",
        "how sure it is",
        ("confirmed", "tentative", "unverified"),
        set_by="new",
        for_agents="",
    ),
    "pin": Field(
        "flag", "always in the briefing; it locks nothing", for_agents="Always in the briefing"
    ),
    "paths": Field(
        "list",
        "files, folders or globs that it concerns; !GLOB leaves files out",
        flags=("--paths", "--path", "--files"),
        for_agents="Files, folders or globs that it concerns; !GLOB excepts",
        searched=False,
    ),
    "triggers": Field(
        "triggers",
        f"exact rules: TYPE:PATTERN ({', '.join(TRIGGER_TYPES)}), or a mapping with conditions",
        flags=("--trigger", "--triggers"),
        for_agents="Only what a violation matches: regex:PYTHON_RE (per line), text:FloatField, "
        "code:eval($X), command:pytest -n *, package:celery, edit:api/**, removes:mu.Lock(), "
        "output:ERROR. Or an object of one such key and conditions: unless, needs (regexes), "
        "within, in (code, comments, prose, fences), removed, after (command), with (file), remind",
    ),
    "against": Field(
        "examples",
        "going against it: a proposal, $ command, + new or - old line",
        for_agents="3-5 varied violations: a proposal, '$ command', '+ new line' or '- old line'",
    ),
    "fine": Field(
        "examples",
        "nearby work that does not go against it, in the same forms",
        for_agents="2-3 lookalikes that are allowed, in the same forms",
        searched=False,
    ),
    "retry_unless": Field(
        "text", "do not retry unless this holds", set_by="new", label="do not retry unless"
    ),
    "retry_when": Field(
        "conditions",
        "a retry is due once all hold: package:NAME>=VERSION, exists: or missing:PATH",
        for_agents="Checked: package:NAME>=VERSION, exists:PATH, missing:PATH",
    ),
    "instead": Field("text", "the safe way", set_by="new"),
    "outcome": Field(
        "text",
        "what a verification found",
        OUTCOMES,
        set_by="new",
        for_agents="Of a verification",
        only_for="verification",
    ),
    "method": Field(
        "text",
        "how it was verified",
        ("static", "runtime", "test"),
        set_by="new",
        for_agents="",
        only_for="verification",
    ),
    "next": Field(
        "text",
        "a handoff's next action",
        set_by="new",
        for_agents="Of a handoff",
        only_for="handoff",
    ),
    "evidence": Field(
        "rules",
        "what backs it: file:PATH[:LINES], commit:, command: or url:",
        set_by="new",
        for_agents="file:PATH[:LINES], commit:, command: or url:",
        searched=False,
    ),
    "expires": Field(
        "date", "the last day on which it holds, YYYY-MM-DD", set_by="new", for_agents="YYYY-MM-DD"
    ),
    "depends_on": Field(
        "ids",
        "memories that it relies on",
        set_by="new",
        flags=("--depends-on", "--relied-on"),
        for_agents="",
    ),
    "conflicts_with": Field("ids", "memories that it contradicts", set_by="new", for_agents=""),
    "target": Field(
        "id", "the memory that a change speaks about", set_by="engram", only_for="change"
    ),
    "unfreeze": Field(
        "flag", "whether a change lifts a freeze", set_by="engram", only_for="change"
    ),
    "keeps": Field(
        "ids", "rivals that a change lets stand side by side", set_by="engram", only_for="change"
    ),
    "written_after": Field(
        "ids", "files that came before it, where parking depends on the order", set_by="engram"
    ),
    "author": Field("text", "who wrote it", set_by="new", for_agents="", searched=False),
    "agent": Field(
        "text",
        "the host that wrote it; detected, and human only if you say so",
        set_by="new",
        searched=False,
    ),
    "branch": Field("text", "the branch on which it was written", set_by="engram"),
    "commit": Field("text", "the commit at which it was written", set_by="engram"),
    "source": Field(
        "text", "the file that it was imported or learned from, from the root", set_by="engram"
    ),
    "quote": Field(
        "text", "the passage of its source that it rests on, and follows", set_by="engram"
    ),
    "source_id": Field("text", "its id in that file's system", set_by="engram"),
    "source_topics": Field(
        "list", "the topics that are followed in the repository it came from", set_by="engram"
    ),
    "source_hash": Field(
        "text", "a hash of what the import wrote, or of the file that was learned", set_by="engram"
    ),
}
# What a writer may give besides a title, a kind and a body.
GIVEN_FIELDS = tuple(
    name
    for name, field in FIELDS.items()
    if field.set_by != "engram" and name not in ("title", "kind")
)
EDITABLE_FIELDS = tuple(name for name in GIVEN_FIELDS if FIELDS[name].set_by == "edit")
SEARCHED_FIELDS = tuple(
    name for name in GIVEN_FIELDS if FIELDS[name].is_free_text and FIELDS[name].searched
)
# An import works out the paths itself.
KEPT_BY_IMPORT = tuple(name for name in EDITABLE_FIELDS if name != "paths")
# What a memory gives guard.
RULE_FIELDS = ("triggers", "against", "fine")

# These fields say where the file goes, and are not written in it.
_PLACES = {
    "private": Field("flag", "whether it stays in this clone"),
    "personal": Field("flag", "whether it is kept in the user's data folder"),
}
_NOT_LISTED = ("id", "kind", "title", "status", "source_hash")
_COMPUTED = ("retry_due", "superseded_by", "rivals", "opposes", "file_path")
_SYNONYMS = {"status": {"accepted": "active", "open": "active"}, "kind": KIND_OF_TYPE}


def label_of(name: str) -> str:
    """Return the field's label, capitalised."""
    return capitalized(FIELDS[name].label or name.replace("_", " "))


def coerce(name: str, value: object) -> Any:
    """Turn what a person, a file or an agent gave for a field into the type that Memory holds."""
    field = _PLACES.get(name) or FIELDS[name]
    try:
        result = READERS[field.shape](value)
    except ValueError as expected:
        raise EngramError(f"{name} cannot be {_shown(value)}", hint=f"Give {expected}.") from None
    if field.choices and result:
        word = result.lower().replace(" ", "_").replace("-", "_")
        result = _SYNONYMS.get(name, {}).get(word, word)
        if result not in field.choices:
            raise EngramError(
                f"{_shown(value)} is not a known {name}",
                hint=f"Use one of: {', '.join(field.choices)}.",
            )
    return result


def draft_from(given: Mapping[str, Any]) -> Memory:
    """A draft from named values, refusing what it does not understand."""
    values: dict[str, Any] = {"title": ""}
    for key, value in given.items():
        name = "topics" if key == "tags" else key
        if value is None or value == "":
            continue
        if name == "body":
            if not isinstance(value, str):
                raise EngramError("body is not text", hint="Give the body as one string.")
            values[name] = tidy_body(value)
        elif name in FIELDS or name in _PLACES:
            values[name] = coerce(name, value)
        else:
            raise EngramError(
                f"{_shown(key)} is not a field of a memory", hint="`engram schema` lists them."
            )
    draft = Memory(**values)
    stated = str(given.get("kind")).strip().lower()
    if is_failed_experiment(stated, draft.status, f"{draft.title} {draft.body}"):
        return draft._replace(kind="attempt")
    return draft


def stated_fields(details: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A label and a text for each of a memory's details that its headline does not give."""
    for name, field in FIELDS.items():
        value = details[name]
        if field.shape == "examples":  # an example may hold commas
            yield from ((name, example) for example in value)
        elif field.shape == "triggers" and any(map(needs_format_2, value)):  # and so may these
            yield from ((name, readable(trigger)) for trigger in value)
        elif value and name not in _NOT_LISTED:
            yield field.label or name, as_text(value)
    for name in _COMPUTED:
        if details[name]:
            yield name, as_text(details[name])


def as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return str(value)


def tidy_body(body: str) -> str:
    """Drop blank lines around a body, keeping the indentation of its first line."""
    if "\r" in body:
        body = body.replace("\r\n", "\n").replace("\r", "\n")
    body = body.rstrip()
    blank = len(body) - len(body.lstrip())
    return body[body.rfind("\n", 0, blank) + 1 :]


def _shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 30 else f"{text[:12]}..."
