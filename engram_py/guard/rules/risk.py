"""A danger that needs no memory."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engram_py.guard.facts.programs import words

_SAFER = {
    "files": ("Move the files aside instead.", "List what would go, and confirm it first."),
    "work": ("Keep the work with `git stash -u` or a commit.", "Limit it to named files."),
    "unsaved": ("Look with `git status` and `git diff`.", "Keep it with `git stash -u` first."),
    "history": ("Add a commit with `git revert`.", "Push to a new branch instead."),
    "data": ("Take a backup first.", "Rename or archive it instead.", "Try it on a copy."),
    "resource": (
        "Preview it with a plan or dry run.",
        "Back it up, and disable it before deleting.",
    ),
    "frozen": ("Record a successor with --supersedes; it is parked for a person to decide.",),
}
_SOFT = {
    "security": words(
        """auth authentication authorization authorisation password passwords credential credentials
        secret secrets encryption encrypt permission permissions oauth jwt csrf tls"""
    ),
    "financial": words(
        "payment payments pricing price prices billing invoice invoices refund refunds payout"
    ),
    "external": words("webhook webhooks third-party"),
}
_SOFT_MESSAGES = {
    "security": "it touches authentication, permissions or secrets",
    "financial": "it touches payments or pricing",
    "external": "it involves an outside service",
}


class Risk(NamedTuple):
    category: str
    message: str
    # Whether it needs a person.
    stop: bool = False
    safer: tuple[str, ...] = ()
    # Whether the agent should think again, where no person is needed.
    pause: bool = False


def destructive(what: str, message: str) -> Risk:
    return Risk("destructive", message, True, _SAFER[what])


def irreversible(what: str, message: str) -> Risk:
    return Risk("irreversible", message, True, _SAFER[what])


def loses_work(message: str) -> Risk:
    return Risk("destructive", message, safer=_SAFER["unsaved"], pause=True)


def topic_risks(said: Iterable[str]) -> Iterator[Risk]:
    found = set(said)
    for category, clues in _SOFT.items():
        if clues & found:
            yield Risk(category, _SOFT_MESSAGES[category])
