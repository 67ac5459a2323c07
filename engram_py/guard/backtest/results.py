"""What a backtest finds."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from engram_py.model.entry import Entry

# Takes a stage's name and items, and yields the items, optionally showing progress.
ShowProgress = Callable[[str, Sequence[Any]], Iterable[Any]]


class FailedExample(NamedTuple):
    # `against` or `fine`.
    field: str
    example: str
    reason: str


class MatchingLine(NamedTuple):
    trigger: str
    path: str
    line: int
    text: str


class StoppedCommit(NamedTuple):
    commit: str
    subject: str
    triggers: list[str]
    # The first place where one of the triggers fired.
    path: str
    text: str


class Backtest(NamedTuple):
    entry: Entry
    failed_examples: Sequence[FailedExample] = ()
    lines: Sequence[MatchingLine] = ()
    commits: Sequence[StoppedCommit] = ()
    commits_tested: int = 0
    # About triggers that can match nothing.
    warnings: Sequence[str] = ()

    @property
    def id(self) -> int:
        return self.entry.id

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.entry.title,
            "failed_examples": [failed._asdict() for failed in self.failed_examples],
            "lines": [line._asdict() for line in self.lines],
            "commits": [commit._asdict() for commit in self.commits],
            "commits_tested": self.commits_tested,
            "warnings": list(self.warnings),
        }
