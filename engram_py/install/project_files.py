"""Finding and reading the project's settings files, whose links a stranger may have made."""

import os
from contextlib import suppress

from engram_py.git.command import ask_git
from engram_py.git.repository import Repository
from engram_py.install.edits import contents
from engram_py.model.errors import EngramError

_MOST_BYTES = 2**20
_LONGEST_LINK = 255
_MOST_LINKS = 8


def real_name(repository: Repository, name: str) -> str:
    """The file that `name` leads to, from the root. Editing that one keeps the links intact."""
    path = repository.path(name)
    for _ in range(_MOST_LINKS):
        path = os.path.realpath(path)
        inside = repository.relative(path)
        if inside is None or ".git" in inside.lower().split("/"):
            raise EngramError(
                f"{name} leads through a link to {path}, outside the project's files",
                hint="Replace the link with a real file or folder, or wire this host by hand.",
            )
        if not os.path.lexists(path):
            return inside
        if not os.path.isfile(path) or os.path.getsize(path) > _MOST_BYTES:
            raise EngramError(f"{name} is not a regular file of up to 1 MB", hint="Move it away.")
        target = _placeholder_target(repository, inside)
        if target is None:
            return inside
        path = os.path.join(os.path.dirname(path), target)
    raise EngramError(f"{name} is a loop of links", hint="Replace it with a real file.")


def peek(repository: Repository, name: str) -> str:
    """The file's text, or nothing if it is missing or out of bounds."""
    with suppress(EngramError):
        return to_text(contents(repository.path(real_name(repository, name))) or b"")
    return ""


def to_text(data: bytes) -> str:
    """Bytes that are not UTF-8 survive the round trip."""
    return data.decode("utf-8", "surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _placeholder_target(repository: Repository, name: str) -> str | None:
    """With `core.symlinks` off, git checks a link out as a file that holds its target."""
    path = repository.path(name)
    if not repository.is_git or not 0 < os.path.getsize(path) <= _LONGEST_LINK:
        return None
    data = contents(path) or b""
    if b"\n" in data or b"\0" in data:
        return None
    staged = ask_git(repository, "ls-files", "--stage", "--", name) or ""
    return os.fsdecode(data) if staged.startswith("120000") else None
