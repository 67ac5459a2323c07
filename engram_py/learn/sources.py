"""The texts that an agent reads for `learn`: rules files, reverts, and whatever else is given."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from engram_py.git.command import run_git
from engram_py.git.repository import Repository, worktree_holding
from engram_py.git.state_files import read_state
from engram_py.git.worktrees import worktree_roots
from engram_py.hosts import all_hosts
from engram_py.hosts.base import is_notification
from engram_py.learn import reverts
from engram_py.learn.draft import Draft, Skipped
from engram_py.learn.noticed import Noticed
from engram_py.learn.rules_files import RulesFile, rules_files
from engram_py.model import limits
from engram_py.model.errors import EngramError
from engram_py.model.quotes import squeezed
from engram_py.store.atomic import write_atomically
from engram_py.store.decoding import decode
from engram_py.store.folder import read_regular_file
from engram_py.store.secrets import redacted
from engram_py.text.lines import clip

# The names of sources that are no files.
STDIN, NOTICED, SESSIONS, COMMIT = "-", "noticed:", "sessions:", "commit:"
_HASH_CHARACTERS = 12
_MOST_OF_A_MESSAGE, _MOST_OF_A_PATCH, _MOST_OF_SESSIONS = 4000, 6000, 100_000

# A longer message is a paste or a specification.
_LONGEST_MESSAGE = 2000


class Source(NamedTuple):
    name: str
    text: str
    # The files that its rules are about.
    scope: tuple[str, ...] = ()
    private: bool = False
    # Of the repository, so that a memory can follow it.
    is_file: bool = False
    # What was drafted from a revert without a model.
    revert: Draft | None = None

    @property
    def hash(self) -> str:
        said = f"{self.name}\0{squeezed(self.text)}".encode(errors="replace")
        return hashlib.sha256(said).hexdigest()[:_HASH_CHARACTERS]


class Sources:
    """Finds and caches sources. Make one for each command."""

    def __init__(self, repository: Repository, start: str) -> None:
        self._repository, self._start = repository, start
        self._copies = repository.clone_state("briefed.json")
        self.skipped: list[Skipped] = []

    def chosen(
        self, paths: Sequence[str], text: str | None, *, with_reverts: bool, with_sessions: bool
    ) -> list[Source]:
        """With no path, text or reverts asked for: the rules files, and what hooks noticed."""
        loose = [] if text is None else [Source(STDIN, text)]
        commits = [self.named(path) for path in paths if path.startswith(COMMIT)]
        typed_files = (path for path in paths if not path.startswith(COMMIT))
        inside = {typed: self._repository.as_typed(typed, self._start) for typed in typed_files}
        for typed, path in inside.items():
            if not os.path.exists(os.path.join(self._start, typed)):
                hint = "Give a file or a folder; or none, for all the rules files."
                raise EngramError(f"{typed} does not exist", hint=hint)
            if path is None:
                loose.append(self._outside(typed))
        files = self._files([path for path in inside.values() if path is not None])
        if with_sessions:
            said = "\n\n".join(dict.fromkeys(past_messages(self._repository)))
            loose.append(Source(SESSIONS, said[:_MOST_OF_SESSIONS]))
        if not (paths or with_reverts or text is not None):
            files = self.rules_files
            loose.append(Source(NOTICED, "\n\n".join(Noticed(self._repository).all())))
        loose = [source._replace(text=redacted(source.text)) for source in loose]
        self._keep(loose)
        commits += map(self._revert, self._reverts if with_reverts else ())
        found = [*loose, *files, *commits]
        return [source for source in found if source.text.strip()]

    def named(self, name: str) -> Source:
        """Return the source that an agent's answer calls `name`."""
        if name.startswith(COMMIT):
            start = name.removeprefix(COMMIT).strip().lower()
            found = [draft for draft in self._reverts if start[6:] and draft.key.startswith(start)]
            return self._revert(found[0] if found else reverts.named_draft(self._repository, start))
        if name in (kept := self._kept()):
            return Source(name, kept[name])
        path = self._repository.relative(name)
        known = [source for source in self.rules_files if source.name == path]
        if path and not known and os.path.isfile(self._repository.path(path)):
            known = self._files([path])
        if not known:
            hint = "Give the name of a source as the brief has it."
            raise EngramError(f"there is no source {clip(name, 60)!r}", hint=hint)
        return known[0]

    @cached_property
    def rules_files(self) -> list[Source]:
        return self._as_sources(rules_files(self._repository))

    def _files(self, paths: Sequence[str]) -> list[Source]:
        if not paths:
            return []
        # A file that another brings in has that one's scope.
        scopes = {source.name: source.scope for source in self.rules_files}
        self.skipped.clear()
        found = self._as_sources(rules_files(self._repository, paths))
        return [source._replace(scope=scopes.get(source.name, source.scope)) for source in found]

    def _as_sources(self, files: Iterable[RulesFile | Skipped]) -> list[Source]:
        found: dict[str, Source] = {}
        for file in files:
            if isinstance(file, Skipped):
                self.skipped.append(file)
                continue
            scope = file.scope
            if earlier := found.get(file.path):  # several folders bring it in
                scope = (*earlier.scope, *scope) if earlier.scope and scope else ()
            found[file.path] = Source(file.path, file.text, scope, file.private, is_file=True)
        return list(found.values())

    def _outside(self, typed: str) -> Source:
        data = read_regular_file(
            os.path.realpath(os.path.join(self._start, typed)), limits.FILE_BYTES + 1
        )
        if len(data) > limits.FILE_BYTES:
            raise EngramError(f"{typed} is over the limit of 1 MB", hint="Split it.")
        return Source(f"text:{os.path.basename(typed)}", decode(data)[0])

    @cached_property
    def _reverts(self) -> list[Draft]:
        return [one for one in reverts.drafts(self._repository) if isinstance(one, Draft)]

    def _revert(self, draft: Draft) -> Source:
        commit = draft.key
        message = run_git(self._repository, "show", "-s", "--format=%B", commit)
        patch = ""
        with suppress(EngramError):  # a partial clone may lack a file; the message still tells
            patch = reverts.patch_undone(self._repository, commit)
        text = (
            f"The revert's message:\n{message[:_MOST_OF_A_MESSAGE].strip()}\n\n"
            f"The change that it took back:\n{patch[:_MOST_OF_A_PATCH]}"
        )
        return Source(f"{COMMIT}{commit[:12]}", redacted(text), revert=draft)

    def _keep(self, loose: Sequence[Source]) -> None:
        """Save the sources that are not files, to check an answer's quotes against later."""
        if given := {source.name: source.text for source in loose if source.text.strip()}:
            os.makedirs(os.path.dirname(self._copies), exist_ok=True)
            write_atomically(self._copies, json.dumps(self._kept() | given).encode())

    def _kept(self) -> dict[str, str]:
        return read_state(self._copies, {})


def past_messages(repository: Repository) -> Iterator[str]:
    """Return messages from past sessions, newest first, without secrets."""
    worktrees = map(os.path.realpath, worktree_roots(repository))
    roots = list(dict.fromkeys([repository.root, *worktrees]))
    ours = [
        (host, path)
        for host in all_hosts()
        for path, folder in host.transcripts(roots)
        # A folder inside this project may be another one's.
        if os.path.isabs(folder) and "\0" not in folder and worktree_holding(repository, folder)
    ]
    for host, path in sorted(ours, key=lambda one: os.path.getmtime(one[1]), reverse=True):
        for message in reversed(list(host.messages_in(path))):
            if 0 < len(message.strip()) <= _LONGEST_MESSAGE and not is_notification(message):
                yield redacted(message.strip())
