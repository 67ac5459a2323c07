"""What has been settled already: in the store, or by anyone's dismissal."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.learn.draft import Draft
from engram_py.model import limits
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.quotes import follows_a_file, quote_of
from engram_py.model.rule_places import REVERTS_SOURCE, RULES_SOURCE
from engram_py.recall.checks import Checks
from engram_py.store.atomic import write_atomically
from engram_py.store.folder import read_regular_file

DISMISSED_DIR = ".agents/dismissed"


class Known:
    """Memories of every status count: what was retired is not to be proposed again."""

    def __init__(self, index: Index, repository: Repository) -> None:
        names = index.names()
        self._source_ids = {source_id for *_, source_id in names}
        self._titles = {(kind, title.casefold()) for _, _, kind, title, _ in names}
        rows = [*index.rows_from(RULES_SOURCE), *index.rows_from(REVERTS_SOURCE)]
        self.learned: list[Entry] = list(index.at(rows).values())
        self.dismissed = list(_dismissals(repository))
        self._dismissed_ids = {one.get("draft") for one in self.dismissed}
        # The passages of each file, by its present name, that need no reading again.
        self.quotes: defaultdict[str, list[str]] = defaultdict(list)
        home = cache(Checks(repository).home)
        for memory in (entry.memory for entry in self.learned if entry.status != "superseded"):
            if follows_a_file(memory):
                self.quotes[home(memory.source)].append(quote_of(memory))
        for one in self.dismissed:
            source = one.get("source", "")
            if source and source.isprintable() and not source.startswith("commit:"):
                self.quotes[home(source)].append(one.get("quote", ""))

    def holds(self, draft: Draft) -> bool:
        memory = draft.memory
        if memory.supersedes and memory.quote:  # it is learned again
            return any(set(memory.supersedes) & set(e.memory.supersedes) for e in self.learned)
        # Two folders may have the same rule, so a rule is known by its quote and not its title.
        has_title = (memory.kind, memory.title.casefold()) in self._titles
        is_namesake = has_title and draft.source != RULES_SOURCE and not memory.supersedes
        return is_namesake or draft.source_id in self._source_ids or self.is_dismissed(draft)

    def is_dismissed(self, draft: Draft) -> bool:
        return draft.id in self._dismissed_ids

    def source_hashes(self) -> set[str]:
        """The versions of sources that someone has learned from."""
        learned = {entry.memory.source_hash for entry in self.learned}
        return learned.union(one.get("source_hash", "") for one in self.dismissed)


def is_shared(draft: Draft) -> bool:
    """Whether teammates have the draft's source too."""
    is_of_a_file = draft.source == RULES_SOURCE and bool(draft.memory.source)
    return (is_of_a_file or draft.source == REVERTS_SOURCE) and not draft.memory.private


def record_dismissal(repository: Repository, drafts: Sequence[Draft]) -> None:
    """Record shared drafts as dismissed, in a new file named by its hash to avoid conflicts."""
    shared = [
        {"draft": draft.id}
        | {name: getattr(draft.memory, name) for name in ("source", "quote", "source_hash")}
        for draft in drafts
        if is_shared(draft)
    ]
    if not shared:
        return
    lines = (json.dumps({k: v for k, v in one.items() if v}, ensure_ascii=False) for one in shared)
    data = "".join(f"{line}\n" for line in lines).encode()
    folder = _folder(repository)
    os.makedirs(folder, exist_ok=True)
    write_atomically(os.path.join(folder, f"{hashlib.sha256(data).hexdigest()[:12]}.jsonl"), data)


def _folder(repository: Repository) -> str:
    folder = os.path.join(os.path.realpath(repository.root), *DISMISSED_DIR.split("/"))
    if os.path.realpath(folder) != folder:
        raise EngramError(f"{DISMISSED_DIR} is a link", hint="Make it an ordinary folder.")
    return folder


def _dismissals(repository: Repository) -> Iterator[dict[str, str]]:
    folder = _folder(repository)
    for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
        # A damaged file only lets its drafts come back.
        with suppress(EngramError, ValueError, AttributeError, OSError):
            data = read_regular_file(os.path.join(folder, name), limits.FILE_BYTES)
            for line in filter(bytes.strip, data.splitlines()):
                yield {key: str(value) for key, value in json.loads(line).items()}
