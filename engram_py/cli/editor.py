"""The user's editor."""

from collections.abc import Callable
from typing import TypeVar

import click

from engram_py.cli.common import aside, complain, on_terminal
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
                error.hint = f"{error.hint} Nothing was saved. {_set_aside(text)}".rstrip()
                raise
            complain(error.message, error.hint)
            if not click.confirm("Edit it again?", default=True, err=True):
                aside("note", f"Nothing was saved. {_set_aside(text)}".rstrip())
                raise click.exceptions.Exit(error.exit_code) from None


def _set_aside(text: str) -> str:
    """Says where the text now is, unless it holds a secret, which must be written nowhere."""
    from tempfile import mkstemp

    from engram_py.store.secrets import find_secrets

    if find_secrets(text):
        return ""
    descriptor, path = mkstemp(prefix="engram-", suffix=".md")
    with open(descriptor, "w", encoding="utf-8", errors="replace") as file:
        file.write(text)
    return f"Your text is in {path}."
