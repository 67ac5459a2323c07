"""The inputs and results of matching triggers."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from engram_py.actions.difference import line_key
from engram_py.model.memory import Memory
from engram_py.model.triggers import Trigger
from engram_py.text.globs import covers

# The keyword that starts an exception's comment or trailer.
MARK = "engram-allow"


class Allowance(NamedTuple):
    memory_id: int
    reason: str
    path: str = ""
    # From 1.
    line: int = 0


class Firing(NamedTuple):
    memory: Memory
    # As written in the memory.
    trigger: str
    path: str = ""
    # From 1; 0 for a command or a whole file. A removed line has its old number.
    line: int = 0
    text: str = ""
    # The exception that lets it pass.
    allowance: Allowance | None = None

    @property
    def key(self) -> tuple[str, str, str, str]:
        """The same for the same violation, wherever in its file it moves."""
        return self.memory.file_path, self.trigger, self.path, line_key(self.text)

    @property
    def is_reminder(self) -> bool:
        return Trigger.parse(self.trigger).remind

    @property
    def is_about_the_commit(self) -> bool:
        """Whether an exception needs a commit trailer, because there is no line to comment on."""
        trigger = Trigger.parse(self.trigger)
        return trigger.type == "edit" or trigger.takes_away or bool(trigger.with_file)


class Unchecked(NamedTuple):
    memory: Memory
    trigger: str
    path: str
    why: str


class Setting(NamedTuple):
    """Context that only some callers have. A trigger that needs missing context does not fire."""

    # Every file of the whole change, for `with`.
    changed: Callable[[], Collection[str]] | None = None
    # Whether a command like this has succeeded since the files last changed, for `after`.
    has_run: Callable[[str], bool] | None = None

    def lets_fire(self, trigger: Trigger) -> bool:
        if trigger.with_file and (
            not self.changed or any(covers(trigger.with_file, path) for path in self.changed())
        ):
            return False
        return not trigger.after or bool(self.has_run and not self.has_run(trigger.after))


NOTHING_KNOWN = Setting()


class Findings(NamedTuple):
    firings: list[Firing]
    unchecked: list[Unchecked]
