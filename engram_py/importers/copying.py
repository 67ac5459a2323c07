"""Memories that are in engram's own format already, and so are copied and not converted."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from engram_py.git.command import ask_git
from engram_py.git.repository import Repository
from engram_py.git.state_files import read_state
from engram_py.importers.draft import ImportReport, Skipped
from engram_py.importers.reconcile import Plan
from engram_py.importers.sources import linked_part, markdown_in, read_text, source_name
from engram_py.model import limits
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.ids import is_id
from engram_py.model.memory import MEMORIES_DIR, Memory
from engram_py.model.status import assess
from engram_py.store.atomic import write_atomically
from engram_py.store.decoding import decode
from engram_py.store.folder import read_regular_file
from engram_py.store.header import split_frontmatter
from engram_py.store.parse import parse_memory
from engram_py.store.secrets import refuse_secrets
from engram_py.store.writer import Writer

_CLASH = "Run `engram renumber FILE` on the one here, then import again."
# Where a memory comes from, and how to get it and its bytes.
Original = tuple[str, Callable[[Writer], tuple[Memory, bytes]]]


def plan_copies(originals: Iterable[Original], existing: Sequence[Memory], writer: Writer) -> Plan:
    """Memories keep their ids and names. One that was changed here is not overwritten."""
    report = ImportReport([], [], [], [], [])
    here = {memory.file_path: memory for memory in existing}
    fresh: dict[str, tuple[Memory, bytes]] = {}
    first_of: dict[str, Memory] = {}
    clashes, differing = set(), {}
    for source, read in originals:
        try:
            memory, data = read(writer)
        except EngramError as error:
            report.skipped.append(Skipped(source, error.message, error.hint))
            continue
        if first_of.setdefault(memory.file_path, memory) != memory:
            reason = f"an earlier record is #{memory.id} too, and differs"
            report.skipped.append(Skipped(source, reason, "Give one of them another id."))
        elif here.get(memory.file_path) == memory:
            report.unchanged.append(memory)
        elif memory.file_path in here:
            differing[source] = memory, data
        elif memory.id in writer.taken_ids:
            clashes.add(memory.id)
            report.skipped.append(Skipped(source, f"another memory here is #{memory.id}", _CLASH))
        else:
            here[memory.file_path], fresh[source] = memory, (memory, data)
    # Here, a reference to such an id would mean the other memory.
    while citing := [s for s, (memory, _) in fresh.items() if clashes & set(memory.cited_ids)]:
        for source in citing:
            clashes.add(fresh.pop(source)[0].id)
            report.skipped.append(Skipped(source, "it refers to a memory that was skipped", _CLASH))
    report.added.extend(memory for memory, _ in fresh.values())
    standings = assess(existing).standings if differing else {}
    unfrozen = {memory.target for memory in report.added if memory.unfreeze}
    for source, (memory, data) in differing.items():
        if standings[memory.file_path].status == "frozen" and memory.id not in unfrozen:
            reason = f"#{memory.id} differs, and is frozen here"
            report.skipped.append(Skipped(source, reason, "Lift the freeze to take this one."))
        elif not _is_as_it_came(writer, memory.file_path):
            reason = f"#{memory.id} differs, and was changed here"
            report.skipped.append(Skipped(source, reason, "Forget it to take this one."))
        else:
            report.updated.append(memory)
            fresh[source] = memory, data
    return Plan(report, {memory.file_path: data for memory, data in fresh.values()})


def note_copied(repository: Repository, files: Mapping[str, bytes]) -> None:
    hashes = _copied_hashes(repository) | {path: _hash(data) for path, data in files.items()}
    write_atomically(repository.clone_state("copied.json"), json.dumps(hashes).encode())


def _is_as_it_came(writer: Writer, file_path: str) -> bool:
    """Whether the file is unedited since import, by its saved hash or else by git history."""
    repository = writer.repository
    if copied := _copied_hashes(repository).get(file_path):
        return copied == _hash(writer.folder.read(file_path))
    literal = ("--", f":(literal){file_path}")
    commits = ask_git(repository, "rev-list", "--count", "HEAD", *literal)
    return commits == "1" and ask_git(repository, "status", "--porcelain", *literal) == ""


def _copied_hashes(repository: Repository) -> dict[str, str]:
    return read_state(repository.clone_state("copied.json"), {})


def _hash(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def keeps_its_name(name: str, memory_id: int) -> bool:
    """Whether a file may have this name in the store, on any system."""
    return bool(re.fullmatch(rf"{memory_id:014d}_[^\\:*?\"<>|\x00-\x1f]{{0,200}}\.md", name))


def memory_files_at(repository: Repository, path: str) -> list[Original]:
    """The files of another engram store, if `path` is one, holds one or lies in one."""
    return [
        (source_name(repository, file), partial(_copied, file))
        for file in sorted(_store_files(repository, path))
    ]


def _store_files(repository: Repository, path: str) -> Iterator[str]:
    for folder in (os.path.join(path, MEMORIES_DIR), os.path.join(path, "memories"), path):
        is_store = folder.replace(os.sep, "/").endswith(MEMORIES_DIR) and os.path.isdir(folder)
        is_ours = repository.relative(folder) == MEMORIES_DIR
        if is_store and not is_ours and not linked_part(repository, folder):
            return markdown_in(folder)
    files = list(markdown_in(path)) if os.path.isdir(path) else [path]
    return iter(files if all(map(_states_its_id, files)) else ())


def _states_its_id(path: str) -> bool:
    """Whether the file is <id>_<slug> with that `id`, unlike a decision record named by a time."""
    named = os.path.basename(path).partition("_")[0]
    with suppress(UnreadableFile):
        header = split_frontmatter(read_text(path)[0])[0] if is_id(named) else None
        return bool(header and header.values.get("id") == named)
    return False


def _copied(path: str, writer: Writer) -> tuple[Memory, bytes]:
    name, text = os.path.basename(path), decode(read_regular_file(path, limits.FILE_BYTES + 1))[0]
    refuse_secrets(text, writer.allowed_secrets)
    memory = parse_memory(f"{MEMORIES_DIR}/{name}", text.encode())[0]
    if keeps_its_name(name, memory.id):
        return memory, text.encode()
    return writer.prepare(memory._replace(file_path=""))
