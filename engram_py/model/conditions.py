"""The conditions of `retry_when`, as they are written."""

import re
from typing import NamedTuple

from engram_py.model.errors import EngramError
from engram_py.text.lines import clip

CONDITION_TYPES = ("package", "exists", "missing")
_FORMS = (
    "Write package:NAME>=VERSION (or >, ==, !=, <=, <), exists:PATH or missing:PATH. "
    "In a shell, put it in quotes."
)
_PACKAGE = r"(@?\w[\w./~-]*)\s*([<>=!].*)"
_COMPARISON = r"\s*(>=|<=|==|!=|>|<)\s*(v?[0-9][\w.+!-]*)\s*"


class Condition(NamedTuple):
    type: str
    # A package's name, or a path from the root.
    subject: str
    # Each an operator and a version. All must hold.
    comparisons: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, written: str) -> "Condition":
        type_, _, rest = written.partition(":")
        type_, rest = type_.strip().lower(), rest.strip()
        if type_ not in CONDITION_TYPES or not rest:
            raise malformed(written, "has no known type, or nothing after it")
        if type_ != "package":
            return cls(type_, rest)
        named = re.fullmatch(_PACKAGE, rest)
        parts = [re.fullmatch(_COMPARISON, part) for part in named[2].split(",")] if named else []
        if not named or not all(parts):
            raise malformed(written, "does not compare a package with a version")
        return cls(type_, named[1], tuple((part[1], part[2]) for part in parts if part))

    @property
    def versions(self) -> str:
        return ",".join(operator + version for operator, version in self.comparisons)

    def __str__(self) -> str:
        return f"{self.type}:{self.subject}{self.versions}"


def malformed(written: str, fault: str) -> EngramError:
    return EngramError(f"the retry condition {clip(written, 60)!r} {fault}", hint=_FORMS)
