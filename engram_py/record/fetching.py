"""Bringing memories over from another branch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engram_py.cache.commits import CommitSource, read_snapshot
from engram_py.cache.index import EVERYTHING, Index
from engram_py.git.objects import Objects, commit_of
from engram_py.model.disagreements import named
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.recall.refs import find_one
from engram_py.record.recorder import Recorder
from engram_py.store.decoding import decode
from engram_py.store.secrets import refuse_secrets
from engram_py.store.writer import writing


class Fetched(NamedTuple):
    added: list[Entry]
    # Already here.
    unchanged: list[Entry]
    warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        listed = {"added": self.added, "unchanged": self.unchanged}
        summaries = {
            name: [entry.summary() for entry in entries] for name, entries in listed.items()
        }
        return {**summaries, "warnings": self.warnings}


def fetch(
    recorder: Recorder, objects: Objects, revision: str, refs: Sequence[str], dry_run: bool
) -> Fetched:
    """Copy memories from `revision` with the same bytes and names, so it still merges cleanly."""
    snapshot = objects.memories_at(commit_of(recorder.repository, revision))

    def choose(index: Index) -> list[Entry]:
        if not refs:
            return index.entries(EVERYTHING)
        chosen = [find_one(index, ref) for ref in refs]
        changes = [e for e in index.linking_to(e.id for e in chosen) if e.kind == "change"]
        return list({entry.file_path: entry for entry in chosen + changes}.values())

    source = CommitSource(objects, snapshot)
    chosen = read_snapshot(objects, snapshot, choose)
    with writing(recorder.repository) as writer:
        here = set(writer.folder.paths())
        added = [entry for entry in chosen if entry.file_path not in here]
        files = {entry.file_path: source.read(entry.file_path) for entry in added}
        for entry in added:
            refuse_secrets(decode(files[entry.file_path])[0], recorder.config.secrets_allow)
            if entry.id in writer.taken_ids or any(c in entry.file_path[2:] for c in "\\:"):
                raise EngramError(
                    f"{entry.file_path} cannot come under its own name and id",
                    hint="Run `engram renumber FILE` on it there, or on the file here with its id.",
                )
        if not dry_run:
            writer.put_all(files)
    warnings: list[str] = []
    if not dry_run:
        _, warnings = recorder.commit(list(files), f"bring {len(files)} from {revision}")
    warnings += recorder.read(lambda index: _consequences(index, added))
    return Fetched(added, [entry for entry in chosen if entry.file_path in here], warnings)


def _consequences(index: Index, added: Sequence[Entry]) -> list[str]:
    ids = {entry.id for entry in added}
    older = {id_ for entry in added if entry.kind != "change" for id_ in entry.memory.supersedes}
    replaced = [e for e in index.with_ids(older - ids) if e.standing.superseded_by in ids]
    disputes = [finding.brief for finding in index.findings() if ids & set(finding.ids)]
    return disputes + [f"it replaces {named(entry.memory)} here." for entry in replaced]
