"""Whether guard answers a memory's examples as the memory says that it should."""

from collections.abc import Iterator, Sequence

from engram_py.backtest.files import one_per_language, tree_files
from engram_py.backtest.results import FailedExample
from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.facts.action import Action
from engram_py.guard.facts.gather import facts_of
from engram_py.guard.judgement import Match
from engram_py.guard.rules.triggers import firings
from engram_py.guard.verdict import judge
from engram_py.model.memory import Memory
from engram_py.model.triggers import ADDED, Example, Trigger
from engram_py.store.config import Config

_MOST_LANGUAGES = 3


def failed_examples(
    index: Index, repository: Repository, config: Config, memory: Memory
) -> list[FailedExample]:
    def warning(action: Action) -> Match | None:
        matches = judge(index, repository, config, action).matches
        # An example names no file, so a warning about the file that stood in does not count.
        return next((m for m in matches if m.entry.id == memory.id and m.basis != "path"), None)

    paths = _stand_ins(repository, memory, memory.against)
    failed = [
        FailedExample("against", example, "guard does not warn of it")
        for example in memory.against
        if not any(map(warning, _actions(example, paths)))
    ]
    fired = dict(fine_examples_fired(repository, memory))
    for example in memory.fine:
        if example in fired:
            failed.append(FailedExample("fine", example, f"it fires the trigger {fired[example]}"))
        elif match := warning(Action.of_example(example)):
            failed.append(FailedExample("fine", example, f"guard warns of it: {match.reason}"))
    return failed


def fine_examples_fired(repository: Repository, memory: Memory) -> list[tuple[str, str]]:
    """Each `fine` example with each trigger that it fires."""
    paths = _stand_ins(repository, memory, memory.fine)
    fired = [
        (example, firing.trigger)
        for example in memory.fine
        for action in _actions(example, paths)
        for firing in firings(memory, facts_of(action, repository))
        # The file only stood in, so a rule about editing it says nothing of the line.
        if not (action.edits and Trigger.parse(firing.trigger).type == "edit")
    ]
    return list(dict.fromkeys(fired))


def _stand_ins(repository: Repository, memory: Memory, examples: Sequence[str]) -> list[str]:
    """Files in which to try an example line, for the triggers that depend on the language."""
    has_lines = any(Example.parse(example).form == ADDED for example in examples)
    types = {Trigger.parse(trigger).type for trigger in memory.triggers}
    if not has_lines or types.isdisjoint(("code", "package")):
        return []
    return list(one_per_language(memory, tree_files(repository)).values())[:_MOST_LANGUAGES]


def _actions(example: str, paths: Sequence[str]) -> Iterator[Action]:
    action = Action.of_example(example)
    yield action
    if action.edits:
        yield from (Action.of_example(example, path) for path in paths)
