"""What someone is about to do."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from engram_py.model import limits
from engram_py.model.triggers import ADDED, COMMAND, REMOVED, Example

T = TypeVar("T")


class Edit(NamedTuple):
    """`path` is from the repository's root, absolute if it lies outside, or empty if unknown."""

    path: str
    # None when the file changes in a way that we cannot see.
    added: str | None = None
    removed: str = ""
    deletes: bool = False
    # The text that holds those lines: the whole file, where it is known.
    before: str | None = None
    after: str | None = None
    # Where the file was, if the edit moves it too.
    old_path: str = ""
    # One of several edits that stand for a file too large to hold.
    partial: bool = False
    # Its lines were not read, since they are over the limit.
    too_large: bool = False

    @classmethod
    def between(cls, path: str, before: str, after: str) -> "Edit":
        """A line that was only moved or re-indented is neither added nor removed."""
        if len(after) > limits.PAYLOAD_BYTES:
            return cls(path, too_large=True)
        before, after = source_text(path, before), source_text(path, after)
        old, new = _differing(before.splitlines(), after.splitlines())
        added, removed = uncancelled(new, old, squeezed), uncancelled(old, new, squeezed)
        return cls(path, "\n".join(added), "\n".join(removed), False, before, after)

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
        """As much of the old and of the new text as is known."""
        if self.before is None or self.after is None:
            return self.removed, self.added or ""
        return self.before, self.after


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
        """Without the characters that neither SQLite nor a file system takes."""
        edits = [
            edit._replace(
                path=_clean_path(edit.path),
                added=edit.added and clean(edit.added),
                removed=clean(edit.removed),
                before=edit.before and clean(edit.before),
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
    """What is compared when lines are: their spacing does not count."""
    return " ".join(line.split())


def source_text(path: str, text: str) -> str:
    """A file's lines as its author sees them."""
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    if path.endswith(".ipynb"):
        from engram_py.guard.facts.notebooks import cell_text

        return cell_text(text)
    return text


def uncancelled(items: list[T], others: list[T], key: Callable[[T], object]) -> list[T]:
    """The items that are left when each of `others` has been used up on one that is like it."""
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


def _differing(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """Without the lines that both start or end with, which are most of a file."""
    start, end, shortest = 0, 0, min(len(old), len(new))
    while start < shortest and old[start] == new[start]:
        start += 1
    while start + end < shortest and old[-1 - end] == new[-1 - end]:
        end += 1
    return old[start : len(old) - end], new[start : len(new) - end]


def _clean_path(path: str) -> str:
    return clean(path[: limits.PATH_CHARACTERS])
