"""One trigger against edits.

Every type works alike: find its matches in a file's old text and in its new, and cancel those
that are in both, or that only changed file. What is left was added or removed.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from engram_py.git.repository import Repository
from engram_py.guard.facts.action import Edit, squeezed, uncancelled
from engram_py.guard.facts.gather import in_store
from engram_py.guard.rules.patterns import (
    folded,
    holds_in_any_case,
    lines_with,
    names_package,
    package_clue,
)
from engram_py.model.memory import Memory
from engram_py.model.paths import covers, in_scope
from engram_py.model.triggers import NEEDS, SCOPED_TYPES, Trigger

# These bound the memory that a trigger takes when it matches every line of a huge file.
_MOST_MATCHES = 20_000
LONGEST_LINE = 300


class Firing(NamedTuple):
    trigger: str
    path: str = ""
    # The added line that fired it; for `removes:`, the removed one.
    line: str = ""


class _Match(NamedTuple):
    path: str
    first_line: str
    # Equal for matches that differ only in spacing.
    digest: int


class Watch:
    def __init__(self, memory: Memory, written: str, repository: Repository) -> None:
        self.memory = memory
        self.written = written
        self.trigger = Trigger.parse(written)
        # The first file that could not be judged in full, and why.
        self.doubt: tuple[str, str] | None = None
        self._repository = repository
        # Other types apply everywhere but in the files that are left out.
        is_scoped = self.trigger.type in SCOPED_TYPES
        self._scope = tuple(path for path in memory.paths if is_scoped or path.startswith("!"))
        self._subject, self._companion = self.trigger.pattern, ""
        if self.trigger.type == "needs":
            self._subject, _, companion = self._subject.partition(NEEDS)
            self._companion = companion.strip()
        is_package = self.trigger.type == "package"
        self._clue = package_clue(self._subject) if is_package else self.trigger.clue
        self._added: list[_Match] = []
        self._removed: list[_Match] = []
        # By file, how many more lines hold what `needs:` asks for.
        self._companions: Counter[str] = Counter()

    def read(self, edit: Edit) -> None:
        old_path = edit.old_path or edit.path
        if self.trigger.type == "edit":
            self._read_path(edit.path, edit.deletes)
            if old_path != edit.path:
                self._read_path(old_path, deletes=True)
            return
        before, after = edit.sides
        old = [_match(edit.path, text) for text in self._find(old_path, before, edit.partial)]
        new = [_match(edit.path, text) for text in self._find(edit.path, after, edit.partial)]
        if old or new:
            self._added += _without(new, old)[: _MOST_MATCHES - len(self._added)]
            self._removed += _without(old, new)[: _MOST_MATCHES - len(self._removed)]
        if len(self._added) == len(self._removed) == _MOST_MATCHES:
            self.doubt = self.doubt or (edit.path, "it matches too many lines to compare")
        if self._companion and (new or edit.partial):
            self._companions[edit.path] += len(lines_with(self._companion, after))
            self._companions[edit.path] -= len(lines_with(self._companion, before))

    def firings(self) -> Iterator[Firing]:
        added = _by_file(_without(self._added, self._removed))
        removed = _by_file(_without(self._removed, self._added))
        for path in dict.fromkeys([*added, *removed]):
            for match in self._offending(path, added[path], removed[path]):
                yield Firing(self.written, path, match.first_line)

    def _offending(self, path: str, added: list[_Match], removed: list[_Match]) -> list[_Match]:
        if self.trigger.type == "removes":
            return removed[:1] if len(removed) > len(added) else []
        if self.trigger.type == "needs":
            gained = self._companions[path]
            # Rewording a line that was there already, as in a rename, adds no new one.
            is_new = len(added) > len(removed) or gained < 0
            return added[:1] if self._companion and is_new and gained <= 0 else []
        if self.trigger.type == "code":
            # A block that was only changed inside still has its first line.
            return uncancelled(added, removed, lambda match: squeezed(match.first_line))
        return list(dict.fromkeys(added))

    def _read_path(self, path: str, deletes: bool) -> None:
        def is_named(spelled: Callable[[str], str]) -> bool:
            pattern, file = spelled(self._subject), spelled(path)
            return covers(pattern, file) or (deletes and covers(file, pattern))

        if path and in_scope(self._scope, path) and holds_in_any_case(is_named, self._repository):
            self._added.append(_match(path, ""))

    def _find(self, path: str, text: str, partial: bool) -> list[str]:
        if not text or not self.applies_to(path) or self._clue not in folded(text):
            return []
        if self.trigger.type == "package":
            from engram_py.guard.facts.packages import declarations

            found = declarations(path, text, self._clue)
            return [source for name, source in found if names_package(self._subject, name)]
        if self.trigger.type != "code":
            return lines_with(self._subject, text)
        from engram_py.guard.rules import structure

        if not structure.may_match(self._subject, path, text):
            return []
        if partial:
            self.doubt = self.doubt or (path, "the file is too large to parse")
            return []
        return [match.text for match in structure.matches_in(self._subject, path, text)]

    def applies_to(self, path: str) -> bool:
        """Never to the store, since its files quote the rules."""
        is_within = partial(_in_scope, self._scope, path)
        return not path or (not in_store(path) and holds_in_any_case(is_within, self._repository))


@lru_cache(maxsize=512)  # many triggers have the same paths
def _in_scope(scope: tuple[str, ...], path: str, spelled: Callable[[str], str]) -> bool:
    return in_scope(list(map(spelled, scope)), spelled(path))


def _match(path: str, text: str) -> _Match:
    return _Match(path, text.partition("\n")[0][:LONGEST_LINE], hash(squeezed(text)))


def _without(matches: list[_Match], others: list[_Match]) -> list[_Match]:
    return uncancelled(matches, others, lambda match: match.digest)


def _by_file(matches: list[_Match]) -> defaultdict[str, list[_Match]]:
    files = defaultdict(list)
    for match in matches:
        files[match.path].append(match)
    return files
