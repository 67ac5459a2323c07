"""Flags for the fields of a memory, shared by the commands that write one."""

from collections.abc import Callable

import click

from engram_py.model.fields import FIELDS, coerce

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
_FLAGS = {
    "topics": ("--topics", "--topic", "--tags"),
    "paths": ("--paths", "--path", "--files"),
    "triggers": ("--trigger", "--triggers"),
    "depends_on": ("--depends-on", "--relied-on"),
}
_METAVARS = {
    "list": "A,B",
    "examples": "EXAMPLE",
    "ids": "REF,REF",
    "rules": "TYPE:VALUE",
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


def field_options(*names: str) -> Decorator:
    """A flag for each field, described by the same table that the files are read with."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for name in reversed(names):
            field = FIELDS[name]
            choices = f": {', '.join(field.choices)}" if field.choices else ""
            many = field.shape in ("list", "ids", "rules", "examples", "conditions")
            command = click.option(
                *_FLAGS.get(name, (f"--{name.replace('_', '-')}",)),
                name,
                multiple=many,
                # An explicit False would make the value optional, and `- old line` an option.
                is_flag=field.shape == "flag" or None,
                callback=_flattened if many else None,
                metavar=_METAVARS.get(field.shape, "TEXT"),
                help=f"{field.meaning[0].upper()}{field.meaning[1:]}{choices}.",
            )(command)
        return command

    return decorate


def _flattened(_: click.Context, option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    shape = FIELDS[option.name or ""].shape
    if shape == "examples":
        return list(values)
    # A REF is still text at this point, and splits as topics do.
    splits_as = {"rules": "triggers", "conditions": "retry_when"}.get(shape, "topics")
    return [item for value in values for item in coerce(splits_as, value)]
