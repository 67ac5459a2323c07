"""`engram doctor`."""

import click

from engram_py.cli.common import (
    emit_json,
    finish,
    json_option,
    open_project,
    say,
)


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
