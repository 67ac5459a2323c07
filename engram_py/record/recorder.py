"""The path that every new file takes: checked, numbered, written, and committed if asked."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from engram_py.cache import access
from engram_py.cache.index import Index
from engram_py.cache.schema import sqlite_shortfall
from engram_py.contradictions.reports import brought_by
from engram_py.git.commit import commit_only, plain_subject
from engram_py.git.repository import Repository
from engram_py.git.state import uncommitted_files
from engram_py.model.entry import Entry, Standing, status_on
from engram_py.model.errors import EngramError
from engram_py.model.finding import Finding
from engram_py.model.ids import utc_today
from engram_py.model.memory import MEMORIES_DIR, Memory
from engram_py.record.advice import advice, request_for_rules
from engram_py.record.citing import unreadable_citations
from engram_py.record.drafts import anchored, check_evidence, make_draft
from engram_py.record.provenance import provenance
from engram_py.record.rule_syntax import check_rules
from engram_py.record.similar import similar_to
from engram_py.record.succession import following_on
from engram_py.record.trial import Trial, try_new
from engram_py.store.config import load_config
from engram_py.store.secrets import refuse_secrets
from engram_py.store.writer import Writer, writing

T = TypeVar("T")
_MOST_HINTS = 3


class Recorded(NamedTuple):
    entry: Entry
    similar: Sequence[Entry] = ()
    # Conflicts and parking that it is part of, or why it could not be committed.
    warnings: Sequence[str] = ()
    committed: bool = False
    replaced: Sequence[Entry] = ()
    # Those that passed a backtest.
    suggested_triggers: Sequence[str] = ()

    @property
    def id(self) -> int:
        return self.entry.id

    @property
    def file_path(self) -> str:
        return self.entry.file_path

    @property
    def hint(self) -> str | None:
        """Asks for triggers and examples, if it has none and could use them."""
        return request_for_rules(self.entry, self.suggested_triggers)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "file_path": self.file_path,
            "similar": [entry.summary() for entry in self.similar],
            "suggested_triggers": list(self.suggested_triggers),
            "hint": self.hint,
            "status": self.entry.status,
            "committed": self.committed,
            "warnings": list(self.warnings),
        }


def hints(written: Sequence[Recorded]) -> list[str]:
    """A large batch is not asked once for each memory."""
    asked = [one.hint for one in written if one.hint]
    if more := len(asked[_MOST_HINTS:]):
        return [*asked[:_MOST_HINTS], f"and likewise for {more} more."]
    return asked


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
        draft, similar = self.check(given)
        [recorded] = self.save(lambda writer: self.numbered(writer, [draft]), draft.personal)
        if draft.personal and self._commit_asked:
            unheeded = "saved but not committed: a personal memory never enters git"
            recorded = recorded._replace(warnings=[*recorded.warnings, unheeded])
        return recorded._replace(similar=similar)

    def check(self, given: Mapping[str, Any]) -> tuple[Memory, list[Entry]]:
        def look(index: Index) -> tuple[Memory, list[Entry]]:
            draft = self.draft(index, given)
            return draft, similar_to(index, draft)

        # The files are the truth, so a broken SQLite must not lose a note.
        return (self.draft(None, given), []) if sqlite_shortfall() else self.read(look)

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
        """Ready to write: signed, with ids, and following on from the files as they are now."""
        ids = writer.issue_ids(len(drafts))
        signed = [self.signed(d)._replace(id=id_) for d, id_ in zip(drafts, ids, strict=True)]
        if sqlite_shortfall():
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

        `personal` says that some of it may be.
        """
        with writing(self.repository, personal=personal) as writer:
            written = writer.add(make(writer))
        return self.conclude(written, backtest=backtest)

    def conclude(self, written: list[Memory], *, backtest: bool) -> list[Recorded]:
        """Commit new files if asked, and assess them. Call it after leaving the writers' lock."""
        shared = [memory for memory in written if not memory.private]
        subject = shared[0].title if len(shared) == 1 else f"record {len(shared)} memories"
        committed, failure = self.commit([memory.file_path for memory in shared], subject)
        failure += unreadable_citations(self.repository, [e for m in written for e in m.evidence])
        failure += [finding.brief for finding in self.config.findings]
        failure += self._left_behind(shared) if committed else []
        return [
            one._replace(
                warnings=[*one.warnings, *failure],
                committed=committed and not one.entry.memory.private,
            )
            for one in self._assessed(written, backtest)
        ]

    def _left_behind(self, committed: Sequence[Memory]) -> list[str]:
        cited = {f"{MEMORIES_DIR}/{id_}" for memory in committed for id_ in memory.cited_ids}
        loose = uncommitted_files(self.repository) if cited else ()
        return [
            f"it refers to {path}, which is not committed. Commit that too."
            for path in loose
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

    def _assessed(self, written: list[Memory], backtest: bool) -> list[Recorded]:
        # By id, and whether it is personal: those may share an id with the repository's.
        known: dict[tuple[int, bool], Entry] = {}
        for memory in written:
            standing = Standing(memory.status or "active")
            status = status_on(utc_today(), memory, standing)
            known[memory.id, memory.personal] = Entry(memory, standing, status)
        findings: list[Finding] = []
        if linked := [other for memory in written for other in memory.links]:
            with suppress(EngramError):
                ids = [*(memory.id for memory in written), *linked]
                now, findings = self.read(lambda index: (index.with_ids(ids), index.findings()))
                known |= {(entry.id, entry.memory.personal): entry for entry in now}
        if any(memory.kind != "handoff" for memory in written):
            with suppress(EngramError):
                paths = [memory.file_path for memory in written]
                findings += self.read(lambda index: brought_by(index, paths))
        assessed = []
        trials = try_new(self.repository, written) if backtest else [Trial([], [])] * len(written)
        for memory, trial in zip(written, trials, strict=True):
            entry = known[memory.id, memory.personal]
            disputes = [f.brief for f in findings if {entry.id, entry.memory.target} & set(f.ids)]
            named = [(id_, memory.personal) for id_ in memory.supersedes]
            replaced = [known[key] for key in named if key in known]
            warnings = [*disputes, *advice(self.repository, entry, replaced), *trial.warnings]
            hidden = [older for older in replaced if older.status == "superseded"]
            assessed.append(
                Recorded(
                    entry,
                    warnings=warnings,
                    replaced=hidden,
                    suggested_triggers=trial.suggested_triggers,
                )
            )
        return assessed
