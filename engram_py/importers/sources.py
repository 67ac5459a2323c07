"""Finding, naming and reading the originals, never through a symlink."""

import os
from collections.abc import Iterator

from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.decoding import decode, without_paste_marks
from engram_py.store.folder import read_regular_file

EXTERNAL = "external:"
# More than a memory may hold, since embedded images are left behind.
_MOST_MEGABYTES = 10


def located(repository: Repository, path: str) -> str:
    """`path` in its one true spelling; raises if it may not be imported."""
    path = os.path.normpath(path)
    if not os.path.lexists(path):
        raise EngramError(f"{path} does not exist", hint="Give a Markdown file or a folder.")
    if link := linked_part(repository, path):
        raise EngramError(
            f"{link} is a symlink, and engram follows none", hint="Give the real path."
        )
    path = os.path.realpath(path)
    if f"{repository.relative(path)}/".startswith(f"{MEMORIES_DIR}/"):
        raise EngramError(
            f"{MEMORIES_DIR} is the store itself", hint="Its files need no importing."
        )
    return path


def linked_part(repository: Repository, path: str) -> str | None:
    """A symlink at `path`, or above it inside the repository, where a branch can plant one."""
    part = path
    while (parent := os.path.dirname(part)) != part:
        if os.path.islink(part):
            is_inside = repository.relative(os.path.realpath(parent)) is not None
            if is_inside or part == path:
                return part
        part = parent
    return None


def source_name(repository: Repository, path: str) -> str:
    """Return a name that is the same on every machine, whichever parent folder is imported."""
    folder, name = os.path.split(path)
    inside = repository.relative(folder)
    if inside is not None:
        source = f"{inside}/{name}".lstrip("/")
    elif folder == os.path.realpath(os.path.expanduser("~")):
        source = f"{EXTERNAL}{name}"
    else:
        source = f"{EXTERNAL}{os.path.basename(folder)}/{name}"
    # As a memory file will give it back, or a second import would not recognise it.
    return " ".join(os.fsencode(source).decode(errors="replace").split())


def walk(folder: str) -> Iterator[str]:
    """Everything beneath that is not a folder to enter: files, links and closed folders."""
    pending = [folder]
    while pending:
        current = pending.pop()
        try:
            with os.scandir(current) as entries:
                for entry in entries:
                    if entry.name.startswith(".") or entry.name == "node_modules":
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        yield entry.path
        except OSError:
            yield current


def files_in(folder: str, ending: str) -> Iterator[str]:
    found = walk(folder) if os.path.isdir(folder) else ()
    return (path for path in found if path.lower().endswith(ending))


def markdown_in(folder: str) -> Iterator[str]:
    return (p for p in files_in(folder, ".md") if os.path.basename(p).lower() != "readme.md")


def stem_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def read_text(path: str) -> tuple[str, bool]:
    """The text, and whether its encoding had to be guessed."""
    most = _MOST_MEGABYTES * 1024 * 1024
    try:
        data = read_regular_file(path, most + 1)
    except FileNotFoundError:
        raise UnreadableFile("unreadable", "it has gone", hint="Import again.") from None
    if len(data) > most:
        message = f"the file is over the limit of {_MOST_MEGABYTES} MB"
        raise UnreadableFile("limit", message, hint="Shorten it.")
    text, guessed = decode(data)
    if "\0" in text:
        raise UnreadableFile("encoding", "the file is not text", hint="Save it as UTF-8.")
    return without_paste_marks(text), guessed
