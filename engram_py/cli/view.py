"""`engram view`."""

import click

from engram_py.cli.common import (
    emit_json,
    json_option,
    on_terminal,
    pass_project,
    say,
    user_path,
    warn_at_end,
)
from engram_py.project import Project


@click.command()
@click.option("--out", metavar="FILE", help="Where to write it; in the git directory by default.")
@click.option("--base", metavar="REV", help="Compare with this, not with the default branch.")
@json_option
@pass_project
def view(project: Project, out: str | None, base: str | None, as_json: bool) -> None:
    """Browse the shared memories in one self-contained web page."""
    import webbrowser
    from pathlib import Path

    from engram_py.view.destination import destination, save
    from engram_py.view.page import render_page

    path = destination(project.repository, None if out is None else user_path(out))
    overview = project.overview(base)
    warn_at_end(overview.warnings)
    save(path, render_page(overview, base))
    if as_json:
        memories = sum(entry.kind != "change" for entry in overview.entries)
        emit_json({"file_path": path, "memories": memories})
        return
    say(path)
    if on_terminal():
        webbrowser.open(Path(path).as_uri())
