"""Which of engram's files git ignores, by which rule, and which files decide that."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from engram_py.git.command import GitFailed, GitProcess, ask_git, run_git, split_records
from engram_py.git.repository import Repository
from engram_py.install.hosts import Wiring
from engram_py.install.project_files import real_name
from engram_py.model.errors import EngramError
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.config import CONFIG_PATH
from engram_py.store.folder import Folder
from engram_py.store.remembered import Stamps, stamps_of

# Stands for the next memory: those already tracked are shared whatever the rules say.
_NEW_MEMORY = f"{MEMORIES_DIR}/20000101000000_memory.md"


class Exclusions(NamedTuple):
    # For each ignored file, the `FILE:LINE` of its rule.
    rules: dict[str, str]
    stamps: Stamps

    def of_store(self) -> Iterator[tuple[str, str]]:
        """Yield a message and its remedy if git ignores new memories."""
        if rule := self.rules.get(_NEW_MEMORY):
            yield (
                f"git ignores {MEMORIES_DIR} ({rule}), so new memories are not shared",
                f"Change that rule, or put `share_memories: false` in {CONFIG_PATH}.",
            )

    def of_setup(self) -> Iterator[tuple[str, str]]:
        if names := [name for name in self.rules if name != _NEW_MEMORY]:
            yield (
                f"git ignores {', '.join(names)}, so agents in other clones are not set up",
                f"Add them with `git add -f`, or put `share_setup: false` in {CONFIG_PATH}.",
            )


def exclusions(repository: Repository, hosts: Sequence[Wiring]) -> Exclusions:
    """Find which of engram's files git ignores. Raises when git cannot answer."""
    settings = _files_of(repository, hosts)
    names = settings if Folder(repository).linked_parent() else [_NEW_MEMORY, *settings]
    stamps = stamps_of([*map(repository.path, settings), *_rule_files(repository, names)])
    present = [n for n in names if n == _NEW_MEMORY or os.path.lexists(repository.path(n))]
    rules = _matching_rules(repository, present)
    if matched := [name for name in settings if name in rules]:
        # Ignore rules do not apply to a tracked file.
        stamps |= stamps_of([os.path.join(repository.git_dir, "index")])
        for name in split_records(run_git(repository, "ls-files", "-z", "--", *matched)):
            rules.pop(name, None)
    return Exclusions(rules, stamps)


def _files_of(repository: Repository, hosts: Sequence[Wiring]) -> list[str]:
    names = set()
    for host in hosts:
        for part in host.parts(repository):
            with suppress(EngramError):  # `doctor` reports a link that leads out of the project
                names.add(real_name(repository, part.file))
    return sorted(names)


def _matching_rules(repository: Repository, names: Sequence[str]) -> dict[str, str]:
    asking = GitProcess(repository, "check-ignore", "--no-index", "-vz", "--stdin")
    try:
        fields = os.fsdecode(asking.output(os.fsencode("\0".join(names)))).split("\0")
    except GitFailed:
        # Git also fails to say that nothing matched. This raises if it refuses the repository.
        run_git(repository, "rev-parse", "--git-dir")
        return {}
    rules = {}
    for start in range(0, len(fields) - 1, 4):
        source, line, pattern, name = fields[start : start + 4]
        if not pattern.startswith("!"):
            rules[name] = f"{source}:{line}"
    return rules


def _rule_files(repository: Repository, names: Sequence[str]) -> Iterator[str]:
    """Every file that holds ignore rules for `names` or says where they are, present or not."""
    for name in names:
        while name:
            name = os.path.dirname(name)
            yield repository.path(os.path.join(name, ".gitignore"))
    yield os.path.join(repository.common_dir, "info", "exclude")
    yield os.path.join(repository.git_dir, "config.worktree")
    personal = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    yield os.path.join(personal, "git", "ignore")
    yield os.path.join(personal, "git", "config")
    yield os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig")
    origins = run_git(repository, "config", "--list", "--show-origin", "--name-only", "-z")
    for origin in set(split_records(origins)):
        if origin.startswith("file:"):
            yield repository.path(origin.removeprefix("file:"))
    if excludes := ask_git(repository, "config", "--type=path", "core.excludesFile"):
        yield repository.path(excludes)
