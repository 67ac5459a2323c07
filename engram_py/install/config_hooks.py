"""Hooks declared in the clone's git configuration, which git 2.54 and later run."""

import os
import re
import tempfile
from pathlib import Path

from engram_py.git.command import GitProcess, ask_git, run_git
from engram_py.git.repository import Repository
from engram_py.install.edits import FileEdit, contents
from engram_py.install.hook_command import EVENTS, config_command

# Git keeps the heading of an emptied section when a comment comes before it.
_EMPTY_SECTION = re.compile(rb'^\[hook "engram-[a-z-]+"\]\r?\n(?=\s*(\[|\Z))', re.MULTILINE)


def are_supported(repository: Repository) -> bool:
    """Asked of git itself, since older ones ignore these settings without a word."""
    probe = ("-c", "hook.engram-probe.command=:", "-c", "hook.engram-probe.event=post-merge")
    return "engram-probe" in (ask_git(repository, *probe, "hook", "list", "post-merge") or "")


def hook_name(event: str) -> str:
    """One hook for each event, because git does not tell a command which event fired."""
    return f"engram-{event}"


def config_path(repository: Repository) -> str:
    return os.path.realpath(os.path.join(repository.common_dir, "config"))


def configured_command(repository: Repository, event: str) -> str | None:
    key = f"hook.{hook_name(event)}.command"
    question = ("config", "--file", config_path(repository), "--default", "", "--get", key)
    return os.fsdecode(GitProcess(repository, *question).output()).rstrip("\n") or None


def will_run(repository: Repository, event: str) -> bool:
    return hook_name(event) in (ask_git(repository, "hook", "list", event) or "").splitlines()


def plan_config(repository: Repository, executable: str | None) -> FileEdit:
    """The edit that declares our hooks, or removes them when `executable` is None."""
    path = config_path(repository)
    before = contents(path)
    original = before or b""
    if executable is None and b"engram-" not in original:
        return FileEdit(path, before, before)
    # Git knows its own syntax best, so it edits a copy.
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "config")
        copy.write_bytes(original)
        for event in EVENTS:
            command = config_command(executable, event) if executable else ""
            for name, value in (("command", command), ("event", event)):
                key = f"hook.{hook_name(event)}.{name}"
                if executable:
                    run_git(repository, "config", "--file", str(copy), "--replace-all", key, value)
                else:
                    ask_git(repository, "config", "--file", str(copy), "--unset-all", key)
        edited = _EMPTY_SECTION.sub(b"", copy.read_bytes())
    # Git tidies the end of the file, which would keep uninstalling from restoring every byte.
    ending = original[len(original.rstrip()) :]
    return FileEdit(path, before, edited.rstrip() + ending, git_lock=True)
