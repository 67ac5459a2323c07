"""Matching a memory's `paths` against a file, always from the repository's root."""

import re
from collections.abc import Sequence
from itertools import islice, product

_WILDCARDS = "*?[{"
_MOST_ALTERNATIVES = 100


def bare_path(path: str) -> str:
    """Return the path without line numbers, a fingerprint, or leading and trailing separators."""
    path = composed(path).strip()
    if "\\]" in path:  # brackets that are escaped, as in a shell
        path = path.replace("\\[", "[[]").replace("\\]", "]")
    path = path.replace("\\", "/")
    if ":" in path or "@" in path:
        path = re.sub(r"(?::\d+(?:-\d+)?)?(?:@[0-9a-f]{12})?$", "", path)
    path = path.removeprefix("./").strip("/")
    return "" if path == "." else path


def is_glob(pattern: str) -> bool:
    return any(wildcard in pattern for wildcard in _WILDCARDS)


def fixed_part(pattern: str) -> str:
    """The leading folders that hold no wildcard: the key under which a pattern is looked up."""
    parts = bare_path(pattern).split("/")
    wild = next((n for n, part in enumerate(parts) if is_glob(part)), len(parts))
    return "/".join(parts[:wild])


def lookup_keys(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(len(parts) + 1)]


def covers(pattern: str, path: str) -> bool:
    """Whether the pattern names the path or a folder above it. `*.sql` matches at any depth."""
    pattern, path = bare_path(pattern), composed(path)
    if not pattern or path == pattern or path.startswith(pattern + "/"):
        return True
    if not is_glob(pattern):
        return False
    return any(_glob_covers(glob, path) for glob in alternatives(pattern))


def is_left_out(patterns: Sequence[str], path: str) -> bool:
    return bool(path) and any(p.startswith("!") and covers(p[1:], path) for p in patterns)


def concerns(patterns: Sequence[str], path: str) -> bool:
    """Whether one of a memory's paths covers the file, and none leaves it out."""
    covered = any(not p.startswith("!") and covers(p, path) for p in patterns)
    return covered and not is_left_out(patterns, path)


def in_scope(patterns: Sequence[str], path: str) -> bool:
    """Like `concerns`, but a memory that names no place applies everywhere."""
    if all(pattern.startswith("!") for pattern in patterns):
        return not is_left_out(patterns, path)
    return concerns(patterns, path)


def composed(path: str) -> str:
    """Normalize to composed Unicode, since macOS spells an accented letter as two characters."""
    if path.isascii():
        return path
    from unicodedata import normalize

    return normalize("NFC", path)


def alternatives(pattern: str) -> list[str]:
    """`a.{b,c}` stands for `a.b` and `a.c`."""
    if "{" not in pattern:
        return [pattern]
    pieces = re.split(r"\{([^{},]*,[^{}]*)\}", pattern)
    choices = [piece.split(",") if n % 2 else [piece] for n, piece in enumerate(pieces)]
    return list(islice(map("".join, product(*choices)), _MOST_ALTERNATIVES))


def _glob_covers(pattern: str, path: str) -> bool:
    from fnmatch import fnmatchcase

    names = path.split("/")
    reached = {0}
    for part in pattern.split("/") if "/" in pattern else ["**", pattern]:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {
                n + 1
                for n in reached
                if n < len(names) and (names[n] == part or fnmatchcase(names[n], part))
            }
        if not reached:
            return False
    return True
