"""Checking a memory's conditions against one set of files. What cannot be read does not hold."""

import os
import posixpath
import zlib
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from engram_py.git.repository import Repository
from engram_py.model.conditions import Condition, malformed
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.recall.retry.files import Files
from engram_py.recall.retry.lockfiles import Lockfile, folded, is_comparable, lockfiles_among
from engram_py.store.decoding import decode
from engram_py.store.remembered import recall, remember
from engram_py.text.globs import fixed_part
from engram_py.text.lines import clip

_MOST_NAMED = 2


def checkable(written: str) -> Condition:
    """Parse and normalise a condition. Raises if it could never be checked."""
    condition = Condition.parse(written)
    if condition.type == "package":
        if not all(is_comparable(*comparison) for comparison in condition.comparisons):
            raise malformed(written, "has a version that cannot be compared")
        return condition
    path = posixpath.normpath(condition.subject.replace("\\", "/"))
    if path.partition("/")[0] in ("", ".", "..") or "*" in path or "?" in path:
        raise malformed(written, "must name one file or folder inside the repository")
    return condition._replace(subject=path)


class Checker:
    def __init__(self, files: Files, *, remember_in: Repository | None = None) -> None:
        self._files = files
        self._remember_in = remember_in
        self._text = cache(lambda path: decode(files.read(path))[0])
        self._locked = cache(self._read_lockfile)

    def reason(self, memory: Memory) -> str:
        """Return why all the memory's retry conditions hold; empty if one does not."""
        reasons = []
        for written in memory.retry_when:
            try:
                reason = self._why_it_holds(checkable(written), memory.places)
            except (EngramError, OSError, ValueError):
                return ""
            if not reason:
                return ""
            reasons.append(reason)
        return "; ".join(reasons)

    def obstacles(self, memory: Memory) -> Iterator[str]:
        """Yield a sentence for each of its conditions that these files could never meet."""
        for written in memory.retry_when:
            try:
                condition = checkable(written)
                if condition.type != "package":
                    continue
                if self._deciding(condition.subject, memory.places):
                    self._why_locked(condition, memory.places)
                    continue
                why = f"no lockfile that engram reads locks {condition.subject}"
            except (EngramError, OSError, ValueError) as error:
                why = f"its lockfile or locked version cannot be read ({clip(str(error), 80)})"
            yield f"the retry condition {clip(written, 60)} cannot be checked: {why}"

    def _why_it_holds(self, condition: Condition, places: Sequence[str]) -> str:
        if condition.type == "package":
            return self._why_locked(condition, places)
        if self._files.has(condition.subject):
            return f"{condition.subject} exists" if condition.type == "exists" else ""
        return f"{condition.subject} is missing" if condition.type == "missing" else ""

    def _why_locked(self, condition: Condition, places: Sequence[str]) -> str:
        """Return why all locked versions meet the condition, or ''. An old copy may matter too."""
        found = []
        for lockfile in self._deciding(condition.subject, places):
            compare = lockfile.format.ecosystem.compare
            versions = sorted(self._versions(lockfile, condition.subject))
            if not all(compare(v, *wanted) for v in versions for wanted in condition.comparisons):
                return ""
            found.append(f"{clip(', '.join(versions), 80)} in {lockfile.path}")
        if not found:
            return ""
        where = " and ".join(found[:_MOST_NAMED])
        return f"{condition.subject} is {where}, which meets {condition.versions}"

    @cached_property
    def _by_ecosystem(self) -> list[list[Lockfile]]:
        groups: dict[str, list[Lockfile]] = {}
        for lockfile in lockfiles_among(self._files.paths):
            groups.setdefault(lockfile.format.ecosystem.name, []).append(lockfile)
        return list(groups.values())

    def _deciding(self, name: str, places: Sequence[str]) -> list[Lockfile]:
        """Return the lockfiles that lock the package and cover the memory's paths.

        Failing that, use every lockfile with the package in ecosystems where none covers them.
        """
        serving, elsewhere = [], []
        for lockfiles in self._by_ecosystem:
            near = [found for place in places for found in _serving(lockfiles, place)]
            serving += near
            elsewhere += [] if near else lockfiles
        chosen = [found for found in dict.fromkeys(serving) if self._versions(found, name)]
        return chosen or [found for found in elsewhere if self._versions(found, name)]

    def _versions(self, lockfile: Lockfile, name: str) -> set[str]:
        # Looking for the name's words is far quicker than parsing a file that lacks them.
        text = self._text(lockfile.path).lower()
        if not all(word in text for word in folded(name).split("-")):
            return set()
        return set(self._locked(lockfile).get(lockfile.format.ecosystem.normalised(name), ()))

    def _read_lockfile(self, lockfile: Lockfile) -> dict[str, list[str]]:
        """Parse a lockfile, cached until it changes: a large one takes longer than a whole hook."""
        text = self._text(lockfile.path)
        if not self._remember_in:
            return lockfile.locked(text)
        name = f"lockfiles/{zlib.crc32(os.fsencode(lockfile.path)):08x}.json"
        key = f"{lockfile.path} {len(text)} {zlib.crc32(text.encode())}"
        locked: dict[str, list[str]] | None = recall(self._remember_in, name, key)
        if locked is None:
            locked = lockfile.locked(text)
            remember(self._remember_in, name, locked, {}, key)
        return locked


def _serving(lockfiles: list[Lockfile], place: str) -> Iterator[Lockfile]:
    """Yield the lockfiles in the nearest folder above `place`, and those beneath `place`."""
    inside = f"{fixed_part(place)}/".lstrip("/")
    above = [found.folder for found in lockfiles if inside.startswith(found.folder)]
    nearest = max(above, key=len, default=None)
    for found in lockfiles:
        if found.folder == nearest or found.folder.startswith(inside):
            yield found
