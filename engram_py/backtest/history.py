"""The recent commits that a trigger would have stopped."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engram_py.backtest.results import StoppedCommit
from engram_py.git.command import ask_git
from engram_py.git.patches import changes, empty_tree
from engram_py.git.repository import Repository
from engram_py.guard.facts.action import Action, Edit
from engram_py.guard.facts.gather import facts_of, in_store
from engram_py.guard.rules.triggers import firings
from engram_py.model.memory import Memory
from engram_py.model.text import one_line

_LINE_WIDTH = 200


class Commit(NamedTuple):
    hash: str
    parent: str
    subject: str


def recent_commits(repository: Repository, most: int) -> list[Commit]:
    """Newest first. A merge only repeats the commits that it brings."""
    options = ("--no-merges", f"--max-count={most}", "--format=%H%x00%P%x00%s")
    listed = ask_git(repository, "rev-list", *options, "HEAD", "--") or ""
    return [Commit(*line.split("\0", 2)) for line in listed.split("\n") if "\0" in line]


def stopped_by(
    repository: Repository, memories: Sequence[Memory], commit: Commit
) -> Iterator[tuple[Memory, StoppedCommit]]:
    facts = facts_of(Action(edits=_edits(repository, commit)), repository)
    for memory in memories:
        if fired := list(firings(memory, facts)):
            triggers = list(dict.fromkeys(firing.trigger for firing in fired))
            path, text = fired[0].path, one_line(fired[0].line, _LINE_WIDTH)
            yield memory, StoppedCommit(commit.hash, commit.subject, triggers, path, text)


def _edits(repository: Repository, commit: Commit) -> list[Edit]:
    edits = []
    for change in changes(repository, commit.parent or empty_tree(repository), commit.hash):
        added = "\n".join(text for _, text in change.added)
        removed = "\n".join(text for _, text in change.removed)
        edits.append(Edit(change.path, None if change.deleted else added, removed, change.deleted))
    return [edit for edit in edits if not in_store(edit.path)]
