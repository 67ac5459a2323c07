"""Commands that change a memory's status or its file."""

import click

from engram_py.cli.common import emit_json, json_option, open_project, say


@click.command()
@click.argument("file")
@click.argument("referrers", nargs=-1, metavar="[--refs FILE...]")
@click.option("--refs", is_flag=True, help="The files after it mean FILE by the old id.")
@json_option
def renumber(file: str, referrers: tuple[str, ...], refs: bool, as_json: bool) -> None:
    """Give a file a new id, to repair a duplicate or a bad name."""
    if refs != bool(referrers):
        raise click.UsageError("give one FILE, then --refs and the files that refer to it")
    done = open_project().renumber(file, refs=referrers)
    if as_json:
        emit_json(done.to_json())
        return
    say(f"{done.old_file_path} is now {done.file_path}")
    for path in done.updated:
        say(f"updated {path}")
