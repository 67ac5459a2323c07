"""`code:` triggers, which ast-grep matches in the file's own language."""

import json
import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from engram_py.actions.code import is_prose
from engram_py.actions.difference import line_key
from engram_py.guard.rules.source import Source
from engram_py.model.triggers import CODE_VARIABLE, Trigger

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_SUFFIXES = {
    "bash": ".sh .bash .bats .ksh .zsh",
    "c": ".c .h",
    "cpp": ".cc .cpp .cxx .hh .hpp .hxx .cu .ino",
    "csharp": ".cs",
    "css": ".css .scss",
    "dart": ".dart",
    "elixir": ".ex .exs",
    "go": ".go",
    "haskell": ".hs",
    "hcl": ".hcl .tf .tfvars",
    "html": ".html .htm .xhtml",
    "java": ".java",
    "javascript": ".js .jsx .mjs .cjs",
    "json": ".json",
    "kotlin": ".kt .kts",
    "lua": ".lua",
    "nix": ".nix",
    "php": ".php",
    "python": ".py .pyi .ipynb .bzl",
    "ruby": ".rb .rake .gemspec .rbw gemfile rakefile",
    "rust": ".rs",
    "scala": ".scala .sc .sbt",
    "solidity": ".sol",
    "swift": ".swift",
    "tsx": ".tsx",
    "typescript": ".ts .mts .cts",
    "yaml": ".yml .yaml",
    "zig": ".zig",
}
LANGUAGES = tuple(_SUFFIXES)
_LANGUAGES = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_INTERPRETERS = {
    "python": "python",
    "bash": "bash",
    "sh": "bash",
    "node": "javascript",
    "ruby": "ruby",
}
# Files whose script blocks are parsed too.
_PAGES = (".html", ".htm", ".vue", ".svelte", ".astro")
_SCRIPT = r"(?is)<script\b[^<>]*+>(.*?)(?:</script|\Z)|\A---\n(.*?)\n---"
# Outside a function, these grammars take a call for a conversion or a declaration.
_IN_A_FUNCTION = {
    **dict.fromkeys(("c", "cpp", "dart"), "void f() { %s; }"),
    "go": "func _() { %s }",
    "solidity": "contract C { function f() { %s; } }",
    "zig": "fn f() void { %s; }",
}
# With more lines to look at than this, searching the whole tree is quicker than going to each.
_MOST_LINES = 2000
# Where a pattern may stand: alone, as a statement, in a function, a class or a rule, as a value,
# or as a decorator.
_SURROUNDINGS = (
    *("%s", "%s;", "void f() { %s; }", "func f() { %s }", "class C { %s }"),
    *_IN_A_FUNCTION.values(),
    *("a { %s }", "{ %s }", "<?php %s;", "%s\nclass C {}", "%s\nclass C: pass"),
)
# These grammars take nearly any text for a plain value, so a pattern must look like their syntax.
_OPENINGS = {
    "bash": r"""(?![^"'#]*(: |===|[^(]\) \{))""",
    "html": r"<",
    "yaml": r"""(- +)?[\w$."'/-]+(:\s|:?$)""",
}


def language_of(path: str) -> str | None:
    """Return the file's ast-grep language; for a page such as `.vue`, that of its scripts."""
    name = path.lower().rpartition("/")[2]
    suffix = os.path.splitext(name)[1] or name
    return _LANGUAGES.get(suffix) or ("typescript" if suffix in _PAGES else None)


def matching_lines(trigger: Trigger, source: Source) -> Iterator[tuple[int, str]]:
    """Yield the first line of each match. With a reason, it is a line that could not be read."""
    pattern = trigger.code_pattern
    words = re.findall(r"\w+", re.sub(CODE_VARIABLE, " ", pattern))
    lines = source.lines_holding([word.lower()] for word in words)
    if not lines:
        return
    readings = _readings(source)
    for language, text in readings:
        configs = _configs(trigger, language)
        tree = _tree(text, language) if configs else None
        for node in tree.search(configs, words, lines) if tree else ():
            is_error = node.kind() == "ERROR"
            if not is_error or _resembles(pattern, node.text()):
                yield node.range().start.line, "ast-grep cannot parse it" * is_error
    if not readings and pattern and _is_a_program(source):
        reason = "ast-grep does not know its language"
        yield from ((line, reason) for line in lines if _resembles(pattern, source.lines[line]))


def _readings(source: Source) -> list[tuple[str, str]]:
    """Each language in the file, with its text. A script block stays on its lines."""
    language = language_of(source.path) or _INTERPRETERS.get(source.interpreter)
    if not source.path.lower().endswith(_PAGES):
        return [(language, source.text)] if language else []
    return [("html", source.text), ("typescript", _scripts_in(source.text))]


@lru_cache(maxsize=2)
def _scripts_in(page: str) -> str:
    pieces, copied_to = [], 0
    for found in re.finditer(_SCRIPT, page):
        start, end = found.span(found.lastindex or 0)
        pieces += ["\n" * page.count("\n", copied_to, start), page[start:end], ";"]
        copied_to = end
    return "".join(pieces)


def _is_a_program(source: Source) -> bool:
    return bool(
        source.path and not is_prose(source.path) and not source.path.endswith(".txt")
    ) and (bool(source.lexer))


def _resembles(pattern: str, text: str) -> bool:
    """Whether the text holds all that stands between the pattern's variables."""
    said = line_key(text)
    return bool(pattern) and all(
        line_key(part) in said for part in re.split(CODE_VARIABLE, pattern)
    )


def fault_in(trigger: Trigger, language: str) -> str:
    """Return why the trigger can match nothing in this language; '' if it can."""
    if not trigger.is_rule and not _parses(trigger.pattern.strip(), language):
        return f"is not one piece of {language} code"
    if _configs(trigger, language):
        return ""
    return f"is no {'rule' if trigger.is_rule else 'pattern'} that ast-grep takes for {language}"


@lru_cache(maxsize=2048)
def _configs(trigger: Trigger, language: str) -> list[Any]:
    """Return the trigger's ast-grep configs; none if it was written for another language."""
    config: Any = (
        json.loads(trigger.pattern) if trigger.is_rule else {"pattern": trigger.pattern.strip()}
    )
    if str(config.pop("language", language)).lower() != language:
        return []
    config = config if "rule" in config else {"rule": config}
    configs = [config]
    if in_context := _in_a_function(trigger.code_pattern.strip(), language):
        configs.append(config | {"rule": config["rule"] | {"pattern": in_context}})
    return [config for config in configs if _is_taken(config, language)]


def _is_taken(config: Any, language: str) -> bool:
    try:
        _parsed("", language).find(config)
    except Exception:  # ast-grep raises several kinds, for a rule of the wrong shape
        return False
    return True


def _in_a_function(pattern: str, language: str) -> dict[str, str] | None:
    """The pattern as it reads inside a function, where that may differ."""
    if not pattern or language not in _IN_A_FUNCTION:
        return None
    code = re.sub(CODE_VARIABLE, "variable", pattern.removesuffix(";"))
    nodes = _parsed(_IN_A_FUNCTION[language] % code, language).find_all(regex=".")
    kinds = [node.kind() for node in nodes if node.is_named() and node.text() == code]
    if not kinds or kinds[-1] == "ERROR":
        return None
    return {"context": _IN_A_FUNCTION[language] % pattern.removesuffix(";"), "selector": kinds[-1]}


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


def _parsed(text: str, language: str) -> "SgNode":
    from ast_grep_py import SgRoot

    return SgRoot(text, language).root()


@lru_cache(maxsize=4)  # each trigger in turn asks about the two sides of an edit
def _tree(text: str, language: str) -> "_Node":
    return _Node(_parsed(text, language))


class _Node:
    """A syntax node that caches its children, so a search visits only those on candidate lines."""

    def __init__(self, node: "SgNode") -> None:
        self.node = node
        span = node.range()
        self.first, self.last = span.start.line, span.end.line

    @cached_property
    def _text(self) -> str:
        return self.node.text()

    @cached_property
    def _children(self) -> list["_Node"]:
        return [_Node(child) for child in self.node.children() if child.is_named()]

    @cached_property
    def _last_lines(self) -> list[int]:
        return [child.last for child in self._children]

    def search(
        self, configs: list[Any], words: list[str], lines: Sequence[int]
    ) -> Iterator["SgNode"]:
        """Yield the matches, and the pieces with a syntax error that may hide one."""
        is_plain = all(config.keys() == {"rule"} for config in configs)
        if not words or not is_plain or len(lines) > _MOST_LINES:
            yield from (node for config in configs for node in self.node.find_all(config))
            return
        seen: set[_Node] = set()
        for line in lines:
            errors, has_match = [], False
            for node in self._around(line, words):
                if node not in seen:
                    seen.add(node)
                    if any(node.node.matches(**config["rule"]) for config in configs):
                        has_match = True
                        yield node.node
                    elif node.node.kind() == "ERROR":
                        errors.append(node.node)
            yield from () if has_match else errors[-1:]

    def _around(self, line: int, words: list[str]) -> Iterator["_Node"]:
        """The nodes within this one that touch the line and hold all the words."""
        pending = [self]
        while pending:
            parent = pending.pop()
            for at in range(bisect_left(parent._last_lines, line), len(parent._children)):
                child = parent._children[at]
                if child.first > line:
                    break
                if all(word in child._text for word in words):
                    yield child
                    pending.append(child)
