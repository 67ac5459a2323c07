"""agent-hook, for help and for `-C`. Hosts reach it without click, through __main__."""

import click

from engram_py.cli.common import location


@click.command("agent-hook", context_settings={"ignore_unknown_options": True})
@click.argument("event", nargs=-1, metavar="start|prompt|pre-tool|post-tool|stop")
def agent_hook(event: tuple[str, ...]) -> None:
    """Answer an agent host's hook; `engram setup` installs it.

    It reads the host's JSON on standard input, prints one JSON object and always exits 0.
    """
    from engram_py.agent_hooks.main import run

    run(list(event), location().folder)
