"""The plain text that any match of a regular expression holds. Finding that is far quicker."""

import re
import warnings
from functools import lru_cache
from typing import Any

# One of these stands in every match.
Choice = tuple[str, ...]


@lru_cache(maxsize=4096)
def required_literals(pattern: str) -> list[Choice]:
    """Return lower-case text that any match holds; empty if none, or the pattern is malformed."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            # Python has no public parser for its patterns.
            return _required(re._parser.parse(pattern))  # type: ignore[attr-defined]
        except (re.error, RecursionError, OverflowError):
            return []


def _required(items: Any) -> list[Choice]:
    found: list[Choice] = []
    run = ""
    for operator, value in items:
        name = str(operator)
        # Beyond ASCII, a letter has several spellings.
        if name == "LITERAL" and value < 128:
            run += chr(value).lower()
            continue
        found.append((run,))
        run = ""
        if name == "SUBPATTERN" or (name.endswith("_REPEAT") and value[0] > 0):
            found += _required(value[-1])
        elif name == "BRANCH":
            branches = [_required(branch) for branch in value[1]]
            if all(branches):
                best = (max(choices, key=lambda c: min(map(len, c))) for choices in branches)
                found.append(tuple(dict.fromkeys(text for choice in best for text in choice)))
    return [choice for choice in (*found, (run,)) if all(choice)]
