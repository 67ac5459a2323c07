"""Giving files new ids, changing no other byte of them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from engram_py.git.file_history import there_at, there_when_added, who_added
from engram_py.git.history import added_with, ever_added, in_order_of_arrival
from engram_py.git.repository import Repository
from engram_py.git.state import default_refs
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.finding import Finding
from engram_py.model.ids import DIGITS, is_id
from engram_py.model.memory import MEMORIES_DIR, Memory
from engram_py.store import journal
from engram_py.store.decoding import encoding_of
from engram_py.store.folder import Folder
from engram_py.store.parse import parse_memory
from engram_py.store.writer import Writer, writing

_HEADER = re.compile(r"\A\s*---.*?^(?:---|\.\.\.)", re.DOTALL | re.MULTILINE)
_ID_LINE = re.compile(r"""^([ \t]*["']?id["']?[ \t]*:[ \t]*)[^\r\n]*""", re.MULTILINE | re.I)
# The id line is matched to be passed over: a referrer may itself have the old id.
_MENTION = re.compile(rf"{_ID_LINE.pattern}|(?P<cited>\b[0-9]{{{DIGITS}}}\b)", _ID_LINE.flags)


class Renumbered(NamedTuple):
    id: int
    file_path: str
    old_file_path: str
    updated: list[str]
    # Files that mention the old id, and so now mean the file that kept it.
    left: list[str]
    warnings: Sequence[Finding] = ()

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if name != "warnings"}


class _Move(NamedTuple):
    old_path: str
    # None for a file whose name holds no id.
    old_id: int | None
    new_id: int
    referrers: list[str]

    @property
    def new_path(self) -> str:
        parent, _, name = self.old_path.rpartition("/")
        if self.old_id is not None:
            name = name[DIGITS:]
        slug = name[: -len(".md")].strip("_- ")
        return f"{parent}/{self.new_id:014d}_{slug or 'memory'}.md"


def renumber(repository: Repository, start: str, file: str, refs: Sequence[str]) -> Renumbered:
    """Give `file` a new id, and update the mentions of its old id in the files `refs`.

    Without `refs`, update the mentions that can be shown to mean this file.
    """
    folder = Folder(repository)
    with writing(repository) as writer:
        for done in _finish(writer):
            if os.path.basename(done.old_file_path) == os.path.basename(file):
                return done
        old_path, *referrers = (_in_store(folder, start, name) for name in (file, *refs))
        old_id = _id_in_name(old_path)
        memories = _readable(folder)
        mentions = [memory for memory in memories if old_id in memory.cited_ids]
        holders = [memory for memory in memories if memory.id == old_id]
        if not any(_id_in_name(p) == old_id for p in folder.paths() if p != old_path):
            referrers += [memory.file_path for memory in mentions]
        elif not referrers:
            twins = Twins(repository)
            referrers = [m.file_path for m in mentions if twins.meant_by(m, holders) == old_path]
        referrers = [path for path in dict.fromkeys(referrers) if path != old_path]
        left = [m.file_path for m in mentions if m.file_path not in (old_path, *referrers)]
        move = _Move(old_path, old_id, writer.issue_ids(1)[0], referrers)
        done = Renumbered(move.new_id, move.new_path, old_path, referrers, left)
        journal.put_all(writer, _rewritten(writer, [move]), [done])
    return done


def _finish(writer: Writer) -> list[Renumbered]:
    """Complete a run that was killed."""
    return [Renumbered(*fields) for fields in journal.finish(writer) or ()]


def renumber_duplicates(repository: Repository) -> list[Renumbered]:
    """Of the files that share an id, the first to reach the default branch keeps it."""
    twins = Twins(repository)
    moves: list[_Move] = []
    unclear: dict[int | None, list[str]] = {}
    with writing(repository) as writer:
        finished = _finish(writer)
        by_id: dict[int, list[Memory]] = defaultdict(list)
        mentions: dict[int, list[Memory]] = defaultdict(list)
        for memory in _readable(writer.folder):
            by_id[memory.id].append(memory)
            for cited in set(memory.cited_ids):
                mentions[cited].append(memory)
        # The new ids lie in the past, where another branch or a deleted file may have had them.
        writer.taken_ids.update(mentions, filter(None, map(_id_in_name, ever_added(repository))))
        for old_id, holders in sorted(by_id.items()):
            if len(holders) == 1:
                continue
            meant = {m.file_path: twins.meant_by(m, holders) for m in mentions[old_id]}
            unclear[old_id] = [path for path, holder in meant.items() if holder is None]
            keeper = twins.keeper(holders)
            for old_path in (holder.file_path for holder in holders if holder is not keeper):
                referrers = [path for path, holder in meant.items() if holder == old_path]
                moves.append(_Move(old_path, old_id, writer.issue_id_after(old_id), referrers))
        moved = {move.old_path: move.new_path for move in moves}
        done = [
            Renumbered(
                move.new_id,
                move.new_path,
                move.old_path,
                updated=[moved.get(path, path) for path in move.referrers],
                left=[moved.get(path, path) for path in unclear[move.old_id]],
            )
            for move in moves
        ]
        journal.put_all(writer, _rewritten(writer, moves), done)
    return finished + done


def _rewritten(writer: Writer, moves: Sequence[_Move]) -> dict[str, bytes | None]:
    moving = {move.old_path: move for move in moves}
    new_ids: dict[str, dict[int | None, int]] = {path: {} for path in moving}
    for move in moves:
        for path in move.referrers:
            new_ids.setdefault(path, {})[move.old_id] = move.new_id
    rewritten: dict[str, bytes | None] = {}
    for path, redirects in new_ids.items():
        try:
            data = writer.folder.read(path)
            if redirects:
                data = _redirected(path, data, redirects)
            if own := moving.get(path):
                data = _rewrite(data, _ID_LINE, rf"\g<1>{own.new_id:014d}", 1)
                parse_memory(own.new_path, data)
            rewritten[own.new_path if own else path] = data
        except UnreadableFile as error:
            raise EngramError(f"{path}:{error.line}: {error.message}", hint=error.hint) from None
    # The old files go last, so a kill leaves a spare copy and never none.
    return rewritten | dict.fromkeys(moving)


def _id_in_name(path: str) -> int | None:
    digits = path.rpartition("/")[2][:DIGITS]
    return int(digits) if is_id(digits) else None


def _readable(folder: Folder) -> list[Memory]:
    memories = []
    for path in sorted(folder.paths()):
        with suppress(UnreadableFile):
            memories.append(parse_memory(path, folder.read(path))[0])
    return memories


def _in_store(folder: Folder, start: str, name: str) -> str:
    repository = folder.repository
    places = (start, repository.root, repository.path(MEMORIES_DIR))
    for path in (os.path.join(place, name) for place in places):
        parent = os.path.realpath(os.path.dirname(path))
        for store in (MEMORIES_DIR, folder.private_dir):
            inside = parent == os.path.normpath(repository.path(store))
            if inside and name.lower().endswith(".md") and os.path.lexists(path):
                return f"{store}/{os.path.basename(path)}"
    raise EngramError(f"{name} is not a memory file", hint=f"Name a file in {MEMORIES_DIR}/.")


def _redirected(path: str, data: bytes, new_ids: Mapping[int | None, int]) -> bytes:
    if not new_ids.keys() <= set(parse_memory(path, data)[0].cited_ids):
        raise EngramError(f"{path} does not refer to that file", hint="Leave it out of --refs.")

    def redirect(found: re.Match[str]) -> str:
        new_id = new_ids.get(int(found["cited"])) if found["cited"] else None
        return f"{new_id:014d}" if new_id else found[0]

    return _rewrite(data, _MENTION, redirect, 0)


def _rewrite(data: bytes, pattern: re.Pattern[str], replacement: Any, count: int) -> bytes:
    encoding = encoding_of(data)
    text = data.decode(encoding, errors="replace")
    return _HEADER.sub(lambda head: pattern.sub(replacement, head[0], count), text).encode(encoding)


class Twins:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    @cached_property
    def _arrivals(self) -> list[dict[str, int]]:
        """Each file's place in the remote default branch, then the local one, then HEAD."""
        defaults = default_refs(self._repository)
        refs = [*sorted(defaults, key=lambda ref: ref.startswith("refs/heads/")), "HEAD"]
        return [
            {path: place for place, path in enumerate(in_order_of_arrival(self._repository, ref))}
            for ref in refs
        ]

    def keeper(self, holders: Sequence[Memory]) -> Memory:
        """Return the file that keeps the id: the one likeliest to have been cited already."""

        def seniority(memory: Memory) -> tuple[bool, list[int], str]:
            places = [order.get(memory.file_path, len(order)) for order in self._arrivals]
            return memory.private, places, memory.file_path

        return min(holders, key=seniority)

    def meant_by(self, referrer: Memory, holders: Sequence[Memory]) -> str | None:
        """Return the path of the holder that `referrer` cites; None if that is ambiguous."""
        possible = [holder for holder in holders if _can_cite(referrer, holder)]
        return next(
            (paths[0] for paths in self._clues(referrer, possible) if len(paths) == 1), None
        )

    def _clues(self, referrer: Memory, holders: Sequence[Memory]) -> Iterator[list[str]]:
        """The holders that each clue points to, the surest clue first."""
        repository, paths = self._repository, [holder.file_path for holder in holders]
        yield paths
        if not paths:
            return
        if referrer.kind == "change":  # a change repeats its target's title
            about = referrer.title.partition(": ")[2]
            yield [m.file_path for m in holders if m.title == about]
        yield there_when_added(repository, referrer.file_path, paths)
        seen = there_at(repository, referrer.commit, paths)
        if len(seen) > 1:
            return  # its writer could see both
        # After a rebase both files are present, so look for the one written with the referrer.
        yield [m.file_path for m in holders if m.branch and m.branch == referrer.branch]
        yield [m.file_path for m in holders if m.author and m.author == referrer.author]
        beside = [path for path in added_with(repository, referrer.file_path) if path in paths]
        yield list({*seen, *beside})
        author = who_added(repository, referrer.file_path)
        yield [path for path in paths if author and who_added(repository, path) == author]
        if referrer.commit and not seen:
            # What it cites was not yet committed, so it is on the same side of the default branch.
            merged = self._arrivals[0]
            yield [path for path in paths if (path in merged) == (referrer.file_path in merged)]


def _can_cite(referrer: Memory, holder: Memory) -> bool:
    if holder.file_path == referrer.file_path or (holder.private and not referrer.private):
        return False
    if holder.id in referrer.written_after:
        return True
    if referrer.kind in ("change", "handoff") and holder.id in referrer.supersedes:
        return holder.kind == referrer.kind
    return holder.kind != "change"
