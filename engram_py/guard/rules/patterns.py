"""Whether a trigger's glob covers a command, a package, a line or a path."""

import re
from collections.abc import Callable
from functools import lru_cache

from engram_py.git.repository import Repository
from engram_py.guard.facts.action import squeezed
from engram_py.guard.facts.effects import package_name
from engram_py.guard.facts.step import Step
from engram_py.model.paths import composed, is_glob

_MOST_OPTIONS = 200
_WILDCARD = r"[*?]|\[!?\]?[^\]]*\]"


def runs(pattern: str, step: Step) -> bool:
    """Options come in any order, so other arguments may stand before the pattern's first."""
    start, dash, options = squeezed(pattern).partition(" -")
    for command in _spellings(step):
        if command_matches(pattern, command):
            return True
        if dash and command.startswith(start + " "):
            later = command[len(start) :].split(" -", _MOST_OPTIONS)[1:]
            rests = (" -".join(later[n:]) for n in range(len(later)))
            if any(command_matches(options, rest) for rest in rests):
                return True
    return False


def command_matches(pattern: str, command: str) -> bool:
    """The pattern covers the command's first words, or all of them."""
    pattern = squeezed(pattern)
    if '"' in pattern or "'" in pattern:  # commands are compared with their quotes taken off
        pattern = pattern.replace('"', "").replace("'", "")
        command = command.replace('"', "").replace("'", "")
    stem = pattern.removesuffix(" *")
    return (
        f"{command} ".startswith(f"{stem} ") or _fits(stem, command) or _fits(f"{stem} *", command)
    )


def names_package(pattern: str, package: str) -> bool:
    """In any version. A module is known by its top package, and a chart or path by its end."""
    names = [package, package.partition(".")[0].partition("/")[0]]
    if not package.startswith("@"):
        names.append(package.rpartition("/")[2])
    # `a.b` covers `a.b.c`, and `host/a` covers `host/a/v2`.
    names += [package[:end] for end, char in enumerate(package[:200]) if char in "./"]
    pattern = pattern.strip()
    wanted = {_canonical(pattern), _canonical(_without_version(pattern))}
    return any(_fits(glob, _canonical(name)) for glob in wanted for name in names)


def package_clue(pattern: str) -> str:
    """The longest run of letters that every declaration of the package holds."""
    name = re.sub(_WILDCARD, " ", _without_version(pattern.strip()).lower())
    runs: list[str] = re.findall(r"[^\W_]+", name)
    return max(runs, key=len, default="")


@lru_cache(maxsize=2)  # each trigger in turn asks about the two sides of an edit
def folded(text: str) -> str:
    return composed(text).lower()


def lines_with(pattern: str, text: str) -> list[str]:
    """In any case and with any spacing. An indented pattern asks for an indented line.

    Where only a statement continued by backslashes holds the pattern, its first line is given.
    """
    indented = pattern.startswith("  ")
    pattern, glob, literals = _line_pattern(pattern)
    # Splitting a long text and compiling a glob are slow, and most patterns are ruled out here.
    if not pattern or not all(literal in folded(text) for literal in literals):
        return []

    def holds(line: str) -> bool:
        said = squeezed(composed(line).lower())
        if indented:
            return line[:1].isspace() and (said.startswith(pattern) or _fits(f"{glob}*", said))
        return pattern in said or (is_glob(pattern) and _fits(f"*{glob}*", said))

    suspects = _lines(text)
    for literal in literals:
        suspects = [suspect for suspect in suspects if literal in suspect[1]]
    found = [line for line, _ in suspects if holds(line)]
    for lines in _continued(text):
        if holds(" ".join(lines)) and not any(map(holds, lines)):
            found.append(lines[0] + "\\")
    return found


@lru_cache(maxsize=512)
def _line_pattern(written: str) -> tuple[str, str, list[str]]:
    """As plain text, as a glob, and the pieces that any match holds, the longest first."""
    pattern = composed(squeezed(written)).lower()
    # A bracket before a quote is code, such as a["b"], and no set of characters.
    glob = pattern.replace('["', '[[]"').replace("['", "[[]'")
    return pattern, glob, sorted(re.sub(_WILDCARD, " ", glob).split(), key=len, reverse=True)


@lru_cache(maxsize=2)
def _lines(text: str) -> list[tuple[str, str]]:
    """Each as written and folded."""
    return list(zip(text.split("\n"), folded(text).split("\n"), strict=True))


@lru_cache(maxsize=2)
def _continued(text: str) -> list[list[str]]:
    """The lines of each statement that backslashes continue."""
    if "\\\n" not in text:
        return []
    statements = text.replace("\\\n", "\0").split("\n")
    return [statement.split("\0") for statement in statements if "\0" in statement]


def holds_in_any_case(test: Callable[[Callable[[str], str]], bool], repository: Repository) -> bool:
    """Tries paths as written, and in lower case where git says that case does not count."""
    return test(str) or (test(str.lower) and _ignores_case(repository))


def _ignores_case(repository: Repository) -> bool:
    from engram_py.git.command import ask_git

    return ask_git(repository, "config", "--type=bool", "core.ignoreCase") == "true"


def _spellings(step: Step) -> list[str]:
    """Also without the options before a subcommand, since `git -C DIR push` is a push."""
    operands = step.operands
    start = step.arguments.index(operands[0]) if operands else 0
    spellings = list(step.spellings)
    if start:
        spellings.append(" ".join([step.program, *step.arguments[start:]]))
    if message := step.message:
        spellings += [f"{spelling} {message}" for spelling in spellings]
    return spellings


def _without_version(pattern: str) -> str:
    """After a dotted Maven group, a colon brings the artifact and not an image's tag."""
    group, colon, rest = pattern.partition(":")
    if colon and "." in group and "/" not in group:
        return f"{group}:{rest.partition(':')[0]}"
    return package_name(pattern)


def _canonical(package: str) -> str:
    return package.lower().replace("_", "-").replace(".", "-")


def _fits(pattern: str, text: str) -> bool:
    if not is_glob(pattern) or pattern == text:
        return pattern == text
    if not text.startswith(pattern.replace("?", "*").replace("[", "*").partition("*")[0]):
        return False
    from fnmatch import fnmatchcase

    return fnmatchcase(text, pattern)
