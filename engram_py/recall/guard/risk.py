"""A danger that needs no memory."""

from typing import NamedTuple

_SAFER = {
    "files": ("Move the files aside instead.", "List what would go, and confirm it first."),
    "work": ("Keep the work with `git stash -u` or a commit.", "Limit it to named files."),
    "history": ("Add a commit with `git revert`.", "Push to a new branch instead."),
    "data": ("Take a backup first.", "Rename or archive it instead.", "Try it on a copy."),
    "resource": (
        "Preview it with a plan or dry run.",
        "Back it up, and disable it before deleting.",
    ),
    "frozen": ("Record a successor with --supersedes; it is parked for a person to decide.",),
}


class Risk(NamedTuple):
    category: str
    message: str
    # Whether it needs a person.
    stop: bool = False
    safer: tuple[str, ...] = ()


def destructive(what: str, message: str) -> Risk:
    return Risk("destructive", message, True, _SAFER[what])


def irreversible(what: str, message: str) -> Risk:
    return Risk("irreversible", message, True, _SAFER[what])
