"""Where Markdown's code is. Queries need this, and a parser costs more to import than a query."""

import re
from collections.abc import Iterator

# It may stand in a list or a quotation.
_FENCE = r"[ \t>]*+(?:[-*+] |\d{1,9}[.)] )?(`{3,}+(?=[^`]*$)|~{3,}+)(.*)"


def fenced_lines(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each line, and whether it belongs to a fenced block. The fences themselves do."""
    opening = ""
    for line in text.split("\n"):
        fence = re.match(_FENCE, line) if "``" in line or "~~" in line else None
        yield line, bool(opening or fence)
        if fence and not opening:
            opening = fence[1]
        elif fence and fence[1].startswith(opening) and not fence[2].strip():
            opening = ""
