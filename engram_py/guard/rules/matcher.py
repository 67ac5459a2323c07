"""Triggers against edits. Guard, `check`, `backtest` and the check of a result all use this.

Every type works alike: find what goes against it in a file's new text, and leave out what was there
before, or has only come from another file.
"""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from itertools import islice

from engram_py.actions.action import Edit, uncancelled
from engram_py.actions.difference import line_key
from engram_py.actions.gather import in_store
from engram_py.git.repository import Repository
from engram_py.guard.rules.exceptions import allowances_on
from engram_py.guard.rules.firing import (
    MARK,
    NOTHING_KNOWN,
    Allowance,
    Findings,
    Firing,
    Setting,
    Unchecked,
)
from engram_py.guard.rules.patterns import holds_in_any_case
from engram_py.guard.rules.regexes import Regexes, Unreadable
from engram_py.guard.rules.scanning import Scan, any_between
from engram_py.guard.rules.source import Source
from engram_py.model.memory import Memory
from engram_py.model.triggers import EDIT_TYPES, NEEDS, SCOPED_TYPES, Trigger
from engram_py.text.globs import covers, in_scope

# These bound the memory that a trigger takes when it matches every line of a huge file.
_MOST_MATCHES = 20_000
_LONGEST_LINE = 300


def match(
    repository: Repository,
    memories: Iterable[Memory],
    edits: Iterable[Edit],
    setting: Setting = NOTHING_KNOWN,
    *,
    most: int = 200,
    seconds: float = float("inf"),
) -> Findings:
    """`edits` may be a stream. Each trigger gives at most `most` firings."""
    regexes, deadline = Regexes(), time.process_time() + seconds
    rules = [
        _Rule(repository, memory, written, regexes)
        for memory in memories
        for written in memory.triggers
        if (trigger := Trigger.parse(written)).pattern and trigger.type in EDIT_TYPES
        if setting.lets_fire(trigger)
    ]
    # With one edit, nothing can have come from another file, so the search may stop early.
    enough = most if isinstance(edits, list) and len(edits) == 1 else None
    for edit in edits if rules else ():
        before, after = edit.sides
        sides = Source(edit.old_path or edit.path, before), Source(edit.path, after)
        for rule in rules:
            rule.read(edit, *sides, enough, is_late=time.process_time() > deadline)
    firings = [firing for rule in rules for firing in islice(rule.firings(), most)]
    return Findings(firings, [rule.unchecked for rule in rules if rule.unchecked])


class _Rule:
    """One trigger, and what it has found so far."""

    def __init__(
        self, repository: Repository, memory: Memory, written: str, regexes: Regexes
    ) -> None:
        self._repository, self._memory, self._written = repository, memory, written
        self._trigger, self._regexes = Trigger.parse(written), regexes
        # Other types apply everywhere but in the files that are left out.
        is_scoped = self._trigger.type in SCOPED_TYPES
        self._scope = tuple(path for path in memory.paths if is_scoped or path.startswith("!"))
        self._gained: list[Firing] = []
        self._lost: list[Firing] = []
        self.unchecked: Unchecked | None = None

    def read(self, edit: Edit, old: Source, new: Source, enough: int | None, is_late: bool) -> None:
        try:
            if self._trigger.type == "edit":
                self._read_path(edit, edit.path, edit.deletes)
                if old.path != new.path:
                    self._read_path(edit, old.path, deletes=True)
            elif self._applies_to(old.path) or (
                old.path != new.path and self._applies_to(new.path)
            ):
                self._require_readable(edit, is_late)
                self._read_lines(edit, old, new, enough)
        except Unreadable as why:
            self._doubt(edit.path, str(why))

    def firings(self) -> Iterator[Firing]:
        if not self._trigger.takes_away:
            yield from uncancelled(self._gained, self._lost, lambda one: line_key(one.text))
            return
        # A line that is quoted in a file of another kind has not moved there.
        lost = uncancelled(self._lost, self._gained, _line_and_kind)
        if self._trigger.type != "removes":
            yield from lost
            return
        gained = Counter(one.path for one in uncancelled(self._gained, self._lost, _line_and_kind))
        by_file = defaultdict(list)
        for firing in lost:
            by_file[firing.path].append(firing)
        yield from (found[0] for path, found in by_file.items() if len(found) > gained[path])

    def _doubt(self, path: str, why: str) -> None:
        self.unchecked = self.unchecked or Unchecked(self._memory, self._written, path, why)

    def _applies_to(self, path: str) -> bool:
        """Whether the file is in scope. The store never is, since its files quote the rules."""
        is_within = partial(_in_scope, self._scope, path)
        return not path or (not in_store(path) and holds_in_any_case(is_within, self._repository))

    def _read_path(self, edit: Edit, path: str, deletes: bool) -> None:
        def is_named(spelled: Callable[[str], str]) -> bool:
            pattern, file = spelled(self._trigger.pattern), spelled(path)
            return covers(pattern, file) or (deletes and covers(file, pattern))

        if self._trigger.removed and not deletes:
            return
        if path and in_scope(self._scope, path) and holds_in_any_case(is_named, self._repository):
            unless = self._trigger.unless
            found = self._lost if self._trigger.removed else self._gained
            if len(found) < _MOST_MATCHES and not (unless and self._regexes.finds(unless, path)):
                first = 0 if deletes else min(edit.difference.added, default=-1) + 1
                found.append(Firing(self._memory, self._written, path, first))

    def _require_readable(self, edit: Edit, is_late: bool) -> None:
        if edit.too_large and (self._trigger.takes_away or not edit.deletes):
            raise Unreadable("the change is too large to read")
        if is_late:
            raise Unreadable("time ran out")
        if len(self._gained) >= _MOST_MATCHES <= len(self._lost):
            raise Unreadable("it matches too many lines to compare")

    def _read_lines(self, edit: Edit, old: Source, new: Source, enough: int | None) -> None:
        trigger = self._trigger
        if not self._applies_to(old.path):  # a file that moves in brings all its lines
            old, edit = Source(old.path, ""), edit._replace(before="")
        if edit.first_line is not None and trigger.type == "code":
            if new.lines_holding([clue] for clue in trigger.clues):
                raise Unreadable("the file is too large to parse")
            return
        change = Change(
            self._memory,
            trigger,
            edit,
            Scan(trigger, old, self._regexes),
            Scan(trigger, new, self._regexes),
        )

        def firing(scan: Scan, line: int, allowance: Allowance | None = None) -> Firing:
            number = line + 1 + (edit.first_line or 0)
            text = scan.source.lines[line][:_LONGEST_LINE]
            return Firing(self._memory, self._written, edit.path, number, text, allowance)

        if trigger.takes_away or enough is None:
            lost = islice(change.lost(), _MOST_MATCHES - len(self._lost))
            self._lost += [firing(change.old, line) for line in lost]
        gained = change.replacements() if trigger.takes_away else change.gained()
        for line in gained:
            if line in change.new.doubts:
                self._doubt(edit.path, change.new.doubts[line])
                continue
            if len(self._gained) >= _MOST_MATCHES:
                break
            self._gained.append(firing(change.new, line, change.allowance(change.new, line)))
            if (
                enough
                and not trigger.takes_away
                and sum(not f.allowance for f in self._gained[-enough:]) >= enough
            ):
                break


def _line_and_kind(firing: Firing) -> tuple[str, str]:
    return line_key(firing.text), os.path.splitext(firing.path)[1]


@lru_cache(maxsize=512)  # many triggers have the same paths
def _in_scope(scope: tuple[str, ...], path: str, spelled: Callable[[str], str]) -> bool:
    return in_scope(list(map(spelled, scope)), spelled(path))


class Change:
    def __init__(self, memory: Memory, trigger: Trigger, edit: Edit, old: Scan, new: Scan) -> None:
        self._memory, self._trigger, self._edit = memory, trigger, edit
        self.old, self.new = old, new

    def gained(self) -> Iterable[int]:
        """The lines that go against the trigger now, and did not before."""
        if self._trigger.type == "package" and not self._declares_more:
            return ()
        if self._trigger.type == "needs":
            return self._without_companions()
        return filter(self._is_newly_wrong, self.new.lines())

    def lost(self) -> Iterator[int]:
        for line in self.old.lines():
            is_gone = self._edit.difference.is_gone(line) and line not in self.old.doubts
            if is_gone and (self._trigger.takes_away or not self.allowance(self.old, line)):
                yield line

    def replacements(self) -> Iterator[int]:
        """New lines that may make up for lost ones. A comment makes up for no code."""
        for line in self.new.lines():
            if self._edit.difference.is_new(line) and (
                not _is_comment(self.new, line)
                or any(_is_comment(self.old, n) for n in self.lost())
            ):
                yield line

    def allowance(self, scan: Scan, line: int) -> Allowance | None:
        """Return the exception on this line, or on the line above unless that is a violation."""
        for place in (line, line - 1) if line else (line,):
            for found in allowances_on(scan.source, place):
                if found.memory_id == self._memory.id and (place == line or place not in scan.all):
                    return found
        return None

    @cached_property
    def _declares_more(self) -> bool:
        """Whether the edit adds a declaration: `pip install redis` to `... a redis` adds none."""
        is_conditional = self._trigger.needs or self._trigger.unless or MARK in self._edit.before
        return bool(self.new.declared) and bool(
            is_conditional or uncancelled(self.new.declared, self.old.declared, line_key)
        )

    def _is_newly_wrong(self, line: int) -> bool:
        """A line that stays may go wrong by a change around it, or by losing its exception."""
        if not self.old.source.text:
            return True
        origin = self._edit.difference.origin(line)
        if origin is None:
            return self._edit.difference.is_new(line)
        if origin in self.old.all:
            return bool(self.allowance(self.old, origin)) and not self.allowance(self.new, line)
        return self.old.source.lines[origin].strip() == self.new.source.lines[line].strip()

    def _without_companions(self) -> list[int]:
        """Return new matches of A that lack B, for `needs:A => B`. A reworded line is not new."""
        alone = self._alone(self.new)
        were_alone = self._alone(self.old) if alone else set()
        if len(alone) <= len(were_alone) or self._gains_a_shared_companion():
            return []
        return [n for n in sorted(alone) if self._edit.difference.origin(n) not in were_alone]

    def _companions(self, scan: Scan) -> list[int]:
        companion = self._trigger.pattern.partition(NEEDS)[2].strip()
        return sorted(line for line, _ in scan.holding(companion))

    def _alone(self, scan: Scan) -> set[int]:
        """The matches without a companion in the block that they open."""
        companions, end = self._companions(scan), scan.source.block_end
        return {n for n in scan.all if not companions or not any_between(companions, n, end(n))}

    def _gains_a_shared_companion(self) -> bool:
        """Whether the edit adds a companion outside every match's block, which serves them all.

        An import or an annotation is such a companion.
        """
        owned = {
            n for line in self.new.all for n in range(line, self.new.source.block_end(line) + 1)
        }
        added = filter(self._edit.difference.is_new, self._companions(self.new))
        return any(line not in owned for line in added)


def _is_comment(scan: Scan, line: int) -> bool:
    return scan.source.is_comment(line, scan.columns[line])
