"""What `setup` did, or would do."""

import difflib
import io
from typing import Any, NamedTuple


class Change(NamedTuple):
    """None stands for no file."""

    file_path: str
    before: bytes | None
    after: bytes | None

    @property
    def action(self) -> str:
        if self.before is None:
            return "create"
        return "delete" if self.after is None else "update"

    @property
    def diff(self) -> str:
        old = "/dev/null" if self.before is None else f"a/{self.file_path}"
        new = "/dev/null" if self.after is None else f"b/{self.file_path}"
        lines = difflib.unified_diff(_lines(self.before), _lines(self.after), old, new)
        unended = "\n\\ No newline at end of file\n"
        return "".join(line if line.endswith("\n") else line + unended for line in lines)

    def to_json(self) -> dict[str, Any]:
        return {"file_path": self.file_path, "action": self.action, "diff": self.diff}


class SetupReport(NamedTuple):
    hosts: tuple[str, ...]
    changes: tuple[Change, ...]
    dry_run: bool
    remove: bool
    warnings: tuple[str, ...]
    next_steps: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"changes": [change.to_json() for change in self.changes]}


def _lines(data: bytes | None) -> list[str]:
    return [line.decode("utf-8", "replace") for line in io.BytesIO(data or b"")]
