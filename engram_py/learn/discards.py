"""Edits that an agent made and then threw away."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from engram_py.git.repository import Repository
from engram_py.guard.facts.code import is_prose
from engram_py.guard.facts.gather import in_store, present_text
from engram_py.guard.facts.step import Step
from engram_py.guard.facts.steps import steps_of
from engram_py.learn.history import EDITED, FAILED, SAID, WORKED, Event
from engram_py.model.memory import Memory
from engram_py.model.text import clip

_MOST_EXAMPLES, _MOST_PATHS = 3, 10
_NAME = r"[^\W\d]\w{2,}"
# Comments, and what is put in to look at a fault and is meant to go again.
_INCIDENTAL = r"""(?ix) ^(?:\#\ |//|/\*|\*|--\ |<!--) | \b(?:debug\w*|breakpoint|pdb|dbg
    |console\.\w+|e?print(?:ln|f)?|puts|var_dump)\b"""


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


def attempt_in(
    repository: Repository, history: Sequence[Event], command: Event
) -> tuple[str, Memory] | None:
    """With its key, if `command` threw edits away."""
    lost = _Edits(repository, [*history, command]).lost_at_the_end()
    added: dict[str, list[str]] = {}
    for edit in (history[place] for place in lost):
        earlier = [line for line in added.get(edit.text, []) if line not in edit.removed]
        added[edit.text] = [*earlier, *edit.added]
    distinctive = {
        path: _distinctive_lines(repository, path, lines) for path, lines in added.items()
    }
    paths = sorted(path for path, lines in distinctive.items() if lines)
    if not paths:
        return None
    ranked = sorted((one for path in paths for one in distinctive[path]), key=lambda one: -one[0])
    lines = list(dict.fromkeys(line for _, line in ranked))[:_MOST_EXAMPLES]
    files = clip(", ".join(paths), 60)
    story = f"A change to {files} was thrown away with `{clip(command.text, 100)}`."
    listing = "\n".join(["It added:", "", "```diff", *(f"+ {line}" for line in lines), "```"])
    key = "\n".join(["discard", *paths, *sorted({line for p in paths for line in added[p]})])
    return key, Memory(
        f"Tried `{clip(lines[0], 60)}` in {files}, and threw it away",
        " ".join([story, *_reasons(history[lost[-1] :]), listing]),
        kind="attempt",
        paths=tuple(paths[:_MOST_PATHS]),
        against=tuple(f"+ {line}" for line in lines),
    )


def _distinctive_lines(
    repository: Repository, path: str, lines: list[str]
) -> list[tuple[int, str]]:
    """Each with the number of names that it brought in. A line that is there now was not lost."""
    if is_prose(path) or in_store(path):
        return []
    present = present_text(repository, path)
    kept, names = set(map(str.strip, present.splitlines())), set(re.findall(_NAME, present))
    return [
        (len(set(re.findall(_NAME, line)) - names), line)
        for line in lines
        if line not in kept and re.search(_NAME, line) and not re.search(_INCIDENTAL, line)
    ]


def _reasons(since_edit: Sequence[Event]) -> list[str]:
    failures = [event for event in since_edit if event.kind == FAILED and event.error]
    remarks = [event.text for event in since_edit if event.kind == SAID and event.text]
    return [
        *(f'`{clip(last.text, 80)}` had failed with "{last.error}".' for last in failures[-1:]),
        *(f'The person had said: "{remark}"' for remark in remarks[-1:]),
    ]
