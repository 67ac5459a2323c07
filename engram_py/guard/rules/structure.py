"""`code:` triggers, which ast-grep matches in the file's own language."""

import os
from importlib.util import find_spec

from engram_py.guard.facts.action import Edit, tally, uncancelled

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


class BadPattern(Exception):
    """The pattern is not one piece of code in that language."""


def is_available() -> bool:
    return find_spec("ast_grep_py") is not None


def language_of(path: str) -> str | None:
    return _LANGUAGES.get(os.path.splitext(path)[1].lower())


def added_matches(pattern: str, edit: Edit) -> list[str]:
    """The first line of each match that the edit adds."""
    language = language_of(edit.path)
    before, after = edit.sides
    if not language or not is_available():
        return []
    try:
        new = matches(pattern, language, after)
        old = matches(pattern, language, before) if new else []
    except BadPattern:
        return []  # it was written for another language
    added, gone = uncancelled(new, tally(old)), uncancelled(old, tally(new))
    # A block that was only changed inside still has its first line.
    return uncancelled(_first_lines(added), tally(_first_lines(gone)))


def matches(pattern: str, language: str, text: str) -> list[str]:
    from ast_grep_py import Pattern, SgRoot

    root = SgRoot(text, language).root()
    try:
        found = root.find_all(pattern=pattern)
        if language == "go" and pattern.endswith(")") and not found:
            # Outside a function, Go's grammar takes a call for a type conversion.
            context = f"func _() {{ {pattern} }}"
            call = Pattern(context=context, selector="call_expression", strictness="smart")
            found = root.find_all(pattern=call)
    except RuntimeError:
        raise BadPattern(pattern) from None
    return [node.text() for node in found]


def _first_lines(blocks: list[str]) -> list[str]:
    return [block.partition("\n")[0] for block in blocks]
