"""A memory together with the status that the other files give it."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from engram_py.model.finding import Finding
from engram_py.model.ids import date_of, moment_of
from engram_py.model.memory import OUT_OF_FORCE, Memory, advice_of
from engram_py.model.rule_places import is_unexplained_revert
from engram_py.text.lines import one_line

SNIPPET_WIDTH = 160
# Joins a misspelt word to its correction, in an explanation.
CORRECTED_TO = " read as "


class Standing(NamedTuple):
    """A memory's state, computed from all the files. It omits expiry, so it needs no clock."""

    status: str = "active"
    superseded_by: int | None = None
    # Live memories that disagree with this one.
    rivals: tuple[int, ...] = ()
    # Frozen memories that keep this one parked.
    opposes: tuple[int, ...] = ()
    # Changes to this memory that no later change has seen.
    live_changes: tuple[int, ...] = ()
    changes_disagree: bool = False
    # Fresher values than the file's own, from a change.
    evidence: tuple[str, ...] = ()
    expires: str = ""
    # What the change that set the status gave as its reason.
    reason: str = ""


def status_on(today: date | None, memory: Memory, standing: Standing) -> str:
    expires = standing.expires or memory.expires
    lapsed = today and expires and expires < today.isoformat()
    outranks_expiry = standing.status in ("needs_review", "superseded", "frozen")
    return "expired" if lapsed and not outranks_expiry else standing.status


def answer_to(memory: Memory, standing: Standing) -> str:
    """The reason for which a question was closed."""
    return standing.reason if (memory.kind, standing.status) == ("question", "resolved") else ""


class Cited(NamedTuple):
    """A citation, checked: `intact`, `moved`, `changed` or `gone`."""

    evidence: str
    state: str
    # Where its lines now are.
    now: str | None = None

    @property
    def place(self) -> str:
        place = self.evidence.removeprefix("file:")
        return place.rpartition("@")[0] or place

    def __str__(self) -> str:
        told = {"gone": "is gone", "changed": "has changed", "moved": f"has moved to {self.now}"}
        return f"cited {self.place} {told.get(self.state, 'is intact')}"


class Entry(NamedTuple):
    """What every read returns. `status` is the effective one."""

    memory: Memory
    standing: Standing
    status: str
    score: float = 0.0
    # The passage that matched a search, and the (start, end) of each match in it.
    passage: str = ""
    highlights: tuple[tuple[int, int], ...] = ()
    # What each part of the query added to the score.
    explanation: tuple[tuple[str, float], ...] = ()
    # Filled in by the reads that check citations, and by a search across branches.
    citations: tuple[Cited, ...] = ()
    branches: tuple[str, ...] = ()
    # Why all of `retry_when` holds, once a read has checked it and found that it does.
    retry_due: str = ""
    # `reworded` or `gone`, once a read has looked for its quote and not found it.
    quote_state: str = ""
    # The faults that the call worked around. Set only by `show`, which returns one entry.
    warnings: Sequence[Finding] = ()

    @property
    def id(self) -> int:
        return self.memory.id

    @property
    def title(self) -> str:
        return self.memory.title

    @property
    def kind(self) -> str:
        return self.memory.kind

    @property
    def file_path(self) -> str:
        return self.memory.file_path

    @property
    def topics(self) -> list[str]:
        return list(dict.fromkeys(topic.lower() for topic in self.memory.topics))

    @property
    def snippet(self) -> str:
        answer = answer_to(self.memory, self.standing)
        text = f"Answer: {answer}" if answer else self.memory.body
        return self.passage or one_line(text, SNIPPET_WIDTH)

    @property
    def evidence(self) -> tuple[str, ...]:
        return self.standing.evidence or self.memory.evidence

    @property
    def cites_files(self) -> bool:
        """Whether it has `file:` evidence to check. A personal memory has no repository's files."""
        return not self.memory.personal and any(c.startswith("file:") for c in self.evidence)

    @property
    def expires(self) -> str:
        return self.standing.expires or self.memory.expires

    @property
    def in_conflict(self) -> bool:
        return bool(self.standing.rivals) or self.standing.changes_disagree

    @property
    def retry_notice(self) -> str:
        return f"A retry is due: {self.retry_due}." if self.retry_due else ""

    @property
    def quote_notice(self) -> str:
        said = {"reworded": "has been reworded in", "gone": "is gone from"}.get(self.quote_state)
        return f"Its rule {said} {self.memory.source}." if said else ""

    @property
    def in_force(self) -> bool:
        return self.status not in OUT_OF_FORCE

    @property
    def is_frozen(self) -> bool:
        return self.status == "frozen"

    @property
    def is_softened(self) -> bool:
        """Whether it only informs, as a retry is due or its quote changed. Never true if frozen."""
        return bool(self.retry_due or self.quote_state) and not self.is_frozen

    @property
    def is_withdrawn(self) -> bool:
        return self.quote_state == "gone" and not self.is_frozen

    @property
    def speaks_unasked(self) -> bool:
        is_kept_for_search = is_unexplained_revert(self.memory) and not self.is_frozen
        return not self.is_withdrawn and not is_kept_for_search

    @property
    def store_labels(self) -> list[str]:
        """Where it is kept, unless that is the shared folder."""
        if self.memory.personal:
            return ["personal"]
        return ["private"] if self.memory.private else []

    @property
    def labels(self) -> list[str]:
        """What a reader must know before relying on it."""
        labels = []
        if self.status != "active":
            labels.append(self.status.replace("_", " "))
        if self.memory.outcome:
            labels.append(self.memory.outcome.replace("_", " "))
        if self.memory.confidence in ("tentative", "unverified"):
            labels.append(self.memory.confidence)
        drifted = [cited for cited in self.citations if cited.state in ("changed", "gone")]
        labels += [one_line(str(cited), 100) for cited in drifted[:2]]
        if self.retry_due:
            labels.append("retry due")
        if self.quote_state:
            labels.append(f"rule {self.quote_state}")
        if self.branches:
            more = f" and {len(self.branches) - 2} more" if self.branches[2:] else ""
            labels.append(f"on {', '.join(self.branches[:2])}{more}")
        if self.in_conflict:
            labels.append("in conflict")
        return labels + self.store_labels

    def summary(self) -> dict[str, Any]:
        day = date_of(self.id)
        return {
            "id": self.id,
            "title": self.title,
            "topics": self.topics,
            "snippet": self.snippet,
            "score": self.score,
            "kind": self.kind,
            "status": self.status,
            "file_path": self.file_path,
            "source": self.memory.source or None,
            "date": day.isoformat() if day else None,
            "private": self.memory.private,
            "personal": self.memory.personal,
            "conflict": self.in_conflict,
            "citations": [cited._asdict() for cited in self.citations],
            "branches": list(self.branches),
            "retry_due": self.retry_due or None,
        }

    def as_result(self) -> dict[str, Any]:
        """A summary with the safe way, which a briefing has in its text already."""
        advice = {name: text or None for name, text in advice_of(self.memory).items()}
        return self.summary() | advice | {"retry_when": list(self.memory.retry_when)}

    def details(self) -> dict[str, Any]:
        written = {name: _as_json(value) for name, value in self.memory._asdict().items()}
        from engram_py.model.triggers import format_of

        moment = moment_of(self.id)
        return {
            **written,
            **self.summary(),
            "format": format_of(self.memory),
            "slug": self.memory.slug,
            "body": self.memory.body,
            "target": self.memory.target or None,
            "evidence": list(self.evidence),
            "expires": self.expires or None,
            "superseded_by": self.standing.superseded_by,
            "rivals": list(self.standing.rivals),
            "opposes": list(self.standing.opposes),
            "applied_at": moment.isoformat().replace("+00:00", "Z") if moment else None,
        }


def _as_json(value: object) -> object:
    if isinstance(value, tuple):
        return list(value)
    return None if value == "" else value
