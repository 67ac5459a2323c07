"""The command group, and the one place where a failure becomes a message and an exit code."""

import os
import sys
from importlib import import_module

import click

from engram_py.cli.common import Location, complain
from engram_py.model.errors import EngramError, as_problem
from engram_py.project import Project
from engram_py.version import __version__

_EVERYDAY = (
    *("init", "setup", "learn", "inbox", "new", "edit"),
    *("search", "show", "resume", "guard", "freeze", "check"),
)
# Help only names these, by the job that they are for.
_OTHERS = {
    "Record": ("handoff", "verify", "capture", "import", "mark", "resolve", "forget"),
    "Read": ("list", "recent", "why", "log", "view", "export"),
    "Review": ("diff", "review", "backtest", "validate", "audit", "scan-secrets", "stats"),
    "Maintain": ("doctor", "hook", "trust", "sync", "renumber", "projects", "version"),
    "Connect": ("mcp", "agent-hook", "schema", "completion"),
}
_COMMANDS = [*_EVERYDAY, *(name for names in _OTHERS.values() for name in names), "git-hook"]
# Any other command has a module of its own name.
_SHARED_MODULES = {
    "setup": ("init", "hook", "doctor", "trust"),
    "record": ("capture", "verify", "handoff"),
    "change": ("mark", "freeze", "resolve", "forget", "renumber"),
    "browse": ("list", "recent", "log", "why", "show"),
    "check": ("validate", "scan-secrets"),
    "plumbing": ("projects", "completion", "schema", "export", "mcp", "agent-hook", "version"),
}
# What people type for a command that goes by another name.
_MEANT = {
    **dict.fromkeys(("add", "remember", "record"), "new"),
    "help": "--help",
    "unfreeze": "mark REF active --unfreeze --reason WHY",
}
# For a command line that does not parse, the likeliest remedy.
_USAGE_HINTS = {
    "engram new": "Quote the title, give the reason with --body, and join a list with commas.",
    "engram guard": 'Give a shell command as --command "...".',
    "engram check": "Name a branch with --base.",
}


def _load(command: str) -> click.Command:
    """Return the function of that name, whose module is imported only now."""
    name = command.replace("-", "_")
    if name in ("import", "list"):  # Python has a use of its own for these
        name += "_"
    module = next((module for module, names in _SHARED_MODULES.items() if command in names), name)
    loaded: click.Command = getattr(import_module(f"engram_py.cli.{module}"), name)
    return loaded


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return _load(cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            meant = _MEANT.get(args[0])
            close = get_close_matches(args[0], _COMMANDS, 1)
            hint = "`engram --help` lists them."
            if meant or close:
                hint = f"Did you mean `engram {meant or close[0]}`?"
            raise EngramError(f"there is no command {args[0]!r}", hint=hint)
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _load(name).get_short_help_str(90)) for name in _EVERYDAY])
        with formatter.section("More, each with its own --help"):
            formatter.write_dl([(job, ", ".join(names)) for job, names in _OTHERS.items()])


@click.group(
    "engram",
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("-C", "folder", metavar="DIR", help="Run as if started in DIR.")
@click.option("--project", metavar="NAME", help="Use a named store; see `engram projects`.")
@click.version_option(__version__, message="engram %(version)s")
@click.pass_context
def cli(context: click.Context, folder: str | None, project: str | None) -> None:
    """Project memory that follows the branch: Markdown files in .agents/memories/."""
    if folder and project:
        raise click.UsageError("give -C or --project, not both")
    if project and context.invoked_subcommand == "init":
        Project.named(project, create=True)
    context.obj = Location(folder, project)
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def run(arguments: list[str]) -> int:
    try:
        return cli.main(arguments, "engram", standalone_mode=False) or 0
    except (EngramError, OSError) as raised:
        problem = as_problem(raised) if isinstance(raised, OSError) else raised
        complain(problem.message, problem.hint)
        return problem.exit_code
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "engram"
        complain(
            error.format_message().partition("\n")[0],
            f"{_USAGE_HINTS.get(command, '')} See `{command} --help`.".lstrip(),
        )
        return 1
    except click.Abort:
        return 130
    except Exception as error:
        if os.environ.get("ENGRAM_DEBUG"):
            raise
        complain(
            f"unexpected {type(error).__name__}: {error}",
            "This is a fault in engram. Run again with ENGRAM_DEBUG=1 and report the output.",
        )
        return 1
    finally:
        _flush()


def _flush() -> None:
    """A reader such as `head` may have closed the pipe; that is no failure."""
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
