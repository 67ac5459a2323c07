"""What a file's name says about it."""

import os
import re
from typing import NamedTuple

from engram_py.importers.dates import WrittenDate, find_date
from engram_py.importers.sources import stem_of
from engram_py.importers.vocabulary import composed, means

MARKDOWN = (".md", ".markdown", ".mdx")
RESTRUCTURED_TEXT = (".rst", ".rest")
ASCIIDOC = (".adoc", ".asciidoc")
# What a record is called when its folder has the number and the name.
_MAIN_FILES = ("readme", "index", "_index", "adr", "decision", "record", "proposal", "rfc", "kep")
_PROPOSAL = re.compile(r"(?:rfc|rfd|[a-z]{1,2}[ei]p|decision|dec)[-_ ]?(\d{1,6})(?![^\W_])", re.I)
_INDEXES = ("readme", "index", "_index", "summary", "toc", "_sidebar")
_HOUSEKEEPING = ("changelog", "contributing", "license", "licence", "code_of_conduct")
_DATED = re.compile(r"(?:19|20)\d\d(?:[01]\d[0-3]\d|[-_.][01]\d(?:[-_.][0-3]\d)?)(?!\d)")
# 0007, adr-7, or a team's capitals as in PAY-ADR-Core-0007; but not use-postgres-15.
_NUMBERED = re.compile(
    r"(?:(?i:(?:[a-z]+[-_])?m?adr[-_ ]?)(?:[A-Z][A-Za-z]*[-_])?|[A-Z]{2,}[-_]?)?(\d{1,6})(?![^\W_])"
)
_TEMPLATE_WORDS = re.compile(
    r"m?adrs?|architectur(?:e|al)|decisions?|records?|bare|minimal|short|long|full|kep|rfc|pep|de|[nx]+|\d+"
)


class Name(NamedTuple):
    source_id: str
    slug: str
    number: int | None = None
    written_date: WrittenDate | None = None

    @property
    def is_numbered(self) -> bool:
        return self.number is not None or self.written_date is not None


def is_prose(path: str) -> bool:
    return path.lower().endswith((*MARKDOWN, *RESTRUCTURED_TEXT, *ASCIIDOC))


def stands_for_its_folder(path: str) -> bool:
    return is_prose(path) and stem_of(path).lower() in _MAIN_FILES


def name_of(path: str) -> Name:
    """`source_id` is how a later import knows the record, so its rules must never change."""
    # Some teams give each record a folder, to keep its diagrams beside it.
    folder = _name(os.path.basename(os.path.dirname(path)))
    if stem_of(path).lower() in _INDEXES:
        return folder
    name = _name(stem_of(path))
    if stands_for_its_folder(path) and folder.is_numbered:
        return folder._replace(source_id=name.source_id)
    return name


def _name(stem: str) -> Name:
    stem = " ".join(stem.split())
    # A date is no number: log4brains knows a record by its whole name.
    if (dated := _DATED.match(stem)) and (day := find_date(re.sub("[_.]", "-", dated[0]))):
        return Name(stem, stem[dated.end() :], written_date=day)
    if numbered := _NUMBERED.match(stem):
        return Name(numbered[0], stem[numbered.end() :], int(numbered[1]))
    if proposal := _PROPOSAL.match(stem):
        return Name(stem, stem[proposal.end() :], int(proposal[1]))
    return Name(stem, stem)


def is_named_as_index(path: str) -> bool:
    stem = stem_of(path)
    # INDICE, 00-index, or a translation such as README.de.
    return means(re.sub(r"^[0_ -]+|[._-][a-z]{2}(?:[-_][A-Z]{2})?$", "", stem), "index")


def why_not_a_record(path: str) -> str | None:
    name, stem = name_of(path), stem_of(path).lower()
    if stem in _HOUSEKEEPING:
        return "not a decision record"
    words = re.findall(r"[^\W_]+", composed(name.slug).lower())
    own_words = [word for word in words if not _TEMPLATE_WORDS.fullmatch(word)]
    in_templates = os.path.basename(os.path.dirname(path)).lower() in ("template", "templates")
    is_blank_form = [means(word, "template") for word in own_words]
    # 0004-pick-a-template is a decision, and so is 0007-modelo, which is about a model.
    if name.number or name.written_date:
        is_template = own_words == ["template"]
    else:
        is_template = in_templates or (any(is_blank_form) and all(is_blank_form))
    if is_template or (name.number == 0 and any(is_blank_form)):
        return "a template"
    return None
