"""A briefing saved for agents that cannot run engram, stamped with what it was made from."""

import hashlib
import json
import os
import re

from engram_py.cache.index import EVERYTHING, Index
from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError
from engram_py.model.memory import MEMORIES_DIR
from engram_py.recall.resume.briefing import Briefing
from engram_py.store.atomic import write_atomically

STAMP_OPENING = "<!-- Written by `engram resume --write`; stamp "
_ELSEWHERE = "Choose another file, such as .agents/BRIEFING.md."


def stamp_line(index: Index) -> str:
    """Return a stamp that hashes the memories, not the text, so an upgrade is not seen as drift."""
    digest = hashlib.sha256()
    for entry in index.entries(EVERYTHING._replace(shared_only=True)):
        stated = {name: value for name, value in entry.memory._asdict().items() if value}
        digest.update(json.dumps(stated, sort_keys=True).encode())
    return f"{STAMP_OPENING}{digest.hexdigest()[:16]} -->"


def without_quoted_memories(path: str, text: str) -> str:
    """Strip the memory lines from a saved briefing, since they quote rules and would fire them."""
    if not (path.endswith(".md") and text.startswith(STAMP_OPENING)):
        return text
    lines = text.split("\n")[1:]
    return "\n".join(line for line in lines if not line.startswith(("- ", "## ", "[", "(")))


def budget_in(opening: str) -> int | None:
    """The budget that a saved briefing was given, so that a refresh keeps its size."""
    found = re.search(r"<!-- budget (\d+) -->", opening.partition("\n")[0])
    return int(found[1]) if found else None


def write_briefing(
    repository: Repository, path: str, stamp: str, briefing: Briefing, budget: int | None
) -> None:
    if (repository.relative(path) or "").startswith(MEMORIES_DIR + "/"):
        raise EngramError(f"{MEMORIES_DIR} is for memories alone", hint=_ELSEWHERE)
    if os.path.islink(path) or (os.path.lexists(path) and not _may_replace(path)):
        raise EngramError(
            f"{path} exists, and is not a briefing that engram wrote",
            hint=_ELSEWHERE,
        )
    if budget:
        stamp += f" <!-- budget {budget} -->"
    write_atomically(path, f"{stamp}\n{briefing}\n".encode())


def _may_replace(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        opening = file.read(200)
    # After a merge conflict the stamp is on the second line.
    return not opening or STAMP_OPENING in opening
