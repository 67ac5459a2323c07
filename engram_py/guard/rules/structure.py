"""`code:` triggers, which ast-grep matches in the file's own language."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from engram_py.model.triggers import CODE_VARIABLE

if TYPE_CHECKING:
    from ast_grep_py import SgNode

INSTALL_HINT = "Install the extra: `pipx inject engram-py ast-grep-py`, or `engram-py[code]`."
_SUFFIXES = {
    "bash": ".sh .bash",
    "c": ".c .h",
    "cpp": ".cc .cpp .cxx .hh .hpp",
    "csharp": ".cs",
    "css": ".css",
    "elixir": ".ex .exs",
    "go": ".go",
    "haskell": ".hs",
    "html": ".html",
    "java": ".java",
    "javascript": ".js .jsx .mjs .cjs",
    "json": ".json",
    "kotlin": ".kt .kts",
    "lua": ".lua",
    "php": ".php",
    "python": ".py .pyi .ipynb",
    "ruby": ".rb",
    "rust": ".rs",
    "scala": ".scala",
    "swift": ".swift",
    "tsx": ".tsx",
    "typescript": ".ts .mts .cts",
    "yaml": ".yml .yaml",
}
_LANGUAGES = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# Outside a function, these grammars take a call for a conversion or a declaration.
_IN_A_FUNCTION = {"go": "func _() { %s }", "c": "void f() { %s; }", "cpp": "void f() { %s; }"}
# Where a pattern may stand: alone, as a statement, in a function, a class or a rule, as a value,
# or as a decorator.
_SURROUNDINGS = (
    *("%s", "%s;", "void f() { %s; }", "func f() { %s }", "class C { %s }"),
    *("a { %s }", "{ %s }", "<?php %s;", "%s\nclass C {}", "%s\nclass C: pass"),
)
# These grammars take nearly any text for a plain value, so a pattern must look like their syntax.
_OPENINGS = {
    "bash": r"""(?![^"'#]*(: |===|[^(]\) \{))""",
    "html": r"<",
    "yaml": r"""(- +)?[\w$."'/-]+(:\s|:?$)""",
}


class CodeMatch(NamedTuple):
    # Where it starts, from 1.
    line: int
    text: str


class BadPattern(Exception):
    """The pattern is not one piece of code in that language."""


def is_available() -> bool:
    return find_spec("ast_grep_py") is not None


def language_of(path: str) -> str | None:
    return _LANGUAGES.get(os.path.splitext(path)[1].lower())


def may_match(pattern: str, path: str, text: str) -> bool:
    """Spares importing ast-grep and parsing: a match holds each of the pattern's own words."""
    words = re.findall(r"\w+", re.sub(CODE_VARIABLE, " ", pattern))
    return bool(language_of(path)) and all(word in text for word in words)


def matches_in(pattern: str, path: str, text: str) -> list[CodeMatch]:
    language = language_of(path)
    if language and is_available():
        with suppress(BadPattern):  # it was written for another language
            return _found(pattern.strip(), language, text)
    return []


def matches(pattern: str, language: str, text: str) -> list[CodeMatch]:
    """Also refuses a pattern with a syntax error, which ast-grep takes without complaint."""
    if not _parses(pattern.strip(), language):
        raise BadPattern(pattern)
    return _found(pattern.strip(), language, text)


def is_code(pattern: str, language: str) -> bool:
    try:
        matches(pattern, language, "")
    except BadPattern:
        return False
    return True


def _parses(pattern: str, language: str) -> bool:
    if language in _OPENINGS:
        return bool(re.match(_OPENINGS[language], pattern))
    # A variable may stand for what no name can, such as statements or a JSON value.
    name = {"php": "$Variable", "json": '"Variable"'}.get(language, "variable")
    code = re.sub(r"\$+[A-Z_][A-Z_0-9]*|\$\$\$", name, pattern)
    for surrounding in _SURROUNDINGS:
        errors = _parsed(surrounding % code, language).find_all(kind="ERROR")
        if all(error.text().strip(" ,") in (name, "$") for error in errors):
            return True
    return False


@lru_cache(maxsize=2)  # each trigger in turn asks about the two sides of an edit
def _parsed(text: str, language: str) -> "SgNode":
    from ast_grep_py import SgRoot

    return SgRoot(text, language).root()


def _found(pattern: str, language: str, text: str) -> list[CodeMatch]:
    from ast_grep_py import Pattern

    root = _parsed(text, language)
    try:
        found = root.find_all(pattern=pattern)
        if language in _IN_A_FUNCTION and re.fullmatch(r"[\w$.]+\(.*\)", pattern):
            context = _IN_A_FUNCTION[language] % pattern
            call = Pattern(context=context, selector="call_expression", strictness="smart")
            found += root.find_all(pattern=call)
    except RuntimeError:
        raise BadPattern(pattern) from None
    return [CodeMatch(node.range().start.line + 1, node.text()) for node in dict.fromkeys(found)]
