"""The recent commits that a trigger would have stopped."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engram_py.actions.commits import edits_of
from engram_py.actions.gather import in_store
from engram_py.backtest.results import StoppedCommit
from engram_py.git.changes import changes
from engram_py.git.command import GitProcess, ask_git
from engram_py.git.objects import Objects, reading
from engram_py.git.repository import Repository
from engram_py.guard.rules.firing import Setting
from engram_py.guard.rules.matcher import match
from engram_py.model.memory import Memory
from engram_py.model.text import one_line

_LINE_WIDTH = 200
_MOST_FILES, _MOST_BYTES = 50, 2_000_000


class Commit(NamedTuple):
    hash: str
    parent: str
    subject: str


def recent_commits(repository: Repository, most: int) -> list[Commit]:
    """Newest first. A merge only repeats the commits that it brings."""
    options = ("--no-merges", f"--max-count={most}", "--format=%H%x00%P%x00%s")
    listed = ask_git(repository, "rev-list", *options, "HEAD", "--") or ""
    commits = [Commit(*line.split("\0", 2)) for line in listed.split("\n") if "\0" in line]
    if all(commit.parent for commit in commits):
        return commits
    # The oldest commit of a shallow clone only seems to add every file.
    is_shallow = ask_git(repository, "rev-parse", "--is-shallow-repository") == "true"
    return [commit for commit in commits if commit.parent or not is_shallow]


def small_commits(repository: Repository, most: int) -> list[Commit]:
    """Those among the last `most` that can be read in a moment."""
    # A partial clone would go to the network for old versions of files.
    if ask_git(repository, "config", "--get-regexp", r"^remote\..*\.promisor$"):
        return []
    commits = [commit for commit in recent_commits(repository, most) if commit.parent]
    if not commits:
        return []
    asked = "".join(f"{commit.hash}\n" for commit in commits).encode()
    blobs: dict[str, list[str]] = {}
    for line in GitProcess(repository, "diff-tree", "--stdin", "-r").output(asked).splitlines():
        if line.startswith(b":"):  # modes, the old and the new blob, and then the file
            blobs[next(reversed(blobs))] += line.decode(errors="replace").split()[2:4]
        else:
            blobs[line.decode()] = []
    few = {name: ids for name, ids in blobs.items() if len(ids) <= 2 * _MOST_FILES}
    sizes = _sizes(repository, {blob for ids in few.values() for blob in ids})
    small = {name for name, ids in few.items() if sum(sizes.get(b, 0) for b in ids) <= _MOST_BYTES}
    return [commit for commit in commits if commit.hash in small]


def changed_paths(repository: Repository, most: int) -> list[list[str]]:
    """For each of the last commits, the files that it altered. No file is read."""
    options = ("--no-merges", "--no-renames", "--diff-filter=M", "--name-only", "--format=%x00")
    commits = "".join(f"{commit.hash}\n" for commit in recent_commits(repository, most))
    if not commits:
        return []
    log = GitProcess(repository, "log", "--no-walk", "--stdin", *options)
    listed = log.output(commits.encode()).decode(errors="replace")
    return [names.strip().split("\n") for names in listed.split("\0")[1:]]


def _sizes(repository: Repository, blobs: set[str]) -> dict[str, int]:
    git = GitProcess(repository, "cat-file", "--batch-check=%(objectname) %(objectsize)")
    answers = map(str.split, git.output("\n".join(blobs).encode()).decode().splitlines())
    return {blob: int(size) for blob, size in answers if size.isdigit()}


def stops_in(
    repository: Repository, memories: Sequence[Memory], commits: Iterable[Commit]
) -> Iterator[list[tuple[Memory, StoppedCommit]]]:
    """For each commit in turn, the memories that would have stopped it."""
    with reading(repository) as objects:
        for commit in commits:
            yield list(_stopped_by(objects, memories, commit))


def _stopped_by(
    objects: Objects, memories: Sequence[Memory], commit: Commit
) -> Iterator[tuple[Memory, StoppedCommit]]:
    files = changes(objects.repository, commit.parent or None, commit.hash)
    edits = edits_of(objects, (file for file in files if not in_store(file.path)))
    setting = Setting(lambda: [file.path for file in files])
    firings = match(objects.repository, memories, edits, setting).firings
    for memory in memories:
        if fired := [one for one in firings if one.memory is memory and not one.allowance]:
            triggers = list(dict.fromkeys(firing.trigger for firing in fired))
            path, text = fired[0].path, one_line(fired[0].text, _LINE_WIDTH)
            yield memory, StoppedCommit(commit.hash, commit.subject, triggers, path, text)
