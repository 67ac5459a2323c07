"""What a label or a heading means, in any language of the vocabulary."""

import re

from engram_py.importers.vocabulary import letters, phrases

FIELDS = (
    *("status", "stage", "date", "created", "updated"),
    *("tags", "title", "replaces", "replaced_by"),
)
_HEADINGS = ("metadata", "changelog", "decision", "section")
_MEANINGS = {
    letters(phrase): meaning
    for meaning in (*_HEADINGS, *FIELDS)
    for phrase in phrases(meaning)
    if "*" not in phrase
}
_ENGLISH = {letters(phrase) for meaning in FIELDS for phrase in phrases(meaning, "en")}
_LONGEST_LABEL = 80
# `Label: value`, after any bullet, and with any emphasis.
_LABELLED = re.compile(
    r"[\W_]{0,8}([^\W\d_][^:：\d]{0,40}?)[*_ ]{0,4}[:：](?:[*_]{1,2}(?!\w))?(.*)"
)
_DATE_WITHOUT_COLON = re.compile(r"^([*_]{0,2}date[*_]{0,2}) (?=\d)", re.IGNORECASE)
_BOLD_WITHOUT_COLON = re.compile(r"^\*\*([^*:：]{2,25})\*\*\s+(?![\s:：])")
# What may stand between two fields on one line.
_SIDE_BY_SIDE = re.compile(r"(\s[·•|/—–-]\s|[;,.]\s|\s(?=\*\*))")


def label_of(text: str) -> str:
    """The meaning, or '' if it has none. "背景 (Context)" says one thing twice."""
    if len(text) > _LONGEST_LABEL:
        return ""
    meanings = [_MEANINGS.get(key, "") for key in map(letters, re.split("[/(（]", text)) if key]
    return meanings[0] if meanings and all(meanings) else ""


def field_in(line: str) -> tuple[str, str]:
    """The meaning and value of a `label: value` line; the meaning is '' for any other."""
    line = _BOLD_WITHOUT_COLON.sub(r"\1: ", _DATE_WITHOUT_COLON.sub(r"\1: ", line))
    found = _LABELLED.match(line)
    return (label_of(found[1]), found[2].strip()) if found else ("", "")


def has_foreign_label(line: str) -> bool:
    found = _LABELLED.match(line)
    return bool(found and label_of(found[1]) in FIELDS and letters(found[1]) not in _ENGLISH)


def one_field_each(line: str) -> list[str]:
    """Split a line such as `Date: … · Status: …` into one line for each field."""
    first, *rest = _SIDE_BY_SIDE.split(line)
    lines = [first]
    for separator, piece in zip(rest[::2], rest[1::2], strict=True):
        is_field = len(lines[-1]) <= _LONGEST_LABEL and _LABELLED.match(lines[0])
        if is_field and field_in(piece)[0] in ("status", "date"):
            lines.append(piece)
        else:
            lines[-1] += separator + piece
    return lines
