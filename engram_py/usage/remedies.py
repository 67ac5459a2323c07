"""What would keep a memory from stopping an action again: triggers to drop, and `fine` examples."""

from collections.abc import Iterator, Sequence

from engram_py.actions.action import Action, squeezed
from engram_py.actions.gather import Facts, facts_of
from engram_py.git.files import ignored_among
from engram_py.git.repository import Repository
from engram_py.guard.judgement import Match
from engram_py.guard.rules.triggers import firings
from engram_py.store.secrets import may_hold_secret
from engram_py.text.words import split_words, stem
from engram_py.usage.log import Usage

_MOST_EXAMPLES, _MOST_LINES = 3, 600
# The whole of a line is checked for secrets, and a longer one than this is not kept at all.
_KEPT_CHARACTERS, _LONGEST_LINE = 200, 2000


def add_remedies(
    usage: Usage, repository: Repository, action: Action, matches: Sequence[Match]
) -> None:
    facts = facts_of(action, repository)
    for match in matches:
        triggers = list(dict.fromkeys(f.trigger for f in firings(match.entry.memory, facts)))
        # Nothing quiets a freeze about changes to its own file.
        if triggers or match.basis != "rule":
            usage.add_remedy(match.entry, triggers, _examples(facts, match))


def _examples(facts: Facts, match: Match) -> list[str]:
    """The commands or lines that have most in common with the reason, and then the memory."""
    memory = match.entry.memory
    in_reason = _stems(match.reason)
    in_memory = _stems(" ".join([memory.title, memory.body, *memory.against, *memory.triggers]))

    def likeness(line: str) -> tuple[int, int]:
        stems = _stems(line)
        return len(stems & in_reason), len(stems & in_memory)

    lines = [line for line in dict.fromkeys(_lines(facts)) if 2 < len(line) <= _LONGEST_LINE]
    ranked = sorted(lines, key=likeness, reverse=True)
    related = [line for line in ranked[:_MOST_EXAMPLES] if any(likeness(line))] or ranked[:1]
    safe = [line for line in related if line.isprintable() and not may_hold_secret(line)]
    return [line[:_KEPT_CHARACTERS].rstrip() for line in safe]


def _lines(facts: Facts) -> Iterator[str]:
    """Each written as an example."""
    for step in facts.steps[:_MOST_LINES]:
        yield f"$ {squeezed(step.spellings[0])}"
    private = ignored_among(facts.repository, [edit.path for edit in facts.edits])
    for edit in (edit for edit in facts.edits if edit.path not in private):
        for line in edit.added.split("\n")[:_MOST_LINES]:
            yield f"+ {squeezed(line)}"


def _stems(text: str) -> set[str]:
    return set(map(stem, split_words(text)))
