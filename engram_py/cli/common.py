"""What every command shares: finding the project, and printing safely."""

import functools
import json
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple, NoReturn

import click

from engram_py.model import limits
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.finding import Finding
from engram_py.project import Project
from engram_py.text.lines import inert, single_line

_MOST_WARNINGS = 5
_FAULTS = "engram.faults"
# Fewer things than this are done before a counter could be read.
_WORTH_COUNTING = 50

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
revision_option = click.option(
    "--ref", "revision", metavar="REV", help="Read another branch or commit."
)


class Location(NamedTuple):
    folder: str | None
    project_name: str | None


def location() -> Location:
    return click.get_current_context().find_object(Location) or Location(None, None)


def start_folder() -> str:
    return os.path.abspath(location().folder or os.curdir)


def user_path(text: str) -> str:
    return os.path.normpath(os.path.join(start_folder(), text))


def open_project(*, warn_of_lapses: bool = True) -> Project:
    """Lapses are looked for once the command is over, since it may cause or mend one."""
    name = location().project_name
    project = Project.named(name) if name else Project.open(start_folder())
    project.on_embedding = progress_bar("Embedding", "memories")
    if warn_of_lapses:
        click.get_current_context().call_on_close(lambda: warn_of(project.lapses()))
    return project


def progress_bar(doing: str, things: str) -> Callable[[int, int], None]:
    """A bar on stderr, begun at the first report. Off a terminal, click prints only its label."""
    shown = click.get_current_context().with_resource(ExitStack())
    bar = None

    def show(done: int, total: int) -> None:
        nonlocal bar
        if total < _WORTH_COUNTING:
            return
        if bar is None:
            label = f"{doing} {total} {things}"
            bar = shown.enter_context(click.progressbar(length=total, label=label, file=sys.stderr))
        bar.update(done - bar.pos)
        if done >= total:
            shown.close()
            bar = None

    return show


def pass_project(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command its Project, and prints the lapses and `warn_at_end`'s faults after it."""

    @functools.wraps(command)
    def with_project(**options: Any) -> None:
        project = open_project(warn_of_lapses=False)  # they are printed with the faults
        try:
            command(project, **options)
        except EngramError as error:
            warn_at_end(error.warnings)
            raise
        finally:
            faults = click.get_current_context().meta.get(_FAULTS, ())
            warn_of(list(dict.fromkeys([*project.lapses(), *faults])))

    return with_project


def warn_at_end(faults: Sequence[Finding]) -> None:
    """A result's warnings come after the output, where a long list cannot push them off screen."""
    click.get_current_context().meta[_FAULTS] = faults


def say(line: str = "") -> None:
    """Print one line. No character of a memory or a file's name drives the terminal."""
    gap = line[: len(line) - len(line.lstrip("\n"))]
    click.echo(gap + inert(single_line(line.removeprefix(gap))))


def say_lines(text: str) -> None:
    click.echo(inert(text))


def styled(text: str, **style: Any) -> str:
    """For click.echo, which drops the style when stdout is no terminal."""
    return inert(text) if os.environ.get("NO_COLOR") else click.style(inert(text), **style)


def aside(label: str, text: str) -> None:
    click.echo(f"{label}: {inert(single_line(text))}", err=True)


def warn(text: str) -> None:
    aside("warning", text)


def warn_of(findings: Sequence[Finding]) -> None:
    for finding in findings[:_MOST_WARNINGS]:
        warn(finding.brief)
    if len(findings) > _MOST_WARNINGS:
        warn(f"{len(findings) - _MOST_WARNINGS} more; `engram validate` lists them all.")


def complain(message: str, hint: str) -> None:
    aside("error", message)
    aside("hint", hint)


def emit_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None)
    click.echo(inert(text) if sys.stdout.isatty() else text)


def finish(exit_code: int) -> NoReturn:
    click.get_current_context().exit(exit_code)


def on_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def read_stdin() -> str:
    from engram_py.store.decoding import decode_as, unicode_encoding

    data = sys.stdin.buffer.read(limits.PAYLOAD_BYTES + 1) if sys.stdin else b""
    if len(data) > limits.PAYLOAD_BYTES:
        raise EngramError("standard input is over the limit of 10 MB", hint="Send less.")
    try:
        return decode_as(data, unicode_encoding(data))
    except UnreadableFile as error:
        message = f"standard input is not UTF-8 (line {error.line})"
        hint = "Remove the stray bytes, or convert it: iconv -f WINDOWS-1252 -t UTF-8."
        raise EngramError(message, hint=hint) from None
