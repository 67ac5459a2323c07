"""YAML with string-only scalars and limits. Slow to import: load it only when a file needs it."""

from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from engram_py.model import limits
from engram_py.model.errors import UnreadableFile

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
SYNTAX = "yaml-syntax"


class _StringHandler(YAMLHandler):  # type: ignore[misc, unused-ignore]
    def split(self, text: str) -> tuple[str, str]:
        # The caller has found the delimiters; the library would take any two `---` lines.
        return text + "\n", ""

    def load(self, fm: str, **kwargs: object) -> Any:
        return {"document": yaml.load(fm, Loader=_Loader)}


def load_mapping(text: str, first_line: int = 1) -> dict[str, Any]:
    try:
        _check_events(text, first_line)
        # The comment keeps the library from stripping the first line's indentation.
        loaded = frontmatter.parse("#\n" + text, handler=_StringHandler())[0]["document"]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        if "nesting" in str(error):  # the scanner looks ahead, and has a limit of its own
            raise _too_deep(first_line + (mark.line if mark else 0)) from None
        raise UnreadableFile(
            SYNTAX,
            f"this is not valid YAML ({getattr(error, 'problem', None) or 'bad character'})",
            hint="Write each field as `key: value`, with odd values in double quotes.",
            line=first_line + min(mark.line if mark else 0, text.count("\n")),
        ) from None
    if loaded and not isinstance(loaded, dict):
        raise UnreadableFile(
            SYNTAX,
            "this is not a set of fields",
            hint="Write each field as `key: value`, with a space after the colon.",
            line=first_line,
        )
    return loaded if isinstance(loaded, dict) else {}


def _check_events(text: str, first_line: int) -> None:
    """Aliases can expand without bound and deep nesting can crash the loader, so look first."""
    # For each open collection: the keys and values so far if it is a mapping, else None.
    open_nodes: list[list[object] | None] = []
    keys: list[set[object]] = []
    for event in yaml.parse(text, Loader=_Loader):
        line = first_line + (event.start_mark.line if event.start_mark else 0)
        if isinstance(event, yaml.AliasEvent):
            hint = "Write the value out, in double quotes if it starts with *."
            raise UnreadableFile("limit", "YAML aliases are not allowed", hint=hint, line=line)
        if getattr(event, "tag", None):
            hint = "Put the value in double quotes."
            raise UnreadableFile(SYNTAX, "YAML tags are not allowed", hint=hint, line=line)
        if isinstance(event, yaml.NodeEvent) and open_nodes and open_nodes[-1] is not None:
            value = getattr(event, "value", None)
            if len(open_nodes[-1]) % 2 == 0:
                if value in keys[-1]:
                    raise repeated_key(str(value), line)
                keys[-1].add(value)
            open_nodes[-1].append(value)
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append([] if isinstance(event, yaml.MappingStartEvent) else None)
            keys.append(set())
            if len(open_nodes) > limits.FRONTMATTER_DEPTH:
                raise _too_deep(line)
        elif isinstance(event, yaml.CollectionEndEvent):
            open_nodes.pop()
            keys.pop()


def _too_deep(line: int) -> UnreadableFile:
    message = f"values are nested more than {limits.FRONTMATTER_DEPTH} levels deep"
    return UnreadableFile("limit", message, hint="Flatten them.", line=line)


def repeated_key(key: str, line: int) -> UnreadableFile:
    return UnreadableFile("repeated-key", f"`{key}` is given twice", hint="Keep one.", line=line)
