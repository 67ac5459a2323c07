"""Flags shared by the commands that write a memory, with those that its fields yield."""

from collections.abc import Callable
from typing import Any

import click

from engram_py.model.fields import FIELDS, coerce
from engram_py.text.lines import capitalized

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
_METAVARS = {
    "list": "A,B",
    "examples": "EXAMPLE",
    "ids": "REF,REF",
    "rules": "TYPE:VALUE",
    "triggers": "RULE",
    "conditions": "CONDITION",
    "date": "DATE",
}

commit_option = click.option("--commit", is_flag=True, help="Commit the new files, and no others.")
private_option = click.option("--private", is_flag=True, help="Keep it in this clone, out of git.")
body_option = click.option("--body", help="Markdown; - reads standard input.")
reason_option = click.option("--reason", default="", help="Why; needed to close anything.")
refs_argument = click.argument("refs", nargs=-1, required=True, metavar="REF...")
unfreeze_option = click.option(
    "--unfreeze", is_flag=True, help="A person has decided to override the freeze."
)


def field_options(*names: str, can_unset: bool = False) -> Decorator:
    """A flag for each field. With `can_unset`, a switch also has a --no- form."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for name in reversed(names):
            command = _field_option(name, can_unset)(command)
        return command

    return decorate


def _field_option(name: str, can_unset: bool) -> Decorator:
    field = FIELDS[name]
    dashed = name.replace("_", "-")
    flags = field.flags or (f"--{dashed}",)
    described = capitalized(field.meaning)
    if field.choices:
        described += f": {', '.join(field.choices)}"
    settings: dict[str, Any] = {"help": f"{described}."}
    if field.shape == "flag" and can_unset:
        return click.option(f"--{dashed}/--no-{dashed}", name, default=None, **settings)
    if field.shape == "flag":
        return click.option(*flags, name, is_flag=True, **settings)
    if field.is_list:
        settings |= {"multiple": True, "callback": _flattened}
    return click.option(*flags, name, metavar=_METAVARS.get(field.shape, "TEXT"), **settings)


def _flattened(_: click.Context, option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    """The items of a flag that was repeated, or given several at once."""
    name = option.name or ""
    shape = FIELDS[name].shape
    if shape == "examples":
        return list(values)
    if shape == "ids":
        name = "topics"  # a REF is still text at this point, and splits as topics do
    return [item for value in values for item in coerce(name, value)]
