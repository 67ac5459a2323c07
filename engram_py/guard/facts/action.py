"""What someone is about to do."""

from collections.abc import Sequence
from typing import NamedTuple

from engram_py.model import limits


class Edit(NamedTuple):
    """`path` is from the repository's root, absolute if it lies outside, or empty if unknown."""

    path: str
    # None when the file changes in a way that we cannot see.
    added: str | None = None
    removed: str = ""
    deletes: bool = False

    @classmethod
    def between(cls, path: str, before: str, after: str) -> "Edit":
        """Lines that were there already are not this edit's doing."""
        old, new = before.splitlines(), after.splitlines()
        kept = set(map(str.strip, old)).intersection(map(str.strip, new))
        added, removed = (
            "\n".join(s for s in side if s.strip() not in kept) for side in (new, old)
        )
        return cls(path, added, removed)


class Action(NamedTuple):
    text: str = ""
    command: str = ""
    edits: Sequence[Edit] = ()
    # Files that `text` or `command` is said to change.
    files: Sequence[str] = ()
    # Where the command runs; the repository's root if empty.
    cwd: str = ""

    def cleaned(self) -> "Action":
        """Without the characters that neither SQLite nor a file system takes."""
        edits = [
            e._replace(path=_clean_path(e.path), added=e.added and clean(e.added))
            for e in self.edits
        ]
        files = list(map(_clean_path, self.files))
        return Action(clean(self.text), clean(self.command), edits, files, _clean_path(self.cwd))


def clean(text: str) -> str:
    return text.replace("\0", " ").encode(errors="replace").decode()


def _clean_path(path: str) -> str:
    return clean(path[: limits.PATH_CHARACTERS])
