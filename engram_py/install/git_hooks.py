"""Installing and removing git's hooks: in its configuration, or in its hooks folder."""

import os
import re
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from engram_py.git.command import GitProcess, ask_git, run_git
from engram_py.git.repository import Repository
from engram_py.git.worktrees import worktree_roots
from engram_py.install import hook_files
from engram_py.install.edits import FileEdit, apply_edits, contents
from engram_py.install.hook_command import EVENTS, call_line, config_command
from engram_py.model.errors import EnvironmentProblem

# Git keeps the heading of an emptied section when a comment comes before it.
_EMPTY_SECTION = re.compile(rb'^\[hook "engram-[a-z-]+"\]\r?\n(?=\s*(\[|\Z))', re.MULTILINE)

_NAME = "engram.exe" if os.name == "nt" else "engram"


class ManualStep(NamedTuple):
    """A line of shell for a person to add to a hook."""

    event: str
    path: str
    line: str


class HookReport(NamedTuple):
    """`method` is `config` or `files` when hooks are in place, and otherwise None."""

    method: str | None = None
    executable: str | None = None
    changed: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    manual: tuple[ManualStep, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "installed": self.method is not None,
            "method": self.method,
            "executable": self.executable,
            "changed": list(self.changed),
            "warnings": list(self.warnings),
            "manual": [step._asdict() for step in self.manual],
        }


def install_hooks(repository: Repository) -> HookReport:
    """Install all three hooks or none. If none, the report says why and which lines to add."""
    _require_git(repository)
    executable = find_executable()
    if executable is None:
        reason = "the engram program was not found; install it with pipx or `uv tool`"
        return _declined(repository, "/path/to/engram", [reason])
    if root := worktree_holding_engram(repository, executable):
        reason = (
            f"engram is installed inside {root}, where checking out a branch could replace its "
            "code; install it elsewhere with pipx or `uv tool`"
        )
        return _declined(repository, "/path/to/engram", [reason])
    if are_supported(repository):
        return _install_in_config(repository, executable)
    return _install_in_files(repository, executable)


def uninstall_hooks(repository: Repository) -> HookReport:
    _require_git(repository)
    removals, warnings = _plan_block_removals(repository)
    changed = _apply(repository, [plan_config(repository, None), *removals])
    return HookReport(changed=changed, warnings=tuple(warnings))


def _install_in_config(repository: Repository, executable: str) -> HookReport:
    removals, warnings = _plan_block_removals(repository)
    changed = _apply(repository, [plan_config(repository, executable), *removals])
    warnings += [
        f"git's configuration disables {hook_name(event)}"
        for event in EVENTS
        if not will_run(repository, event)
    ]
    return HookReport("config", executable, changed, tuple(warnings))


def _install_in_files(repository: Repository, executable: str) -> HookReport:
    folder = hook_files.hooks_folder(repository)
    # Left by a newer git, which would otherwise run engram twice.
    edits = [plan_config(repository, None)]
    reasons = []
    for event in EVENTS:
        path = os.path.join(folder, event)
        script = hook_files.users_script(folder, event)
        called = hook_files.called_executable(script, event)
        if called and not hook_files.has_markers(script):
            if called != executable:
                reasons.append(f"a line added to {script} by hand runs {called}")
            continue
        reason = hook_files.reason_not_to_edit(repository, path)
        reason = reason or hook_files.reason_not_to_insert(path)
        if reason:
            reasons.append(reason)
        else:
            edits.append(hook_files.plan_insertion(path, executable, event))
    if reasons:
        return _declined(repository, executable, reasons)
    return HookReport("files", executable, _apply(repository, edits))


def _plan_block_removals(repository: Repository) -> tuple[list[FileEdit], list[str]]:
    # The default folder too, since `core.hooksPath` may have been set after we installed.
    folders = [hook_files.hooks_folder(repository), os.path.join(repository.common_dir, "hooks")]
    edits, warnings = [], []
    for folder in dict.fromkeys(map(os.path.realpath, folders)):
        for event in EVENTS:
            path = hook_files.users_script(folder, event)
            if not hook_files.has_markers(path):
                if hook_files.called_executable(path, event):
                    warnings.append(f"left the engram line that was added to {path} by hand")
            elif reason := hook_files.reason_not_to_edit(repository, path):
                warnings.append(f"left engram's lines in {path}: {reason}")
            else:
                edits.append(hook_files.plan_removal(path))
    return edits, warnings


def _declined(repository: Repository, executable: str, reasons: Sequence[str]) -> HookReport:
    folder = hook_files.hooks_folder(repository)
    steps = (
        ManualStep(event, hook_files.users_script(folder, event), call_line(executable, event))
        for event in EVENTS
    )
    missing = (s for s in steps if hook_files.called_executable(s.path, s.event) != executable)
    return HookReport(warnings=tuple(dict.fromkeys(reasons)), manual=tuple(missing))


def _apply(repository: Repository, edits: Sequence[FileEdit]) -> tuple[str, ...]:
    apply_edits(edits, scratch=repository.git_dir)
    return tuple(edit.path for edit in edits if edit.changes)


def _require_git(repository: Repository) -> None:
    if not repository.is_git:
        raise EnvironmentProblem(
            f"{repository.root} is not a git repository, so it has no hooks",
            hint="None are needed: every read catches up with the files.",
        )


def are_supported(repository: Repository) -> bool:
    """Whether git supports hooks in its config. Probed, as older ones silently ignore them."""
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


def find_executable() -> str | None:
    """The running program's absolute path. Links are kept: they outlive upgrades."""
    candidates = [
        os.path.join(sysconfig.get_path("scripts", scheme), _NAME)
        for scheme in (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    ]
    if sys.argv and os.path.basename(sys.argv[0]) in ("engram", _NAME):
        candidates.insert(0, os.path.join(os.path.dirname(sys.argv[0]), _NAME))
    found = next(filter(is_runnable, candidates), None) or shutil.which(_NAME)
    # Git for Windows runs hooks in a shell that prefers forward slashes.
    return os.path.abspath(found).replace(os.sep, "/") if found else None


def is_runnable(path: str) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)


def worktree_holding_engram(repository: Repository, executable: str) -> str | None:
    """Return the worktree that engram is installed in, if any.

    Checkout overwrites ignored files, so a branch could replace even an ignored `.venv`.
    """
    for root in map(os.path.realpath, [repository.root, *worktree_roots(repository)]):
        worktree = repository._replace(root=root)
        if any(worktree.relative(path) is not None for path in (executable, sys.prefix, __file__)):
            return root
    return None
