"""A memory's explicit rules. They are globs, and always fire on what they cover."""

from collections.abc import Iterator
from typing import NamedTuple

from engram_py.cache.index import Index
from engram_py.guard.evidence.intent import Understood, in_store
from engram_py.guard.facts import code, effects, sentences
from engram_py.guard.facts.steps import Step
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.paths import covers, is_glob

_LONGEST_COMMAND = 2000


class Firing(NamedTuple):
    trigger: str
    path: str = ""
    # The added line that fired it.
    line: str = ""


def fired(index: Index, understood: Understood) -> Iterator[tuple[Entry, Firing]]:
    rules = Rules(understood)
    kinds = ["package", "text", "edit"] + ["command"] * bool(understood.steps)
    suspects = {
        a.row for a in index.anchors(["trigger"], kinds) if next(rules.firings(a.value), None)
    }
    for entry in index.at(suspects).values() if suspects else ():
        for trigger in entry.memory.triggers if entry.kind not in ("idea", "change") else ():
            yield from ((entry, firing) for firing in rules.firings(trigger, entry.memory))


class Rules:
    """What an action offers to triggers, worked out once."""

    def __init__(self, understood: Understood) -> None:
        self._understood = understood
        self._edits = [edit for edit in understood.edits if not in_store(edit.path)]
        self._spellings = [text for step in understood.steps for text in _spellings(step)]
        self._lowered = [(edit, (edit.added or "").lower()) for edit in self._edits]
        self._proposals = list(map(sentences.brought_in, understood.proposals))
        self._packages: list[tuple[str, str]] | None = None

    def firings(self, trigger: str, memory: Memory | None = None) -> Iterator[Firing]:
        """Without the memory, a `text:` rule is not yet narrowed to its paths."""
        kind, _, pattern = (part.strip() for part in trigger.partition(":"))
        kind = kind.lower()
        if not pattern:
            return
        if kind == "command" and any(_runs(pattern, s) for s in self._spellings):
            yield Firing(trigger)
        elif kind == "edit":
            for edit in self._understood.edits:
                if edit.path and (
                    covers(pattern, edit.path) or (edit.deletes and covers(edit.path, pattern))
                ):
                    yield Firing(trigger, edit.path)
        elif kind == "package":
            wanted = {_canonical(pattern), _canonical(_without_version(pattern))}
            for name, path in self._named():
                if any(_fits(glob, name) for glob in wanted):
                    yield Firing(trigger, path)
        elif kind == "text":
            yield from self._text(trigger, pattern.lower(), memory.paths if memory else ())

    def _text(self, trigger: str, pattern: str, scope: tuple[str, ...]) -> Iterator[Firing]:
        def in_scope(path: str) -> bool:
            return not scope or not path or any(covers(within, path) for within in scope)

        clue = max(pattern.partition("[")[0].replace("?", "*").split("*"), key=len)
        for edit, added in self._lowered:
            if clue in added and in_scope(edit.path):
                lines = (line for line in added.split("\n") if clue in line)
                if line := next((line for line in lines if _holds(line, pattern)), ""):
                    yield Firing(trigger, edit.path, line)
        if any(map(in_scope, self._understood.files or [""])):
            yield from (
                Firing(trigger) for text in self._proposals if _holds(text.lower(), pattern)
            )

    def _named(self) -> list[tuple[str, str]]:
        if self._packages is None:
            names = [
                (p, "") for step in self._understood.steps for p in effects.packages_added(step)
            ]
            for edit in self._edits:
                if edit.added and not code.is_prose(edit.path):
                    from engram_py.guard.facts.dependencies import packages_brought_in

                    names += [(p, edit.path) for p in packages_brought_in(edit.path, edit.added)]
            names += [(w.strip(".,;:!?`'\"()"), "") for p in self._proposals for w in p.split()]
            # A chart or a Go module is known by its last part too.
            names += [(name.rpartition("/")[2], path) for name, path in names if name[:1] != "@"]
            self._packages = list(dict.fromkeys((_canonical(name), path) for name, path in names))
        return self._packages


def _spellings(step: Step) -> list[str]:
    """Also without the options before a subcommand, since `git -C DIR push` is a push."""
    operands = step.operands
    start = step.arguments.index(operands[0]) if operands else 0
    if not start:
        return list(step.spellings)
    return [*step.spellings, " ".join([step.program, *step.arguments[start:]])]


def command_matches(pattern: str, command: str) -> bool:
    """The pattern covers the command's first words, or all of them."""
    pattern = " ".join(pattern.split())
    if '"' in pattern or "'" in pattern:  # commands are compared with their quotes taken off
        pattern = pattern.replace('"', "").replace("'", "")
        command = command.replace('"', "").replace("'", "")
    stem = pattern.removesuffix(" *")
    return (
        f"{command} ".startswith(f"{stem} ") or _fits(stem, command) or _fits(f"{stem} *", command)
    )


def _runs(pattern: str, command: str) -> bool:
    """Options come in any order, so other arguments may stand before the pattern's first."""
    start, dash, options = pattern.partition(" -")
    if not dash or not command.startswith(start + " "):
        return command_matches(pattern, command)
    later = command[len(start) : _LONGEST_COMMAND].split(" -")[1:]
    rests = (" -".join(later[n:]) for n in range(len(later)))
    return command_matches(pattern, command) or any(
        command_matches(options, rest) for rest in rests
    )


def _without_version(pattern: str) -> str:
    """After a dotted Maven group, a colon brings the artifact and not an image's tag."""
    group, colon, rest = pattern.partition(":")
    if colon and "." in group and "/" not in group:
        return f"{group}:{rest.partition(':')[0]}"
    return effects.package_name(pattern)


def _canonical(package: str) -> str:
    return package.lower().replace("_", "-").replace(".", "-")


def _holds(line: str, pattern: str) -> bool:
    # A bracket before a quote is code, such as a["b"], and no set of characters.
    glob = pattern.replace('["', '[[]"').replace("['", "[[]'")
    return pattern in line or (is_glob(pattern) and _fits(f"*{glob}*", line))


def _fits(pattern: str, text: str) -> bool:
    if not is_glob(pattern) or pattern == text:
        return pattern == text
    # Compiling a glob is slow, and most can be ruled out by their opening.
    if not text.startswith(pattern.replace("?", "*").replace("[", "*").partition("*")[0]):
        return False
    from fnmatch import fnmatchcase

    return fnmatchcase(text, pattern)
