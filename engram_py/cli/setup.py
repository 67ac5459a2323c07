"""The commands that set a repository up, and check that it is."""

import click

from engram_py.cli.common import (
    emit_json,
    finish,
    json_option,
    open_project,
    pass_project,
    say,
    say_lines,
    start_folder,
    warn,
)
from engram_py.install.git_hooks import HookReport
from engram_py.install.hook_command import EVENTS
from engram_py.install.hosts import NAMES
from engram_py.install.setup import SetupReport
from engram_py.model.remedy import engram
from engram_py.project import Project
from engram_py.text.lines import counted

_DONE = {"create": "Created", "update": "Updated", "delete": "Deleted"}


@click.command(epilog=f"Hosts: {NAMES}.")
@click.argument("hosts", nargs=-1, metavar="[HOST]...")
@click.option("--dry-run", is_flag=True, help="Show the diff, and change nothing.")
@click.option("--remove", is_flag=True, help="Undo it; for every host, if none is named.")
@json_option
@pass_project
def setup(
    project: Project, hosts: tuple[str, ...], dry_run: bool, remove: bool, as_json: bool
) -> None:
    """Give agent hosts the MCP server, hooks and skill.

    Without a HOST, those in use are detected. `generic` is for any host that is not listed.
    """
    report = project.setup(hosts, dry_run=dry_run, remove=remove)
    for warning in report.warnings:
        warn(warning)
    if as_json:
        emit_json(report.to_json())
        return
    if not report.changes:
        say("Nothing to remove." if remove else f"Already set up: {', '.join(report.hosts)}.")
    elif dry_run:
        say_lines(
            "".join(change.diff for change in report.changes).replace("\r\n", "\n").rstrip("\n")
        )
    else:
        _describe(report)
    if not dry_run:
        for step in report.next_steps:
            say_lines(f"Next, for {step}" if "\n" in step else f"Next, for {step}.")


def _describe(report: SetupReport) -> None:
    for change in report.changes:
        say(f"{_DONE[change.action]} {change.file_path}")
    if report.remove:
        say("Memories were kept.")
        return
    say(f"Set up {', '.join(report.hosts)}. Commit these files to share the setup.")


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


@click.group()
def hook() -> None:
    """Install or remove the git hooks that keep the cache warm."""


@hook.command()
@json_option
@pass_project
def install(project: Project, as_json: bool) -> None:
    """Install or repair the hooks. Where that is unsafe, print the lines to add and exit 1."""
    report = project.install_hooks()
    if as_json:
        emit_json(report.to_json())
    else:
        describe_installation(report)
    finish(0 if report.method else 1)


@hook.command()
@json_option
@pass_project
def uninstall(project: Project, as_json: bool) -> None:
    """Remove engram's hooks. Memories and other hooks stay."""
    report = project.uninstall_hooks()
    if as_json:
        emit_json(report.to_json())
        return
    for warning in report.warnings:
        warn(warning)
    for path in report.changed:
        say(f"Removed engram from {path}")
    if not report.changed:
        say("Nothing was removed.")


def describe_installation(report: HookReport) -> None:
    for warning in report.warnings:
        warn(warning)
    if report.method:
        place = "git's configuration" if report.method == "config" else "git's hooks folder"
        verb = "Installed" if report.changed else "Already installed"
        say(f"{verb} in {place}: {', '.join(EVENTS)}")
        return
    say("Hooks were not installed. engram works without them: they only warm the cache.")
    if report.manual:
        say("To add them yourself, have each hook run its line first, in sh:")
    for step in report.manual:
        say(f"  {step.path}")
        say(f"    {step.line}")


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the installation and say how to mend what is wrong."""
    diagnosis = open_project(warn_of_lapses=False).doctor()
    if as_json:
        emit_json(diagnosis.to_json())
    else:
        for name, seen in diagnosis.checks:
            say(f"{seen.status:<8} {name}: {seen.message}")
            if seen.hint:
                say(f"{'':<8} {seen.hint}")
        say(diagnosis.verdict)
    finish(diagnosis.exit_code)


@click.command()
@click.option("--revoke", is_flag=True, help="Take the agreement back.")
@json_option
@pass_project
def trust(project: Project, revoke: bool, as_json: bool) -> None:
    """Agree, in this clone, to the embedder that is configured now."""
    trusted = project.trust(revoke=revoke)
    if as_json:
        emit_json({"trusted": trusted and trusted._asdict()})
    else:
        say(f"engram may now {trusted}." if trusted else "No embedder is trusted.")
