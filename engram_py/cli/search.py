"""`engram search`, and the filters that `list` and `recent` share with it."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from engram_py.cli.common import json_option, pass_project, revision_option, warn, warn_at_end
from engram_py.cli.entries import print_entries
from engram_py.model.entry import CORRECTED_TO, Entry
from engram_py.project import Project


def filter_options(limit: int | None) -> Callable[[Callable[..., None]], Callable[..., None]]:
    options = [
        click.option("--topic", help="Only this topic."),
        click.option("--kind", help="Only these kinds, such as attempt,trap."),
        click.option("--status", help="Only these statuses, or verifications' outcomes."),
        click.option("--outcome", help="Only verifications that found this, such as regressed."),
        click.option("--since", metavar="WHEN", help="Only from this date or age on, such as 30d."),
        click.option("--until", metavar="WHEN", help="Only up to and including this date or age."),
        click.option("--older-than", metavar="WHEN", help="Only from before this age or date."),
        click.option("--author", metavar="NAME", help="Only those whose author field has NAME."),
        click.option("--agent", metavar="NAME", help="Only those written by this host, or human."),
        click.option("--file", metavar="PATH", help="Only memories about this file or folder."),
        click.option(
            "--limit",
            "-n",
            type=click.IntRange(1, 10**9),
            metavar="N",
            default=limit,
            help=f"At most N; {limit or 'all'} by default.",
        ),
        click.option(
            "--all",
            "include_hidden",
            is_flag=True,
            help="Include superseded, stale, deprecated and expired memories.",
        ),
        revision_option,
        json_option,
    ]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--all-branches", is_flag=True, help="Also search branches that are not merged.")
@click.option("--explain", is_flag=True, help="Show what made up each score.")
@filter_options(10)
@pass_project
def search(
    project: Project, query: tuple[str, ...], explain: bool, as_json: bool, **filters: Any
) -> None:
    """Find memories on this branch. QUERY can be any text; "quoted words" must all appear."""
    found = project.search(" ".join(query), **filters)
    warn_at_end(found.warnings)
    for word in _misspelt(found):
        warn(f"no memory has {word!r}; trying a near spelling.")
    print_entries(
        project,
        found,
        as_json=as_json,
        snippets=True,
        empty="No memories match.",
        explain=explain,
        revision=filters["revision"],
    )


def _misspelt(found: Sequence[Entry]) -> list[str]:
    parts = dict.fromkeys(name for entry in found for name, _ in entry.explanation)
    return [part.partition(CORRECTED_TO)[0] for part in parts if CORRECTED_TO in part]
