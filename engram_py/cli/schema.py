"""`engram schema`."""

import click

from engram_py.cli.common import emit_json, json_option, say, say_lines
from engram_py.model.fields import FIELDS, coerce
from engram_py.model.memory import MEMORIES_DIR
from engram_py.model.prose import TEMPLATES, template
from engram_py.model.schema import fields_of, json_schema


@click.command()
@click.argument("kind", required=False)
@click.option("--template", "as_template", is_flag=True, help="Print a file to fill in.")
@json_option
def schema(kind: str | None, as_template: bool, as_json: bool) -> None:
    """Print the file contract; with --json, as JSON Schema."""
    kind = kind and coerce("kind", kind)
    if as_template:
        text = f"---\nkind: {kind or 'decision'}\ntitle:\n---\n\n{template(kind or 'decision')}"
        if as_json:
            emit_json({"template": text + "\n"})
        else:
            say_lines(text)
    elif as_json:
        emit_json(json_schema(kind))
    else:
        say_lines(
            f"{MEMORIES_DIR}/<id>_<slug>.md: frontmatter, then free Markdown. A title is enough.\n"
        )
        for name in fields_of(kind):
            field = FIELDS[name]
            choices = f"\n{'':25}{', '.join(field.choices)}" if field.choices else ""
            say(f"{name:<16}{field.shape:<11}{field.meaning}{choices}")
        say("\nUsual labels in the body:")
        for name in [kind] if kind else TEMPLATES:
            say(f"{name:<16}{', '.join(TEMPLATES.get(name, ['the reason, unlabelled']))}")
