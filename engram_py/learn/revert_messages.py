"""What commit messages say: which commits revert which, why, and which land a change again."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from engram_py.git.log import Commit

_TICKET = r"(?:\[[^\]]*\]:?\s*|[A-Z]+-\d+:?\s+)*"
_SCOPE = r"(?:\([^)]*\))?!?"
_UNDO = r"revert(?:s|ed|ing)?|back(?:ed)? ?out"
_REDO = r"re-?appl(?:y|ied)|re-?land(?:ed)?|un-?revert"
_WRAPPED = re.compile(
    rf"{_TICKET}(?:[\w./-]+{_SCOPE}: )?\[?(?:(?P<undo>{_UNDO})|{_REDO})(?:\^\d)?\]?{_SCOPE}"
    r"(?::\s*|\s+|$)(?:of\s+)?(?P<rest>.*)",
    re.I,
)
_QUOTED = re.compile(r"""(?:["“']|`(?=[^`]*`[^`]*$))(.*)["”'`](.*)""")
_NUMBER_AT_END = re.compile(r"(?:\s*\([#!]\d+\))+\s*$")
_AGAIN = re.compile(r"\W+(?:again|(?:take|try|attempt|v) ?(?:\d|two)|re-?land|redux)\W*$", re.I)
_HASH = r"\b[0-9a-f]{7,64}\b"
_NAMES_COMMITS = re.compile(
    rf"^[ *-]*(?:this (?:\w+ )?)?(?:{_UNDO}) (?:(?:parts? of|the|following|commits?|changesets?)"
    rf":?\s+)*((?:{_HASH}(?:[\s,*-]|and\b)*)+)",
    re.I | re.M,
)
_NAMES_REQUEST = re.compile(
    r"^(?:this )?reverts (?:PR |merge request )?\S*?(?:[#!]|/pull/)(\d+)\S*", re.I | re.M
)
_OWN_NUMBER = re.compile(r"\(#(\d+)\)\s*$|^Merge pull request #(\d+)")
_NOT_A_REASON = re.compile(
    r"""<!--.*?(?:-->|\Z) | ```.*?```
    | ^(?:>\ )?Original\ (?:change's\ description|commit\ message).*
    | ,?\s*reversing\s+changes\s+made\s+to\s+\w+\.?
    | \(cherry\ picked\ from[^)]*\)""",
    re.I | re.M | re.S | re.X,
)
_BOILERPLATE = re.compile(
    r"""\#+(?:\s|$) | > | \| | [-*]\s*\[.?\] | [-=_*]{3,} | \*\*[^*]*\*\*:?$ | !\[
    | \*?\s*(?:revert|reapply)\ " | \*\  | conflicts:$ | \S+$(?<![.!])
    | (?:\w+(?:-\w+)+|cc|bug|refs?|tbr|differential\ revision|test\ plan|reviewed\ by)[:=]
    | (?:(?:fixes|closes|resolves|reopens|see|refs?|work\ for|related\ to)[\s:/]*)+\S*$
    | \W*generated\ with""",
    re.I | re.X,
)
_HEADING = re.compile(r"^#{1,4} +(.*)$", re.M)
_OTHER_SECTION = re.compile(r"valid|test|check|screenshot|time to review|additional|type of", re.I)
_LABEL = re.compile(r"^(?:reason(?: for (?:the )?revert(?:ing)?)?|summary|why)\s*:\s*", re.I)
_EXPLAINS = re.compile(r"\b(?:because|since|as|due to|that|which|it|to (?:fix|avoid))\b", re.I)
_FEWEST_REASON_WORDS = 2


class Subject(NamedTuple):
    """`Revert "Revert "x""` is x, undone twice."""

    change: str
    undone: int
    # Whether `change` quotes another commit's subject.
    is_quoted: bool = False
    # What follows the quotation.
    remark: str = ""


class Revert(NamedTuple):
    commit: Commit
    # The commits that first made the change. A shallow clone may lack them.
    originals: list[Commit]
    # Their hashes as far as they are known, even if the commits are not.
    original_hashes: list[str]
    change: str
    reason: str
    # Whether `change` is the original's subject, and not the words of whoever reverted it.
    names_original: bool

    @property
    def commits(self) -> list[Commit]:
        return [*self.originals, self.commit]


class Reverts(NamedTuple):
    found: list[Revert]
    # For a revert's hash, the later commit that says it brings the change back.
    landed_again: dict[str, Commit]


def read_subject(text: str) -> Subject:
    subject = Subject(_NUMBER_AT_END.sub("", text).strip(), 0)
    while wrapped := _WRAPPED.match(subject.change):
        quoted = _QUOTED.match(wrapped["rest"])
        subject = Subject(
            _NUMBER_AT_END.sub("", quoted[1] if quoted else wrapped["rest"]).strip(' "'),
            subject.undone + (1 if wrapped["undo"] else 2),
            bool(quoted),
            subject.remark or (quoted[2] if quoted else ""),
        )
    return subject


def find_reverts(commits: Sequence[Commit]) -> Reverts:
    """`commits` run from the oldest."""
    earlier = _Earlier()
    reverts: dict[str, Revert] = {}
    by_change: dict[str, list[Revert]] = {}
    landed_again: dict[str, Commit] = {}
    # For a commit that reverts a revert, the commits that first made the change.
    restores: dict[str, list[Commit]] = {}
    for commit in commits:
        subject = read_subject(commit.subject)
        # A merge only repeats the message of the revert that it brings.
        targets = earlier.named_by(commit, subject) if len(commit.parents) < 2 else []
        undone = [reverts[target.hash] for target in targets if target.hash in reverts]
        if subject.undone and subject.undone % 2 == 0:
            targets += earlier.mentioned_in(commit.body)
            undone += [r for r in reverts.values() if any(c in targets for c in r.commits)]
        if undone:
            restores[commit.hash] = [one for revert in undone for one in revert.originals]
        elif subject.undone % 2 or (targets and not subject.undone and not _does_more(commit)):
            originals = [o for target in targets for o in restores.get(target.hash) or [target]]
            revert = reverts[commit.hash] = _revert(commit, subject, originals, earlier)
            by_change.setdefault(_key(revert.change), []).append(revert)
        if commit.hash not in reverts and len(commit.parents) < 2:
            namesakes = by_change.get(_key(subject.change), [])
            undone += [revert for revert in namesakes if _may_overlap(revert.commit, commit)]
        for revert in undone:
            landed_again.setdefault(revert.commit.hash, commit)
        earlier.add(commit)
    return Reverts(list(reverts.values()), landed_again)


class _Earlier:
    """The commits read so far, by each name that a message may give one."""

    def __init__(self) -> None:
        self._by_hash: dict[str, Commit] = {}
        self._by_number: dict[str, Commit] = {}
        self._by_subject: dict[str, Commit] = {}

    def add(self, commit: Commit) -> None:
        self._by_hash[commit.hash[:7]] = commit
        self._by_subject[_NUMBER_AT_END.sub("", commit.subject)] = commit
        if number := _OWN_NUMBER.search(commit.subject):
            self._by_number[number[1] or number[2]] = commit

    def with_hashes(self, hashes: Sequence[str]) -> list[Commit]:
        found = ((name, self._by_hash.get(name[:7])) for name in dict.fromkeys(hashes))
        return [commit for name, commit in found if commit and commit.hash.startswith(name)]

    def mentioned_in(self, text: str) -> list[Commit]:
        numbers = re.findall(r"(?:#|/pull/)(\d+)", text)
        requests = [self._by_number[number] for number in numbers if number in self._by_number]
        return requests + self.with_hashes(re.findall(_HASH, text))

    def named_by(self, commit: Commit, subject: Subject) -> list[Commit]:
        if not subject.undone and "revert" not in commit.body.lower():
            return []
        if found := self.with_hashes(_hashes_in(commit.body)):
            return found
        numbers = _NAMES_REQUEST.findall(commit.body)
        if subject.undone:
            said = _NUMBER_AT_END.sub("", commit.subject)
            if quoted := _QUOTED.search(said):
                numbers += re.findall(r"\(#(\d+)\)$", quoted[1])
                said = quoted[1]
            elif found := self.with_hashes(re.findall(_HASH, f"{said} {_refs(commit.body)}")):
                return found
            else:
                numbers += re.findall(r"#(\d+)", subject.change)
                said = subject.change
            if not self._by_number.keys() & numbers:
                namesake = self._by_subject.get(_NUMBER_AT_END.sub("", said))
                return [namesake] if namesake else []
        return [self._by_number[n] for n in dict.fromkeys(numbers) if n in self._by_number]


def _does_more(commit: Commit) -> bool:
    """A squash merge lists its commits, and a revert among others is one step of other work."""
    steps = [read_subject(line).undone for line in re.findall(r"^\* (.*)", commit.body, re.M)]
    return any(steps) and not all(steps)


def _refs(body: str) -> str:
    """Conventional Commits names what `revert:` undoes in a trailer."""
    return " ".join(re.findall(r"^Refs: (.*)", body, re.M))


def _hashes_in(body: str) -> list[str]:
    return re.findall(_HASH, " ".join(_NAMES_COMMITS.findall(body)))


def _revert(commit: Commit, subject: Subject, originals: list[Commit], earlier: _Earlier) -> Revert:
    named = [_described(original, earlier) for original in originals]
    change = subject.change if subject.is_quoted or not named else named[0]
    # GitHub cuts a long subject short, and may take the closing quotation mark with it.
    if named and (change.startswith("Merge ") or "\u2026" in commit.subject):
        change = named[0]
    reason = _reason_in(commit.body, [commit.subject, subject.change, *named])
    is_reworded = _key(subject.change) not in map(_key, named)
    # A subject that was written by hand often holds the reason.
    if not reason and subject.is_quoted:
        reason = _reason_in(subject.remark.strip(" ,:;-()"), [])
    elif not reason and (_EXPLAINS.search(change) if not named else is_reworded):
        reason = _reason_in(_NUMBER_AT_END.sub("", commit.subject), [])
    hashes = [original.hash for original in originals] or _hashes_in(commit.body)
    change = re.sub(f"^{_TICKET}", "", change)
    return Revert(commit, originals, hashes, change, reason, bool(subject.is_quoted or hashes))


def _described(commit: Commit, earlier: _Earlier) -> str:
    """A merge's own subject names only a branch."""
    if len(commit.parents) > 1 and commit.subject.startswith("Merge "):
        tips = [tip.subject for tip in earlier.with_hashes(commit.parents[1:2])]
        lines = [line for line in commit.body.split("\n") if line and not _BOILERPLATE.match(line)]
        return [*lines, *tips, commit.subject][0]
    return read_subject(commit.subject).change


def _reason_in(body: str, subjects: Sequence[str]) -> str:
    text = _NOT_A_REASON.sub("", body.replace("\r", ""))
    opening, *sections = _HEADING.split(_NAMES_REQUEST.sub("", _NAMES_COMMITS.sub("", text)))
    headed = zip(sections[::2], sections[1::2], strict=True)
    text = "\n".join([opening, *(part for head, part in headed if not _OTHER_SECTION.search(head))])
    repeats = set(map(_key, subjects))
    kept: list[str] = []
    for raw in text.split("\n"):
        line = _LABEL.sub("", raw.strip().lstrip(".,;: "))
        # The last word of a wrapped sentence stands alone too.
        continues = kept and kept[-1] and re.fullmatch(r"[^\s#*=>|-]+", line)
        is_prose = continues or not (_BOILERPLATE.match(line) or _key(line) in repeats)
        kept.append(line if is_prose else "")
    reason = " ".join(filter(None, kept))
    words = re.findall(r"[^\W\d_]{2,}", re.sub(rf"(?i)\S+://\S+|{_HASH}|{_UNDO}", "", reason))
    # Some scripts put no spaces between words.
    is_enough = len(words) >= _FEWEST_REASON_WORDS or not "".join(words).isascii()
    return reason if is_enough else ""


def _key(change: str) -> str:
    """The same for a subject and for its repetition in a later pull request."""
    bare = re.sub(rf"^{_TICKET}(?:\w+{_SCOPE}: )?", "", _NUMBER_AT_END.sub("", change))
    return " ".join(re.findall(r"\w+", _AGAIN.sub("", bare).casefold()))


def _may_overlap(one: Commit, other: Commit) -> bool:
    return not (one.paths and other.paths and set(one.paths).isdisjoint(other.paths))
