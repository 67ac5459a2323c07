"""Whether a trigger's glob covers a command, a package, a line or a path."""

import re
from collections.abc import Callable
from functools import lru_cache

from engram_py.actions import programs
from engram_py.actions.action import squeezed
from engram_py.actions.effects import package_name
from engram_py.actions.step import Step
from engram_py.actions.steps import may_run_another
from engram_py.git.repository import Repository
from engram_py.text.globs import composed, is_glob

_MOST_OPTIONS, _MOST_RUNNER_WORDS = 200, 8
_WILDCARD = r"[*?]|\[!?\]?[^\]]*\]"


def runs(pattern: str, step: Step) -> bool:
    """Whether the step matches the command pattern. Other arguments may precede its options."""
    start, dash, options = squeezed(pattern).partition(" -")
    for command in _spellings(step, is_one_word=" " not in squeezed(pattern)):
        if command_matches(pattern, command):
            return True
        if dash and command.startswith(start + " "):
            later = command[len(start) :].split(" -", _MOST_OPTIONS)[1:]
            rests = (" -".join(later[n:]) for n in range(len(later)))
            if any(command_matches(options, rest) for rest in rests):
                return True
            if (wanted := _short_options(f"-{options}".split(), only=True)) and wanted <= (
                _short_options(command[len(start) :].split())
            ):
                return True
    return False


def _short_options(words: list[str], *, only: bool = False) -> set[str]:
    """The letters of `-n` and `-nm`. With `only`, none if there are other words."""
    short = [word for word in words if re.fullmatch(r"-[A-Za-z]{1,4}", word)]
    return set() if only and short != words else set("".join(short)) - {"-"}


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
    """Whether the pattern names the package, in any version.

    A module also matches by its top package, and a chart or path by its last part.
    """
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


def holds_text(pattern: str, line: str) -> bool:
    """Whether the line contains the pattern, ignoring case and spacing.

    An indented pattern requires an indented line.
    """
    text, glob, _ = _line_pattern(pattern)
    said = squeezed(composed(line).lower())
    if pattern.startswith("  "):
        return line[:1].isspace() and (said.startswith(text) or _fits(f"{glob}*", said))
    return text in said or (is_glob(text) and _fits(f"*{glob}*", said))


def text_literals(pattern: str) -> list[str]:
    """The pieces that any line which holds the pattern has, in lower case."""
    return _line_pattern(pattern)[2]


@lru_cache(maxsize=4096)
def _line_pattern(written: str) -> tuple[str, str, list[str]]:
    """Return the pattern as plain text, as a glob, and as its literal pieces."""
    pattern = composed(squeezed(written)).lower() + " " * written.endswith(" ")
    # A bracket before a quote is code, such as a["b"], and no set of characters.
    glob = pattern.replace('["', '[[]"').replace("['", "[[]'")
    return pattern, glob, re.sub(_WILDCARD, " ", glob).split()


def holds_in_any_case(test: Callable[[Callable[[str], str]], bool], repository: Repository) -> bool:
    """Tries paths as written, and in lower case where git says that case does not count."""
    return test(str) or (test(str.lower) and _ignores_case(repository))


def _ignores_case(repository: Repository) -> bool:
    from engram_py.git.command import ask_git

    return ask_git(repository, "config", "--type=bool", "core.ignoreCase") == "true"


def _spellings(step: Step, *, is_one_word: bool) -> list[str]:
    """Return the forms of the command to match, such as `git push` for `git -C DIR push`."""
    operands = step.operands
    start = step.arguments.index(operands[0]) if operands else 0
    spellings = list(step.spellings)
    if start:
        spellings.append(" ".join([step.program, *step.arguments[start:]]))
    if may_run_another(step):
        words = step.arguments[:_MOST_RUNNER_WORDS]
        for at, before in enumerate(["", *words[:-1]]):
            # A lone word is more likely an argument, unless it stands where a command would.
            if not is_one_word or not at or before == "--" or before in programs.RUNNING:
                spellings.append(" ".join(step.arguments[at:]))
    if message := step.message:
        spellings += [f"{spelling} {message}" for spelling in spellings]
    return spellings


def _without_version(pattern: str) -> str:
    """Strip the version. After a dotted Maven group, a colon starts the artifact, not a tag."""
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
