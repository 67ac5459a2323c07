"""What a file's name says about it."""

import os
import re
from typing import NamedTuple

from engram_py.importers.dates import WrittenDate, find_date

MARKDOWN = (".md", ".markdown", ".mdx")
_INDEXES = ("readme", "index", "_index", "summary", "toc", "_sidebar")
_HOUSEKEEPING = ("changelog", "contributing", "license", "licence", "code_of_conduct")
_DATED = re.compile(r"(?:19|20)\d\d(?:[01]\d[0-3]\d|[-_.][01]\d(?:[-_.][0-3]\d)?)(?!\d)")
# 0007, adr-7, or a team's capitals as in PAY-ADR-Core-0007; but not use-postgres-15.
_NUMBERED = re.compile(
    r"(?:(?i:(?:[a-z]+[-_])?m?adr[-_ ]?)(?:[A-Z][A-Za-z]*[-_])?|[A-Z]{2,}[-_]?)?(\d{1,6})(?![^\W_])"
)
_TEMPLATE_WORDS = re.compile(
    r"m?adrs?|architectur(?:e|al)|decisions?|records?|bare|minimal|short|long|full|[nx]+|\d+"
)


class Name(NamedTuple):
    source_id: str
    slug: str
    number: int | None = None
    written_date: WrittenDate | None = None


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def name_of(path: str) -> Name:
    stem = _stem(path)
    if stem.lower() in _INDEXES:
        # Some teams give each record a folder, to keep its diagrams beside it.
        stem = os.path.basename(os.path.dirname(path))
    stem = " ".join(stem.split())
    # A date is no number: log4brains knows a record by its whole name.
    if (dated := _DATED.match(stem)) and (day := find_date(re.sub("[_.]", "-", dated[0]))):
        return Name(stem, stem[dated.end() :], written_date=day)
    if numbered := _NUMBERED.match(stem):
        return Name(numbered[0], stem[numbered.end() :], int(numbered[1]))
    return Name(stem, stem)


def why_not_a_record(path: str, *, has_status: bool) -> str | None:
    name, stem = name_of(path), _stem(path).lower()
    if stem in _INDEXES and not (has_status and name.slug != name.source_id):
        return "an index"
    if stem in _HOUSEKEEPING:
        return "not a decision record"
    words = re.findall(r"[^\W_]+", name.slug.lower())
    telling = [word for word in words if not _TEMPLATE_WORDS.fullmatch(word)]
    in_templates = os.path.basename(os.path.dirname(path)).lower() in ("template", "templates")
    if telling == ["template"] or (in_templates and not name.number and not name.written_date):
        return "a template"
    return None


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]
