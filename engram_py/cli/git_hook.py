"""`engram git-hook`."""

import click

from engram_py.cli.common import open_project, say
from engram_py.git.failure_log import logged
from engram_py.model.errors import EngramError
from engram_py.project import Project

_MOST_PROBLEMS = 5


@click.command("git-hook", hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("event", nargs=-1)
def git_hook(event: tuple[str, ...]) -> None:
    """Warm the cache for git's hooks. Never fails."""
    name, *arguments = event or ("",)
    try:
        project = open_project()
    except EngramError:
        return  # there is no repository in which to log it
    with logged(project.repository, f"git-hook {name}", Exception):
        _answer(project, name, arguments)


def _answer(project: Project, name: str, arguments: list[str]) -> None:
    report = project.sync(embed=False)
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
