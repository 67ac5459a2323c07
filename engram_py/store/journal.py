"""A write of several files that can be finished after a kill."""

import json
import os
from collections.abc import Mapping
from typing import Any

from engram_py.store.atomic import write_atomically
from engram_py.store.writer import Writer


def put_all(writer: Writer, files: Mapping[str, bytes | None], result: Any) -> None:
    """As `Writer.put_all`. After a kill, `finish` does the rest and returns `result`."""
    steps = {path: [_present(writer, path), _text(data)] for path, data in files.items()}
    os.makedirs(writer.repository.worktree_state(), exist_ok=True)
    write_atomically(_path(writer), json.dumps([steps, result]).encode())
    try:
        writer.put_all(files)
    finally:
        os.unlink(_path(writer))


def finish(writer: Writer) -> Any:
    """Complete an interrupted write. None if there is none, or its files have since changed."""
    if not os.path.exists(_path(writer)):
        return None
    with open(_path(writer), "rb") as file:
        steps, result = json.load(file)
    can_finish = all(_present(writer, path) in sides for path, sides in steps.items())
    if can_finish:
        left = {path: new for path, (_, new) in steps.items() if _present(writer, path) != new}
        writer.put_all(
            {p: None if new is None else new.encode("latin-1") for p, new in left.items()}
        )
    os.unlink(_path(writer))
    return result if can_finish else None


def _path(writer: Writer) -> str:
    return writer.repository.worktree_state("journal.json")


def _present(writer: Writer, path: str) -> str | None:
    exists = os.path.lexists(writer.repository.path(path))
    return _text(writer.folder.read(path) if exists else None)


def _text(data: bytes | None) -> str | None:
    return None if data is None else data.decode("latin-1")
