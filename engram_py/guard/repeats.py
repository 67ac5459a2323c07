"""Matching edits and commands without triggers: near copies of examples, and banned code.

What the prose forbids must appear whole. Shared words are never enough.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from engram_py.actions import code, effects, programs
from engram_py.actions.action import Action, Edit
from engram_py.actions.gather import Facts, facts_of, in_store
from engram_py.actions.step import Step
from engram_py.guard.judgement import Guess
from engram_py.guard.rules.firing import MARK, Setting
from engram_py.guard.rules.triggers import fired
from engram_py.model.bans import Bans, Literal
from engram_py.model.entry import Entry
from engram_py.model.likeness import closest, lookup_words
from engram_py.model.memory import Memory
from engram_py.model.rule_places import is_learned_revert, is_learned_rule
from engram_py.model.sides import PRESCRIBED
from engram_py.model.triggers import ADDED, COMMAND, REMOVED, Example, Trigger
from engram_py.text.globs import concerns, in_scope, is_left_out
from engram_py.text.terms import STOP_WORDS
from engram_py.text.words import name_key, spelling

# The similarity at which a line counts as repeating an example.
_NEARLY = 0.7
_MOST_LINES_COMPARED, _LONGEST_LINE = 200, 500
_LINES_JOINED = 3
_WHOLE_STRENGTH = 10.0


def repeats(entry: Entry, facts: Facts) -> Iterator[Guess]:
    bans = Bans(entry.memory, entry.status)
    for step in facts.steps:
        if not effects.only_looks(step):
            yield from _like_an_example(entry, facts, COMMAND, step.spellings)
        if not _is_fine(entry.memory, COMMAND, step.spellings[0]):
            basis = "example" if is_learned_revert(entry.memory) else "words"
            for reason in _banned_in_step(entry, bans, step):
                yield Guess(entry, basis, _WHOLE_STRENGTH, reason)
    for edit in facts.edits:
        if _reaches(entry, edit):
            added = _open_to_judgement(entry, edit)
            # An example often puts on one line what code spreads over a few.
            runs = (" ".join(added[at : at + _LINES_JOINED]) for at in range(len(added) - 1))
            yield from _like_an_example(entry, facts, ADDED, [*added, *runs], edit.path)
            removed = list(edit.difference.removed.values())
            yield from _like_an_example(entry, facts, REMOVED, removed, edit.path)
            for reason in _banned_in_edit(entry, bans, edit, added):
                yield Guess(entry, "words", _WHOLE_STRENGTH, reason)


def _reaches(entry: Entry, edit: Edit) -> bool:
    paths = entry.memory.paths
    if in_store(edit.path) or is_left_out(paths, edit.path):
        return False
    # Documents talk about anything, so only a memory about this one applies there.
    if code.is_prose(edit.path) or code.is_translation(edit.path):
        return concerns(paths, edit.path)
    # A constraint's paths say where it holds; a failure's say only where it happened.
    return entry.kind != "constraint" or not edit.path or in_scope(paths, edit.path)


def _open_to_judgement(entry: Entry, edit: Edit) -> list[str]:
    """The added lines, but for those with an exception."""
    added = edit.difference.added
    if MARK not in (edit.after or ""):
        return list(added.values())
    from engram_py.guard.rules.exceptions import allowances_on
    from engram_py.guard.rules.source import Source

    source = Source(edit.path, edit.sides[1])

    def is_allowed(line: int) -> bool:
        nearby = (one for n in {max(0, line - 1), line} for one in allowances_on(source, n))
        return any(one.memory_id == entry.id for one in nearby)

    return [text for line, text in added.items() if not is_allowed(line)]


def _like_an_example(
    entry: Entry, facts: Facts, form: str, lines: Sequence[str], path: str = ""
) -> Iterator[Guess]:
    memory = entry.memory
    for written in memory.against:
        example = Example.parse(written)
        if example.form != form:
            continue
        words = [word for part in example.text.split("\n") for word in lookup_words(part)]
        likely = [
            line[:_LONGEST_LINE] for line in lines if any(map(line.lower().__contains__, words))
        ]
        for line in likely[:_MOST_LINES_COMPARED]:
            likeness, part = closest(line, form, [example])
            if likeness < _NEARLY or _is_fine(memory, form, line, likeness):
                continue
            if not _has_a_trigger_for(memory, written, facts, path):
                subject = "what it removes" if form == REMOVED else "it"
                yield Guess(
                    entry, "example", likeness, f"{subject} is like the example {part.strip()}"
                )
            break


def _is_fine(memory: Memory, form: str, line: str, least: float = _NEARLY) -> bool:
    return closest(line, form, map(Example.parse, memory.fine))[0] >= least


def _has_a_trigger_for(memory: Memory, example: str, facts: Facts, path: str) -> bool:
    """Whether a trigger covers the example. If so it decides, as it may exempt similar lines."""
    plain = [Trigger(*Trigger.parse(written)[:3]) for written in memory.guard_triggers]
    subjects = memory._replace(triggers=tuple(str(t) for t in plain if t.type != "edit"))
    if not subjects.triggers:
        return False
    shown = facts_of(Action.of_example(example.replace("- ", "+ ", 1), path), facts.repository)
    return bool(fired([subjects], shown, Setting(), Setting()).firings)


def _banned_in_step(entry: Entry, bans: Bans, step: Step) -> Iterator[str]:
    names, packages = set(bans.names()), effects.packages_added(step)
    if is_learned_revert(entry.memory):  # its title only names a part of the project
        is_renewal = not {"update", "upgrade", "up"}.isdisjoint(step.operands[:2])
        reverted = set() if is_renewal else _declared_by_examples(entry.memory)
        yield from (f"it adds {name} again" for name in packages if name_key(name) in reverted)
        return
    quoting = [
        (*fit, -span.side, span) for span in bans.spans for fit in _quotations(step, span.text)
    ]
    # The longest quotation is the one that was meant; at a tie, the more forbidding.
    is_same, *_, span = max(quoting, default=(False, None))
    if span and is_same and span.side == PRESCRIBED:
        return
    yield from (f"it adds {name}" for name in packages if _is_named(name, names))
    if span and is_same and bans.forbids(span):
        yield "it runs the same command"
    if effects.only_looks(step) or span:
        return
    if step.program in names and step.program != "git":
        yield f"it runs {step.program}"
    # Most commands only read the files that they name, and a long argument is a message.
    is_removal = step.program in programs.FILE_REMOVERS
    words = [
        w
        for w in (*step.settings, *step.arguments)
        if " " not in w and (is_removal or "/" not in w)
    ]
    said = spelling(" ".join([step.program, *words])).lower()
    for literal in bans.code():
        if not literal.written.isalpha() and all(piece.lower() in said for piece in literal.pieces):
            yield f"it uses {literal.written}"


def _declared_by_examples(memory: Memory) -> set[str]:
    from engram_py.actions.packages import declarations, is_manifest

    lines = [one.text for one in map(Example.parse, memory.against) if one.form == ADDED]
    manifests = [path for path in memory.paths if is_manifest(path.lower())]
    found = (one for path in manifests for line in lines for one in declarations(path, line))
    return {name_key(one.name.lower()) for one in found}


def _banned_in_edit(entry: Entry, bans: Bans, edit: Edit, added: list[str]) -> Iterator[str]:
    memory = entry.memory
    # Learned memories already have triggers for whatever can be checked exactly.
    if is_learned_revert(memory) or (is_learned_rule(memory) and not entry.is_frozen):
        return
    for literal in bans.code():
        # Once it has examples, its writer has said which uses are meant.
        if any(literal.written.partition("(")[0] in example for example in memory.against):
            continue
        lines = [line for line in _holding(literal, added) if not _is_fine(memory, ADDED, line)]
        # What the file does already is the project's way, whatever the sentence seemed to say.
        if lines and not _holding(literal, edit.sides[0].split("\n")):
            yield f"it uses {literal.written}"
    names = set(bans.names())
    if any(name in name_key((edit.after or "").lower()) for name in names):
        from engram_py.actions.packages import new_declarations

        is_fine = any(_is_fine(memory, ADDED, line) for line in added[:_MOST_LINES_COMPARED])
        declared = [] if is_fine else [name for name, _ in new_declarations(edit.path, *edit.sides)]
        yield from (f"it brings in {name}" for name in declared if _is_named(name, names))


def _holding(literal: Literal, lines: list[str]) -> list[str]:
    """The lines whose code holds the literal: no comment, and no message for people."""
    word = max(re.findall(r"[^\W_]+", literal.written.lower()), key=len)
    likely = [line for line in lines if word in line.lower()][:_MOST_LINES_COMPARED]
    if literal.written.startswith(("#", "//")):  # a comment that a tool reads
        return [line for line in likely if literal.written in line]
    statements = set(code.code_lines("\n".join(lines))) if likely else set()
    return [
        line
        for line in likely
        for statement in statements.intersection(code.code_lines(line))
        if all(piece in spelling(code.without_messages(statement)) for piece in literal.pieces)
    ]


def _is_named(package: str, names: set[str]) -> bool:
    """By its whole name, or by a part of it between dashes or dots."""
    name = package.lower().lstrip("@").rpartition(":")[2]
    parts = (name, name.rpartition("/")[2], *re.split(r"[-_./]", name))
    return not names.isdisjoint(map(name_key, parts))


def _quotations(step: Step, text: str) -> Iterator[tuple[bool, int]]:
    """For each quoted command, yield whether the step is that command, and how many words agree."""
    for place, part in enumerate(text.split("`")) if step.program in text else ():
        for said in map(str.split, part.split(", ")):
            for at in (n for n, word in enumerate(said) if word.rpartition("/")[2] == step.program):
                wrappers = at if step.spellings[0].split()[:at] == said[:at] else 0
                for is_same, length in _compared(step, said[at + 1 :], is_quoted=bool(place % 2)):
                    yield is_same, wrappers + length


def _compared(step: Step, said: Sequence[str], *, is_quoted: bool) -> Iterator[tuple[bool, int]]:
    arguments = {part for word in step.arguments for part in (word, word.partition("=")[0])}
    said = [word.strip("\"'") for word in said if not word.isdigit() and word[0] != "<"]
    same = list(takewhile(arguments.__contains__, said))
    following = said[len(same)] if len(same) < len(said) else ""
    if not following and (same or not step.operands):
        yield True, len(same)
    elif following.startswith("-") or is_quoted:
        # Another option may be another spelling of the one that is missing.
        if following and all(word in same for word in step.arguments if word.startswith("-")):
            yield False, len(same)
    # In plain prose, nothing marks the end of a command.
    elif same and (following in STOP_WORDS or same[-1][0] == "-" or {*step.operands} <= {*same}):
        yield True, len(same)
