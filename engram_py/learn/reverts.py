"""Drafting an attempt from each change that was reverted and has stayed out."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from engram_py.git import history
from engram_py.git.command import GitFailed, run_git, split_records
from engram_py.git.file_history import Whereabouts
from engram_py.git.files import ignored_among
from engram_py.git.history import Change, Commit, Patch
from engram_py.git.repository import Repository
from engram_py.learn.distinctive_lines import (
    NOISE,
    Line,
    best,
    distinctive,
    is_noise,
    is_side_file,
    stripped,
)
from engram_py.learn.draft import Draft, Skipped
from engram_py.learn.revert_messages import reason_in
from engram_py.learn.revert_pairs import Revert, find_reverts
from engram_py.learn.revert_titles import title_of, why_no_attempt
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.model.prose import whole_sentences
from engram_py.model.rule_places import NO_REASON, REVERTS_SOURCE
from engram_py.store.secrets import may_hold_secret, redacted
from engram_py.text.lines import clip

SOURCE = REVERTS_SOURCE
_MOST_ADDED, _MOST_REMOVED, _MOST_PATHS = 5, 2, 10
# Later commits to much the same files, which are compared with the reverted patch.
_MOST_COMPARED = 4
# Files of HEAD that are read besides the attempts' own, the most recently changed first.
_MOST_OTHER_FILES = 300
# How many of a change's distinctive lines are looked for in HEAD, and the share that is "back".
_LOOKED_FOR, _BACK = 12, 0.6
# For how many years a revert is worth a draft once its files are gone, and if it gives no reason.
_YEARS_WITHOUT_FILES, _YEARS_WITHOUT_REASON = 2, 5
_REASON_WIDTH = 600


class _Attempt(NamedTuple):
    revert: Revert
    patch: Patch
    added: list[Line]
    removed: list[Line]

    @property
    def looked_for(self) -> list[Line]:
        return best(self.added or self.removed, _LOOKED_FOR)


def count(repository: Repository) -> int:
    """The reverts that look worth a draft by their messages alone. `drafts` may find fewer."""
    found, landed_again = find_reverts(history.history(repository, with_paths=False))
    return sum(r.commit.hash not in landed_again and not why_no_attempt(r) for r in found)


def drafts(repository: Repository) -> Iterator[Draft | Skipped]:
    """Draft the reverts: first those that give a reason, and then the newest."""
    commits = history.history(repository)
    found, landed_again = find_reverts(commits)
    reverts = []
    found.reverse()
    for revert in sorted(found, key=lambda revert: not revert.reason):
        if again := landed_again.get(revert.commit.hash):
            yield _landed_again(revert, again)
        elif why := why_no_attempt(revert):
            yield Skipped(_origin(revert), why)
        else:
            reverts.append(revert)
    if not reverts:
        return
    try:
        yield from _by_their_patches(repository, commits, reverts)
    except GitFailed as error:  # such as a partial clone that is offline
        yield Skipped(SOURCE, f"their patches cannot be read: {error.message}")


def named_draft(repository: Repository, name: str) -> Draft:
    """Draft from a commit that the caller says is a revert, whatever its message says."""
    commits = history.history(repository)
    named = [c for c in commits if len(name) >= 7 and c.hash.startswith(name) and c.parents]
    if len(named) != 1:
        hint = "Give at least seven characters of its hash."
        raise EngramError(f"{clip(name, 50)!r} is no commit of this branch", hint=hint)
    [commit] = named
    known = [revert for revert in find_reverts(commits).found if revert.commit == commit]
    reason = reason_in(f"{commit.subject}\n\n{commit.body}", [])
    [revert] = known or [Revert(commit, [], [], "", reason, names_original=False)]
    *_, outcome = _by_their_patches(repository, commits, [revert])
    if isinstance(outcome, Skipped):
        raise EngramError(f"{outcome.origin}: {outcome.reason}", hint="Leave it out.")
    return outcome


def patch_undone(repository: Repository, revert: str) -> str:
    """The revert backwards, which is the change that failed. Ignored files stay out."""
    pair = ("diff-tree", "-r", "--no-renames", revert, f"{revert}^")
    paths = split_records(run_git(repository, *pair, "--name-only", "-z"))
    private = ignored_among(repository, paths)
    shown = [path for path in paths if path not in private and not is_noise(path)]
    # Tests come last, since only so much of it is read.
    files = sorted(shown, key=is_side_file)[:_MOST_PATHS]
    return "\n".join(run_git(repository, *pair, "-p", "--", f":(literal){path}") for path in files)


def _by_their_patches(
    repository: Repository, commits: Sequence[Commit], reverts: Sequence[Revert]
) -> Iterator[Draft | Skipped]:
    later = _later_on_the_same_files(commits, reverts)
    wanted = [c for r in reverts for c in (*r.commits, *later[r.commit.hash])]
    patches = history.patches(
        repository, {c.hash: c.parents[0] for c in wanted if c.parents}, NOISE
    )
    undone = {revert.commit.hash: _undone(revert, patches) for revert in reverts}
    files = history.contents(repository, (f"{c}:{path}" for c in undone for path in undone[c]))
    attempts = []
    for revert in reverts:
        patch = undone[revert.commit.hash]
        attempt = _Attempt(revert, patch, [], [])
        for path, change in patch.items():
            added, removed = distinctive(
                path, change, files.get(f"{revert.commit.hash}:{path}", b"")
            )
            attempt.added.extend(added)
            attempt.removed.extend(removed)
        repeats = (c for c in later[revert.commit.hash] if _repeats(patches.get(c.hash), attempt))
        if again := next(repeats, None):
            yield _landed_again(revert, again)
        else:
            attempts.append(attempt)
    head, whereabouts = _Head(repository, commits, attempts), Whereabouts(repository)
    private = ignored_among(repository, (path for attempt in attempts for path in attempt.patch))
    for attempt in attempts:
        revert = attempt.revert
        gone = [not head.path_now(p) for p in attempt.patch if f"{revert.commit.hash}:{p}" in files]
        years = int(commits[-1].date[:4]) - int(revert.commit.date[:4])
        if head.has_again(attempt):
            yield Skipped(_origin(revert), "it was landed again: its lines are in HEAD")
        elif _most(gone) and (years > _YEARS_WITHOUT_FILES or not revert.reason):
            yield Skipped(_origin(revert), "the files that it changed are gone")
        elif years > _YEARS_WITHOUT_REASON and not revert.reason:
            yield Skipped(_origin(revert), f"it gives no reason, and is {years} years old")
        else:
            yield _draft(_without_private(attempt, private), head, whereabouts)


def _later_on_the_same_files(
    commits: Sequence[Commit], reverts: Sequence[Revert]
) -> dict[str, list[Commit]]:
    """For each revert, the later commits whose files are most like its own."""
    own = {revert.commit.hash: set(revert.commit.paths) for revert in reverts}
    alike: dict[str, list[tuple[float, Commit]]] = {name: [] for name in own}
    reverts_of: dict[str, list[str]] = defaultdict(list)
    for commit in commits:
        shared = Counter(name for path in commit.paths for name in reverts_of.get(path, ()))
        for name, files in shared.items():
            likeness = files / max(len(own[name]), len(commit.paths))
            if likeness >= 0.5 and commit.hash not in own:
                alike[name].append((likeness, commit))
        for path in own.get(commit.hash, ()):
            reverts_of[path].append(commit.hash)
    return {
        name: [commit for _, commit in nlargest(_MOST_COMPARED, found, key=lambda pair: pair[0])]
        for name, found in alike.items()
    }


def _undone(revert: Revert, patches: dict[str, Patch]) -> Patch:
    """The part of the original change that was taken back: a revert may do less, or more."""
    own = patches.get(revert.commit.hash, {})
    inverse = {path: Change(change.removed, change.added) for path, change in own.items()}
    originals = [patches.get(original.hash, {}) for original in revert.originals]
    shared = {}
    for path, change in inverse.items():
        if made := [patch[path] for patch in originals if path in patch]:
            added = {line for one in made for line in stripped(one.added)}
            removed = {line for one in made for line in stripped(one.removed)}
            shared[path] = Change(
                [line for line in change.added if line.strip() in added],
                [line for line in change.removed if line.strip() in removed],
            )
    return shared or inverse


def _repeats(later: Patch | None, attempt: _Attempt) -> bool:
    """Whether `later` adds most of the attempt's lines (or removes them, if it added none)."""
    if not later:
        return False
    sides = (change.added if attempt.added else change.removed for change in later.values())
    made = {line for side in sides for line in stripped(side)}
    return _most([line.text.encode() in made for line in attempt.looked_for])


def _most(answers: Sequence[bool]) -> bool:
    return bool(answers) and sum(answers) >= _BACK * len(answers)


class _Head:
    """Where the attempts' files and lines are now."""

    def __init__(
        self, repository: Repository, commits: Sequence[Commit], attempts: Sequence[_Attempt]
    ) -> None:
        self._blobs = history.blobs_in_head(repository)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in self._blobs:
            self._by_name[posixpath.basename(path)].append(path)
        self._place = {commit.hash: place for place, commit in enumerate(commits)}
        self._changed = {path: n for n, commit in enumerate(commits) for path in commit.paths}
        lines = [line for attempt in attempts for line in (*attempt.added, *attempt.removed)]
        sought = {line.text.encode() for line in lines}
        self._holders: dict[str, set[str]] = defaultdict(set)
        paths = self._worth_reading(lines)
        contents = history.contents(repository, (self._blobs[path] for path in paths))
        for path in paths:
            content = contents.get(self._blobs[path], b"")
            for text in sought.intersection(map(bytes.strip, content.split(b"\n"))):
                self._holders[text.decode()].add(path)

    def _worth_reading(self, lines: Iterable[Line]) -> set[str]:
        """Return the lines' files, and recent ones of the same type where they may now be."""
        paths = {line.path for line in lines}
        kinds = tuple({posixpath.splitext(path)[1] or path for path in paths})
        others = [path for path in self._blobs if path.endswith(kinds) and not is_noise(path)]
        others.sort(key=lambda path: -self._changed.get(path, 0))
        return {*filter(None, map(self.path_now, paths)), *others[:_MOST_OTHER_FILES]}

    def path_now(self, path: str) -> str | None:
        """Return the file's path in HEAD. A moved file is matched by its name and its folder's."""
        if path in self._blobs:
            return path
        tail = "/" + "/".join(path.split("/")[-2:])
        moved = [p for p in self._by_name[posixpath.basename(path)] if p.endswith(tail)]
        return moved[0] if len(moved) == 1 and "/" in path else None

    def in_its_file(self, line: Line) -> bool:
        return self.path_now(line.path) in self._holders[line.text]

    def anywhere(self, line: Line) -> bool:
        return bool(self._holders[line.text])

    def has_again(self, attempt: _Attempt) -> bool:
        reverted_at = self._place[attempt.revert.commit.hash]

        def has_come_back(line: Line) -> bool:
            holders = self._holders[line.text]
            # A line that many files hold is an idiom.
            moved = len(holders) == 1 and self._changed.get(min(holders), 0) > reverted_at
            return moved or self.in_its_file(line)

        if attempt.added:
            return _most([has_come_back(line) for line in attempt.looked_for])
        return _most([not self.in_its_file(line) for line in attempt.looked_for])


def _without_private(attempt: _Attempt, ignored: set[str]) -> _Attempt:
    """Drop lines of ignored files, and secrets: a committed secret is usually reverted."""

    def public(lines: list[Line]) -> list[Line]:
        return [one for one in lines if one.path not in ignored and not may_hold_secret(one.text)]

    return attempt._replace(added=public(attempt.added), removed=public(attempt.removed))


def _draft(attempt: _Attempt, head: _Head, whereabouts: Whereabouts) -> Draft | Skipped:
    revert = attempt.revert
    added = best((line for line in attempt.added if not head.anywhere(line)), _MOST_ADDED)
    removed = best(filter(head.in_its_file, attempt.removed), _MOST_REMOVED)
    if not (revert.reason or added or removed):
        return Skipped(_origin(revert), "it gives no reason, and has no distinctive lines")
    paths = [*(line.path for line in (*added, *removed)), *attempt.patch] or revert.commit.paths
    if not revert.reason and all(path.endswith((".md", ".rst", ".adoc")) for path in paths):
        return Skipped(_origin(revert), "it gives no reason, and changes only documents")
    hashes = [name[:12] for name in (*revert.original_hashes, revert.commit.hash)]
    reason = whole_sentences(redacted(revert.reason), _REASON_WIDTH) or NO_REASON
    kept = list(dict.fromkeys(paths))[:_MOST_PATHS]
    paths_now = (head.path_now(path) or whereabouts.renamed_to(path) or path for path in kept)
    memory = Memory(
        title=redacted(title_of(revert, paths)),
        body=reason,
        kind="attempt",
        paths=tuple(dict.fromkeys(paths_now)),
        against=(*(f"+ {line.code}" for line in added), *(f"- {line.code}" for line in removed)),
        evidence=tuple(f"commit:{name}" for name in dict.fromkeys(hashes)),
    )
    return Draft(SOURCE, revert.commit.hash, _origin(revert), memory, day=revert.commit.date)


def _origin(revert: Revert) -> str:
    return f"revert {revert.commit.hash[:12]}"


def _landed_again(revert: Revert, again: Commit) -> Skipped:
    return Skipped(_origin(revert), f"it was landed again in {again.hash[:12]}")
