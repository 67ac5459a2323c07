"""What a path or a glob should say now that its files have moved."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from engram_py.git.renames import Renames
from engram_py.git.repository import Repository
from engram_py.model.memory import Memory
from engram_py.text.globs import alternatives, bare_path, covers, fixed_part, is_glob, lookup_keys

# A folder counts as renamed if this share of its moved files went to one place.
_AGREEING = 0.75
# The files that went elsewhere are then named one by one, up to this many.
_MOST_STRAYS = 8
# A folder that was deleted but for a few files was not renamed.
_SURVIVING = 1 / 3
_FEW = 4


class Location(NamedTuple):
    """What became of a path: `intact`, `renamed`, `scattered` or `missing`."""

    state: str
    # The patterns to put in its place if it was renamed; where its files are if scattered.
    now: tuple[str, ...] = ()


_INTACT = Location("intact")


class MovedPaths:
    """Follows paths through renames. It caches git's answers, so make one for each command."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._renames = Renames(repository)
        self._locations: dict[tuple[str, int | None], Location] = {}

    def locate(self, written: str, memory: Memory) -> Location:
        """Return what became of one of the memory's paths (without `!`) or `edit:` patterns."""
        pattern = bare_path(written)
        if not pattern or self._repository.relative(fixed_part(pattern)) is None:
            return _INTACT
        if pattern in self._renames.files:
            return _INTACT
        since = self._renames.age_of_memory(memory.file_path, memory.commit)
        if (pattern, since) not in self._locations:
            self._locations[pattern, since] = self._locate_alternatives(pattern, since)
        location = self._locations[pattern, since]
        if location.state != "renamed":
            return location
        # Line numbers and a folder's closing slash stay.
        ending = written.partition(pattern)[2]
        files = self._renames.files
        now = (new if ending == "/" and new in files else new + ending for new in location.now)
        return location._replace(now=tuple(now))

    def _locate_alternatives(self, pattern: str, since: int | None) -> Location:
        whole = self._locate(pattern, since)
        choices = alternatives(pattern)
        if len(choices) == 1 or (whole.state == "renamed" and pattern not in whole.now):
            return whole
        locations = {choice: self._locate(choice, since) for choice in choices}
        if scattered := [
            p
            for location in locations.values()
            if location.state == "scattered"
            for p in location.now
        ]:
            return Location("scattered", tuple(scattered))
        if all(location.state != "renamed" for location in locations.values()):
            return whole
        return Location(
            "renamed",
            tuple(p for old, location in locations.items() for p in location.now or [old]),
        )

    def _locate(self, pattern: str, since: int | None) -> Location:
        staying = self._covered(pattern)
        # Of a place that still has files, only what left after the memory was written counts.
        trails = self._trails(pattern, since) if since else {}
        if not trails and not staying:
            trails = self._trails(pattern, None)
        moves = [(old, new) for old, names in trails.items() for new in names]
        moves = [(old, new) for old, new in moves if not covers(pattern, new)]
        if staying:
            is_halfway = len(moves) > len(staying)
            new_patterns = self._new_patterns(pattern, moves) if is_halfway else ()
            return Location("renamed", (pattern, *new_patterns)) if new_patterns else _INTACT
        if not moves:
            return self._locate_folder_above(pattern, since, had_files=bool(trails))
        if pattern in trails and len(trails[pattern]) == 1:
            return Location("renamed", tuple(trails[pattern]))
        if len(moves) >= _SURVIVING * len(trails) and (
            new_patterns := self._new_patterns(pattern, moves)
        ):
            return Location("renamed", new_patterns)
        return Location("scattered", _homes({new for _, new in moves}))

    def _locate_folder_above(self, pattern: str, since: int | None, had_files: bool) -> Location:
        """A pattern for ignored files, or for files to come, goes where its folder went."""
        fixed = fixed_part(pattern)
        if fixed in self._files_under:
            return _INTACT
        known = [place for place in lookup_keys(fixed)[1:] if self._renames.departures(place)]
        folder = known[-1] if known else pattern
        if (
            folder != pattern
            and folder not in self._files_under
            and (is_glob(pattern) or not had_files)
        ):
            above = self._locate(folder, since)
            if above.state == "renamed":
                return Location("renamed", (above.now[0] + pattern.removeprefix(folder),))
        return _INTACT if os.path.lexists(self._repository.path(fixed)) else Location("missing")

    def _trails(self, pattern: str, since: int | None) -> dict[str, list[str]]:
        """The present names of each file that the pattern covered and that has left."""
        trails = {}
        for departure in self._renames.departures(fixed_part(pattern)):
            path = departure.path
            is_wanted = since is None or departure.age < since
            is_new = path not in trails and path not in self._renames.files
            if is_wanted and is_new and covers(pattern, path):
                trails[path] = self._renames.follow(departure)
        return trails

    def _new_patterns(self, pattern: str, moves: list[tuple[str, str]]) -> tuple[str, ...]:
        """Patterns that cover every moved file and little else; none if that needs a judgement."""
        moved = {new for _, new in moves}
        guesses = {guess for old, new in moves for guess in _rewritten(pattern, old, new)}
        reach = {guess: {path for path in moved if covers(guess, path)} for guess in guesses}
        for guess in sorted(guesses, key=lambda g: (-len(reach[g]), -len(g), g)):
            strays = moved - reach[guess]
            if len(reach[guess]) < _AGREEING * len(moved) or len(strays) > _MOST_STRAYS:
                break
            # Files that were there first were never the memory's concern.
            arrival = max(map(self._renames.age_of_file, reach[guess]))
            others = set(self._covered(guess)) - moved
            if sum(self._renames.age_of_file(path) > arrival for path in others) <= len(moved):
                return (guess, *sorted(strays))
        return ()

    def _covered(self, pattern: str) -> list[str]:
        files = self._files_under.get(fixed_part(pattern), [])
        return [path for path in files if covers(pattern, path)] if is_glob(pattern) else files

    @cached_property
    def _files_under(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._renames.files:
            for place in lookup_keys(path):
                found[place].append(path)
        return found


def _homes(files: set[str]) -> tuple[str, ...]:
    """The files if they are few, and otherwise their outermost folders."""
    if len(files) <= _FEW:
        return tuple(sorted(files))
    folders = {path.rpartition("/")[0] or path for path in files}
    return tuple(sorted(f for f in folders if folders.isdisjoint(lookup_keys(f)[:-1])))


def _rewritten(pattern: str, old: str, new: str) -> Iterator[str]:
    """Yield guesses at the pattern's new form, given that the file `old` moved to `new`."""
    fixed = fixed_part(pattern)
    old_names, new_names = old.split("/"), new.split("/")
    beneath = len(old_names) - len(fixed.split("/"))
    if fixed and beneath and (folder := "/".join(new_names[:-beneath])):
        yield folder + pattern.removeprefix(fixed)
    if is_glob(pattern) and len(old_names) == len(new_names):
        # A folder after a wildcard, as in `apps/*/models/**`.
        became = dict(zip(old_names, new_names, strict=True))
        yield "/".join(became.get(part, part) for part in pattern.split("/"))
