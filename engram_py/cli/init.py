"""`engram init`."""

import click

from engram_py.cli.common import (
    emit_json,
    json_option,
    open_project,
    say,
    start_folder,
    warn,
)
from engram_py.cli.hook import describe_installation
from engram_py.model.remedy import engram
from engram_py.model.text import counted
from engram_py.project import Project


@click.command()
@click.option("--no-hooks", is_flag=True, help="Leave git's hooks alone.")
@click.option("--no-git", is_flag=True, help="Use this folder, which is in no git repository.")
@json_option
def init(no_hooks: bool, no_git: bool, as_json: bool) -> None:
    """Create .agents/memories/, install git hooks and run the first sync."""
    project = Project.plain(start_folder()) if no_git else open_project()
    report = project.init(hooks=not no_hooks)
    if not as_json:
        for name in report.created:
            say(f"Created {name}")
        if report.hooks:
            describe_installation(report.hooks)
    synced, importable = project.sync(embed=False), project.importable()
    learnable = project.learnable()
    for problem in synced.problems:
        warn(str(problem))
    if as_json:
        emit_json(
            report.to_json()
            | {"sync": synced.to_json(), "importable": [path for _, path in importable]}
            | {"learnable": learnable._asdict()}
        )
    else:
        held = counted(synced.active, "active memory", "active memories")
        say(f"engram is ready, with {held}.")
        for system, path in importable:
            say(f"Found {system}; {engram('import', path)} brings them in.")
        _say_what_is_next(learnable.rules_files, learnable.reverts)


def _say_what_is_next(files: int, reverts: int) -> None:
    if reverts:
        say(f"Found up to {counted(reverts, 'revert')}; `engram learn` drafts them.")
    if files:
        found = counted(files, "rules file")
        say(f"Found {found}; `engram learn --with HOST` has your agent draft their rules.")
    if not (files or reverts):
        say('Next: record a decision with `engram new "TITLE" --body "WHY"`.')
