"""Running the git program."""

import os
import subprocess
from collections.abc import Iterator
from typing import IO

from engram_py.git.repository import Repository
from engram_py.model.errors import EngramError, EnvironmentProblem

# Git sets these for its hooks, and they would override the repository that we found.
_LOCATION_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
)


class GitFailed(EngramError):
    pass


class UnreadableContent(GitFailed, EnvironmentProblem):
    """The clone lacks a version of a file, or holds it damaged."""

    def __init__(self, message: str) -> None:
        super().__init__(message, hint="In a partial clone, fetch it. Otherwise run `git fsck`.")


class GitProcess:
    """Starts at once, so that several questions can be on their way while we do other work."""

    def __init__(self, repository: Repository, *arguments: str) -> None:
        environment = {k: v for k, v in os.environ.items() if k not in _LOCATION_VARIABLES}
        if repository.is_git and not os.path.lexists(repository.path(".git")):
            environment |= {"GIT_DIR": repository.git_dir, "GIT_WORK_TREE": repository.root}
        # `git commit -a` and `git commit PATH` show their hooks a temporary index.
        index = os.path.realpath(os.environ.get("GIT_INDEX_FILE", os.curdir))
        if "GIT_INDEX_FILE" in os.environ and os.path.dirname(index) == repository.git_dir:
            environment["GIT_INDEX_FILE"] = index
        # A read must not rewrite the index, wait for a password or speak another language.
        environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LANGUAGE": "en"}
        self._name = next((word for word in arguments if word[0] != "-" and "=" not in word), "")
        try:
            # A pipe of its own: under an MCP server our stdin carries the protocol.
            self._process = subprocess.Popen(
                ["git", *arguments],
                cwd=repository.root,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except FileNotFoundError:
            raise EnvironmentProblem(
                "git was not found", hint="Install git, or add its folder to PATH."
            ) from None

    def output(self, stdin: bytes = b"") -> bytes:
        stdout, stderr = self._process.communicate(stdin)
        if self._process.returncode:
            said = " ".join((stderr or stdout).decode(errors="replace").split())[-300:]
            raise GitFailed(
                f"git {self._name} failed: {said}", hint="Mend what git reports and try again."
            )
        return stdout

    def send(self, request: bytes) -> IO[bytes]:
        """For a git that answers request by request. Returns the stream to read from."""
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(request)
        self._process.stdin.flush()
        return self._process.stdout

    def chunks(self, size: int) -> Iterator[bytes]:
        """Its output as it comes. Git is stopped if the reader gives up early."""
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
        """None when git says no."""
        try:
            return self.text()
        except GitFailed:
            return None


def run_git(repository: Repository, *arguments: str) -> str:
    return GitProcess(repository, *arguments).text()


def ask_git(repository: Repository, *arguments: str) -> str | None:
    """For questions that can do without an answer: None if git is absent or says no."""
    try:
        return GitProcess(repository, *arguments).answer() if repository.is_git else None
    except EnvironmentProblem:
        return None


def head_commit(repository: Repository) -> str | None:
    return ask_git(repository, "rev-parse", "-q", "--verify", "--short=12", "HEAD")


def full_head_commit(repository: Repository) -> str | None:
    return ask_git(repository, "rev-parse", "-q", "--verify", "HEAD")


def split_records(output: str | None) -> list[str]:
    """What git listed under `-z`; nothing if it gave no answer."""
    return [record for record in (output or "").split("\0") if record]
