"""resume."""

import click

from engram_py.cli.common import emit_json, json_option, open_project, say


@click.command()
@click.option("--task", default="", help="Put what bears on this task first.")
@click.option("--budget", type=int, metavar="TOKENS", help="The most to print; 1500 by default.")
@click.option("--fast", is_flag=True, help="Only the git state, next action and warnings.")
@click.option(
    "--stale-days",
    type=click.IntRange(0),
    metavar="N",
    help="Warn of questions open for longer than this.",
)
@json_option
def resume(
    task: str, budget: int | None, fast: bool, stale_days: int | None, as_json: bool
) -> None:
    """Brief yourself: what holds, what failed and what comes next."""
    briefing = open_project().resume(task=task, budget=budget, fast=fast, stale_days=stale_days)
    if as_json:
        emit_json(briefing.to_json())
    else:
        say(str(briefing))
