"""The part of the store that a sparse checkout keeps in git's index and off the disk."""

import os
from collections.abc import Iterable

from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError, EnvironmentProblem
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.remembered import recall, remember, stamps_of

_PARENT = os.path.dirname(MEMORIES_DIR)
_REGULAR_MODES = ("100644", "100755")


def left_out(repository: Repository) -> dict[str, str]:
    """The blob id, by path, of each file in or beside the store that git does not check out."""
    if not os.path.exists(_patterns_path(repository)):
        return {}
    blobs: dict[str, str] | None = recall(repository, "sparse.json")
    if blobs is None:
        stamps = stamps_of([os.path.join(repository.git_dir, "index")])
        blobs = _skipped_in_index(repository)
        remember(repository, "sparse.json", blobs, stamps)
    return blobs


def read_left_out(repository: Repository, path: str, most: int) -> bytes | None:
    """One small file that every query needs, kept so that git is asked once for each version."""
    blob = left_out(repository).get(path)
    if blob is None:
        return None
    text: str | None = recall(repository, "sparse-file.json", blob)
    if text is None:
        text = read_blobs(repository, [blob], most)[blob].decode("latin-1")
        remember(repository, "sparse-file.json", text, {}, blob)
    return text.encode("latin-1")


def is_left_out(repository: Repository, path: str) -> bool:
    """Whether git holds this file or folder, and a sparse checkout keeps it off the disk."""
    if not os.path.exists(_patterns_path(repository)) or os.path.lexists(repository.path(path)):
        return False
    from engram_py.git.command import ask_git

    listed = ask_git(repository, "--literal-pathspecs", "ls-files", "-tz", "--", path)
    return (listed or "").startswith("S ")


def read_blobs(repository: Repository, blobs: Iterable[str], most: int) -> dict[str, bytes]:
    """At most `most` bytes of each. Raises if one is missing: no rule may drop out unnoticed."""
    from engram_py.git.history import contents

    wanted = sorted(set(blobs))
    try:
        found = contents(repository, wanted)
    except EngramError as error:
        raise _unreadable(error.message) from None
    for blob in wanted:
        if blob not in found:
            raise _unreadable(f"this clone lacks the object {blob}")
    return {blob: data[:most] for blob, data in found.items()}


def check_out_store(repository: Repository) -> None:
    """Bring the store into a sparse checkout, since git will not add a file outside one.

    `git sparse-checkout add` would also delete ignored files elsewhere in the working tree.
    """
    if not os.path.exists(_patterns_path(repository)):
        return
    from engram_py.git.command import GitProcess, ask_git

    if ask_git(repository, "config", "--type=bool", "core.sparseCheckout") != "true":
        return
    skipped = list(left_out(repository))
    if absent := [path for path in skipped if not os.path.lexists(repository.path(path))]:
        GitProcess(
            repository,
            *("-c", f"core.hooksPath={os.devnull}"),  # we hold the writers' lock
            *("-c", "index.sparse=false"),  # a sparse index names the folder, not its files
            *("checkout", "--ignore-skip-worktree-bits"),
            *("--pathspec-from-file=-", "--pathspec-file-nul"),
        ).output(_records(f":(literal){path}" for path in absent))
    _add_pattern(repository)
    if skipped:
        unskip = ("update-index", "--no-skip-worktree", "-z", "--stdin")
        GitProcess(repository, *unskip).output(_records(skipped))


def _add_pattern(repository: Repository) -> None:
    with open(_patterns_path(repository), "r+b") as file:
        patterns = file.read()
        lines = os.fsdecode(patterns).splitlines()
        # A cone that has some other subfolder shuts out the rest of them.
        folder = MEMORIES_DIR if f"!/{_PARENT}/*/" in lines else _PARENT
        if f"/{folder}/" not in lines:
            separator = "" if patterns.endswith(b"\n") else "\n"
            file.write(f"{separator}/{folder}/\n".encode())


def _skipped_in_index(repository: Repository) -> dict[str, str]:
    from engram_py.git.command import GitProcess

    try:
        listed = GitProcess(repository, "ls-files", "-tsz", "--", _PARENT).output()
    except EngramError as error:
        raise _unreadable(error.message) from None
    blobs = {}
    for record in filter(None, os.fsdecode(listed).split("\0")):
        about, _, path = record.partition("\t")
        tag, mode, blob, _ = about.split()
        is_ours = os.path.dirname(path) in (_PARENT, MEMORIES_DIR)
        if tag == "S" and mode in _REGULAR_MODES and is_ours:
            blobs[path] = blob
    return blobs


def _patterns_path(repository: Repository) -> str:
    return os.path.join(repository.git_dir, "info", "sparse-checkout")


def _records(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def _unreadable(cause: str) -> EnvironmentProblem:
    return EnvironmentProblem(
        f"the memories that this sparse checkout leaves out cannot be read: {cause}",
        hint=f"Run `git sparse-checkout add {_PARENT}`; a partial clone needs its remote for that.",
    )
