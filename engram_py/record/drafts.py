"""Checking and completing what someone asked to record."""

from collections.abc import Mapping, Sequence
from typing import Any

from engram_py.cache.index import Index
from engram_py.model.errors import EngramError
from engram_py.model.fields import FIELDS, coerce, draft_from
from engram_py.model.memory import Memory
from engram_py.recall.refs import find_one
from engram_py.store.config import Config

_REFERENCES = tuple(name for name, field in FIELDS.items() if field.shape == "ids")
_NOT_GIVEN = (
    "id",
    "source",
    "quote",
    "source_id",
    "source_hash",
    "source_topics",
    "target",
    "unfreeze",
    "keeps",
    "written_after",
)
_NEED_EVIDENCE = ("decision", "attempt", "verification")


def make_draft(
    index: Index | None, given: Mapping[str, Any], batch: Sequence[Memory] = ()
) -> Memory:
    """Build a checked draft. It may name other memories by any REF, and those of `batch` by title.

    Without an index, only ids are understood.
    """
    values = dict(given)
    for name in _NOT_GIVEN:
        if values.get(name):
            raise EngramError(f"{name} is not for a new memory", hint="Leave it out.")
    personal = coerce("personal", values.get("personal") or False)
    cited: list[Memory] = []
    for name in _REFERENCES:
        if index and values.get(name):
            refs = coerce("topics", values[name])
            named = [_named(index, batch, ref, personal) for ref in refs]
            values[name] = [f"{memory.id:014d}" for memory in named]
            cited += named
    draft = draft_from(values)
    if not draft.title:
        raise EngramError("a memory needs a title", hint="State the fact in one line.")
    if draft.kind == "change":
        raise EngramError(
            "a change is not recorded by hand", hint="Use `engram mark`, `freeze` or `resolve`."
        )
    if draft.personal:
        draft = _as_personal(draft)
    for other in cited:
        _check_reference(draft, other)
        if draft.kind == "handoff" and other.kind != "handoff" and other.id in draft.supersedes:
            hint = "Record the replacement as a memory of its own."
            raise EngramError("a handoff supersedes only handoffs", hint=hint)
    return draft


def _as_personal(draft: Memory) -> Memory:
    if draft.private:
        raise EngramError(
            "a memory cannot be both personal and private",
            hint="Give --personal for all your repositories, or --private for this clone.",
        )
    if draft.kind == "handoff":
        raise EngramError(
            "a handoff belongs to a branch, so it cannot be personal", hint="Use --private."
        )
    return draft._replace(private=True, branch="", commit="")


def _named(index: Index, batch: Sequence[Memory], ref: str, personal: bool) -> Memory:
    earlier = [memory for memory in batch if memory.title.casefold() == ref.casefold()]
    return earlier[-1] if earlier else find_one(index, ref, personal=personal).memory


def check_may_cite(draft: Memory, other: Memory) -> None:
    if other.personal and not draft.personal:
        raise EngramError(
            f"#{other.id} is personal, and a repository's memory may not cite it",
            hint="Leave it out, or record this one with --personal.",
        )
    if draft.personal and not other.personal:
        raise EngramError(
            f"#{other.id} belongs to this repository, and a personal memory may not cite it",
            hint="Leave it out, or record this one without --personal.",
        )
    if other.private and not draft.private:
        raise EngramError(
            f"#{other.id} is private, and a shared memory may not cite it",
            hint="Leave it out, or record this one with --private.",
        )


def _check_reference(draft: Memory, other: Memory) -> None:
    check_may_cite(draft, other)
    if other.kind == "change":
        raise EngramError(f"#{other.id} is a change", hint=f"Name its target, {other.target}.")


def check_evidence(config: Config, draft: Memory) -> None:
    backed = draft.evidence or draft.confidence in ("tentative", "unverified")
    if config.require_evidence and draft.kind in _NEED_EVIDENCE and not (backed or draft.personal):
        raise EngramError(
            f"this project requires evidence for each {draft.kind}",
            hint="Add --evidence (file:, commit:, command: or url:), or --confidence tentative.",
        )
