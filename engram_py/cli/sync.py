"""`engram sync`."""

import click

from engram_py.cli.common import emit_json, finish, json_option, open_project, say, warn_of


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
        if verbose:
            _list_ids("+", report.applied)
            _list_ids("-", report.rolled_back)
            _list_ids("~", report.updated)
    warn_of(report.problems)
    finish(0 if report.ok else 1)


def _list_ids(sign: str, ids: tuple[int, ...]) -> None:
    for memory_id in ids:
        say(f"  {sign} {memory_id}")
