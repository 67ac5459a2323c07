"""Which commits of a history revert which, and which land a change again."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from engram_py.git.history import Commit
from engram_py.learn.revert_messages import (
    BOILERPLATE,
    HASH,
    NAMES_REQUEST,
    NUMBER_AT_END,
    QUOTED,
    TICKET,
    Subject,
    change_key,
    hashes_in,
    read_subject,
    reason_in,
)

_OWN_NUMBER = re.compile(r"\(#(\d+)\)\s*$|^Merge pull request #(\d+)")
_EXPLAINS = re.compile(r"\b(?:because|since|as|due to|that|which|it|to (?:fix|avoid))\b", re.I)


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
        if subject.reapplies:
            targets += earlier.mentioned_in(commit.body)
            undone += [r for r in reverts.values() if any(c in targets for c in r.commits)]
        if undone:
            restores[commit.hash] = [one for revert in undone for one in revert.originals]
        elif subject.reverts or (targets and not subject.undone and not _does_more(commit)):
            originals = [o for target in targets for o in restores.get(target.hash) or [target]]
            revert = reverts[commit.hash] = _revert(commit, subject, originals, earlier)
            by_change.setdefault(change_key(revert.change), []).append(revert)
        if commit.hash not in reverts and len(commit.parents) < 2:
            namesakes = by_change.get(change_key(subject.change), [])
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
        self._by_subject[NUMBER_AT_END.sub("", commit.subject)] = commit
        if number := _OWN_NUMBER.search(commit.subject):
            self._by_number[number[1] or number[2]] = commit

    def with_hashes(self, hashes: Sequence[str]) -> list[Commit]:
        found = ((name, self._by_hash.get(name[:7])) for name in dict.fromkeys(hashes))
        return [commit for name, commit in found if commit and commit.hash.startswith(name)]

    def mentioned_in(self, text: str) -> list[Commit]:
        numbers = re.findall(r"(?:#|/pull/)(\d+)", text)
        requests = [self._by_number[number] for number in numbers if number in self._by_number]
        return requests + self.with_hashes(re.findall(HASH, text))

    def named_by(self, commit: Commit, subject: Subject) -> list[Commit]:
        if not subject.undone and "revert" not in commit.body.lower():
            return []
        if found := self.with_hashes(hashes_in(commit.body)):
            return found
        numbers = NAMES_REQUEST.findall(commit.body)
        if subject.undone:
            said = NUMBER_AT_END.sub("", commit.subject)
            if quoted := QUOTED.search(said):
                numbers += re.findall(r"\(#(\d+)\)$", quoted[1])
                said = quoted[1]
            elif found := self.with_hashes(re.findall(HASH, f"{said} {_refs(commit.body)}")):
                return found
            else:
                numbers += re.findall(r"#(\d+)", subject.change)
                said = subject.change
            if not self._by_number.keys() & numbers:
                namesake = self._by_subject.get(NUMBER_AT_END.sub("", said))
                return [namesake] if namesake else []
        return [self._by_number[n] for n in dict.fromkeys(numbers) if n in self._by_number]


def _does_more(commit: Commit) -> bool:
    """Whether this is a squash merge that lists a revert among other work."""
    steps = [read_subject(line).undone for line in re.findall(r"^\* (.*)", commit.body, re.M)]
    return any(steps) and not all(steps)


def _refs(body: str) -> str:
    """Return the `Refs:` trailers, where Conventional Commits names what `revert:` undoes."""
    return " ".join(re.findall(r"^Refs: (.*)", body, re.M))


def _revert(commit: Commit, subject: Subject, originals: list[Commit], earlier: _Earlier) -> Revert:
    named = [_described(original, earlier) for original in originals]
    change = subject.change if subject.is_quoted or not named else named[0]
    # GitHub cuts a long subject short, and may take the closing quotation mark with it.
    if named and (change.startswith("Merge ") or "\u2026" in commit.subject):
        change = named[0]
    reason = reason_in(commit.body, [commit.subject, subject.change, *named])
    # A subject that was written by hand often holds the reason.
    if named:
        may_explain = change_key(subject.change) not in map(change_key, named)
    else:
        may_explain = bool(_EXPLAINS.search(change))
    if not reason and subject.is_quoted:
        reason = reason_in(subject.remark.strip(" ,:;-()"), [])
    elif not reason and may_explain:
        reason = reason_in(NUMBER_AT_END.sub("", commit.subject), [])
    hashes = [original.hash for original in originals] or hashes_in(commit.body)
    change = re.sub(f"^{TICKET}", "", change)
    return Revert(commit, originals, hashes, change, reason, bool(subject.is_quoted or hashes))


def _described(commit: Commit, earlier: _Earlier) -> str:
    """Return a line that describes the change. A merge's own subject names only a branch."""
    if len(commit.parents) > 1 and commit.subject.startswith("Merge "):
        tips = [tip.subject for tip in earlier.with_hashes(commit.parents[1:2])]
        lines = [line for line in commit.body.split("\n") if line and not BOILERPLATE.match(line)]
        return [*lines, *tips, commit.subject][0]
    return read_subject(commit.subject).change


def _may_overlap(one: Commit, other: Commit) -> bool:
    return not (one.paths and other.paths and set(one.paths).isdisjoint(other.paths))
