"""`engram new`."""

from typing import Any

import click

from engram_py.cli.common import (
    json_option,
    on_terminal,
    pass_project,
)
from engram_py.cli.editor import edit_until_saved
from engram_py.cli.options import body_option, commit_option, field_options, private_option
from engram_py.cli.recorded import body_text, report_recorded
from engram_py.model.fields import GIVEN_FIELDS, draft_from
from engram_py.model.prose import TEMPLATES, template
from engram_py.project import Project
from engram_py.record.recorded import Recorded


@click.command()
@click.argument("title")
@click.option(
    "--kind", "--type", "kind", default="decision", metavar="KIND", help=f"{', '.join(TEMPLATES)}."
)
@body_option
@field_options(*GIVEN_FIELDS)
@private_option
@click.option("--personal", is_flag=True, help="Keep it for you alone, in every repository.")
@commit_option
@json_option
@pass_project
def new(
    project: Project, title: str, body: str | None, commit: bool, as_json: bool, **fields: Any
) -> None:
    """Record a memory, and print its file's path.

    Without --body, a terminal gets your $EDITOR, and a script gets the kind's template.
    """

    def save(text: str | None) -> Recorded:
        return project.new(title, body=text, commit=commit, **fields)

    blank = template(draft_from({"title": title, "kind": fields["kind"]}).kind)
    if body is None and on_terminal() and not as_json:
        project.check_draft(title, **fields)
        report_recorded(edit_until_saved(blank + "\n", save), as_json)
    else:
        report_recorded(save(blank if body is None else body_text(body)), as_json)
