"""The code in a Jupyter notebook, which its file holds as JSON strings."""

import json
from contextlib import suppress


def cell_text(text: str) -> str:
    """Of a whole notebook, or of some of its lines. Other text is returned as it is."""
    with suppress(ValueError, RecursionError, TypeError, KeyError):
        return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return "\n".join(map(_unquoted, text.split("\n")))


def _unquoted(line: str) -> str:
    written = line.strip().removesuffix(",")
    with suppress(ValueError):
        if written.startswith('"'):
            return str(json.loads(written)).removesuffix("\n")
    return line
