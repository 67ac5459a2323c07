"""`engram version`."""

import click

from engram_py.cli.common import emit_json, json_option, say
from engram_py.model.memory import FORMAT
from engram_py.version import __version__


@click.command()
@json_option
def version(as_json: bool) -> None:
    """Print the version."""
    if as_json:
        emit_json({"version": __version__, "format": FORMAT})
    else:
        say(f"engram {__version__}")
