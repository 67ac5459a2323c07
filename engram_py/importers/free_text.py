"""What can be told from a note in free Markdown, where no field is required."""

import re
from datetime import date

from engram_py.importers.adr.blocks import plain
from engram_py.importers.adr.statuses import status_from
from engram_py.importers.dates import find_date
from engram_py.importers.values import headline
from engram_py.text.lines import clip

_KIND_WORDS = {
    "trap": "gotchas?|pitfalls?|traps?|troubleshooting|caveats?|quirks?|workarounds?|lessons",
    "risk": "risks?|known (?:issues|bugs|problems)",
    "question": "open questions",
    "constraint": "constraints?|conventions?|rules|style|standards|guidelines|task completion",
    "goal": "goals?|roadmap|todos?|next steps",
    "decision": "decisions?|adrs?",
}
_OVER = "deprecated|obsolete|outdated|archived?|retired|super[sc]eded|reverted|rejected|abandoned"
# As a label, not as the subject: "Old queue (deprecated)", but not "Avoid deprecated APIs".
_MARKED = re.compile(
    rf"(?i)(?:^|[\[(]|[:–—-] )\W*({_OVER})"
    r"(?: (?:by|on|in) .*| decisions| patterns| approaches| alternatives)?[*_ ]*(?:$|[\]):–—]| -)"
)
# A label left empty is followed by the next heading or label, or by a word for nothing.
_UNANSWERED = re.compile(
    r"(?i)#+ |[-*_ ]*(?:status|date|super[sc]ede[sd](?: by)?)[*_]*:|\W*(?:n/?a|none|tbd)?\W*$"
)
_METADATA_LINE = re.compile(r"(?im)^[-*>_ ]*(?:status|date|created|(?:last )?updated)[*_]*:.*$")
_FENCED = re.compile(r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)")


def kind_named(name: str) -> str:
    """The kind that a heading or a file name announces, if any."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)).lower()
    named = (kind for kind, said in _KIND_WORDS.items() if re.search(rf"\b(?:{said})\b", words))
    return next(named, "")


def labelled(text: str, label: str) -> str:
    """What follows `Label:`, or stands first under a heading of that name."""
    found = re.search(
        rf"(?im)^(?:[-*>#_ ]*(?:{label})[*_]*:[*_ \t]*|#+ (?:{label})[ \t]*$)\s*(.+)",
        _FENCED.sub("", text),
    )
    if not found or _UNANSWERED.match(found[1]):
        return ""
    return plain(found[1])


def status_of(names: list[str], text: str, notes: list[str]) -> str:
    """Find the status in a Status label, or a mark on the note or a heading or folder above it."""
    if labelled(text, "super[sc]eded by|replaced by"):
        return "superseded"
    stated = labelled(text, "status")
    status = status_from(stated)
    if status and status != "active":
        return status
    for name in (*names, first_line(text)):
        if marked := _MARKED.search(name[:300]):
            return status_from(marked[1]) or "deprecated"
        if name.lstrip("* ").startswith("~~"):
            return "deprecated"
    if stated and not status:
        notes.append(f'the status "{clip(stated, 60)}" is taken as active')
    return ""


def head_of(body: str) -> str:
    """Return the part that describes the whole note. A section's status is only that section's."""
    return re.split(r"(?im)^#+ (?!status\b)", _FENCED.sub("", body), maxsplit=1)[0]


def date_of(name: str, text: str, notes: list[str]) -> date | None:
    """From a Date label, else from its heading or file name."""
    stated = labelled(text, "date|decided|created|(?:last )?(?:updated|modified)")
    written = find_date(stated) or find_date(name.replace("_", "-"))
    if written and not written.certain:
        notes.append(f'"{written.text}" can be read two ways, and is ignored')
    elif written and not written.has_day:
        notes.append(f'"{written.text}" gives no day, so the first of the month is used')
    return written.certain if written else None


def first_line(text: str) -> str:
    """Return the first line with words in it, without its list or heading marks."""
    worded = (row for row in _FENCED.sub("", text).split("\n") if re.search(r"\w", row))
    return re.sub(r"^\s*(?:(?:[-*+>]|#+|\d+[.)]|\[.\])\s+)*", "", next(worded, "")).strip()


def first_statement(text: str) -> str:
    """The first line that is no date or status, if there is one."""
    return first_line(_METADATA_LINE.sub("", text)) or first_line(text)


def title_and_body(text: str) -> tuple[str, str]:
    """An opening heading is the title. Without one, the opening words are."""
    if heading := re.match(r"\s*#{1,6} +(.+)", text):
        return title_from(heading[1]), text[heading.end() :]
    return title_from(first_statement(text)), text


def title_from(markdown: str) -> str:
    # Code spans stay, since they tell guard what is a name.
    return headline(re.sub(r"\*\*|~~", "", markdown))
