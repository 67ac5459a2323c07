"""Wiring agent hosts to engram, and undoing it. Every edit is planned before any is made."""

import difflib
import hashlib
import io
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository
from engram_py.install.edits import FileEdit, apply_edits, contents
from engram_py.install.hosts import HOSTS, Wiring, detected_hosts, named_hosts, wired_hosts
from engram_py.install.json_parts import JsonServer
from engram_py.install.parts import Part
from engram_py.install.project_files import peek, real_name, to_bytes, to_text
from engram_py.model.errors import EngramError
from engram_py.store.atomic import write_atomically

# No path from the root has this prefix.
_RESULT = "/result/"

NOT_ON_PATH = "`engram` is not on PATH, where agent hosts look for it"
PATH_HINT = "Install it with `pipx install` or `uv tool install`, or add its folder to PATH."


class Originals:
    """Files as they were before setup, saved in the git directory so removal can restore them.

    Without them removal still works, but may not restore every byte.
    """

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._path = repository.worktree_state("setup-originals.json")
        self._saved: dict[str, list[str]] = {}
        with suppress(EngramError, ValueError, TypeError):
            self._saved = dict(json.loads(contents(self._path) or b"{}"))
        self._kept = dict(self._saved)

    def note(self, name: str, original: str | None, after_removal: str) -> None:
        if original is None or (original and original == after_removal):
            self._kept.pop(name, None)
        else:
            self._kept[name] = [_digest(after_removal), original]

    def note_result(self, name: str, text: str) -> None:
        self._kept[_RESULT + name] = [_digest(text)]

    def is_our_result(self, name: str, text: str) -> bool:
        """Whether an earlier setup wrote this, which may have been killed before it finished."""
        return self._kept.get(_RESULT + name) == [_digest(text)]

    def restored(self, name: str, after_removal: str) -> str | None:
        """The original if nothing else has changed since; None for a file that should go."""
        self._kept.pop(_RESULT + name, None)
        match self._kept.get(name):
            case [digest, str(original)] if digest == _digest(after_removal):
                return original
        return after_removal or None

    def save(self) -> None:
        if self._kept != self._saved and self._repository.keeps_state:
            with logged(self._repository, "keeping the settings as they were", OSError):
                # Settings can hold other servers' keys.
                write_atomically(self._path, json.dumps(self._kept).encode(), mode=0o600)


def _digest(text: str) -> str:
    return hashlib.sha256(to_bytes(text)).hexdigest()


class Change(NamedTuple):
    """A change to one file, where None means no file."""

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


def set_up(
    repository: Repository, hosts: Sequence[str], *, dry_run: bool, remove: bool
) -> SetupReport:
    chosen = named_hosts(hosts)
    if not chosen:
        chosen = list(HOSTS) if remove else detected_hosts(repository)
    wired = wired_hosts(repository)
    originals = Originals(repository)
    warnings: list[str] = []
    if remove:
        staying = [host for host in wired if host not in chosen]
        planned = list(_removals(repository, chosen, staying, originals))
    else:
        planned = list(_additions(repository, chosen, wired, originals, warnings))
        if not shutil.which("engram"):
            warnings.append(f"{NOT_ON_PATH}. {PATH_HINT}")
    changes = tuple(change for change in planned if change.before != change.after)
    if not dry_run:
        # First, since a retry after a kill can no longer see what the files held.
        originals.save()
        edits = [FileEdit(repository.path(c.file_path), c.before, c.after) for c in changes]
        apply_edits(edits, scratch=repository.git_dir)
        _remove_emptied_folders(repository, changes)
    reported = [host for host in chosen if hosts or not remove or host in wired]
    # A host may want changed hooks approved again.
    changed = {change.file_path for change in changes}
    new = [host for host in chosen if host not in wired or host.settings.hooks_file in changed]
    steps = [f"{host.name}: {host.settings.next_step}" for host in new if not remove]
    names = tuple(host.name for host in reported)
    return SetupReport(names, changes, dry_run, remove, tuple(warnings), tuple(steps))


def unmet_parts(repository: Repository, host: Wiring) -> Iterator[Part]:
    """Return the parts that are missing or out of date."""
    for part in host.parts(repository):
        text = to_text(contents(repository.path(real_name(repository, part.file))) or b"")
        with _errors_naming(part.file):
            is_met = part.added(text) == text
        if not is_met:
            yield part


def _additions(
    repository: Repository,
    chosen: Sequence[Wiring],
    wired: Sequence[Wiring],
    originals: Originals,
    warnings: list[str],
) -> Iterator[Change]:
    in_use = {name for name, _ in _places(repository, wired)}
    wanted = (part for host in chosen for part in host.parts(repository))
    for name, parts in _by_file(repository, wanted).items():
        before = contents(repository.path(name))
        original = text = to_text(before or b"")
        with _errors_naming(name):
            if "\0" in text:
                raise EngramError("it is not UTF-8 text", hint="Save it as UTF-8, then try again.")
            for part in parts:
                text = part.added(text)
            for part in parts:
                if part.removed(text) == text:
                    warnings.append(f"{name} has your own engram {part.role}, left as it is.")
            # A server entry may have been written by hand; our other parts never are.
            only_ours = [part for part in parts if part.role != JsonServer.role]
            is_untouched = name not in in_use and not originals.is_our_result(name, original)
            if is_untouched and _stripped(original, only_ours) == original:
                originals.note(name, None if before is None else original, _stripped(text, parts))
                originals.note_result(name, text)
        yield Change(name, before, to_bytes(text))


def _removals(
    repository: Repository,
    chosen: Sequence[Wiring],
    staying: Sequence[Wiring],
    originals: Originals,
) -> Iterator[Change]:
    kept = _places(repository, staying)
    possible = (part for host in chosen for part in host.possible_parts())
    # A file that holds nothing of ours is no obstacle, even if it is broken.
    present = (part for part in possible if "engram" in peek(repository, part.file))
    for name, parts in _by_file(repository, present).items():
        before = contents(repository.path(name))
        text = to_text(before or b"")
        with _errors_naming(name):
            stripped = _stripped(text, [part for part in parts if (name, part.role) not in kept])
        if stripped != text:
            after = originals.restored(name, stripped)
            yield Change(name, before, None if after is None else to_bytes(after))


def _stripped(text: str, parts: Sequence[Part]) -> str:
    for part in reversed(parts):
        if "engram" in text:
            text = part.removed(text)
    return text


def _by_file(repository: Repository, parts: Iterable[Part]) -> dict[str, list[Part]]:
    """One part for each role, however many hosts and links lead to the file."""
    files: dict[str, dict[str, Part]] = {}
    for part in parts:
        files.setdefault(real_name(repository, part.file), {}).setdefault(part.role, part)
    return {name: list(roles.values()) for name, roles in files.items()}


def _places(repository: Repository, hosts: Sequence[Wiring]) -> set[tuple[str, str]]:
    """The real file and the role of each part that these hosts use."""
    places = set()
    for part in (part for host in hosts for part in host.parts(repository)):
        with suppress(EngramError):
            places.add((real_name(repository, part.file), part.role))
    return places


@contextmanager
def _errors_naming(name: str) -> Iterator[None]:
    try:
        yield
    except EngramError as error:
        message = f"{name}: {error.message}"
        raise EngramError(message, hint=f"{error.hint} No file was changed.") from None


def _remove_emptied_folders(repository: Repository, changes: Sequence[Change]) -> None:
    for change in changes:
        if change.after is None:
            with suppress(OSError):
                for folder in PurePosixPath(change.file_path).parents[:-1]:
                    os.rmdir(repository.path(str(folder)))
