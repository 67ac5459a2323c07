"""`engram backtest`."""

import sys
from collections.abc import Iterator, Sequence
from typing import TypeVar

import click

from engram_py.cli.common import emit_json, json_option, pass_project, say, warn_at_end
from engram_py.guard.backtest.results import Backtest
from engram_py.model.triggers import readable
from engram_py.project import Project
from engram_py.text.lines import clip, counted

T = TypeVar("T")
_MOST_LISTED = 10


@click.command()
@click.argument("refs", nargs=-1, metavar="[REF]...")
@click.option(
    "--commits",
    type=click.IntRange(0, 1_000_000),
    default=100,
    metavar="N",
    help="How many of the latest commits to try; 100 by default.",
)
@json_option
@pass_project
def backtest(project: Project, refs: tuple[str, ...], commits: int, as_json: bool) -> None:
    """Try rules on their examples, on today's files and on recent commits.

    Without a REF, it tries every memory in force that has triggers or examples.
    """
    tests = project.backtest(*refs, commits=commits, progress=_with_bar)
    warn_at_end(tests.warnings)
    if as_json:
        emit_json([test.to_json() for test in tests])
        return
    if not tests:
        say("No memory in force has triggers or examples. `engram edit` adds them.")
    for test in tests:
        _print(test)


def _with_bar(stage: str, items: Sequence[T]) -> Iterator[T]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(items, label=f"{stage:<8}", file=sys.stderr, hidden=hidden) as bar:
        yield from bar


def _print(test: Backtest) -> None:
    memory = test.entry.memory
    say(f"#{test.id}  {memory.title}")
    if not memory.has_rules:
        say("  It has no triggers or examples.")
    for warning in test.warnings:
        say(f"  Warning: {warning}")
    if total := len(memory.against) + len(memory.fine):
        say(f"  Examples that fail: {len(test.failed_examples)} of {total}")
        _list([f'{f.field} "{clip(f.example, 80)}": {f.reason}' for f in test.failed_examples])
    if memory.triggers != memory.guard_triggers:
        say("  Its output: triggers wait for a failed command, and are not tried here.")
    if memory.guard_triggers:
        files = len({line.path for line in test.lines})
        spread = f", in {counted(files, 'file')}" if files else ""
        say(f"  Lines that match today: {len(test.lines)}{spread}")
        _list([f"{line.path}:{line.line}: {clip(line.text, 100)}" for line in test.lines])
        say(f"  Commits that it would have stopped: {len(test.commits)} of {test.commits_tested}")
        _list(
            [
                f"{c.commit[:7]} {clip(c.subject, 60)} ({readable(c.triggers[0])} in {c.path})"
                for c in test.commits
            ]
        )


def _list(items: Sequence[str]) -> None:
    for item in items[:_MOST_LISTED]:
        say(f"    {item}")
    if len(items) > _MOST_LISTED:
        say(f"    and {len(items) - _MOST_LISTED} more; --json lists them all")
