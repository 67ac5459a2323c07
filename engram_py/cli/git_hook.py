"""`engram git-hook`."""

from contextlib import suppress

import click

from engram_py.cli.common import open_project, say
from engram_py.project import Project

_MOST_PROBLEMS = 5


@click.command("git-hook", hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("event", nargs=-1)
def git_hook(event: tuple[str, ...]) -> None:
    """Warm the cache for git's hooks. Never fails."""
    with suppress(Exception):
        project = open_project()
        report = project.sync(embed=False)
        name, *arguments = event or ("",)
        if name == "post-checkout":
            if arguments and (notice := project.switch_notice(*arguments[:2])):
                say(notice)
            return
        for problem in report.problems[:_MOST_PROBLEMS]:
            say(f"engram: {problem.brief}")
        is_rebase = name == "post-rewrite" and arguments[:1] == ["rebase"]
        if name == "post-merge" or is_rebase:
            _say_contradictions(project)


def _say_contradictions(project: Project) -> None:
    found = project.contradictions_merged()
    for finding in found[:_MOST_PROBLEMS]:
        say(f"engram: {finding.brief}")
    if more := len(found[_MOST_PROBLEMS:]):
        say(f"engram: and {more} more; `engram audit` lists every contradiction.")
