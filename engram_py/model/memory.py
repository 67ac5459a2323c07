"""One memory file, as it is written."""

from typing import NamedTuple

# The newest file format that can be read. A file states its format only if it is above 1.
FORMAT = 2
MEMORIES_DIR = ".agents/memories"

KINDS = (
    "decision",
    "constraint",
    "rejection",
    "attempt",
    "trap",
    "question",
    "risk",
    "idea",
    "verification",
    "goal",
    "handoff",
    "change",
)
# The kinds that can warn of an action without a trigger.
WARNING_KINDS = (
    "decision",
    "constraint",
    "rejection",
    "attempt",
    "trap",
    "question",
    "risk",
    "verification",
)
# What a file may say. `needs_review` and `expired` are only ever computed.
STATUSES = (
    "active",
    "proposed",
    "frozen",
    "disputed",
    "stale",
    "deprecated",
    "rejected",
    "resolved",
    "superseded",
)
EFFECTIVE_STATUSES = (*STATUSES, "needs_review", "expired")
HIDDEN_STATUSES = ("superseded", "stale", "deprecated", "expired")
# A rejected memory stays in force, as a guardrail.
OUT_OF_FORCE = (*HIDDEN_STATUSES, "resolved", "needs_review")
# These state what holds now, and so can disagree with one another.
LIVE_STATUSES = ("active", "frozen", "disputed")
OUTCOMES = ("fixed", "open", "regressed", "not_applicable", "inconclusive")
UNSETTLED_OUTCOMES = ("open", "regressed", "inconclusive")
# Sentences that say what to do. They go with a memory wherever it is listed, in this order.
ADVICE_FIELDS = ("instead", "retry_unless")


# Values on the query path are NamedTuples: importing dataclasses costs a third of a query.
class Memory(NamedTuple):
    """A memory with `id` 0 is a draft. Text that a file leaves out is the empty string."""

    title: str
    body: str = ""
    id: int = 0
    kind: str = "decision"
    status: str = ""
    topics: tuple[str, ...] = ()
    supersedes: tuple[int, ...] = ()
    confidence: str = ""
    paths: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()
    retry_unless: str = ""
    instead: str = ""
    outcome: str = ""
    method: str = ""
    next: str = ""
    evidence: tuple[str, ...] = ()
    expires: str = ""
    depends_on: tuple[int, ...] = ()
    conflicts_with: tuple[int, ...] = ()
    target: int = 0
    unfreeze: bool = False
    keeps: tuple[int, ...] = ()
    author: str = ""
    agent: str = ""
    branch: str = ""
    commit: str = ""
    source: str = ""
    source_id: str = ""
    source_hash: str = ""
    # These two say where the file is, and are not written in it.
    file_path: str = ""
    private: bool = False
    # Later fields go last, so that the place of each earlier one stays the same.
    against: tuple[str, ...] = ()
    fine: tuple[str, ...] = ()
    written_after: tuple[int, ...] = ()
    # Kept in the user's data folder. It is `private` too, so whatever is shared leaves it out.
    personal: bool = False
    pin: bool = False
    retry_when: tuple[str, ...] = ()
    quote: str = ""
    source_topics: tuple[str, ...] = ()

    @property
    def slug(self) -> str:
        return self.file_path.rpartition("/")[2].partition("_")[2][: -len(".md")]

    @property
    def places(self) -> tuple[str, ...]:
        """Its paths, without those that leave files out."""
        return tuple(path for path in self.paths if not path.startswith("!"))

    @property
    def has_rules(self) -> bool:
        return bool(self.triggers or self.against or self.fine)

    @property
    def guard_triggers(self) -> tuple[str, ...]:
        """The triggers except `output:` ones, which say nothing of what goes against the memory."""
        return tuple(t for t in self.triggers if not t.lower().startswith(("output:", '{"output"')))

    @property
    def links(self) -> tuple[int, ...]:
        """The ids whose status this file can affect."""
        target = (self.target,) if self.target else ()
        return (*self.supersedes, *self.conflicts_with, *self.keeps, *target)

    @property
    def cited_ids(self) -> tuple[int, ...]:
        return (*self.links, *self.depends_on, *self.written_after)


def advice_of(memory: Memory) -> dict[str, str]:
    return {name: getattr(memory, name) for name in ADVICE_FIELDS}
