"""From a Memory to a file that both YAML and the Crystal engram read the same way."""

import re
import unicodedata

from engram_py.model.errors import EngramError
from engram_py.model.fields import FIELDS
from engram_py.model.memory import Memory
from engram_py.model.triggers import YAML_WORDS, is_mapping, needs_format_2, readable

SLUG_LENGTH = 60
# An engram that reads only format 1 then names the file, and does not misread it.
FORMAT_2_LINE = "format: 2\n"
_ALWAYS_WRITTEN = ("topics", "supersedes")
# Values that need no quotes. In a list, a comma would end the item.
_BARE = re.compile(r"[^\W\d][\w ./()+=-]*(?:[,';?!][\w ./()+=-]*)*")
_BARE_ITEM = re.compile(r"[^\W\d][\w ./()+=-]*")
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


def render(memory: Memory) -> str:
    lines = [
        field_line(name, value)
        for name in FIELDS
        if (value := getattr(memory, name)) or name in _ALWAYS_WRITTEN
    ]
    if any(map(needs_format_2, memory.triggers)):
        lines.append(FORMAT_2_LINE)
    body = f"\n{memory.body}\n" if memory.body else ""
    return f"---\n{''.join(lines)}---\n{body}"


def field_line(name: str, value: object) -> str:
    if name == "triggers" and isinstance(value, tuple) and any(map(needs_format_2, value)):
        return "triggers:\n" + "".join(f"  - {_trigger(written)}\n" for written in value)
    return f"{name}: {_value(name, value)}\n"


def _trigger(written: str) -> str:
    if is_mapping(written):
        return readable(written)
    quoted = _scalar("triggers", written, _BARE_ITEM)
    return "'" + written.replace("'", "''") + "'" if "\\" in written else quoted


def file_name(memory: Memory) -> str:
    plain = unicodedata.normalize("NFKD", memory.title).lower()
    letters = "".join(c for c in plain if not unicodedata.combining(c))
    slug = re.sub(r"[^a-z0-9]+", "-", letters).strip("-")[:SLUG_LENGTH].strip("-")
    return f"{memory.id:014d}_{slug or 'memory'}.md"


def _value(name: str, value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(_scalar(name, item, _BARE_ITEM) for item in value)}]"
    return str(value) if FIELDS[name].shape == "date" else _scalar(name, value, _BARE)


def _scalar(name: str, value: object, bare: re.Pattern[str]) -> str:
    if isinstance(value, int):
        return "true" if value is True else f"{value:014d}"
    text = str(value)
    # An example may have several lines.
    if odd := _UNWRITABLE.search(
        text.replace("\n", "") if FIELDS[name].shape == "examples" else text
    ):
        raise EngramError(
            f"{name} holds the control character U+{ord(odd[0]):04X}", hint="Remove it."
        )
    if bare.fullmatch(text) and text.lower() not in YAML_WORDS:
        return text
    # Backslash and quote are the only escapes on which the two dialects agree, in the fields
    # that both have.
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
