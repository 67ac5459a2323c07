"""`engram forget`."""

from typing import Any

import click

from engram_py.cli.changes import emit_results
from engram_py.cli.common import json_option, open_project, say, warn
from engram_py.cli.options import commit_option, refs_argument, unfreeze_option
from engram_py.model.remedy import shell_line


@click.command()
@refs_argument
@unfreeze_option
@commit_option
@json_option
def forget(refs: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Delete memories and the changes made to them."""
    results = open_project().forget(refs, **options)
    if as_json:
        emit_results(results, refs)
        return
    for done in results:
        for path in done.removed:
            say(f"Deleted {path}")
        for entry in done.revived:
            say(f'#{entry.id} "{entry.title}" is {entry.status} again.')
        if done.still_in:
            version = f"{done.still_in}:{done.entry.file_path}"
            say(f"Git history still holds it: git show {shell_line(version)}")
        else:
            say("It was never committed, so git history holds no copy.")
    for warning in results[0].warnings:
        warn(warning)
