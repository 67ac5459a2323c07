"""Recording what a check found."""

from collections.abc import Mapping
from typing import Any

from engram_py.cache.index import Filter
from engram_py.model.errors import EngramError
from engram_py.model.memory import OUTCOMES
from engram_py.record.recorder import Recorded, Recorder


def verify(recorder: Recorder, subject: str, outcome: str, more: Mapping[str, Any]) -> Recorded:
    """It supersedes earlier checks of the same subject, so that a mended fault stops showing."""
    if not outcome:
        raise EngramError("a verification needs an outcome", hint=f"Use {', '.join(OUTCOMES)}.")
    checks = recorder.read(lambda index: index.entries(Filter(["verification"], ["active"])))
    earlier = [
        entry.id
        for entry in checks
        if entry.title.casefold().split() == subject.casefold().split()
        and entry.memory.private == bool(more.get("private"))
    ]
    given = {**more, "kind": "verification", "title": subject, "outcome": outcome}
    return recorder.new(given | {"supersedes": more.get("supersedes") or earlier})
