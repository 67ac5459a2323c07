"""What one commit's message says: whether it is a revert, of what, and why."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from engram_py.model.prose import sentence

TICKET = r"(?:\[[^\]]*\]:?\s*|[A-Z]+-\d+:?\s+)*"
_SCOPE = r"(?:\([^)]*\))?!?"
_UNDO = r"revert(?:s|ed|ing)?|back(?:ed)? ?out"
_REDO = r"re-?appl(?:y|ied)|re-?land(?:ed)?|un-?revert"
# One layer of "Revert ..." or "Reapply ...", after any ticket or commit type.
_WRAPPED = re.compile(
    rf"{TICKET}(?:[\w./-]+{_SCOPE}: )?\[?(?:(?P<undo>{_UNDO})|{_REDO})(?:\^\d)?\]?{_SCOPE}"
    r"(?::\s*|\s+|$)(?:of\s+)?(?P<rest>.*)",
    re.I,
)
QUOTED = re.compile(r"""(?:["“']|`(?=[^`]*`[^`]*$))(.*)["”'`](.*)""")
NUMBER_AT_END = re.compile(r"(?:\s*\([#!]\d+\))+\s*$")
# The end of a second try's subject, such as "(take 2)".
_AGAIN = re.compile(r"\W+(?:again|(?:take|try|attempt|v) ?(?:\d|two)|re-?land|redux)\W*$", re.I)
HASH = r"\b[0-9a-f]{7,64}\b"
# "This reverts commit HASH", and its variants.
_NAMES_COMMITS = re.compile(
    rf"^[ *-]*(?:this (?:\w+ )?)?(?:{_UNDO}) (?:(?:parts? of|the|following|commits?|changesets?)"
    rf":?\s+)*((?:{HASH}(?:[\s,*-]|and\b)*)+)",
    re.I | re.M,
)
# "Reverts org/repo#12".
NAMES_REQUEST = re.compile(
    r"^(?:this )?reverts (?:PR |merge request )?\S*?(?:[#!]|/pull/)(\d+)\S*", re.I | re.M
)
# Comments, code, and what git or a review tool adds.
_NOT_A_REASON = re.compile(
    r"""<!--.*?(?:-->|\Z) | ```.*?```
    | ^(?:>\ )?Original\ (?:change's\ description|commit\ message).*
    | ,?\s*reversing\s+changes\s+made\s+to\s+\w+\.?
    | \(cherry\ picked\ from[^)]*\)""",
    re.I | re.M | re.S | re.X,
)
# Lines of markup, trailers, and what a pull request's template leaves.
BOILERPLATE = re.compile(
    r"""\#+(?:\s|$) | > | \| | [-*]\s*\[.?\] | [-=_*]{3,} | \*\*[^*]*\*\*:?$ | !\[
    | \*?\s*(?:revert|reapply)\ " | \*\  | conflicts:$ | \S+$(?<![.!])
    | (?:\w+(?:-\w+)+|cc|bug|refs?|tbr|differential\ revision|test\ plan|reviewed\ by)[:=]
    | (?:(?:fixes|closes|resolves|reopens|see|refs?|work\ for|related\ to)[\s:/]*)+\S*$
    | \w+:?\ \#\d+\.?$ | \W*generated\ with""",
    re.I | re.X,
)
_HEADING = re.compile(r"^#{1,4} +(.*)$", re.M)
_OTHER_SECTION = re.compile(r"valid|test|check|screenshot|time to review|additional|type of", re.I)
_LABEL = re.compile(r"^(?:reason(?: for (?:the )?revert(?:ing)?)?|summary|why)\s*:\s*", re.I)
_FEWEST_REASON_WORDS = 2


class Subject(NamedTuple):
    """`Revert "Revert "x""` is x, undone twice."""

    change: str
    undone: int
    # Whether `change` quotes another commit's subject.
    is_quoted: bool = False
    # What follows the quotation.
    remark: str = ""

    @property
    def reverts(self) -> bool:
        return self.undone % 2 == 1

    @property
    def reapplies(self) -> bool:
        return self.undone > 0 and not self.reverts


def read_subject(text: str) -> Subject:
    subject = Subject(NUMBER_AT_END.sub("", text).strip(), 0)
    while wrapped := _WRAPPED.match(subject.change):
        quoted = QUOTED.match(wrapped["rest"])
        subject = Subject(
            NUMBER_AT_END.sub("", quoted[1] if quoted else wrapped["rest"]).strip(' "'),
            subject.undone + (1 if wrapped["undo"] else 2),
            bool(quoted),
            subject.remark or (quoted[2] if quoted else ""),
        )
    return subject


def reason_in(body: str, subjects: Sequence[str]) -> str:
    text = _NOT_A_REASON.sub("", body.replace("\r", ""))
    for naming in (_NAMES_COMMITS, NAMES_REQUEST):
        text = naming.sub(_unless_it_goes_on, text)
    opening, *sections = _HEADING.split(text)
    headed = zip(sections[::2], sections[1::2], strict=True)
    text = "\n".join([opening, *(part for head, part in headed if not _OTHER_SECTION.search(head))])
    repeats = set(map(change_key, subjects))
    kept: list[str] = []
    for raw in text.split("\n"):
        line = _LABEL.sub("", raw.strip().lstrip(".,;: "))
        # The last word of a wrapped sentence stands alone too, and so does a link.
        continues = kept and kept[-1] and re.fullmatch(r"[^\s#*=>|-]+|.*[^\s(]+\)\.?", line)
        is_link = any(kept) and re.fullmatch(r"(?i)(?:see:? )?[<(]?https?://\S+", line)
        is_prose = (
            continues or is_link or not (BOILERPLATE.match(line) or change_key(line) in repeats)
        )
        kept.append(line if is_prose else "")
    # A link may stand in a paragraph of its own, after the words that lead to it.
    joined = re.sub(r"\n+(?=[<(]?https?://)", "\n", "\n".join(kept))
    reason = " ".join(
        sentence(" ".join(part.split())) for part in joined.split("\n\n") if part.strip()
    )
    words = re.findall(r"[^\W\d_]{2,}", re.sub(rf"(?i)\S+://\S+|{HASH}|{_UNDO}", "", reason))
    # Some scripts put no spaces between words.
    is_enough = len(words) >= _FEWEST_REASON_WORDS or not "".join(words).isascii()
    return reason if is_enough else ""


def _unless_it_goes_on(naming: re.Match[str]) -> str:
    """Return '' to drop "This reverts commit HASH", unless its sentence goes on to a reason."""
    goes_on = re.match(r"[,\s]*[a-z]+ ", naming.string[naming.end() : naming.end() + 40])
    return naming[0] if goes_on and "\n\n" not in naming[0] + goes_on[0] else ""


def change_key(change: str) -> str:
    """Return a key that is equal for a subject and its repetition in a later pull request."""
    bare = re.sub(rf"^{TICKET}(?:\w+{_SCOPE}: )?", "", NUMBER_AT_END.sub("", change))
    return " ".join(re.findall(r"\w+", _AGAIN.sub("", bare).casefold()))


def hashes_in(body: str) -> list[str]:
    return re.findall(HASH, " ".join(_NAMES_COMMITS.findall(body)))
