"""Whether git will run engram. Only ever a warning, since every read syncs anyway."""

import os
import shutil
from collections.abc import Iterator

from engram_py.git.repository import Repository
from engram_py.install import git_hooks, hook_files
from engram_py.install.diagnosis import OK, Observation
from engram_py.install.git_hooks import is_runnable
from engram_py.install.hook_command import EVENTS, executable_in
from engram_py.model.finding import WARNING

_INSTALL = "Run `engram hook install`."


def check_hooks(repository: Repository) -> Iterator[Observation]:
    if not repository.is_git:
        yield Observation(OK, "none are needed without git")
        return
    folder = hook_files.hooks_folder(repository)
    events_by_fault: dict[tuple[str, str], list[str]] = {}
    for event in EVENTS:
        if not _executable_run_by(repository, folder, event):
            events_by_fault.setdefault(_fault(repository, folder, event), []).append(event)
    for (fault, hint), events in events_by_fault.items():
        yield Observation(WARNING, f"{', '.join(events)}: {fault}", hint)
    if not events_by_fault:
        yield Observation(OK, f"{', '.join(EVENTS)} run engram")


def check_executable(repository: Repository) -> Iterator[Observation]:
    if not repository.is_git:
        return
    folder = hook_files.hooks_folder(repository)
    recorded = {_executable_run_by(repository, folder, event) for event in EVENTS}
    for executable in sorted(filter(None, recorded)):
        # A line written by hand may rely on PATH.
        if is_runnable(executable) or shutil.which(executable):
            yield Observation(OK, f"hooks run {executable}")
        else:
            message = f"hooks run {executable}, which is gone or not executable"
            yield Observation(WARNING, message, _INSTALL)


def _executable_run_by(repository: Repository, folder: str, event: str) -> str | None:
    command = git_hooks.configured_command(repository, event)
    if command and git_hooks.will_run(repository, event):
        return executable_in(command, event)
    path = os.path.join(folder, event)
    if not is_runnable(path):
        return None
    script = hook_files.users_script(folder, event)
    return hook_files.called_executable(path, event) or hook_files.called_executable(script, event)


def _fault(repository: Repository, folder: str, event: str) -> tuple[str, str]:
    if git_hooks.configured_command(repository, event):
        if git_hooks.are_supported(repository):
            return "disabled in git's configuration", "Remove the hook's `enabled = false` setting."
        return "declared in git's configuration, which this git is too old to run", _INSTALL
    path = os.path.join(folder, event)
    if hook_files.called_executable(path, event):
        return "not executable, so git skips it", f"Run `chmod +x` on it, in {folder}."
    if hook_files.has_markers(path):
        return "has an incomplete block, or one from another engram", _INSTALL
    return "not installed", f"{_INSTALL} Answers are right without hooks, which warm the cache."
