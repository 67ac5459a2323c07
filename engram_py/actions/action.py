"""What someone is about to do."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from engram_py.model import limits
from engram_py.model.triggers import ADDED, COMMAND, REMOVED, Example

if TYPE_CHECKING:
    from engram_py.actions.difference import Difference

T = TypeVar("T")


class Edit(NamedTuple):
    """`path` is from the repository's root, absolute if it lies outside, or empty if unknown."""

    path: str
    # As much of the file as is known. `after` is None when it changes in a way that we cannot see.
    after: str | None = None
    before: str = ""
    deletes: bool = False
    # Where the file was, if the edit moves it too.
    old_path: str = ""
    # For one of several edits that stand for a file too large to hold: the line that it starts on.
    first_line: int | None = None
    # Its lines were not read, since they are over a limit.
    too_large: bool = False

    @classmethod
    def between(cls, path: str, before: str, after: str) -> "Edit":
        is_too_large = len(after) > limits.PAYLOAD_BYTES
        return cls(path, too_large=True) if is_too_large else cls(path, after, before)

    @classmethod
    def replacing(
        cls, path: str, present: str, replacements: Sequence[tuple[str, str, bool]]
    ) -> "Edit":
        """Each replacement is an old text, a new one, and whether it is made everywhere.

        The edit is of the whole file if that holds each old text, and otherwise of those alone.
        """
        before = after = present.replace("\r\n", "\n")
        for old, new, everywhere in replacements:
            if not old or old not in after:
                olds, news, _ = zip(*replacements, strict=True)
                return cls.between(path, "\n".join(olds), "\n".join(news))
            after = after.replace(old, new, -1 if everywhere else 1)
        return cls.between(path, before, after)

    @property
    def sides(self) -> tuple[str, str]:
        """The old and the new text, as their author sees them."""
        return source_text(self.path, self.before), source_text(self.path, self.after or "")

    @property
    def difference(self) -> "Difference":
        return _difference(*self.sides)

    @property
    def added(self) -> str:
        return "\n".join(self.difference.added.values())

    @property
    def removed(self) -> str:
        return "\n".join(self.difference.removed.values())


@lru_cache(maxsize=2)  # each rule in turn asks about the same edit
def _difference(before: str, after: str) -> "Difference":
    from engram_py.actions.difference import Difference

    return Difference(before, after)


class Action(NamedTuple):
    text: str = ""
    command: str = ""
    edits: Sequence[Edit] = ()
    # Files that `text` or `command` is said to change.
    files: Sequence[str] = ()
    # Where the command runs; the repository's root if empty.
    cwd: str = ""
    powershell: bool = False

    @classmethod
    def of_example(cls, written: str, path: str = "") -> "Action":
        """What an `against` or `fine` example describes, as if it were done to `path`."""
        form, text = Example.parse(written)
        if form == COMMAND:
            return cls(command=text)
        if form == ADDED:
            return cls(edits=[Edit(path, text)])
        if form == REMOVED:
            return cls(edits=[Edit(path, "", text)])
        return cls(text=text)

    def cleaned(self) -> "Action":
        """Return the action without the characters that SQLite or a file system rejects."""
        edits = [
            edit._replace(
                path=_clean_path(edit.path),
                before=clean(edit.before),
                after=edit.after and clean(edit.after),
            )
            for edit in self.edits
        ]
        return self._replace(
            text=clean(self.text),
            command=clean(self.command),
            edits=edits,
            files=list(map(_clean_path, self.files)),
            cwd=_clean_path(self.cwd),
        )


def clean(text: str) -> str:
    return text.replace("\0", " ").encode(errors="replace").decode()


def squeezed(line: str) -> str:
    return " ".join(line.split())


@lru_cache(maxsize=4)
def source_text(path: str, text: str) -> str:
    """A file's lines as its author sees them."""
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    if path.endswith(".ipynb"):
        return cell_text(text)
    return text


def uncancelled(items: list[T], others: list[T], key: Callable[[T], object]) -> list[T]:
    """Return the multiset difference `items - others`, comparing by `key`."""
    if not items or not others:
        return items
    unused = Counter(map(key, others))
    left = []
    for item in items:
        if unused[likeness := key(item)]:
            unused[likeness] -= 1
        else:
            left.append(item)
    return left


def _clean_path(path: str) -> str:
    return clean(path[: limits.PATH_CHARACTERS])


def cell_text(text: str) -> str:
    """Return the cell sources of a whole or partial notebook. Other text is returned as it is."""
    with suppress(ValueError, RecursionError, TypeError, KeyError):
        return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return "\n".join(map(_unquoted, text.split("\n")))


def _unquoted(line: str) -> str:
    written = line.strip().removesuffix(",")
    with suppress(ValueError):
        if written.startswith('"'):
            return str(json.loads(written)).removesuffix("\n")
    return line
