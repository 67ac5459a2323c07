"""What is kept of an agent's recent work. Hooks read it after each command, so it stays light."""

import re
from collections.abc import Sequence
from typing import NamedTuple

FAILED, WORKED, EDITED = "failed", "worked", "edited"
# A failure is given up on after this many commands.
_MOST_COMMANDS = 6
_SIGNS_OF_FAILURE = (
    *("err", "exception", "fatal", "panic", "failed", "not ", "n't", "no ", "unable", "denied"),
    *("refused", "missing", "unknown", "unrecognized", "unsupported", "unexpected", "invalid"),
)
_GIT_VERBS = {"restore", "checkout", "reset", "stash", "clean", "switch", "commit"}


class Event(NamedTuple):
    kind: str
    # A command, or an edited file's path. Empty where only the count matters.
    text: str = ""
    # Where a command ran, from the root.
    folder: str = ""
    error: str = ""
    added: Sequence[str] = ()
    removed: Sequence[str] = ()


def since_last_edit(history: Sequence[Event]) -> list[Event]:
    """Return the last few commands since an edit, oldest first.

    Earlier failures are left out, since the edit may be what fixed them.
    """
    commands: list[Event] = []
    for event in reversed(history):
        if event.kind == EDITED or len(commands) == _MOST_COMMANDS:
            break
        commands.insert(0, event)
    return commands


def awaits_a_fix(history: Sequence[Event]) -> bool:
    return any(event.kind == FAILED and event.text for event in since_last_edit(history))


def may_teach(history: Sequence[Event], command: str) -> bool:
    """A quick filter for a successful command: most neither fix a failure nor discard edits."""
    words = _words(command)
    moves_work = "git" in words and words & _GIT_VERBS
    if moves_work and any(event.kind == EDITED for event in history):
        return True
    failed = [event.text for event in since_last_edit(history) if event.kind == FAILED]
    return any(
        _overlap(ours, theirs) for text in failed for theirs in _words(text) for ours in words
    )


def may_hide_a_failure(command: str, failed: bool | None, output: str) -> bool:
    """Whether only the output can show a failure: pipes and some hosts hide the exit status."""
    if failed is False and "|" not in command:
        return False
    ending = output[-100_000:].lower()
    return any(sign in ending for sign in _SIGNS_OF_FAILURE)


def _overlap(one: str, other: str) -> bool:
    """Whether one name contains the other, as `pnpm` does `npm`."""
    shorter, longer = sorted((one, other), key=len)
    return one == other or (len(shorter) > 2 and shorter in longer)


def _words(command: str) -> set[str]:
    return set(re.findall(r"\w+", command[:2000]))
