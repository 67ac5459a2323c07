"""Whether a memory's triggers, and guard, answer its examples as the memory says they should."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from textwrap import indent

from engram_py.actions.action import Action
from engram_py.actions.gather import facts_of
from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.backtest.files import one_per_language, tree_files
from engram_py.guard.backtest.results import FailedExample
from engram_py.guard.rules.firing import Setting
from engram_py.guard.rules.triggers import UNGUARDED_KINDS, fired
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.triggers import ADDED, COMMAND, REMOVED, Example, Trigger, readable
from engram_py.store.config import Config
from engram_py.text.globs import alternatives, in_scope

_MOST_LANGUAGES = 3
# An example is the whole change, and nothing has been run before it.
_ALONE = Setting(lambda: (), lambda _: False)


class Examples:
    """Tries a memory's triggers on lines and commands."""

    def __init__(self, repository: Repository, memory: Memory, files: Sequence[str] = ()) -> None:
        """Pass the repository's `files` to avoid listing them again for each memory."""
        self._repository, self._memory, self._files = repository, memory, files

    def triggers_fired(self, example: str, *, everywhere: bool = False) -> list[str]:
        """Return the triggers that the example fires.

        A line is tried in a file of each language. With `everywhere`, it must fire in all.
        """
        found = []
        for written in self._memory.guard_triggers:
            results = list(self._results(written, example))
            if any(results) and (
                all(results) or not everywhere or not Trigger.parse(written).region
            ):
                found.append(written)
        return found

    def failures(self) -> Iterator[FailedExample]:
        """An `against` line or command that fires nothing, and a `fine` example that fires."""
        # An example names no file, and any line of the right one fires an `edit` trigger.
        types = {Trigger.parse(written).type for written in self._memory.guard_triggers}
        is_by_file = "edit" in types and types <= {"edit", "command"}
        tested = (COMMAND,) if is_by_file else (COMMAND, ADDED, REMOVED)
        for example in self._memory.against:
            if Example.parse(example).form in tested and not self.triggers_fired(example):
                yield FailedExample("against", example, self._why_unfired(example))
        for example in self._memory.fine:
            for trigger in self.triggers_fired(example, everywhere=True)[:1]:
                yield FailedExample("fine", example, f"it fires the trigger {readable(trigger)}")

    def failures_of_triggers(self) -> list[FailedExample]:
        """Return the failures, except `against` examples of a form that no trigger covers."""
        triggers = map(Trigger.parse, self._memory.triggers)
        forms = {form for trigger in triggers for form in _forms_for(trigger)}
        failed = self.failures() if forms else ()
        return [f for f in failed if f.field == "fine" or Example.parse(f.example).form in forms]

    def _why_unfired(self, example: str) -> str:
        form, text = Example.parse(example)
        indented = indent(indent(text, "    "), example[:2])
        if form != COMMAND and (triggers := self.triggers_fired(indented)):
            return (
                f"no trigger fires on it: {readable(triggers[0])} asks for an indented line, "
                f"so put more spaces after the {example[0]}"
            )
        return "no trigger fires on it"

    def _results(self, written: str, example: str) -> Iterator[bool]:
        trigger, (form, text) = Trigger.parse(written), Example.parse(example)
        paths = [""]
        if form in (ADDED, REMOVED):
            if trigger.type == "edit":  # an example names no file
                return
            paths = self._files_for(trigger)
            if trigger.region == "fences" and "```" not in text:
                example = indent(f"```\n{text}\n```", example[:2])
        alone = self._memory._replace(
            triggers=(written,), paths=() if paths[0] else self._memory.paths
        )
        for path in paths:
            facts = facts_of(Action.of_example(example, path), self._repository)
            yield any(not one.allowance for one in fired([alone], facts, _ALONE, _ALONE).firings)

    def _files_for(self, trigger: Trigger) -> list[str]:
        """Files that stand in for the example's, where the language matters."""
        if trigger.region in ("prose", "fences"):
            return ["example.md"]
        if trigger.type == "package":
            return ["", "requirements.txt", *self._in_each_language]
        if trigger.type == "code" or trigger.region:
            return self._in_each_language or ["example.py", "example.ts"]
        return [""]

    @cached_property
    def _in_each_language(self) -> list[str]:
        memory, files = self._memory, self._files or tree_files(self._repository)
        found = list(one_per_language(memory, files).values())[:_MOST_LANGUAGES]
        named = [re.sub(r"\*+", "x", one) for place in memory.places for one in alternatives(place)]
        inside = [path for path in files if memory.places and in_scope(memory.paths, path)]
        return found or (inside or named)[:1]


def failed_examples(
    index: Index, repository: Repository, config: Config, entry: Entry
) -> list[FailedExample]:
    from engram_py.guard.verdict import judge

    memory, examples = entry.memory, Examples(repository, entry.memory)

    def warning(example: str) -> str:
        matches = judge(index, repository, config, Action.of_example(example)).matches
        # An example names no file, so a warning about a path does not count.
        return next(
            (m.reason for m in matches if m.entry.id == memory.id and m.basis != "path"), ""
        )

    failed = examples.failures_of_triggers()
    known = {one.example for one in failed}
    can_warn = entry.in_force and entry.kind not in UNGUARDED_KINDS
    for example in (example for example in memory.against if example not in known):
        if not (can_warn if examples.triggers_fired(example) else warning(example)):
            failed.append(FailedExample("against", example, "guard does not warn of it"))
    for example in (example for example in memory.fine if example not in known):
        if (reason := warning(example)) and not examples.triggers_fired(example):
            failed.append(FailedExample("fine", example, f"guard warns of it: {reason}"))
    return failed


def _forms_for(trigger: Trigger) -> tuple[str, ...]:
    """The forms of example that a trigger of this type should fire on."""
    if trigger.takes_away:
        return (REMOVED,)
    usual = {"command": (COMMAND,), "package": (COMMAND, ADDED), "edit": (), "output": ()}
    return usual.get(trigger.type, (ADDED,))
