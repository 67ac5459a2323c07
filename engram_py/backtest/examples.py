"""Whether guard answers a memory's examples as the memory says that it should."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from engram_py.backtest.files import one_per_language, tree_files
from engram_py.backtest.results import FailedExample
from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.facts.action import Action
from engram_py.guard.facts.gather import facts_of
from engram_py.guard.judgement import Match
from engram_py.guard.rules.triggers import UNGUARDED_KINDS, firings
from engram_py.guard.verdict import PAST, judge
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.triggers import ADDED, COMMAND, REMOVED, Example, Trigger
from engram_py.store.config import Config

_MOST_LANGUAGES = 3
# The triggers that should fire on an example of each form. A proposal may be in any words.
_TYPES_FOR = {
    COMMAND: ("command", "package"),
    ADDED: ("text", "needs", "code", "package"),
    REMOVED: ("removes",),
}


def failed_examples(
    index: Index, repository: Repository, config: Config, entry: Entry
) -> list[FailedExample]:
    memory = entry.memory

    def warning(example: str) -> Match | None:
        matches = judge(index, repository, config, Action.of_example(example)).matches
        # An example names no file, so a warning about a path does not count.
        return next((m for m in matches if m.entry.id == memory.id and m.basis != "path"), None)

    failed = []
    can_warn = entry.status not in PAST and entry.kind not in UNGUARDED_KINDS
    fired = dict(_fired(repository, memory, memory.against))
    for example in memory.against:
        if example not in fired and (reason := _why_unfired(repository, memory, example)):
            failed.append(FailedExample("against", example, reason))
            continue
        is_warned_of = can_warn if example in fired else warning(example) is not None
        if not is_warned_of:
            failed.append(FailedExample("against", example, "guard does not warn of it"))
    fired = dict(fine_examples_fired(repository, memory))
    for example in memory.fine:
        if example in fired:
            failed.append(FailedExample("fine", example, f"it fires the trigger {fired[example]}"))
        elif match := warning(example):
            failed.append(FailedExample("fine", example, f"guard warns of it: {match.reason}"))
    return failed


def fine_examples_fired(repository: Repository, memory: Memory) -> list[tuple[str, str]]:
    """Each `fine` example with each trigger that it fires."""
    return _fired(repository, memory, memory.fine)


def _fired(
    repository: Repository, memory: Memory, examples: Sequence[str]
) -> list[tuple[str, str]]:
    if not memory.triggers:
        return []
    paths = _stand_ins(repository, memory, examples)
    fired = [
        (example, firing.trigger)
        for example in examples
        for action in _actions(example, paths)
        for firing in firings(memory, facts_of(action, repository))
        # The file only stood in, so a rule about editing it says nothing of the line.
        if not (action.edits and Trigger.parse(firing.trigger).type == "edit")
    ]
    return list(dict.fromkeys(fired))


def _why_unfired(repository: Repository, memory: Memory, example: str) -> str:
    """Empty if the memory has no trigger for an example of this form."""
    form, text = Example.parse(example)
    types = _TYPES_FOR.get(form, ())
    expected = tuple(t for t in memory.triggers if Trigger.parse(t).type in types)
    if not expected:
        return ""
    indented = example[:2] + indent(text, "    ")
    if fired := _fired(repository, memory._replace(triggers=expected), [indented]):
        return (
            f"no trigger fires on it: {fired[0][1]} asks for an indented line, "
            f"so put more spaces after the {example[0]}"
        )
    return "no trigger fires on it"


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
