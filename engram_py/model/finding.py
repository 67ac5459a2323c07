"""Something wrong or doubtful in the store, with its remedy."""

from typing import Any, NamedTuple

ERROR = "error"
WARNING = "warning"


class Finding(NamedTuple):
    code: str
    severity: str
    message: str
    hint: str
    file_path: str | None = None
    line: int | None = None
    ids: tuple[int, ...] = ()

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file_path, self.line) if part)
        return f"{place + ': ' if place else ''}{self.message}. {self.hint}"

    @property
    def brief(self) -> str:
        """Without the file, where the message already names the memories."""
        return f"{self.message}. {self.hint}" if self.ids else str(self)

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"ids": list(self.ids)}
