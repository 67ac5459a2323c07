"""Whether guard answers a memory's examples as the memory says that it should."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from engram_py.backtest.results import FailedExample
from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.facts.action import Action
from engram_py.guard.facts.gather import facts_of
from engram_py.guard.judgement import Match
from engram_py.guard.rules.structure import language_of
from engram_py.guard.rules.triggers import firings
from engram_py.guard.verdict import judge
from engram_py.model.memory import Memory
from engram_py.model.paths import in_scope
from engram_py.store.config import Config

_MOST_LANGUAGES = 3


def failed_examples(
    index: Index, repository: Repository, config: Config, memory: Memory, files: Sequence[str]
) -> list[FailedExample]:
    def warning(action: Action) -> Match | None:
        matches = judge(index, repository, config, action).matches
        # An example names no file, so a warning about the file that stood in does not count.
        return next((m for m in matches if m.entry.id == memory.id and m.basis != "path"), None)

    paths = stand_ins(memory, files)
    failed = []
    for example in memory.against:
        if not any(map(warning, _actions(example, paths))):
            failed.append(FailedExample("against", example, "guard does not warn of it"))
    for example in memory.fine:
        if trigger := trigger_fired(repository, memory, example, paths):
            failed.append(FailedExample("fine", example, f"it fires the trigger {trigger}"))
        elif match := warning(Action.of_example(example)):
            failed.append(FailedExample("fine", example, f"guard warns of it: {match.reason}"))
    return failed


def trigger_fired(
    repository: Repository, memory: Memory, example: str, paths: Sequence[str]
) -> str | None:
    for action in _actions(example, paths):
        for firing in firings(memory, facts_of(action, repository)):
            if not (action.edits and firing.trigger.startswith("edit:")):
                return firing.trigger
    return None


def stand_ins(memory: Memory, files: Sequence[str]) -> list[str]:
    """Files in which to try an example line, for the triggers that depend on the language."""
    if not any(trigger.startswith(("code:", "package:")) for trigger in memory.triggers):
        return []
    named = [re.sub(r"\{([^,}]*)[^}]*\}", r"\1", path).replace("*", "x") for path in memory.places]
    paths = [p for p in (*files, *named) if language_of(p) and in_scope(memory.paths, p)]
    by_suffix = {os.path.splitext(path)[1]: path for path in paths}
    commonest = Counter(os.path.splitext(path)[1] for path in paths).most_common(_MOST_LANGUAGES)
    return [by_suffix[suffix] for suffix, _ in commonest]


def _actions(example: str, paths: Sequence[str]) -> Iterator[Action]:
    action = Action.of_example(example)
    yield action
    if action.edits:
        yield from (Action.of_example(example, path) for path in paths)
