"""Reading the memory files of another repository, whose name a stranger may have written."""

import os
import re
import tempfile
from typing import NamedTuple

from engram_py.git.command import GitFailed, run_git
from engram_py.git.objects import commit_of, reading
from engram_py.git.repository import Repository, discover
from engram_py.model import limits
from engram_py.model.errors import EngramError
from engram_py.text.lines import clip

# Any other scheme, and `NAME::`, would have git run a helper program.
_URL = r"(?:https?|ssh|git)://[\w\[]\S*|(?:\w[\w.-]*@)?\w[\w.-]+:(?!:|//)[^\s-]\S*"
_NO_PROGRAMS = ("-c", "protocol.ext.allow=never", "-c", "protocol.fd.allow=never")


class Fetched(NamedTuple):
    commit: str
    # The content of each memory file. None for one that is over the limit.
    files: dict[str, bytes | None]


def is_url(name: str) -> bool:
    return "://" in name or "::" in name or bool(re.fullmatch(_URL, name))


def is_repository(path: str) -> bool:
    return any(os.path.exists(os.path.join(path, sign)) for sign in (".git", "objects/pack"))


def fetch_memories(repository: Repository, source: str) -> Fetched:
    """Fetch the memory files at the source's HEAD, with no checkout and no change to this clone."""
    address = _address(repository, source)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        run_git(repository, "init", "--quiet", "--template=", folder)
        scratch = discover(folder)
        options = ("--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules")
        try:
            run_git(scratch, *_NO_PROGRAMS, "fetch", *options, "--", address, "HEAD")
        except GitFailed as error:
            hint = "Check that `git ls-remote` can reach it. Nothing was changed."
            raise EngramError(f"{clip(source, 200)}: {error.message}", hint=hint) from None
        commit = commit_of(scratch, "FETCH_HEAD")
        with reading(scratch) as objects:
            files = {
                path: objects.read(blob.oid)
                if objects.size(blob.oid) <= limits.FILE_BYTES
                else None
                for path, blob in objects.memories_at(commit).items()
            }
    return Fetched(commit, files)


def _address(repository: Repository, source: str) -> str:
    if re.match(r"https?://[^/]*@|\w+://[^/@]*:[^/]*@", source):
        hint = "Leave the login out, and let git's credential helper give it."
        raise EngramError("the URL holds a login, which would be committed", hint=hint)
    if re.fullmatch(_URL, source):
        return source
    path = os.path.realpath(os.path.join(repository.root, source.removeprefix("file://")))
    # A branch could bring a repository along, with settings of its own.
    is_inside = (path + os.sep).startswith(os.path.realpath(repository.root) + os.sep)
    if is_url(source.removeprefix("file://")) or is_inside or not is_repository(path):
        hint = "Give an https, ssh or git URL, or the path of a repository outside this one."
        raise EngramError(f"{clip(source, 200)!r} is no repository to import from", hint=hint)
    return path
