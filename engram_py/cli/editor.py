"""The user's editor."""

import click

from engram_py.model.errors import EngramError


def edit_text(text: str) -> str:
    try:
        return click.edit(text + "\n", extension=".md", require_save=False) or ""
    except click.ClickException as error:
        raise _editor_failed(error) from None


def edit_file(path: str) -> None:
    try:
        click.edit(filename=path)
    except click.ClickException as error:
        raise _editor_failed(error) from None


def _editor_failed(error: click.ClickException) -> EngramError:
    return EngramError(
        error.message, hint="Set $EDITOR to an editor that waits until you close it."
    )
