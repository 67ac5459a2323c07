"""The user's editor."""

from collections.abc import Callable
from typing import TypeVar

import click

from engram_py.cli.common import complain, on_terminal
from engram_py.model.errors import EngramError

T = TypeVar("T")


def edit_until_saved(text: str, save: Callable[[str], T]) -> T:
    """Text that is refused goes back into the editor, so that nothing typed is lost."""
    while True:
        try:
            text = click.edit(text, extension=".md", require_save=False) or ""
        except click.ClickException as error:
            hint = "Set $EDITOR to an editor that waits until you close it."
            raise EngramError(error.message, hint=hint) from None
        try:
            return save(text)
        except EngramError as error:
            if not on_terminal():
                raise
            complain(error.message, error.hint)
            if not click.confirm("Edit it again?", default=True, err=True):
                raise click.exceptions.Exit(error.exit_code) from None
