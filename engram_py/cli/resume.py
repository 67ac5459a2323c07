"""`engram resume`."""

import click

from engram_py.cli.common import emit_json, json_option, open_project, say_lines, user_path
from engram_py.usage.log import Usage


@click.command()
@click.option("--task", default="", help="Put what bears on this task first.")
@click.option("--file", default="", metavar="PATH", help="Put this part of the repository first.")
@click.option("--budget", type=int, metavar="TOKENS", help="The most to print; 1500 by default.")
@click.option("--fast", is_flag=True, help="Only the git state, next action and warnings.")
@click.option(
    "--stale-days",
    type=click.IntRange(0),
    metavar="N",
    help="Warn of questions open for longer than this.",
)
@click.option("--write", metavar="FILE", help="Save a briefing that is the same on every clone.")
@json_option
def resume(
    task: str,
    file: str,
    budget: int | None,
    fast: bool,
    stale_days: int | None,
    write: str | None,
    as_json: bool,
) -> None:
    """Brief yourself: what holds, what failed and what comes next."""
    project = open_project(warn_of_lapses=bool(write))  # a printed briefing has them
    if write and (task or file or fast or stale_days is not None):
        raise click.UsageError("--write goes with --budget alone")
    if write:
        briefing = project.write_briefing(user_path(write), budget=budget)
    else:
        briefing = project.resume(
            task=task, file=file, budget=budget, fast=fast, stale_days=stale_days
        )
        usage = Usage()
        usage.count_briefing(briefing)
        usage.count_tokens(str(briefing))
        project.log_usage(usage)
    if as_json:
        emit_json(briefing.to_json())
    else:
        say_lines(f"Wrote {write}" if write else str(briefing))
