"""Edits that an agent made and then threw away."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from engram_py.actions.gather import in_store, present_text
from engram_py.actions.step import Step
from engram_py.actions.steps import steps_of
from engram_py.git.files import ignored_among
from engram_py.git.repository import Repository
from engram_py.learn.history import EDITED, WORKED, Event
from engram_py.store.secrets import redacted
from engram_py.text.lines import clip

_MOST_SHOWN = 5


class _Edits:
    """Where each edit is now, by its place in the history."""

    def __init__(self, repository: Repository, history: Sequence[Event]) -> None:
        self._repository = repository
        self._history = history
        self._uncommitted: list[int] = []
        self._stashes: list[list[int]] = []
        self._commits: list[list[int]] = []

    def lost_at_the_end(self) -> list[int]:
        lost: list[int] = []
        for place, event in enumerate(self._history):
            lost = []
            if event.kind == EDITED:
                self._uncommitted.append(place)
            elif event.kind == WORKED and event.text:
                for step in steps_of(event.text, self._repository.path(event.folder)):
                    lost += self._lost_by(step)
        return sorted(lost)

    def _lost_by(self, step: Step) -> list[int]:
        if step.program != "git" or step.inside(".", self._repository) is None:
            return []
        verb, *rest = step.operands or [""]
        if verb == "commit":
            self._commits.append(self._take())
        elif verb == "stash":
            return self._stash(step, rest)
        elif verb == "reset" and step.has("--hard"):
            return [*self._undo_commits("".join(rest)), *self._take()]
        elif verb == "restore" and (step.has("--worktree", "-W") or not step.has("--staged", "-S")):
            return self._take(step, rest)
        elif verb in ("checkout", "switch") and step.has("-f", "--force", "--discard-changes"):
            return self._take()
        elif verb == "checkout" and not step.has("-b", "-B", "--ours", "--theirs"):
            return self._take(step, rest)
        elif verb == "clean" and step.has("-f", "--force"):
            return self._take(step, rest or ["."], only_deleted=True)
        return []

    def _undo_commits(self, target: str) -> list[int]:
        """The edits of the commits that a reset to, say, `HEAD~2` drops."""
        back = re.fullmatch(r"(?:HEAD|@)[~^](\d*)", target)
        if not back:
            return []
        count = min(int(back[1] or 1), len(self._commits))
        return [place for _ in range(count) for place in self._commits.pop()]

    def _stash(self, step: Step, operands: list[str]) -> list[int]:
        verb = operands[0] if operands else "push"
        if verb == "clear":
            stashes, self._stashes = self._stashes, []
            return [place for stash in stashes for place in stash]
        if verb in ("drop", "pop", "apply"):
            depth = int("".join(re.findall(r"\d", "".join(operands))) or 0)
            if depth >= len(self._stashes):
                return []
            stash, self._stashes[-1 - depth] = self._stashes[-1 - depth], []
            if verb != "apply":
                del self._stashes[-1 - depth]
            if verb == "drop":
                return stash
            self._uncommitted += stash
        elif verb not in ("list", "show"):
            self._stashes.append(self._take())
        return []

    def _take(
        self, step: Step | None = None, names: Sequence[str] = (), only_deleted: bool = False
    ) -> list[int]:
        """The uncommitted edits under the paths that a step names, or else all of them."""
        taken = self._uncommitted
        if step:
            globs = ["" if name == ":/" else step.inside(name, self._repository) for name in names]
            taken = [p for p in taken if any(_covers(g, self._history[p].text) for g in globs)]
        if only_deleted:
            taken = [p for p in taken if not present_text(self._repository, self._history[p].text)]
        self._uncommitted = [place for place in self._uncommitted if place not in taken]
        return taken


def _covers(glob: str | None, path: str) -> bool:
    if glob is None:
        return False
    return glob in ("", path) or fnmatchcase(path, glob) or path.startswith(f"{glob}/")


def discarded_by(repository: Repository, history: Sequence[Event], command: Event) -> str:
    """Return an account of the edits that `command` threw away; empty if there were none."""
    lost = _Edits(repository, [*history, command]).lost_at_the_end()
    added: dict[str, list[str]] = {}
    for edit in (history[place] for place in lost):
        earlier = [line for line in added.get(edit.text, []) if line not in edit.removed]
        added[edit.text] = [*earlier, *edit.added]
    private = ignored_among(repository, added)
    gone = {
        line: path
        for path, lines in added.items()
        if path not in private and not in_store(path)
        for line in _not_in(present_text(repository, path), lines)
    }
    if not gone:
        return ""
    files = clip(", ".join(sorted(set(gone.values()))), 200)
    longest = sorted(gone, key=len, reverse=True)[:_MOST_SHOWN]
    shown = " ".join(f"`{line}`" for line in gone if line in longest)
    account = f"Edits to {files} were thrown away with `{command.text}`. They had added: {shown}"
    for failed in [event for event in history[lost[-1] :] if event.error][-1:]:
        account += f' Before that, `{failed.text}` failed with "{failed.error}".'
    return account


def _not_in(text: str, lines: list[str]) -> list[str]:
    present = set(map(str.strip, redacted(text).splitlines()))
    return [line for line in lines if line not in present]
