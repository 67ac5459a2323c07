"""Installing and removing the git hooks: by configuration, else in scripts, else not at all."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from engram_py.git.repository import Repository
from engram_py.install import config_hooks, hook_files
from engram_py.install.edits import FileEdit, apply_edits
from engram_py.install.executable import find_executable, worktree_holding_engram
from engram_py.install.hook_command import EVENTS, call_line
from engram_py.model.errors import EnvironmentProblem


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
    """All three hooks or none; when none, the report says why and which lines to add."""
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
    if config_hooks.are_supported(repository):
        return _install_in_config(repository, executable)
    return _install_in_files(repository, executable)


def uninstall_hooks(repository: Repository) -> HookReport:
    _require_git(repository)
    removals, warnings = _plan_block_removals(repository)
    changed = _apply(repository, [config_hooks.plan_config(repository, None), *removals])
    return HookReport(changed=changed, warnings=tuple(warnings))


def _install_in_config(repository: Repository, executable: str) -> HookReport:
    removals, warnings = _plan_block_removals(repository)
    changed = _apply(repository, [config_hooks.plan_config(repository, executable), *removals])
    warnings += [
        f"git's configuration disables {config_hooks.hook_name(event)}"
        for event in EVENTS
        if not config_hooks.will_run(repository, event)
    ]
    return HookReport("config", executable, changed, tuple(warnings))


def _install_in_files(repository: Repository, executable: str) -> HookReport:
    folder = hook_files.hooks_folder(repository)
    # Left by a newer git, which would otherwise run engram twice.
    edits = [config_hooks.plan_config(repository, None)]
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
