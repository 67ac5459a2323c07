"""Running the git program. Every call comes through here, so that no setting changes an answer."""

import os
import subprocess
from collections.abc import Iterator
from typing import IO, Protocol

from engram_py.git.failure_log import Clone, log_failure
from engram_py.model.errors import EngramError, EnvironmentProblem
from engram_py.model.remedy import shell_line

# For `git init --initial-branch`.
MINIMUM_GIT = (2, 28)

# The settings that would change what we parse, or what git looks at.
_PINNED_SETTINGS = (
    "color.ui=false",
    "color.diff=false",
    "color.grep=false",
    "color.status=false",
    "core.abbrev=auto",
    "core.quotePath=false",
    "diff.renameLimit=1000",
    "i18n.commitEncoding=UTF-8",
    "i18n.logOutputEncoding=UTF-8",
    "log.diffMerges=separate",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "submodule.recurse=false",
)
_DROPPED_VARIABLES = (
    # Git sets these for its hooks, and they would override the repository that we found.
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    # Editors set these, and they change which files a path names.
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
)


# No match, no such setting, and no such subcommand in this version.
_NO_STATUSES = (1, 5, 129)
# What git says of a name that the clone lacks, as it does of HEAD before the first commit.
_NO_SUCH_NAME = (
    *("bad revision", "unknown revision", "invalid revision", "bad object", "not a valid"),
    *("does not have any commits", "needed a single revision", "invalid object name"),
)


class Location(Clone, Protocol):
    """Where git is to run. A `Repository` is one."""

    @property
    def root(self) -> str: ...

    @property
    def git_dir(self) -> str: ...

    @property
    def is_git(self) -> bool: ...


class GitFailed(EngramError):
    # Git worked, and its answer is no: no such commit, no match, no such setting.
    is_a_no = False


class UntrustedRepository(GitFailed, EnvironmentProblem):
    def __init__(self, root: str) -> None:
        super().__init__(
            f"git refuses to work in {root}, because another user owns it",
            hint=f"If you trust it, run "
            f"`git config --global --add safe.directory {shell_line(root)}`.",
        )


class UnreadableContent(GitFailed, EnvironmentProblem):
    """The clone lacks a version of a file, or holds it damaged."""

    def __init__(self, message: str) -> None:
        super().__init__(message, hint="In a partial clone, fetch it. Otherwise run `git fsck`.")


class GitProcess:
    """A git command that starts at once, so that several can run while we do other work."""

    def __init__(self, repository: Location, *arguments: str) -> None:
        self._repository = repository
        pins = [word for setting in _PINNED_SETTINGS for word in ("-c", setting)]
        self._name = next((word for word in arguments if word[0] != "-" and "=" not in word), "")
        self._process = subprocess.Popen(
            [_program(), *pins, *arguments],
            cwd=repository.root,
            env=_environment(repository),
            # A pipe of its own: under an MCP server our stdin carries the protocol.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def output(self, stdin: bytes = b"") -> bytes:
        stdout, stderr = self._process.communicate(stdin)
        if self._process.returncode == 128 and b"--add safe.directory" in stderr:
            raise UntrustedRepository(self._repository.root)
        if self._process.returncode:
            said = " ".join((stderr or stdout).decode(errors="replace").split())[-300:]
            error = GitFailed(
                f"git {self._name} failed: {said}", hint="Mend what git reports and try again."
            )
            is_unknown_name = any(phrase in said.lower() for phrase in _NO_SUCH_NAME)
            error.is_a_no = self._process.returncode in _NO_STATUSES or is_unknown_name
            raise error
        return stdout

    def send(self, request: bytes) -> IO[bytes]:
        """Write a request to a long-running git, and return the stream to read its reply from."""
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(request)
        self._process.stdin.flush()
        return self._process.stdout

    def chunks(self, size: int) -> Iterator[bytes]:
        """Yield the output as it comes. Git is stopped if the reader gives up early."""
        try:
            while chunk := self.send(b"").read(size):
                yield chunk
        except GeneratorExit:
            self._process.kill()
            self._process.communicate()
            raise
        self.output()

    def text(self) -> str:
        return self.output().decode(errors="replace").rstrip("\n")

    def answer(self) -> str | None:
        """Return the output, or None when git says no or fails; `doctor` shows a failure."""
        try:
            return self.text()
        except GitFailed as error:
            if not error.is_a_no:
                log_failure(self._repository, "git", error)
            return None


def _program() -> str:
    """An absolute path. Given a bare name, Windows would run a `git.exe` in the current folder."""
    name = "git.exe" if os.name == "nt" else "git"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        path = os.path.join(folder, name)
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    raise EnvironmentProblem("git was not found", hint="Install git, or add its folder to PATH.")


def _environment(repository: Location) -> dict[str, str]:
    environment = {k: v for k, v in os.environ.items() if k not in _DROPPED_VARIABLES}
    if repository.is_git and not os.path.lexists(os.path.join(repository.root, ".git")):
        environment |= {"GIT_DIR": repository.git_dir, "GIT_WORK_TREE": repository.root}
    # `git commit -a` and `git commit PATH` show their hooks a temporary index.
    if "GIT_INDEX_FILE" in os.environ:
        index = os.path.realpath(os.environ["GIT_INDEX_FILE"])
        if os.path.dirname(index) == repository.git_dir:
            environment["GIT_INDEX_FILE"] = index
    # A read must not rewrite the index, wait for a password or speak another language.
    return environment | {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LANGUAGE": "en"}


def run_git(repository: Location, *arguments: str) -> str:
    return GitProcess(repository, *arguments).text()


def ask_git(repository: Location, *arguments: str) -> str | None:
    """For optional questions: return the output, or None if git is absent, fails or says no."""
    try:
        return GitProcess(repository, *arguments).answer() if repository.is_git else None
    except EnvironmentProblem as problem:
        log_failure(repository, "git", problem)
        return None


def head_commit(repository: Location) -> str | None:
    return ask_git(repository, "rev-parse", "-q", "--verify", "--short=12", "HEAD")


def full_head_commit(repository: Location) -> str | None:
    return ask_git(repository, "rev-parse", "-q", "--verify", "HEAD")


def split_records(output: str | None) -> list[str]:
    """What git listed under `-z`; nothing if it gave no answer."""
    return [record for record in (output or "").split("\0") if record]
