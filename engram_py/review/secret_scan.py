"""Looking for credentials: in the store, and in what a change adds."""

import os
from collections.abc import Iterable, Iterator, Sequence

from engram_py.actions.action import uncancelled
from engram_py.actions.commits import pieces
from engram_py.actions.gather import in_store
from engram_py.cache.commits import CommitSource
from engram_py.cache.index import Source
from engram_py.git.changes import FileChange
from engram_py.git.objects import Objects
from engram_py.model import limits
from engram_py.model.errors import UnreadableFile
from engram_py.model.finding import WARNING, Finding
from engram_py.model.memory import MEMORIES_DIR
from engram_py.review.span import Span
from engram_py.store.config import CONFIG_PATH, parse_config
from engram_py.store.decoding import encoding_of
from engram_py.store.folder import Folder
from engram_py.store.secrets import GUESSED, Secret, find_secrets


def scan_store(folder: Folder, allowed: Sequence[str]) -> Iterator[Finding]:
    """Scan every file in the store's folders, since git also shares files that are not memories."""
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


def added_secrets(objects: Objects, span: Span, code: list[FileChange]) -> Iterator[Finding]:
    def allowed(commit: str | None) -> tuple[str, ...]:
        return parse_config(objects.read_path(commit, CONFIG_PATH)).secrets_allow

    # Whatever lies in the store without being a memory is shared all the same.
    code = code + [c for c in span.files if in_store(c.path) and c.path not in span.head]
    before = allowed(span.base_commit) if span.base_commit else ()
    found = list(_secrets_in(objects, span, code, before))
    failing = set(found)
    if found and (now := allowed(span.head_commit)) != before:
        failing = set(_secrets_in(objects, span, code, (*before, *now)))
    # A secret that only this change's config allows is a warning, not an error.
    for finding in found:
        yield finding if finding in failing else finding._replace(severity=WARNING)


def _secrets_in(
    objects: Objects, span: Span, code: list[FileChange], allowed: tuple[str, ...]
) -> Iterator[Finding]:
    def held(blob: str) -> list[Secret]:
        return list(_secrets_of(objects, blob, allowed))

    yield from scan(CommitSource(objects, span.written), span.written, allowed)
    second = {change.path: change.old_blob for change in span.second_view or ()}
    for change in code:
        secrets = held(change.new_blob)
        if not secrets:
            continue
        for blob in (change.old_blob, second.get(change.path, "")):
            secrets = uncancelled(secrets, held(blob), lambda secret: secret.fingerprint)
        yield from (secret.finding(change.path) for secret in secrets)


def _secrets_of(objects: Objects, blob: str, allowed: tuple[str, ...]) -> Iterator[Secret]:
    lines_before = 0
    for text in pieces(objects, blob):
        for secret in find_secrets(text, allowed):
            # Code is full of passwords for local test services.
            if secret.what not in GUESSED:
                yield secret._replace(line=lines_before + secret.line)
        lines_before += text.count("\n")
