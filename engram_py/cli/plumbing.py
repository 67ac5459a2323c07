"""The commands that serve other programs."""

import json
import os

import click

from engram_py.cli.common import (
    emit_json,
    json_option,
    location,
    pass_project,
    say,
    say_lines,
    warn_at_end,
)
from engram_py.hosts import announced_folder
from engram_py.model.fields import FIELDS, coerce
from engram_py.model.memory import FORMAT, MEMORIES_DIR
from engram_py.model.prose import TEMPLATES, template
from engram_py.model.schema import fields_of, json_schema
from engram_py.project import Project
from engram_py.version import __version__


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
@click.argument("kind", required=False)
@click.option("--template", "as_template", is_flag=True, help="Print a file to fill in.")
@json_option
def schema(kind: str | None, as_template: bool, as_json: bool) -> None:
    """Print the file contract; with --json, as JSON Schema."""
    kind = kind and coerce("kind", kind)
    if as_template:
        text = f"---\nkind: {kind or 'decision'}\ntitle:\n---\n\n{template(kind or 'decision')}"
        if as_json:
            emit_json({"template": text + "\n"})
        else:
            say_lines(text)
    elif as_json:
        emit_json(json_schema(kind))
    else:
        say_lines(
            f"{MEMORIES_DIR}/<id>_<slug>.md: frontmatter, then free Markdown. A title is enough.\n"
        )
        for name in fields_of(kind):
            field = FIELDS[name]
            choices = f"\n{'':25}{', '.join(field.choices)}" if field.choices else ""
            say(f"{name:<16}{field.shape:<11}{field.meaning}{choices}")
        say("\nUsual labels in the body:")
        for name in [kind] if kind else TEMPLATES:
            say(f"{name:<16}{', '.join(TEMPLATES.get(name, ['the reason, unlabelled']))}")


@click.command()
@json_option
@pass_project
def export(project: Project, as_json: bool) -> None:
    """Print every shared memory as JSON Lines, which `import` reads back.

    With --json, as one array.
    """
    records = project.export()
    warn_at_end(records.warnings)
    if as_json:
        emit_json(records)
        return
    for record in records:
        click.echo(json.dumps(record))


@click.command()
@click.option("--read-only", is_flag=True, help="Leave out the tools that write.")
def mcp(read_only: bool) -> None:
    """Serve memory to an agent over MCP, on stdin and stdout.

    The project is the one given by -C or --project, else the one that the host announces, else
    the working directory.
    """
    # `engram --help` loads this module, and needs none of the tools.
    from engram_py.mcp.call import Home
    from engram_py.mcp.opening import serve

    folder, project_name = location()
    folder = folder or announced_folder() or os.curdir
    serve(Home(os.path.abspath(folder), project_name), read_only=read_only)


@click.command("agent-hook", context_settings={"ignore_unknown_options": True})
@click.argument("event", nargs=-1, metavar="start|prompt|pre-tool|post-tool|stop")
def agent_hook(event: tuple[str, ...]) -> None:
    """Answer an agent host's hook; `engram setup` installs it.

    It reads the host's JSON on standard input, prints one JSON object and always exits 0.
    """
    from engram_py.agent_hooks.main import run

    run(list(event), location().folder)


@click.command()
@json_option
def version(as_json: bool) -> None:
    """Print the version."""
    if as_json:
        emit_json({"version": __version__, "format": FORMAT})
    else:
        say(f"engram {__version__}")
