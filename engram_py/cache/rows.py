"""How a memory is laid out in the cache's tables, and read back."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any

from engram_py.model.entry import Standing
from engram_py.model.finding import Finding
from engram_py.model.memory import WARNING_KINDS, Memory
from engram_py.model.remedy import Remedy
from engram_py.model.rule_places import is_learned_rule

_COLUMNS = "title, topics, body, terms"
# A term that marks changes and handoffs, which only repeat other memories. No text has it.
ECHO = "\U000f0000"
# Separates a question's terms from its answer's. Fields are single lines, so none has it.
_BEFORE_ANSWER = "\n"


def insert(connection: sqlite3.Connection, memories: list[Memory]) -> None:
    (last,) = connection.execute("select coalesce(max(row), 0) from entries").fetchone()
    numbered = list(enumerate(memories, last + 1))
    entries = [(row, *_entry_columns(memory)) for row, memory in numbered]
    texts = [(row, *_text_columns(memory)) for row, memory in numbered]
    anchors = [(row, *anchor) for row, memory in numbered for anchor in _anchors(memory)]
    connection.executemany("insert into entries values (?,?,?,?,?,?,?,?,?,?,?,?,null)", entries)
    connection.executemany("insert into texts values (?,?,?,?,?,?)", texts)
    connection.executemany("insert into anchors values (?,?,?,?)", anchors)
    connection.execute(
        f"insert into texts_fts(rowid, {_COLUMNS}) select row, {_COLUMNS} from texts where row > ?",
        (last,),
    )


def _texts(memory: Memory, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        value = getattr(memory, name)
        yield from value if isinstance(value, tuple) else [value]


def _entry_columns(memory: Memory) -> tuple[object, ...]:
    topics = "\n".join(memory.topics).lower()
    return (
        memory.id,
        memory.kind,
        memory.status or "active",
        memory.expires,
        memory.private,
        len(memory.body),
        memory.file_path,
        f"\n{topics}\n",
        memory.source_id.lower(),
        memory.outcome,
        memory.personal,
    )


def _text_columns(memory: Memory) -> tuple[str, ...]:
    """The stored fields, then the columns that are searched."""
    from engram_py.model.fields import SEARCHED_FIELDS
    from engram_py.model.prose import decided, without_import_footer
    from engram_py.model.triggers import proposals_against
    from engram_py.text.terms import derived_terms

    searched = [*memory.places, *_texts(memory, SEARCHED_FIELDS)]
    if not memory.quote and not is_learned_rule(memory):
        # An imported file's name often says what its heading does not.
        searched += [memory.source_id, memory.source.rpartition("/")[2].removesuffix(".md")]
    commands = [cited for cited in memory.evidence if cited.startswith("command:")]
    searched += [command.removeprefix("command:") for command in commands]
    fields = " ".join(searched)
    # These give a memory's subject more reliably than the rest of its body does.
    topics = "\n".join((*memory.topics, *proposals_against(memory), decided(memory.body))).lower()
    # Every imported record has the same words in its footer, so that is kept unindexed.
    body = without_import_footer(memory.body)
    derived = derived_terms(f"{memory.title} {topics} {fields} {body}")
    terms = f"{fields} {derived}"
    if memory.kind in ("change", "handoff"):
        terms += f" {ECHO}"
    stored = fields_text(memory, footer=memory.body[len(body) :])
    return stored, memory.title, topics, body, terms


def delete(connection: sqlite3.Connection, rows: list[int]) -> None:
    chosen = "where row in (select value from json_each(?))"
    connection.execute(
        f"insert into texts_fts(texts_fts, rowid, {_COLUMNS}) "
        f"select 'delete', row, {_COLUMNS} from texts {chosen} order by row",
        (json.dumps(rows),),
    )
    for table in ("entries", "texts", "anchors"):
        connection.execute(f"delete from {table} {chosen}", (json.dumps(rows),))


def set_answer(connection: sqlite3.Connection, row: int, answer: str) -> None:
    """Index a question under the words of its answer too, which is in another file."""
    from engram_py.text.terms import derived_terms

    [(terms,)] = connection.execute("select terms from texts where row = ?", (row,)).fetchall()
    own = terms.partition(_BEFORE_ANSWER)[0]
    terms = f"{own}{_BEFORE_ANSWER}{answer} {derived_terms(answer)}" if answer else own
    chosen = f"row, {_COLUMNS} from texts where row = {row:d}"
    connection.execute(
        f"insert into texts_fts(texts_fts, rowid, {_COLUMNS}) select 'delete', {chosen}"
    )
    connection.execute("update texts set terms = ? where row = ?", (terms, row))
    connection.execute(f"insert into texts_fts(rowid, {_COLUMNS}) select {chosen}")


def _anchors(memory: Memory) -> Iterator[tuple[str, str, str]]:
    from engram_py.model.error_messages import quoted_errors
    from engram_py.model.quotes import follows_a_file
    from engram_py.model.triggers import Trigger
    from engram_py.text.globs import fixed_part

    for other in memory.links:
        yield "link", str(other), ""
    if memory.pin:
        yield "pin", "", ""
    if follows_a_file(memory):
        yield "quote", memory.source, ""
    if memory.retry_when:
        yield "retry", "", ""
    for path in memory.places:
        yield "path", fixed_part(path), path
    for path in memory.paths:
        if path.startswith("!"):
            yield "left-out", "", path[1:]
    for trigger in map(Trigger.parse, memory.triggers):
        yield f"trigger:{trigger.type}", " ".join(trigger.clues), trigger.pattern
        if trigger.after:
            yield "after", "", trigger.after
    if memory.kind in WARNING_KINDS:
        yield from _repeat_anchors(memory, memory.status)
    if memory.kind != "change":
        for message in quoted_errors(memory.title, memory.body):
            yield "error", message.clue, str(message)
    for cited in memory.evidence:
        if cited.startswith("file:"):
            place = cited.removeprefix("file:")
            yield "cited", fixed_part(place), place


def _repeat_anchors(memory: Memory, status: str) -> set[tuple[str, str, str]]:
    from engram_py.model.bans import Bans
    from engram_py.model.likeness import lookup_words

    keys = list(Bans(memory, status).lookup_keys())
    for example in (example for example in memory.against if example[:2] in ("$ ", "+ ", "- ")):
        keys += [
            f"{example[0]} {word}" for line in example.split("\n") for word in lookup_words(line)
        ]
    return {("repeat", key, "") for key in keys}


def mark_rejected(connection: sqlite3.Connection, row: int, memory: Memory) -> None:
    """Index the memory's title as a ban, now that another file has rejected it."""
    anchors = [(row, *anchor) for anchor in _repeat_anchors(memory, "rejected")]
    connection.executemany("insert into anchors values (?,?,?,?)", anchors)


def _tuples(values: list[Any]) -> list[Any]:
    return [tuple(value) if isinstance(value, list) else value for value in values]


def fields_text(memory: Memory, footer: str = "") -> str:
    """Serialize all but the title and body. `footer` is the body's end, if stored separately."""
    return json.dumps((*memory[2:], footer))


def memory_from(title: str, body: str, fields: str) -> Memory:
    *values, footer = json.loads(fields)
    return Memory(title, body + footer, *_tuples(values))


def standing_from(stored: str | None, status: str) -> Standing:
    return Standing(*_tuples(json.loads(stored))) if stored else Standing(status)


def findings_from(stored: str) -> list[Finding]:
    return [
        Finding(*_tuples(fields))._replace(
            remedies=tuple(Remedy(tuple(map(tuple, commands))) for (commands,) in remedies)
        )
        for *fields, remedies in json.loads(stored)
    ]


def findings_text(findings: Iterable[Finding]) -> str | None:
    listed = list(findings)
    return json.dumps(listed) if listed else None


def get_meta(connection: sqlite3.Connection, key: str) -> Any:
    found = connection.execute("select value from meta where key = ?", (key,)).fetchall()
    return found[0][0] if found else None


def set_meta(connection: sqlite3.Connection, key: str, value: bytes | str | None) -> None:
    connection.execute("insert or replace into meta values (?, ?)", (key, value))
