"""Something wrong or doubtful in the store, with its remedy."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from engram_py.model.remedy import Remedy
from engram_py.text.lines import single_line

ERROR = "error"
WARNING = "warning"

Item = TypeVar("Item")


class Finding(NamedTuple):
    code: str
    severity: str
    message: str
    hint: str
    file_path: str | None = None
    line: int | None = None
    ids: tuple[int, ...] = ()
    # The commands that the hint offers.
    remedies: tuple[Remedy, ...] = ()

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file_path, self.line) if part)
        text = f"{self.message}. {self.hint}"
        return single_line(f"{place}: {text}" if place else text)

    @property
    def brief(self) -> str:
        """The finding's text, without the file if the message already names the memories."""
        return single_line(f"{self.message}. {self.hint}") if self.ids else str(self)

    def to_json(self) -> dict[str, Any]:
        remedies = [[["engram", *words] for words in one.commands] for one in self.remedies]
        return self._asdict() | {"ids": list(self.ids), "remedies": remedies}


class WarnedList(list[Item]):
    """A result with the faults in the store that its own call worked around."""

    warnings: Sequence[Finding] = ()
