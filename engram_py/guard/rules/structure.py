"""`code:` triggers, which ast-grep matches in the file's own language."""

import os
import re
from contextlib import suppress
from importlib.util import find_spec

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


class BadPattern(Exception):
    """The pattern is not one piece of code in that language."""


def is_available() -> bool:
    return find_spec("ast_grep_py") is not None


def language_of(path: str) -> str | None:
    return _LANGUAGES.get(os.path.splitext(path)[1].lower())


def may_match(pattern: str, path: str, text: str) -> bool:
    """Spares importing ast-grep and parsing: a match holds each of the pattern's own words."""
    words = re.findall(r"\w+", re.sub(r"\$+[A-Z_0-9]*", " ", pattern))
    return bool(language_of(path)) and all(word in text for word in words)


def matches_in(pattern: str, path: str, text: str) -> list[str]:
    language = language_of(path)
    if language and is_available():
        with suppress(BadPattern):  # it was written for another language
            return matches(pattern.strip(), language, text)
    return []


def matches(pattern: str, language: str, text: str) -> list[str]:
    from ast_grep_py import Pattern, SgRoot

    root = SgRoot(text, language).root()
    try:
        found = root.find_all(pattern=pattern)
        if language in _IN_A_FUNCTION and re.fullmatch(r"[\w$.]+\(.*\)", pattern):
            context = _IN_A_FUNCTION[language] % pattern
            call = Pattern(context=context, selector="call_expression", strictness="smart")
            found += root.find_all(pattern=call)
    except RuntimeError:
        raise BadPattern(pattern) from None
    return [node.text() for node in dict.fromkeys(found)]
