"""`engram renumber`."""

import click

from engram_py.cli.common import emit_json, json_option, open_project, say, warn
from engram_py.record.renumbering import Renumbered


@click.command()
@click.argument("file", required=False)
@click.argument("referrers", nargs=-1, metavar="[--refs FILE...]")
@click.option("--refs", is_flag=True, help="The files after it mean FILE by the old id.")
@json_option
def renumber(file: str | None, referrers: tuple[str, ...], refs: bool, as_json: bool) -> None:
    """Repair every duplicate id, or give FILE a new one.

    Without FILE, the side that is not yet on the default branch moves, with its references.
    """
    if refs != bool(referrers):
        raise click.UsageError("give one FILE, then --refs and the files that refer to it")
    project = open_project()
    moves: list[Renumbered]
    if file is None:
        moves = project.renumber_duplicates()
    else:
        moves = [project.renumber(file, refs=referrers)]
    for finding in dict.fromkeys(finding for move in moves for finding in move.warnings):
        warn(finding.brief)
    if as_json:
        emit_json([move.to_json() for move in moves] if file is None else moves[0].to_json())
        return
    if not moves:
        say("No two files share an id.")
    for move in moves:
        say(f"{move.old_file_path} is now {move.file_path}")
        for path in move.updated:
            say(f"Updated {path}")
        for path in move.left:
            warn(
                f"{path} now means the file that kept the id. To mean this one, it needs {move.id}."
            )
