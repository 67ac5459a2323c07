"""`engram stats`."""

from collections.abc import Sequence

import click

from engram_py.cli.common import emit_json, json_option, pass_project, say, warn_at_end
from engram_py.project import Project
from engram_py.text.lines import clip, counted
from engram_py.usage.log import OFF_SWITCH
from engram_py.usage.report import Counts, Overridden, Stats

_COLUMNS = ("briefed", "recalled", "warned", "paused", "heeded")
_MOST_LISTED = 20
_TITLE_WIDTH = 60


@click.command()
@click.option("--days", type=click.INT, metavar="N", help="Count only the last N days.")
@json_option
@pass_project
def stats(project: Project, days: int | None, as_json: bool) -> None:
    """Show how often each memory was used in this clone, and what engram cost.

    A pause is heeded unless the same agent repeats the action in the same session.
    """
    report = project.stats(days=days)
    warn_at_end(report.warnings)
    if as_json:
        emit_json(report.to_json())
        return
    if not report.enabled:
        say(f"Counting is off, by `stats: false` in .agents/engram.yml or by {OFF_SWITCH}.")
    if report.since is None:
        period = f"in the last {counted(days, 'day')}" if days else "in this clone yet"
        say(f"Nothing has been counted {period}.")
        if report.enabled:
            say("Counts come from agent hooks, MCP, `guard` and `resume`; see `engram setup`.")
    else:
        say(f"Since {report.since:%Y-%m-%d}, in this clone: {_cost(report)}")
    _print_table([counts for counts in report.memories if counts.uses])
    _print_overridden(report.overridden)
    if unused := report.never_used:
        say(f"\nNot used in the last {counted(days, 'day')}:" if days else "\nNever used:")
        _list([f"  #{entry.id}  {clip(entry.title, _TITLE_WIDTH)}" for entry in unused])


def _cost(report: Stats) -> str:
    hooks = report.hooks
    tokens = f"about {report.tokens:,} tokens"
    if not hooks.runs:
        return f"{tokens}, and no hook has run."
    return (
        f"{tokens}, and {hooks.total_ms / 1000:,.1f} s in {counted(hooks.runs, 'hook run')} "
        f"(median {hooks.median_ms:.0f} ms)."
    )


def _print_table(used: Sequence[Counts]) -> None:
    if not used:
        return
    say(f"\n{'  '.join(_COLUMNS)}  memory")
    rows = []
    for counts in used:
        numbers = "  ".join(f"{getattr(counts, name):>{len(name)}}" for name in _COLUMNS)
        rows.append(f"{numbers}  #{counts.entry.id}  {clip(counts.entry.title, _TITLE_WIDTH)}")
    _list(rows)


def _print_overridden(overridden: Sequence[Overridden]) -> None:
    if overridden:
        say("\nMostly overridden. Where the agents were right, the command quiets the memory:")
    for counts, command in overridden:
        entry = counts.entry
        share = f"{counts.overridden} of {counted(counts.paused, 'pause')}"
        say(f"  #{entry.id}  {clip(entry.title, _TITLE_WIDTH)} ({share})")
        if entry.is_frozen:
            say("    It is frozen, so this is for a person to decide.")
        if not command:
            say(f"    The action was not kept. Give it to `engram edit {entry.id} --fine`.")
        else:
            say(f"    {command}")


def _list(lines: Sequence[str]) -> None:
    for line in lines[:_MOST_LISTED]:
        say(line)
    if len(lines) > _MOST_LISTED:
        say(f"  and {len(lines) - _MOST_LISTED} more; --json lists them all")
