"""The path that every new file takes: checked, numbered, written, and committed if asked."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from engram_py.cache import access
from engram_py.cache.index import Index
from engram_py.cache.schema import sqlite_shortfall
from engram_py.git.command import head_commit
from engram_py.git.commit import commit_only, plain_subject
from engram_py.git.failure_log import logged
from engram_py.git.repository import Repository, current_branch
from engram_py.git.state import uncommitted_files
from engram_py.hosts import running_agent
from engram_py.model.entry import Entry, Standing, status_on
from engram_py.model.errors import EngramError
from engram_py.model.finding import Finding
from engram_py.model.ids import utc_today
from engram_py.model.memory import MEMORIES_DIR, Memory
from engram_py.record.advice import advice, try_new
from engram_py.record.anchoring import anchored, unreadable_citations
from engram_py.record.drafts import check_evidence, make_draft
from engram_py.record.recorded import Recorded
from engram_py.record.rule_syntax import check_rules
from engram_py.record.similar import Neighbours, neighbours_of
from engram_py.record.succession import following_on, may_follow_on
from engram_py.store.config import load_config
from engram_py.store.secrets import refuse_secrets
from engram_py.store.writer import Writer, writing

T = TypeVar("T")


class Recorder:
    """`start` is the folder from which the user typed paths."""

    def __init__(
        self, repository: Repository, start: str, *, commit: bool = False, agent: str = ""
    ) -> None:
        self.repository = repository
        self.start = start
        self.config = load_config(repository)
        self._commit_asked = commit
        self._agent = agent

    def read(self, ask: Callable[[Index], T]) -> T:
        return access.read(self.repository, ask)

    def new(self, given: Mapping[str, Any]) -> Recorded:
        draft, neighbours = self.check(given)
        [recorded] = self.save(lambda writer: self.numbered(writer, [draft]), draft.personal)
        if draft.personal and self._commit_asked:
            warning = "saved but not committed: a personal memory never enters git"
            recorded = recorded._replace(warnings=[*recorded.warnings, warning])
        return recorded._replace(similar=neighbours.similar, nearest=neighbours.nearest)

    def check(self, given: Mapping[str, Any]) -> tuple[Memory, Neighbours]:
        def look(index: Index) -> tuple[Memory, Neighbours]:
            draft = self.draft(index, given)
            return draft, neighbours_of(index, draft)

        # The files are the source of truth, so a broken SQLite must not stop a write.
        if sqlite_shortfall():
            return self.draft(None, given), Neighbours([], [])
        return self.read(look)

    def draft(
        self, index: Index | None, given: Mapping[str, Any], batch: Sequence[Memory] = ()
    ) -> Memory:
        # First of all, since a later complaint might quote the value.
        refuse_secrets("\n".join(map(str, given.values())), self.config.secrets_allow)
        draft = make_draft(index, given, batch)
        if draft.private and not draft.personal and not self.repository.is_git:
            raise EngramError(
                "private memories are kept in the git directory, and this folder has none",
                hint="Leave out --private, or run `git init`.",
            )
        check_evidence(self.config, draft)
        draft = anchored(self.repository, self.start, draft)
        check_rules(self.repository, draft)
        return draft

    def numbered(self, writer: Writer, drafts: Sequence[Memory]) -> list[Memory]:
        """Return the drafts with provenance, ids, and links to the files that they follow."""
        ids = writer.issue_ids(len(drafts))
        signed = [self.signed(d)._replace(id=id_) for d, id_ in zip(drafts, ids, strict=True)]
        if not any(map(may_follow_on, signed)) or sqlite_shortfall():
            return signed
        return self.read(lambda index: [following_on(index, memory) for memory in signed])

    def signed(self, draft: Memory) -> Memory:
        # A branch or a commit would say nothing true in another repository.
        origin = {"agent": self._origin["agent"]} if draft.personal else self._origin
        return draft._replace(**{k: getattr(draft, k) or v for k, v in origin.items()})

    @cached_property
    def _origin(self) -> dict[str, Any]:
        return provenance(self.repository, self._agent)

    def save(
        self,
        make: Callable[[Writer], Sequence[Memory]],
        personal: bool = False,
        *,
        backtest: bool = True,
    ) -> list[Recorded]:
        """Write what `make` returns. It runs under the lock, so what it read still holds.

        Set `personal` if any of the memories may be personal.
        """
        with writing(self.repository, personal=personal) as writer:
            written = writer.add(make(writer))
        return self.conclude(written, backtest=backtest)

    def conclude(self, written: list[Memory], *, backtest: bool) -> list[Recorded]:
        """Commit new files if asked, and assess them. Call it after leaving the writers' lock."""
        shared = [memory for memory in written if not memory.private]
        subject = shared[0].title if len(shared) == 1 else f"record {len(shared)} memories"
        committed, warnings = self.commit([memory.file_path for memory in shared], subject)
        warnings += unreadable_citations(self.repository, [e for m in written for e in m.evidence])
        warnings += [finding.brief for finding in self.config.findings]
        if committed:
            warnings += self._left_behind(shared)
        return [
            one._replace(
                warnings=[*one.warnings, *warnings],
                committed=committed and not one.entry.memory.private,
            )
            for one in assess(self.repository, written, backtest=backtest)
        ]

    def _left_behind(self, committed: Sequence[Memory]) -> list[str]:
        cited = {f"{MEMORIES_DIR}/{id_}" for memory in committed for id_ in memory.cited_ids}
        uncommitted = uncommitted_files(self.repository) if cited else ()
        return [
            f"it refers to {path}, which is not committed. Commit that too."
            for path in uncommitted
            if path.partition("_")[0] in cited
        ]

    def commit(self, file_paths: Sequence[str], subject: str) -> tuple[bool, list[str]]:
        """Whether it committed, and a warning if it failed: the files are saved either way.

        Call it after leaving the writers' lock, since git's hooks may write memories too.
        """
        shared = [path for path in file_paths if path.startswith(MEMORIES_DIR + "/")]
        wanted = self._commit_asked or (self.config.auto_commit and self.repository.is_git)
        if not wanted or not shared:
            return False, []
        if not self.repository.is_git:
            return False, ["saved but not committed: this folder is not a git repository"]
        try:
            commit_only(self.repository, shared, f"memory: {plain_subject(subject)}")
        except EngramError as error:
            return False, [f"saved but not committed: {error.message}"]
        return True, []


def detected_agent() -> str:
    """Return the running agent's name, or `unknown`. `human` is only ever given explicitly."""
    return running_agent() or "unknown"


def provenance(repository: Repository, agent: str = "") -> dict[str, str]:
    return {
        "agent": agent or detected_agent(),
        "branch": current_branch(repository) or "",
        "commit": head_commit(repository) or "",
    }


def assess(repository: Repository, written: Sequence[Memory], *, backtest: bool) -> list[Recorded]:
    """Return each saved memory's status and warnings. An unreadable cache only loses warnings."""
    linked, findings = _linked(repository, written)
    findings += _contradictions(repository, written)
    # A personal memory may share its id with one of the repository's.
    entries = [*map(_on_its_own, written), *linked]
    known = {(entry.id, entry.memory.personal): entry for entry in entries}
    trials = try_new(repository, written) if backtest else [[] for _ in written]
    assessed = []
    for memory, trial in zip(written, trials, strict=True):
        entry = known[memory.id, memory.personal]
        disputes = [f.brief for f in findings if {entry.id, entry.memory.target} & set(f.ids)]
        named = [(id_, memory.personal) for id_ in memory.supersedes]
        replaced = [known[key] for key in named if key in known]
        assessed.append(
            Recorded(
                entry,
                warnings=[*disputes, *advice(repository, entry, replaced), *trial],
                replaced=[older for older in replaced if older.status == "superseded"],
            )
        )
    return assessed


def _on_its_own(memory: Memory) -> Entry:
    """Return the memory's entry as if no other memory affected its status."""
    standing = Standing(memory.status or "active")
    return Entry(memory, standing, status_on(utc_today(), memory, standing))


def _linked(repository: Repository, written: Sequence[Memory]) -> tuple[list[Entry], list[Finding]]:
    """Return entries for `written` and their links, and the store's findings; empty if no links."""
    if links := [other for memory in written for other in memory.links]:
        ids = [*(memory.id for memory in written), *links]
        with logged(repository, "assessing a new memory", EngramError):
            return access.read(repository, lambda index: (index.with_ids(ids), index.findings()))
    return [], []


def _contradictions(repository: Repository, written: Sequence[Memory]) -> list[Finding]:
    if any(
        memory.instead or memory.triggers or memory.target or "`" in memory.title + memory.body
        for memory in written
    ):
        from engram_py.guard.contradictions import brought_by

        paths = [memory.file_path for memory in written]
        with logged(repository, "assessing a new memory", EngramError):
            return access.read(repository, lambda index: brought_by(index, repository, paths))
    return []
