"""Telling an agent's retry from a second delivery of the call that was just stopped.

A host may send one call to two sets of hooks, or announce it by two events. Taken for a retry, the
second would let a PAUSE through, and count it as overridden. Not every host names its calls.
"""

import time

from engram_py.agent_hooks.call import Call

# The deliveries of one call come within this time of each other.
_TOGETHER_SECONDS = 2.0


def note_stop(call: Call, key: str) -> None:
    call.session.note("held", [key, call.host.event, time.time()])


def note_retry(call: Call, key: str) -> None:
    """The other deliveries of a retry are retries too."""
    call.session.note("held", [key, "", 0])


def is_second_delivery(call: Call, key: str) -> bool:
    latest = {held: (event, at) for held, event, at in call.session.values("held")}
    if key not in latest:
        return False
    event, stopped_at = latest[key]
    # No portable clock says when a process began, but Python's start is nearly all computing.
    began_at = time.time() - time.process_time()
    if abs(began_at - stopped_at) > _TOGETHER_SECONDS:
        return False
    # A retry cannot begin before the refusal that it answers.
    return bool(began_at < stopped_at or event != call.host.event)
