"""The rules that an agent's work has broken, whatever wrote the files.

A violation is the agent's if it is new since the baseline, and either is uncommitted or was made by
one of its own commits. That leaves out what a pull, a merge or a switch brought.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from engram_py.actions.commits import edits_of
from engram_py.actions.gather import in_store
from engram_py.git.changes import FileChange, changes
from engram_py.git.command import GitProcess, ask_git
from engram_py.git.objects import Objects, reading
from engram_py.git.repository import Repository
from engram_py.guard.rules.exceptions import allowances_added
from engram_py.guard.rules.firing import Findings, Firing, Setting, Unchecked
from engram_py.guard.rules.matcher import match
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.quoting import cite, fact, headline_labels
from engram_py.model.triggers import readable
from engram_py.review.baseline import Baseline, Violation
from engram_py.review.broken_rules import exception_for
from engram_py.review.excuses import by_commit, commits_in, place_of
from engram_py.text.lines import clip

# A host gives a hook 15 seconds.
_SECONDS = 6.0
# While one of these is under way, the working tree holds lines that come from that commit.
_UNFINISHED = ("MERGE_HEAD", "REBASE_HEAD")


def violations(
    repository: Repository,
    rules: Sequence[Entry],
    baseline: Baseline,
    has_run: Callable[[str], bool],
) -> list[Violation]:
    entries = {entry.memory.file_path: entry for entry in rules}
    with reading(repository) as objects:
        work = _Work(objects, baseline, has_run)
        found = work.findings(rules)
        listed = [
            _broken(entries[f.memory.file_path], f, work) for f in found.firings if not f.allowance
        ]
        listed += [_unchecked(entries[one.memory.file_path], one, work) for one in found.unchecked]
        listed += work.exceptions_to([entry for entry in rules if entry.is_frozen])
    # Two lines that are alike are two violations.
    copies: Counter[str] = Counter()
    for number, violation in enumerate(listed):
        copies[violation.key] += 1
        if copies[violation.key] > 1:
            listed[number] = violation._replace(key=f"{violation.key} {copies[violation.key]}")
    return listed


class _Work:
    def __init__(
        self, objects: Objects, baseline: Baseline, has_run: Callable[[str], bool]
    ) -> None:
        self._objects, self._repository, self._baseline = objects, objects.repository, baseline
        self.now = baseline.last_seen
        own = baseline.own_commits
        self._commits = commits_in(self._repository, "--no-walk", *own) if own else []
        paths = {
            path
            for path, stamp in self.now.stamps.items()
            if baseline.files.get(path, [None])[0] != stamp
        }
        for commit in self._commits:
            files = changes(self._repository, commit.parent or None, commit.hash)
            paths.update(path for file in files for path in (file.path, file.old_path))
        self._files = list(self._since_baseline(sorted(p for p in paths if not in_store(p))))
        # The person's part of the change may be what a `with` asks for.
        self._setting = Setting(lambda: paths.union(self.now.stamps), has_run)

    def _since_baseline(self, paths: list[str]) -> Iterator[FileChange]:
        baseline, objects = self._baseline, self._objects
        for file in self._since(baseline.commit, paths):
            if file.path in baseline.files:
                stamp, copy = baseline.files[file.path]
                content = baseline.content(copy) if copy else None
                if stamp and content is None:
                    continue
                file = file._replace(
                    old_blob=objects.loose(content).oid if content is not None else ""
                )
            if not self._is_unchanged(file):
                yield file

    def _since(self, commit: str, paths: list[str]) -> Iterator[FileChange]:
        """Each file, from what the commit holds to what is on disk."""
        blobs = [""] * len(paths)
        if commit and paths:
            names = "".join(
                f"{commit}:{path}\n".replace("\n", " ", path.count("\n")) for path in paths
            )
            git = GitProcess(
                self._repository, "cat-file", "--batch-check=%(objecttype) %(objectname)"
            )
            answers = (
                git.output(names.encode(errors="replace")).decode(errors="replace").split("\n")
            )
            blobs = [
                line[5:] if line.startswith("blob ") and " " not in line[5:] else ""
                for line in answers
            ]
        for path, old in zip(paths, blobs, strict=False):
            new = self._objects.on_disk(path)
            yield FileChange(path, path, "M" if new else "D", old, new)

    def _is_unchanged(self, file: FileChange) -> bool:
        old, new = file.old_blob, file.new_blob
        if not old or not new:
            return old == new
        size, read = self._objects.size, self._objects.read
        return size(old) == size(new) == len(content := read(old)) and content == read(new)

    def findings(self, rules: Sequence[Entry]) -> Findings:
        found = self._match([entry.memory for entry in rules], self._files)
        if not found.firings:
            return found
        memories = list(dict.fromkeys(firing.memory for firing in found.firings))
        paths = sorted({firing.path for firing in found.firings})
        ours = set(map(place_of, found.firings))
        for commit in filter(None, (self.now.head, *self._being_merged())):
            files = [file for file in self._since(commit, paths) if not self._is_unchanged(file)]
            ours &= set(map(place_of, self._match(memories, files).firings))
        for commit_made, firing in by_commit(
            self._objects, found.firings, self._commits, self._setting
        ):
            if not commit_made.allowance_for(firing):
                ours.add(place_of(firing))
        return found._replace(firings=[f for f in found.firings if place_of(f) in ours])

    def _match(self, memories: Sequence[Memory], files: list[FileChange]) -> Findings:
        edits = edits_of(self._objects, files)
        return match(self._repository, memories, edits, self._setting, seconds=_SECONDS)

    def _being_merged(self) -> Iterator[str | None]:
        for name in _UNFINISHED:
            yield ask_git(self._repository, "rev-parse", "-q", "--verify", name)
        # A squash leaves no such name, only a message that lists its commits, the newest first.
        message = os.path.join(self._repository.git_dir, "SQUASH_MSG")
        with suppress(FileNotFoundError), open(message, encoding="latin-1") as file:
            yield from re.findall(r"(?m)^commit ([0-9a-f]{40,64})", file.read(4096))[:1]

    def exceptions_to(self, frozen: Sequence[Entry]) -> Iterator[Violation]:
        by_id = {entry.id: entry for entry in frozen}
        for edit in edits_of(self._objects, self._files if frozen else ()):
            for memory_id, reason, path, line in allowances_added(edit):
                if entry := by_id.get(memory_id):
                    said = f"makes an exception ({clip(reason, 120)}) to this frozen rule"
                    yield _violation(
                        entry, ("exception", path, reason), path, line, said, self
                    )._replace(is_for_the_agent=False)


def _broken(entry: Entry, firing: Firing, work: _Work) -> Violation:
    said = f"fires {clip(readable(firing.trigger), 120)}"
    found = _violation(entry, firing.key, firing.path, firing.line, said, work)
    return found._replace(
        is_frozen=found.is_frozen and not firing.is_reminder,
        is_reminder=firing.is_reminder,
        exception=exception_for(firing),
        takes_a_trailer=firing.is_about_the_commit,
    )


def _unchecked(entry: Entry, unchecked: Unchecked, work: _Work) -> Violation:
    _, trigger, path, why = unchecked
    said = f"is unchecked against {clip(readable(trigger), 120)} ({why})"
    return _violation(entry, (entry.file_path, trigger, path), path, 0, said, work)


def _violation(
    entry: Entry, key: tuple[str, ...], path: str, line: int, said: str, work: _Work
) -> Violation:
    place = f"{path}:{line}" if line else path
    text = f"{place} {said}: {fact(entry, 200)} {cite(entry, headline_labels(entry))}"
    is_frozen, is_committed = entry.is_frozen, path not in work.now.stamps
    return Violation(
        Violation.key_for(key), entry.id, entry.memory.file_path, text, is_frozen, is_committed
    )
