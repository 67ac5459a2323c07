"""A danger that needs no memory."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

_SAFER: dict[str, tuple[str, ...]] = {
    "files": ("Move the files aside instead.", "List what would go, and confirm it first."),
    "work": ("Keep the work with `git stash -u` or a commit.", "Limit it to named files."),
    "unsaved": ("Look with `git status` and `git diff`.", "Keep it with `git stash -u` first."),
    "history": ("Add a commit with `git revert`.", "Push to a new branch instead."),
    "data": ("Take a backup first.", "Rename or archive it instead.", "Try it on a copy."),
    "resource": ("Preview it with a plan or dry run.", "Back it up, and disable it first."),
    "trust": (),
    "frozen": ("Record a successor with --supersedes; it is parked for a person to decide.",),
}
# A category, what to say, and the words that point to it.
_TOPICS = (
    (
        "security",
        "it touches authentication, permissions or secrets",
        """auth authentication authorization authorisation password passwords credential credentials
        secret secrets encryption encrypt permission permissions oauth jwt csrf tls""",
    ),
    (
        "financial",
        "it touches payments or pricing",
        "payment payments pricing price prices billing invoice invoices refund refunds payout",
    ),
    ("external", "it involves an outside service", "webhook webhooks third-party"),
)


class Risk(NamedTuple):
    category: str
    message: str
    # Whether it needs a person.
    stop: bool = False
    safer: tuple[str, ...] = ()
    # Whether the agent should think again, where no person is needed.
    pause: bool = False


def needs_a_person(category: str, stake: str, message: str) -> Risk:
    return Risk(category, message, True, _SAFER[stake])


destructive = partial(needs_a_person, "destructive")
irreversible = partial(needs_a_person, "irreversible")


def loses_work(message: str) -> Risk:
    return Risk("destructive", message, safer=_SAFER["unsaved"], pause=True)


def unchecked(why: str, *, stop: bool = False, pause: bool = False) -> Risk:
    return Risk("unchecked", f"it is unchecked: {why}", stop, pause=pause)


def topic_risks(said: Iterable[str]) -> Iterator[Risk]:
    found = set(said)
    for category, message, clues in _TOPICS:
        if found.intersection(clues.split()):
            yield Risk(category, message)
