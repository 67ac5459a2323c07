"""Checking the result: when a turn or a subagent ends, and before a commit."""

from collections.abc import Sequence
from functools import partial

from engram_py.agent_hooks.call import MOST_CHARACTERS, Call
from engram_py.agent_hooks.successes import has_run
from engram_py.git.failure_log import logged
from engram_py.git.tree_state import TreeState, tree_state
from engram_py.model.errors import EngramError
from engram_py.review.baseline import Baseline, Violation

OPENING = "engram: your changes"
_MOST_TOLD = 10


def begin_turn(call: Call) -> None:
    if call.repository.is_git:
        with logged(call.repository, "noting the working tree", EngramError, OSError):
            baseline = Baseline(call.repository, f"{call.session.path}.baseline")
            # The work of a turn that was interrupted is still to be checked.
            if not baseline.exists or baseline.is_idle:
                baseline.resume_at(tree_state(call.repository))


def end_turn(call: Call) -> None:
    baseline = _baseline(call)
    baseline.is_idle = True
    with logged(call.repository, "noting the working tree", OSError):
        baseline.save()


def violations(call: Call, now: TreeState) -> list[Violation]:
    """Return the rules broken since the baseline. Raises if the work could not be checked."""
    baseline = _baseline(call)
    if not baseline.exists:  # then nothing tells the agent's work from the person's
        with logged(call.repository, "noting the working tree", OSError):
            baseline.resume_at(now)
    baseline.see(now)
    # Running a command may settle an `after`, though no file has changed.
    if baseline.violations is None or (
        baseline.violations and call.conversation.latest("succeeded")
    ):
        baseline.violations = _check(call, baseline)
    baseline.is_idle = False
    with logged(call.repository, "noting the working tree", OSError):
        baseline.save()
    return baseline.violations


def _baseline(call: Call) -> Baseline:
    """Return a subagent's own baseline, taken at its start, or else the conversation's."""
    own = Baseline(call.repository, f"{call.session.path}.baseline")
    return own if own.exists else Baseline(call.repository, f"{call.conversation.path}.baseline")


def _check(call: Call, baseline: Baseline) -> list[Violation]:
    stamps = baseline.last_seen.stamps
    is_untouched = all(
        baseline.files.get(path, [None])[0] == stamp for path, stamp in stamps.items()
    )
    if is_untouched and not baseline.own_commits:
        return []
    return call.project.broken_by(baseline, partial(has_run, call))


def untold(call: Call, found: Sequence[Violation]) -> list[Violation]:
    """Return the violations not yet reported, with at most one reminder for each memory."""
    told = {*call.conversation.values("violation"), *call.session.values("told")}
    fresh = [one for one in found if one.is_for_the_agent and one.key not in told]
    reminders = {
        one.memory_file: one for one in fresh if one.is_reminder and one.memory_file not in told
    }
    return [*(one for one in fresh if not one.is_reminder), *reminders.values()]


def mark_told(call: Call, found: Sequence[Violation]) -> bool:
    """Record the violations as reported. False if that fails, so reports would repeat for ever."""
    call.session.note("told", *(one.memory_file for one in found if one.is_reminder))
    return call.conversation.note("violation", *(one.key for one in found))


def report(found: Sequence[Violation], opening: str = f"{OPENING} meet recorded rules.") -> str:
    from engram_py.model.quoting import data_block

    ranked = sorted(found, key=lambda one: (not one.is_frozen, one.is_reminder))
    lines = [f"- {one.text}" for one in ranked[:_MOST_TOLD]]
    while len(lines) > 1 and len("\n".join(lines)) > MOST_CHARACTERS - 1000:
        lines.pop()
    more = (
        f"\nThere are {left} more; `engram check --worktree` lists them."
        if (left := len(found) - len(lines))
        else ""
    )
    return f"{opening} {_what_to_do(found)}\n{data_block(lines)}{more}"


def _what_to_do(found: Sequence[Violation]) -> str:
    broken = [one for one in found if not one.is_reminder]
    if not broken:
        return "Check that they fit what is recorded."
    advice = "Mend each by the recorded safe way."
    if ordinary := next((one for one in broken if one.exception and not one.is_frozen), None):
        advice += f" If one is a real exception, say so with {ordinary.exception}."
    if any(one.is_frozen for one in broken):
        advice += (
            " Only a person may allow a frozen rule to be broken: if you leave one, tell them."
        )
    return advice
