"""`engram mark`."""

import re
from typing import Any

import click

from engram_py.cli.changes import report_changes
from engram_py.cli.common import json_option, open_project
from engram_py.cli.options import (
    commit_option,
    field_options,
    reason_option,
    unfreeze_option,
)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="REF... [STATUS]")
@reason_option
@field_options("evidence", "expires")
@unfreeze_option
@commit_option
@json_option
def mark(words: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Change the status of memories, by adding a file for each.

    STATUS is active, proposed, frozen, disputed, stale, deprecated, rejected, resolved or
    superseded. Without one it is re-confirmed: its citations get fresh fingerprints, or
    --evidence and --expires replace its own.
    """
    refs, status = words, ""
    # Any lone word counts, so that a misspelt status is refused and not looked up as a title.
    if len(words) > 1 and re.fullmatch(r"[A-Za-z_-]*", words[-1].strip()):
        refs, status = words[:-1], words[-1]
    report_changes(open_project().mark(refs, status, **options), refs, as_json)
