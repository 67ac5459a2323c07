"""What guard returns. Its advice is composed here, and never lifted from a memory."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engram_py.guard.rules.risk import Risk
from engram_py.model.confidence import Confidence
from engram_py.model.entry import Entry
from engram_py.model.finding import Finding
from engram_py.model.verdict import Verdict


class Guess(NamedTuple):
    """A memory that an action seems to go against, though it fires no trigger."""

    entry: Entry
    basis: str
    # Above zero; higher means more certain.
    score: float
    reason: str


class Match(NamedTuple):
    entry: Entry
    verdict: Verdict
    # Why the memory bears on the action.
    reason: str
    strength: float
    # What the verdict rests on: `rule`, `example`, `words` or `path`.
    basis: str = "words"
    # The fix quoted from the body, given for a failed command if the memory has no `instead`.
    remedy: str = ""
    # The keys of the violations, so that none is reported twice.
    violations: Sequence[tuple[str, ...]] = ()

    def __str__(self) -> str:
        from engram_py.model.quoting import in_full

        told = in_full(self.entry, 280)
        return told if self.remedy in told else in_full(self.entry, 280, [self.remedy])

    def to_json(self) -> dict[str, Any]:
        return self.entry.as_result() | {
            "reason": self.reason,
            "verdict": self.verdict.name,
            "basis": self.basis,
        }


class Judgement(NamedTuple):
    matches: Sequence[Match] = ()
    history: Sequence[Match] = ()
    risks: Sequence[Risk] = ()
    warnings: Sequence[str] = ()
    confidence: Confidence | None = None
    # Memories that merely concern the files, the most specific first. They give no verdict.
    notes: Sequence[Entry] = ()
    # The warnings about rules that could not be checked.
    unchecked: Sequence[str] = ()
    # All the faults in the store that this call worked around.
    faults: Sequence[Finding] = ()

    @property
    def stops(self) -> list[Risk]:
        return [risk for risk in self.risks if risk.stop]

    @property
    def pauses(self) -> list[Risk]:
        return [risk for risk in self.risks if risk.pause and not risk.stop]

    @property
    def leading_risk(self) -> Risk | None:
        """The risk that `recommended_action` names."""
        if self.stops:
            return self.stops[0]
        return self.pauses[0] if self.pauses and self.verdict == Verdict.PAUSE else None

    @property
    def verdict(self) -> Verdict:
        if self.stops:
            return Verdict.ASK_HUMAN
        least = Verdict.PAUSE if self.pauses else Verdict.PROCEED
        return max([least, *(match.verdict for match in self.matches)])

    @property
    def recommended_action(self) -> str:
        if risk := self.leading_risk:
            opening = "Ask a person first" if risk.stop else "Think again"
            safer = f" Safer: {' '.join(risk.safer)}" if risk.safer else ""
            return f"{opening}: {risk.message}.{safer}"
        if self.verdict == Verdict.PROCEED:
            return "Go ahead."
        lead = max(self.matches, key=lambda match: match.verdict).entry
        if self.verdict == Verdict.ASK_HUMAN:
            return "Ask a person first: this may go against a frozen memory."
        if self.verdict == Verdict.READ_FIRST and all(m.entry.retry_due for m in self.matches):
            return "The conditions for a retry now hold. Read what is recorded, then go ahead."
        if self.verdict == Verdict.READ_FIRST:
            return "Check that this fits what is recorded, then go ahead."
        past = {"attempt": "This failed before.", "rejection": "This was turned down before."}
        opening = past.get(lead.kind, "A recorded rule is against this.")
        way = "Take the recorded safe way" if lead.memory.instead else "Take another way"
        if lead.memory.retry_unless:
            return f"{opening} {way}, or confirm that the retry condition holds."
        return f"{opening} {way}, or say what has changed."

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.name,
            "matches": [match.to_json() for match in self.matches],
            "history": [match.to_json() for match in self.history],
            "notes": [entry.summary() for entry in self.notes],
            "risks": [risk._asdict() | {"safer": list(risk.safer)} for risk in self.risks],
            "recommended_action": self.recommended_action,
            "warnings": list(self.warnings),
            "confidence": self.confidence and self.confidence._asdict(),
        }
