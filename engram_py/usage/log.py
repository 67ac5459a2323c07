"""The usage log: a line of JSON for each answer, which all of a clone's worktrees append to.

Every hook loads this module, so it imports nothing that a hook would not.
"""

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository
from engram_py.text.lines import CHARACTERS_PER_TOKEN, cost

if TYPE_CHECKING:
    from engram_py.guard.judgement import Judgement
    from engram_py.model.entry import Entry
    from engram_py.recall.resume.briefing import Briefing
    from engram_py.store.config import Config

BRIEFED, RECALLED, WARNED, PAUSED = "briefed", "recalled", "warned", "paused"
OFF_SWITCH = "ENGRAM_NO_STATS"
# Of each of the log's two files.
MOST_BYTES = 2_000_000


def is_on(config: "Config") -> bool:
    return config.stats and not os.environ.get(OFF_SWITCH)


def name_of(entry: "Entry") -> str:
    """A personal memory may share its id with one of the repository's."""
    return f"personal {entry.id}" if entry.memory.personal else str(entry.id)


class Usage:
    """What one answer gave an agent."""

    def __init__(self) -> None:
        self.record: dict[str, Any] = {}

    def count(self, how: str, entries: Iterable["Entry"]) -> None:
        if names := [name_of(entry) for entry in entries]:
            self.record.setdefault(how, []).extend(names)

    def count_briefing(self, briefing: "Briefing") -> None:
        self.count(BRIEFED, (item.entry for part in briefing.parts for item in part.items))

    def count_advice(self, judgement: "Judgement") -> None:
        """A verdict that was asked for stops nothing, so even a PAUSE counts as a warning."""
        self.count(WARNED, (match.entry for match in judgement.matches))
        self.count(RECALLED, judgement.notes)

    def count_tokens(self, *texts: str) -> None:
        if tokens := -(-sum(map(cost, texts)) // CHARACTERS_PER_TOKEN):
            self.record["tokens"] = self.record.get("tokens", 0) + tokens

    def name_action(self, checksum: str) -> None:
        """Of the session, the agent and the action. A later record with it is a repeat."""
        self.record["action"] = checksum

    def add_remedy(self, entry: "Entry", triggers: list[str], examples: list[str]) -> None:
        remedies = self.record.setdefault("remedies", {})
        remedies[name_of(entry)] = {"drop": triggers, "fine": examples}

    def time_hook(self, seconds: float) -> None:
        self.record["hook_ms"] = round(seconds * 1000, 1)

    def save(self, repository: Repository) -> None:
        """One write in append mode, so hooks that run side by side need no lock."""
        if not self.record or not repository.keeps_state:
            return
        record = {"at": int(time.time())} | self.record
        # The line break comes first, to end the half line of a process that was killed.
        line = f"\n{json.dumps(record, separators=(',', ':'))}".encode()
        older, newer = _paths(repository)
        with logged(repository, "counting usage", OSError):
            os.makedirs(repository.clone_state(), exist_ok=True)
            with open(newer, "ab", buffering=0) as file:
                file.write(line)
                end = file.tell()
            # Only the writer that crosses the limit rotates: a second would lose the older file.
            if end // MOST_BYTES > (end - len(line)) // MOST_BYTES:
                os.replace(newer, older)


def records(repository: Repository) -> Iterator[Any]:
    """Each line that is JSON, oldest first."""
    for path in _paths(repository):
        with suppress(OSError), open(path, "rb") as file:
            for line in file:
                with suppress(ValueError):
                    yield json.loads(line)


def _paths(repository: Repository) -> tuple[str, str]:
    return repository.clone_state("usage.old.jsonl"), repository.clone_state("usage.jsonl")
