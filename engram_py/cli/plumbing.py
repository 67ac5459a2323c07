"""sync, version, shell completion, and what git's hooks run."""

from contextlib import suppress

import click

from engram_py.cli.common import emit_json, finish, json_option, open_project, say, warn_of
from engram_py.model.memory import FORMAT
from engram_py.project import Project
from engram_py.version import __version__

_MOST_PROBLEMS = 5


@click.command()
@click.option("--verbose", is_flag=True, help="Also list the ids that changed.")
@click.option("--quiet", is_flag=True, help="Print problems only.")
@click.option("--rebuild", is_flag=True, help="Discard the cache and read every file again.")
@json_option
def sync(verbose: bool, quiet: bool, rebuild: bool, as_json: bool) -> None:
    """Bring the cache level with the files. Every read does this too.

    Exits 1 when a file cannot be read or two files share an id.
    """
    report = open_project().sync(rebuild=rebuild)
    if as_json:
        emit_json(report.to_json())
    elif not quiet:
        say(str(report))
        for sign, ids in zip("+-~", report[:3], strict=True) if verbose else ():
            for memory_id in ids:
                say(f"  {sign} {memory_id}")
    warn_of(report.problems)
    finish(0 if report.ok else 1)


@click.command("git-hook", hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("event", nargs=-1)
def git_hook(event: tuple[str, ...]) -> None:
    """Warm the cache for git's hooks. Never fails."""
    with suppress(Exception):
        project = open_project()
        report = project.sync(embed=False)
        if event[:1] == ("post-checkout",):
            if event[1:] and (notice := project.switch_notice(*event[1:3])):
                say(notice)
        else:
            for problem in report.problems[:_MOST_PROBLEMS]:
                say(f"engram: {problem.brief}")
            if event[:1] == ("post-merge",) or event[:2] == ("post-rewrite", "rebase"):
                _say_contradictions(project)


def _say_contradictions(project: Project) -> None:
    found = project.contradictions_merged()
    for finding in found[:_MOST_PROBLEMS]:
        say(f"engram: {finding.brief}")
    if more := len(found[_MOST_PROBLEMS:]):
        say(f"engram: and {more} more; `engram audit` lists every contradiction.")


@click.command()
@json_option
def version(as_json: bool) -> None:
    """Print the version."""
    if as_json:
        emit_json({"version": __version__, "format": FORMAT})
    else:
        say(f"engram {__version__}")


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a shell completion script.

    \b
    bash, zsh:  eval "$(engram completion bash)"
    fish:       engram completion fish | source
    """
    from click.shell_completion import shell_complete

    shell_complete(context.find_root().command, {}, "engram", "_ENGRAM_COMPLETE", f"{shell}_source")


@click.command()
@click.option("--create", metavar="NAME", help="Make a named project.")
@json_option
def projects(create: str | None, as_json: bool) -> None:
    """List named stores, which `engram --project NAME` uses from anywhere."""
    if create:
        Project.named(create, create=True)
    found = [{"name": n, "path": Project.named(n).repository.root} for n in Project.names()]
    if as_json:
        emit_json(found)
        return
    for project in found:
        say(f"{project['name']}  {project['path']}")
    if not found:
        say("No named projects. Make one with `engram projects --create NAME`.")
