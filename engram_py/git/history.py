"""Reading history: whole, since a commit, or for when memory files came."""

import codecs
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from engram_py.git.changes import empty_tree
from engram_py.git.command import GitFailed, GitProcess, ask_git, full_head_commit, split_records
from engram_py.git.repository import Repository
from engram_py.git.state import default_refs, fork_point, is_hash
from engram_py.model.memory import MEMORIES_DIR

# Larger files are data, and git treats them as binary.
_MOST_FILE_BYTES = 500_000

MOST_COMMITS = 20

_ADDITIONS = (
    *("log", "--root", "--format=", "--no-show-signature", "--name-only", "-z"),
    *("--no-renames", "--diff-filter=A"),
)


class Commit(NamedTuple):
    hash: str
    parents: list[str]
    date: str
    subject: str
    body: str
    # Empty for a merge.
    paths: list[str]


class Change(NamedTuple):
    """What a commit did to one file."""

    added: list[bytes]
    removed: list[bytes]


Patch = dict[str, Change]


def history(repository: Repository, *, with_paths: bool = True) -> list[Commit]:
    """Every commit of HEAD, each after its parents."""
    if not full_head_commit(repository):
        return []
    options = ["--date-order", "-z", "--format=%x00%x01%H%x00%P%x00%as%x00%s%x00%b"]
    if with_paths:
        options += ["--name-only", "--no-renames", "--no-relative"]
    listed = GitProcess(repository, "log", *options, "HEAD", "--").output()
    commits = []
    for record in listed.decode(errors="replace").split("\0\0\x01"):
        name, parents, date, subject, body, *paths = [*record.lstrip("\0\x01").split("\0"), ""]
        paths = [path.lstrip("\n") for path in paths if path]
        commits.append(Commit(name, parents.split(), date, subject, body, paths))
    return commits[::-1]


def patches(
    repository: Repository, parents: Mapping[str, str], leave_out: Sequence[str]
) -> dict[str, Patch]:
    """Diff each commit against its given parent, leaving out files that match the globs."""
    if not parents:
        return {}
    pairs = "".join(f"{commit} {parent}\n" for commit, parent in parents.items()).encode()
    excluded = [f":(exclude){glob}" for glob in leave_out]
    try:
        output = _diffs(repository, pairs, excluded)
    except GitFailed:
        excluded += [f":(exclude,literal){path}" for path in _incomplete_files(repository, pairs)]
        output = _diffs(repository, pairs, excluded)
    found: dict[str, Patch] = {}
    patch: Patch = {}
    change, in_hunk = Change([], []), False
    names = {name.encode() for name in parents}
    for line in output.split(b"\n"):
        if in_hunk and line.startswith(b"+"):
            change.added.append(line[1:])
        elif in_hunk and line.startswith(b"-"):
            change.removed.append(line[1:])
        elif line.startswith(b"@@"):
            in_hunk = True
        elif line.startswith(b"diff --git "):
            change, in_hunk = patch.setdefault(_path_in(line), Change([], [])), False
        elif line in names:
            patch = found[line.decode()] = {}
    return found


def _diffs(repository: Repository, pairs: bytes, pathspecs: Sequence[str]) -> bytes:
    options = ("--stdin", "-r", "-p", "-U0", "--no-prefix", "--no-renames")
    threshold = f"core.bigFileThreshold={_MOST_FILE_BYTES}"
    git = GitProcess(repository, "-c", threshold, "diff-tree", *options, "--", *pathspecs)
    return git.output(pairs)


def _incomplete_files(repository: Repository, pairs: bytes) -> set[str]:
    """Return the paths for which the clone lacks a blob that these diffs need."""
    git = GitProcess(repository, "diff-tree", "--stdin", "-r", "-z", "--no-commit-id")
    records = git.output(pairs).decode(errors="replace").split("\0")
    paths = {
        blob: path
        for about, path in zip(records[::2], records[1::2], strict=False)
        for blob in about.split()[2:4]
        if blob.strip("0")
    }
    answers = GitProcess(repository, "cat-file", "--batch-check").output("\n".join(paths).encode())
    lines = answers.decode().splitlines()
    return {paths[line.split()[0]] for line in lines if line.endswith(" missing")}


def _path_in(header: bytes) -> str:
    """Return the path in a `diff --git` header. Without renames, it is there twice."""
    twice = header.removeprefix(b"diff --git ")
    name = twice[: len(twice) // 2]
    if name.startswith(b'"'):
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
    return name.decode(errors="replace")


def blobs_in_head(repository: Repository) -> dict[str, str]:
    """Map each path in HEAD to its blob id."""
    records = GitProcess(repository, "ls-tree", "-r", "-z", "HEAD").text().split("\0")
    entries = (record.partition("\t") for record in records)
    return {path: about.split()[2] for about, _, path in entries if " blob " in about}


def contents(repository: Repository, names: Iterable[str]) -> dict[str, bytes]:
    """Objects by names such as `HEAD:setup.py`, without those that do not exist."""
    asked = [name for name in dict.fromkeys(names) if "\n" not in name]
    if not asked:
        return {}
    git = GitProcess(repository, "cat-file", "--batch=%(objectsize)", "--buffer")
    output = git.output("".join(f"{name}\n" for name in asked).encode())
    found, start = {}, 0
    for name in asked:
        end = output.index(b"\n", start)
        size, start = output[start:end], end + 1
        if size.isdigit():
            found[name] = output[start : start + int(size)]
            start += int(size) + 1
    return found


class RecentWork(NamedTuple):
    # A description of the commit range, for display.
    window: str
    commits: list[str]
    summary: str
    files: list[str]


def recent_work(repository: Repository, last_handoff_commit: str) -> RecentWork:
    since, window = _window(repository, last_handoff_commit)
    # Otherwise the commits are just the latest, and may be anybody's work.
    is_own_work = since is not None
    span = f"{since}..HEAD" if since else "HEAD"
    listed = ask_git(repository, "log", f"-{MOST_COMMITS + 1}", "--format=%h %s", span, "--")
    commits = (listed or "").splitlines()
    if len(commits) > MOST_COMMITS:
        since, window = commits.pop().split()[0], f"the last {MOST_COMMITS}"
    if not commits:
        return RecentWork(window, [], "", [])
    since = since or empty_tree(repository)
    diff = ("diff-tree", "-r", since, "HEAD")
    summary = ask_git(repository, *diff, "--shortstat", "--", ":!.agents") or ""
    files = []
    if is_own_work:
        files = split_records(ask_git(repository, *diff, "--name-only", "-z", "--diff-filter=d"))
    return RecentWork(window, commits, summary.strip(), files)


def _window(repository: Repository, last: str) -> tuple[str | None, str]:
    # After a rebase the handoff's commit is no longer behind us.
    if is_hash(last) and ask_git(repository, "merge-base", "--is-ancestor", last, "HEAD") == "":
        return last, f"since the last handoff, at {last[:7]}"
    fork = fork_point(repository, default_refs(repository))
    if fork and fork != full_head_commit(repository):
        return fork, f"since the branch began, at {fork[:7]}"
    return None, "all so far"


def in_order_of_arrival(repository: Repository, ref: str) -> list[str]:
    """The memory files at `ref`, oldest first. A merged file arrives with its merge."""
    listing = ("ls-tree", "-r", "--name-only", "-z", ref, "--", MEMORIES_DIR)
    present = set(split_records(ask_git(repository, *listing)))
    log = (*_ADDITIONS, "--first-parent", "-m", "--reverse", ref, "--", MEMORIES_DIR)
    added = dict.fromkeys(split_records(ask_git(repository, *log)))
    return [path for path in added if path in present]


def ever_added(repository: Repository) -> list[str]:
    """Every memory file that any branch has held."""
    log = (*_ADDITIONS, "--all", "--full-history", "--", MEMORIES_DIR)
    return split_records(ask_git(repository, *log))


def added_with(repository: Repository, path: str) -> list[str]:
    """The files of the commit that added `path`."""
    log = (*_ADDITIONS, "-1", "--full-diff", "--", path)
    return split_records(ask_git(repository, "--literal-pathspecs", *log))
