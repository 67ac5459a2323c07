"""The commands that an `after` waits for, and how the files stood when each last succeeded."""

from engram_py.agent_hooks.call import Call
from engram_py.git.awaited import awaited_commands
from engram_py.hosts.base import POWERSHELL, Used


def note_success(call: Call, used: Used) -> None:
    awaited = awaited_commands(call.repository)
    if not awaited or used.failed:
        return
    from engram_py.actions.steps import steps_of
    from engram_py.actions.tool_calls import action_of
    from engram_py.git.tree_state import tree_state
    from engram_py.guard.rules.patterns import runs
    from engram_py.learn.history import may_hide_a_failure
    from engram_py.learn.work import error_line

    command = action_of(used.tool, call.repository, used.cwd).command
    steps = steps_of(command, used.cwd, powershell=used.tool.kind == POWERSHELL)
    met = [glob for glob in awaited if any(runs(glob, step) for step in steps)]
    if met and not (
        may_hide_a_failure(command, used.failed, used.output) and error_line(used.output)
    ):
        state = tree_state(call.repository) if call.repository.is_git else None
        call.conversation.note("succeeded", *([glob, state] for glob in met))


def has_run(call: Call, glob: str) -> bool:
    """Whether such a command has succeeded in this session since the files last changed."""
    from engram_py.git.tree_state import TreeState, have_files_changed

    latest = dict(call.conversation.values("succeeded"))
    if glob not in latest:
        return False
    return not latest[glob] or not have_files_changed(call.repository, TreeState(*latest[glob]))
