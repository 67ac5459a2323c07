"""`engram learn`."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import click

from engram_py.cli.common import emit_json, json_option, pass_project, say
from engram_py.learn.draft import Skipped
from engram_py.learn.run import Learned
from engram_py.model.text import counted
from engram_py.project import Project

_MOST_REASONS = 4


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--reverts", is_flag=True, help="Read the reverts in this branch's history.")
@click.option("--sessions", is_flag=True, help="Read this project's past agent transcripts.")
@json_option
@pass_project
def learn(
    project: Project, paths: tuple[str, ...], reverts: bool, sessions: bool, as_json: bool
) -> None:
    """Draft memories from what the project already knows, into the inbox.

    Alone, it reads the rules files, the reverts and this clone's lost memories. A PATH, which
    is a rules file or a folder that has some, or a flag chooses just those sources.
    """
    learned = project.learn(paths, reverts=reverts, sessions=sessions)
    if as_json:
        emit_json(learned.to_json())
        return
    _describe(learned)
    if waiting := len(project.inbox()):
        say(f"The inbox holds {counted(waiting, 'draft')}.")
        say("Next: `engram inbox` goes through them, or `engram inbox accept --all` keeps all.")


def _describe(learned: Learned) -> None:
    for source, count in Counter(draft.source for draft in learned.drafts).items():
        say(f"From {source}: {counted(count, 'draft')}.")
    _describe_skipped(learned.skipped)
    if not learned.drafts:
        say("Nothing new to draft. What was drafted or recorded before is left out.")


def _describe_skipped(skipped: Sequence[Skipped]) -> None:
    origins: defaultdict[str, list[str]] = defaultdict(list)
    for origin, reason in skipped:
        origins[reason].append(origin)
    for reason, (first, *others) in list(origins.items())[:_MOST_REASONS]:
        more = f" and {len(others)} more" if others else ""
        say(f"Skipped {first}{more}: {reason}")
    if unsaid := sum(map(len, list(origins.values())[_MOST_REASONS:])):
        say(f"Skipped {unsaid} more, which --json lists.")
