"""What guard returns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engram_py.model.entry import Entry
from engram_py.model.ids import age, utc_today
from engram_py.model.quoting import cite, fact
from engram_py.model.verdict import Verdict

_ADVICE = {
    Verdict.PROCEED: "Go ahead.",
    Verdict.READ_FIRST: "Check that the action fits what is recorded, then go ahead.",
    Verdict.PAUSE: "This was tried or turned down before. Take another way, or say what changed.",
    Verdict.ASK_HUMAN: "Stop and ask a person before doing this.",
}


class Match(NamedTuple):
    entry: Entry
    verdict: Verdict
    # Why the memory bears on the action.
    reason: str

    def __str__(self) -> str:
        labels = [self.entry.kind, *self.entry.labels, age(self.entry.id, utc_today())]
        return f"{fact(self.entry, 280)} {cite(self.entry, labels)}"

    def to_json(self) -> dict[str, Any]:
        memory = self.entry.memory
        return self.entry.summary() | {
            "reason": self.reason,
            "instead": memory.instead or None,
            "retry_unless": memory.retry_unless or None,
        }


class Judgement(NamedTuple):
    verdict: Verdict
    matches: Sequence[Match] = ()
    history: Sequence[Match] = ()
    warnings: Sequence[str] = ()

    @property
    def recommended_action(self) -> str:
        return _ADVICE[self.verdict]

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.name,
            "matches": [match.to_json() for match in self.matches],
            "history": [match.to_json() for match in self.history],
            "risks": [],
            "recommended_action": self.recommended_action,
            "warnings": list(self.warnings),
        }
