"""Checking and completing what someone asked to record."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from engram_py.cache.index import Index
from engram_py.git.objects import commit_of
from engram_py.git.repository import Repository
from engram_py.git.state import is_hash
from engram_py.model.conditions import Condition
from engram_py.model.errors import EngramError
from engram_py.model.fields import FIELDS, coerce, draft_from
from engram_py.model.memory import Memory
from engram_py.model.paths import fixed_part
from engram_py.model.shapes import EVIDENCE_TYPES
from engram_py.model.text import clip
from engram_py.recall.refs import find_one
from engram_py.record.citing import fingerprinted
from engram_py.record.rule_syntax import tidy_triggers
from engram_py.store.config import Config

_REFERENCES = tuple(name for name, field in FIELDS.items() if field.shape == "ids")
_NOT_GIVEN = (
    "id",
    "source",
    "source_id",
    "source_hash",
    "target",
    "unfreeze",
    "keeps",
    "written_after",
)
_NEED_EVIDENCE = ("decision", "attempt", "verification")


def make_draft(
    index: Index | None, given: Mapping[str, Any], batch: Sequence[Memory] = ()
) -> Memory:
    """Other memories may be named by any REF, and those of `batch` by title.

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
        if draft.kind == "handoff" != other.kind and other.id in draft.supersedes:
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


def typed_evidence(evidence: tuple[str, ...]) -> tuple[str, ...]:
    tidied = []
    for cited in evidence:
        kind, _, value = cited.partition(":")
        if kind in ("http", "https"):
            kind, value = "url", cited
        if kind.lower() not in EVIDENCE_TYPES or not value.strip():
            raise EngramError(
                f"the evidence {clip(cited, 16)!r} has no type, or nothing after it",
                hint=f"Start it with one of: {', '.join(f'{t}:' for t in EVIDENCE_TYPES)}",
            )
        tidied.append(f"{kind.lower()}:{value.strip()}")
    return tuple(tidied)


def _stored_path(repository: Repository, start: str, path: str) -> str:
    if path == "!":
        raise EngramError("the path ! leaves nothing out", hint="Write it like !tests/**.")
    if path.startswith("!"):
        return f"!{_stored_path(repository, start, path[1:].lstrip())}"
    inside = repository.as_typed(path, start)
    if inside is None:
        raise EngramError(
            f"{clip(path, 80)} is outside the repository", hint="Give a path from its root."
        )
    return (inside or ".") + "/" * (path.endswith("/") and bool(inside))


def anchored(repository: Repository, start: str, draft: Memory) -> Memory:
    """With every path from the root, and every citation fingerprinted."""
    evidence = typed_evidence(draft.evidence)
    if draft.personal and any(cited.startswith(("file:", "commit:")) for cited in evidence):
        raise EngramError(
            "a personal memory is read in every repository, so it cannot cite a file or a commit",
            hint="Give command: or url: evidence, or use --private.",
        )
    return draft._replace(
        paths=tuple(_stored_path(repository, start, path) for path in draft.paths),
        triggers=tuple(
            _from_root(repository, start, rule) for rule in tidy_triggers(draft.triggers)
        ),
        evidence=tuple(_pinned(repository, start, cited) for cited in evidence),
        retry_when=tuple(
            dict.fromkeys(stored_condition(repository, start, c) for c in draft.retry_when)
        ),
    )


def stored_condition(repository: Repository, start: str, written: str) -> str:
    condition = Condition.parse(written)
    if condition.type != "package":
        condition = condition._replace(subject=_stored_path(repository, start, condition.subject))
    return str(condition)


def _from_root(repository: Repository, start: str, trigger: str) -> str:
    kind, _, glob = trigger.partition(":")
    fixed = fixed_part(glob)
    if kind != "edit" or not fixed or not glob.startswith(fixed):
        return trigger
    return f"edit:{_stored_path(repository, start, fixed)}{glob.removeprefix(fixed)}"


def _pinned(repository: Repository, start: str, evidence: str) -> str:
    kind, _, value = evidence.partition(":")
    if kind == "file":
        value = re.sub(r"#L(\d+)(?:(-)L?(\d+))?$", r":\1\2\3", value)  # as a code host writes it
        return fingerprinted(repository, f"file:{_stored_path(repository, start, value)}")
    if kind == "commit" and not is_hash(value):
        # A name such as HEAD will mean another commit tomorrow.
        with suppress(EngramError):
            return f"commit:{commit_of(repository, value)[:12]}"
    return evidence


def check_evidence(config: Config, draft: Memory) -> None:
    backed = draft.evidence or draft.confidence in ("tentative", "unverified")
    if config.require_evidence and draft.kind in _NEED_EVIDENCE and not (backed or draft.personal):
        raise EngramError(
            f"this project requires evidence for each {draft.kind}",
            hint="Add --evidence (file:, commit:, command: or url:), or --confidence tentative.",
        )
