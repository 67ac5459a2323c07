"""Findings for paths and `edit:` triggers whose files have moved or gone."""

from collections.abc import Iterator

from engram_py.model.disagreements import named, unfreezing
from engram_py.model.entry import Entry
from engram_py.model.finding import WARNING, Finding
from engram_py.model.paths import bare_path
from engram_py.model.remedy import Remedy, engram
from engram_py.review.commands import RUN_FIX, edit_command, mark_stale
from engram_py.review.following import Follower, Move, Place, moved
from engram_py.review.locating import Locator

_MOST_NAMED = 6


def path_findings(at: Locator, entry: Entry, follower: Follower) -> Iterator[Finding]:
    # What was tried and dropped, or handed off long ago, may rightly name files that are gone.
    expected = entry.kind not in ("handoff", "attempt", "rejection", "idea")
    for place in follower.lost_places(entry.memory):
        state, now = place.fate
        message = f"{named(entry.memory)} concerns {place.prefix}{bare_path(place.pattern)}"
        if state == "renamed":
            message += f", which was renamed to {', '.join(map(bare_path, now))}"
            hint = RUN_FIX
            if entry.is_frozen:
                hint = (
                    "`engram audit --fix` prints the commands, once nothing is parked against it."
                )
            yield at.finding(place.field, "path-renamed", WARNING, message, hint)
        elif state == "scattered" and (expected or entry.memory.guard_triggers):
            more = f" and {len(now) - _MOST_NAMED} more" if now[_MOST_NAMED:] else ""
            message += f", which is now spread over {', '.join(now[:_MOST_NAMED])}{more}"
            yield at.finding(place.field, "path-split", WARNING, message, *_new_place(entry, place))
        elif expected and not place.prefix:
            message += ", which does not exist"
            yield at.finding("paths", "path-missing", WARNING, message, *_new_place(entry, place))


def _new_place(entry: Entry, place: Place) -> tuple[str, *tuple[Remedy, ...]]:
    """A hint, and then its remedies."""
    memory, now, stale = entry.memory, place.fate.now, mark_stale(entry)
    choose = engram("edit", entry.id, "--paths", "A,B", *unfreezing(entry))
    if place.field == "triggers":
        choose = edit_command(
            entry, moved(memory, [Move("triggers", place.written, ("edit:PATH",))])
        )
    ending = f"If it no longer holds: {stale}."
    if not 0 < len(now) <= _MOST_NAMED:
        return f"Say where it applies with {choose}. {ending}", choose, stale
    to_all = Move(place.field, place.written, tuple(map(place.moved_to, now)))
    follow = edit_command(entry, moved(memory, [to_all]))
    return (
        f"Follow every file with {follow}, or choose with {choose}. {ending}",
        follow,
        choose,
        stale,
    )
