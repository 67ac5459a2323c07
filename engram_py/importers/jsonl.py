"""engram's own JSON Lines: one memory to a line, written by `export` and read back whole."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from engram_py.importers.copying import Original, keeps_its_name
from engram_py.model import limits
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.fields import draft_from
from engram_py.model.memory import FORMAT, MEMORIES_DIR, Memory
from engram_py.model.triggers import format_of
from engram_py.store.decoding import decode, unicode_encoding
from engram_py.store.folder import Folder
from engram_py.store.parse import parse_file
from engram_py.store.render import render
from engram_py.store.secrets import refuse_secrets
from engram_py.store.writer import Writer

_LONGEST_LINE = 16 * limits.FILE_BYTES
_NOT_FIELDS = ("format", "effective_status", "file_path", "text")


def exported(folder: Folder, entry: Entry) -> dict[str, Any]:
    memory = entry.memory
    stated = {
        name: list(v) if isinstance(v, tuple) else v for name, v in memory._asdict().items() if v
    }
    record = {
        "format": format_of(memory),
        "id": memory.id,
        **stated,
        "effective_status": entry.status,
    }
    text = decode(folder.read(memory.file_path))[0]
    try:
        is_ours = text == render(memory)
    except EngramError:
        is_ours = False
    # A file written by hand may hold comments and keys that the fields do not.
    return record if is_ours else record | {"text": text}


def is_export(path: str) -> bool:
    if path.lower().endswith((".md", ".markdown")):
        return False
    with open(path, "rb") as file:
        opening = file.read(64)
    return (
        path.lower().endswith(".jsonl")
        or opening.decode(unicode_encoding(opening), "ignore").lstrip()[:1] == "{"
    )


def records_in(path: str, source: str) -> Iterator[Original]:
    for number, text in numbered_lines(path):
        yield f"{source}:{number}", partial(_restored, text)


def numbered_lines(path: str) -> Iterator[tuple[int, str]]:
    with open(path, "rb") as file:
        opening = file.read(4)
    encoding = unicode_encoding(opening)
    # A stray byte is kept as a surrogate, so that only its line is refused.
    errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
    with open(path, encoding=encoding, errors=errors) as file:
        for number, text in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
            if len(text) == _LONGEST_LINE:
                raise EngramError(
                    f"line {number} is over the limit of {_LONGEST_LINE // 1024**2} MB",
                    hint="Give a file from `engram export`.",
                )
            if text.strip():
                yield number, text


def _restored(text: str, writer: Writer) -> tuple[Memory, bytes]:
    try:
        record = json.loads(text.encode())
    except UnicodeEncodeError:
        hint = "Save the export as UTF-8, and import it again."
        raise EngramError("this line is not UTF-8", hint=hint) from None
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict) or "id" not in record:
        raise EngramError("not an exported memory", hint="Give a file from `engram export`.")
    if record.get("format", 1) not in range(1, FORMAT + 1):
        raise EngramError("it is in a newer format", hint="Upgrade engram.")
    refuse_secrets(text, writer.allowed_secrets)
    given = {name: value for name, value in record.items() if name not in _NOT_FIELDS}
    if isinstance(given["id"], int):
        given["id"] = f"{given['id']:0>14}"
    draft = draft_from(given)
    if draft.personal:  # one repository's file must not speak in all the others
        raise EngramError("it is marked personal", hint="Record it with `engram new --personal`.")
    name = str(record.get("file_path", "")).rpartition("/")[2]
    if keeps_its_name(name, draft.id) and not draft.private:
        draft = draft._replace(file_path=f"{MEMORIES_DIR}/{name}")
    original = str(record.get("text", "")).encode(errors="replace")
    if original and parse_file(draft.file_path, original)[0] == draft:
        return draft, original
    return writer.prepare(draft)
