"""Looking for credentials in files that are already in the store."""

import os
from collections.abc import Iterable, Iterator, Sequence

from engram_py.cache.source import Source
from engram_py.model import limits
from engram_py.model.errors import UnreadableFile
from engram_py.model.finding import WARNING, Finding
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.decoding import encoding_of
from engram_py.store.folder import Folder
from engram_py.store.secrets import find_secrets


def scan_store(folder: Folder, allowed: Sequence[str]) -> Iterator[Finding]:
    """Every file in the store's folders, since git shares those that are no memory too."""
    paths = set(folder.paths())
    tops = [folder.private_dir] if folder.linked_parent() else [folder.private_dir, MEMORIES_DIR]
    for top in tops:
        start = folder.repository.path(top)
        for parent, _, names in os.walk(start):
            here = top + parent.removeprefix(start).replace(os.sep, "/")
            paths.discard(here)
            paths.update(f"{here}/{name}" for name in names)
    return scan(folder, sorted(paths), allowed)


def scan(source: Source, file_paths: Iterable[str], allowed: Sequence[str]) -> Iterator[Finding]:
    """Reads the raw text, so unknown fields and files that do not parse are covered too."""
    for path in file_paths:
        try:
            data = source.read(path)
        except UnreadableFile as error:
            yield Finding(error.code, WARNING, f"not scanned: {error.message}", error.hint, path, 1)
            continue
        except FileNotFoundError:
            continue
        if len(data) > limits.FILE_BYTES:
            message, hint = "only its first 1 MB is sure to be scanned", "Move it out of the store."
            yield Finding("limit", WARNING, message, hint, path, 1)
        text = data.decode(encoding_of(data), "replace")
        yield from (secret.finding(path) for secret in find_secrets(text, allowed))
