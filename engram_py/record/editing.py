"""Replacing a memory's file with text that a person edited."""

from typing import NamedTuple

from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.finding import ERROR
from engram_py.recall.refs import find_one
from engram_py.record.changes import frozen_error
from engram_py.record.recorder import Recorder
from engram_py.store.decoding import decode
from engram_py.store.folder import Folder
from engram_py.store.parse import parse_memory
from engram_py.store.secrets import refuse_secrets
from engram_py.store.writer import writing


class Editable(NamedTuple):
    entry: Entry
    text: str


def open_for_edit(recorder: Recorder, ref: str | int, unfreeze: bool) -> Editable:
    entry = recorder.read(lambda index: find_one(index, ref))
    if entry.status == "frozen" and not unfreeze:
        raise frozen_error(entry)
    return Editable(entry, decode(Folder(recorder.repository).read(entry.file_path))[0])


def save_edit(recorder: Recorder, opened: Editable, text: str) -> list[str]:
    """Returns warnings. Text that would not read back whole is refused, and the file is kept."""
    path = opened.entry.file_path
    refuse_secrets(text, recorder.config.secrets_allow)
    try:
        memory, findings = parse_memory(path, text.encode())
    except UnreadableFile as error:
        raise EngramError(f"line {error.line}: {error.message}", hint=error.hint) from None
    for finding in findings:
        if finding.severity == ERROR:
            raise EngramError(f"line {finding.line}: {finding.message}", hint=finding.hint)
    for cited in recorder.read(lambda index: index.with_ids(memory.cited_ids)):
        if cited.memory.private and not memory.private:
            raise EngramError(f"#{cited.id} is private", hint="A shared memory may not cite it.")
    with writing(recorder.repository) as writer:
        if decode(writer.folder.read(path))[0] != opened.text:
            raise EngramError(
                f"{path} changed while you were editing", hint="Copy your text, and start again."
            )
        writer.put(path, text.encode())
        _, warnings = recorder.commit([path], f"edit {memory.title}")
    disputes = recorder.read(lambda index: [f for f in index.findings() if memory.id in f.ids])
    return [finding.brief for finding in (*findings, *disputes)] + warnings
