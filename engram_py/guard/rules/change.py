"""One trigger against the two sides of one edit: which of its matches are new, and which went."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from engram_py.actions.action import Edit, uncancelled
from engram_py.actions.difference import line_key
from engram_py.guard.rules.exceptions import allowances_on
from engram_py.guard.rules.firing import MARK, Allowance
from engram_py.guard.rules.scanning import Scan, any_between
from engram_py.model.memory import Memory
from engram_py.model.triggers import NEEDS, Trigger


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
        """A comment that exempts a violation on the line above is used up there."""
        for place in (line, line - 1) if line else (line,):
            for found in allowances_on(scan.source, place):
                if found.memory_id == self._memory.id and (place == line or place not in scan.all):
                    return found
        return None

    @cached_property
    def _declares_more(self) -> bool:
        """`pip install a redis` brings in no more of redis than `pip install redis` did."""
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
        """For `needs:A => B`. Rewording a line that was there already adds no new one."""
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
        """One outside every match's block, as an import or an annotation is, serves them all."""
        owned = {
            n for line in self.new.all for n in range(line, self.new.source.block_end(line) + 1)
        }
        added = filter(self._edit.difference.is_new, self._companions(self.new))
        return any(line not in owned for line in added)


def _is_comment(scan: Scan, line: int) -> bool:
    return scan.source.is_comment(line, scan.columns[line])
