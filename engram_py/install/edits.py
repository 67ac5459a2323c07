"""Edits are planned as values, so that they can be shown first and applied all or nothing."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import NamedTuple

from engram_py.model.errors import EngramError, EnvironmentProblem
from engram_py.store.atomic import write_atomically


class FileEdit(NamedTuple):
    """A planned edit, where None means no file. Without a `mode`, permissions are kept."""

    path: str
    before: bytes | None
    after: bytes | None
    mode: int | None = None
    # Git's own files are changed only while holding `PATH.lock`.
    git_lock: bool = False

    @property
    def changes(self) -> bool:
        return self.before != self.after

    def reversed(self) -> "FileEdit":
        return self._replace(before=self.after, after=self.before)


def contents(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise EnvironmentProblem(
            f"cannot read {path}: {error.strerror}", hint="Check its permissions."
        ) from None


def apply_edits(edits: Sequence[FileEdit], scratch: str | None = None) -> None:
    """If one edit fails, those before it are undone. Temporary files go in `scratch`, if it can
    be written, so that a kill leaves none in the working tree.
    """
    if scratch and not os.access(scratch, os.W_OK):
        scratch = None
    undo: list[FileEdit] = []
    try:
        for edit in edits:
            if edit.changes:
                undo.append(_apply(edit, scratch))
    except BaseException:
        for edit in reversed(undo):
            with suppress(EngramError):
                _apply(edit, scratch)
        raise


def _apply(edit: FileEdit, scratch: str | None) -> FileEdit:
    """Returns the edit that undoes this one."""
    try:
        with _git_lock(edit.path) if edit.git_lock else nullcontext():
            if contents(edit.path) != edit.before:
                raise EngramError(f"{edit.path} changed meanwhile", hint="Try again.")
            mode = None if edit.before is None else os.stat(edit.path).st_mode & 0o7777
            if edit.after is None:
                os.unlink(edit.path)
            else:
                write_atomically(edit.path, edit.after, scratch=scratch, mode=edit.mode)
            return edit.reversed()._replace(mode=mode)
    except OSError as error:
        raise EnvironmentProblem(
            f"cannot write {edit.path}: {error.strerror}", hint="Check permissions and free space."
        ) from None


@contextmanager
def _git_lock(path: str) -> Iterator[None]:
    lock = f"{path}.lock"
    try:
        open(lock, "xb").close()
    except FileExistsError:
        raise EnvironmentProblem(
            f"{lock} exists", hint="Let git finish, or delete that file if no git is running."
        ) from None
    try:
        yield
    finally:
        os.unlink(lock)
