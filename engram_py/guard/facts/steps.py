"""From shell text to steps: each program that would run, out of its wrappers."""

import os
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from engram_py.guard.facts import programs, shell
from engram_py.model import limits

_MOST_LAYERS = 8
_MOST_NESTING = 5
_LONGEST_VALUE = 1000
# The program of a step that stands for the rest of a script that is too long.
UNREAD = "<unread>"
# Stands for the name of a file that is not known until the command runs.
FOUND = "found"


class Step(NamedTuple):
    program: str
    arguments: list[str]
    # The command as typed and after each wrapper is taken off, for globs to match.
    spellings: list[str]
    # NAME=value words in front of it.
    settings: list[str]
    outputs: list[tuple[str, bool]]
    # Text that reaches its standard input, where we can see it.
    fed: str
    cwd: str
    remote: bool

    @property
    def operands(self) -> list[str]:
        """Arguments that are neither options nor, as far as we know, their values."""
        found, skip = [], False
        for argument in self.arguments:
            is_option = argument.startswith("-")
            if not is_option and not skip:
                found.append(argument)
            skip = is_option and argument in programs.VALUED_OPTIONS and found in ([], ["compose"])
        return found

    @property
    def plain_arguments(self) -> list[str]:
        return [argument for argument in self.arguments if argument[:1] not in ("", "-")]

    def has(self, *options: str) -> bool:
        """Long options with or without a value, and short ones within a cluster such as -rf."""
        letters = {option[1] for option in options if len(option) == 2}
        return any(
            argument.partition("=")[0] in options
            or (argument[:1] == "-" and argument[1:].isalpha() and letters & set(argument[1:5]))
            for argument in self.arguments
        )

    def locate(self, path: str) -> str:
        """Absolute where it can be known; a path that starts with a variable stays as it is."""
        for home in ("$HOME", "${HOME}", "%USERPROFILE%", "$env:USERPROFILE"):
            if path == home or path.startswith((home + "/", home + "\\")):
                path = "~" + path[len(home) :]
        if path.startswith("~") and "\0" not in path:
            path = os.path.expanduser(path)
        if path.startswith(("$", "~")):
            return path
        return os.path.normpath(os.path.join(self.cwd, path))[: limits.PATH_CHARACTERS]


def steps_of(command: str, cwd: str) -> list[Step]:
    """Past the limit, the last step is UNREAD."""
    allowance = shell.Allowance()
    steps = list(_steps(command, cwd, allowance))
    if allowance.is_spent:
        steps.append(Step(UNREAD, [], [UNREAD], [], [], "", cwd, remote=False))
    return steps


def _steps(
    command: str, cwd: str, allowance: shell.Allowance, remote: bool = False, nesting: int = 0
) -> Iterator[Step]:
    folders = [cwd]
    variables = {"PWD": cwd}
    for simple in shell.parse(command, allowance):
        if simple.words == [shell.ENTER]:
            folders.append(folders[-1])
        elif simple.words == [shell.LEAVE]:
            folders = folders[:-1] or folders
        else:
            step = _unwrapped(simple, variables, folders[-1], remote)
            if step.program in ("cd", "pushd"):
                folders[-1] = step.locate((step.plain_arguments or ["~"])[0])[:_LONGEST_VALUE]
            elif step.program in ("", "export"):
                assigned = (word.partition("=") for word in (*step.settings, *step.arguments))
                variables |= {name: value for name, _, value in assigned}
            script = _script_of(step) if nesting < _MOST_NESTING else None
            if script is None:
                yield step
            else:
                yield step._replace(program="", arguments=[], fed="")
                yield from _steps(script, step.cwd, allowance, step.remote, nesting + 1)


def _script_of(step: Step) -> str | None:
    if step.program == "eval":
        return " ".join(step.arguments)
    if step.program == "find":
        starts = [n for n, word in enumerate(step.arguments) if word in ("-exec", "-execdir")]
        return None if not starts else _find_as_command(step, starts[0])
    if step.program not in programs.SHELLS:
        return None
    for number, argument in enumerate(step.arguments[:-1]):
        option = argument.lower()
        if option in ("-command", "/c") or (option[:1] == "-" and option.endswith("c")):
            return step.arguments[number + 1]
    return step.fed or None


def found_by(find: Step) -> str:
    """A path that stands for whatever `find` finds."""
    named = (word for before, word in pairwise(find.arguments) if before in ("-name", "-iname"))
    name = next(named, "").replace("*", FOUND) or FOUND
    return os.path.join((find.plain_arguments or ["."])[0], name)


def _find_as_command(step: Step, start: int) -> str:
    import shlex

    place = found_by(step)
    words = [place if word == "{}" else word for word in step.arguments[start + 1 :]]
    return shlex.join(word for word in words if word not in (";", "+"))


def _unwrapped(simple: shell.Simple, variables: dict[str, str], cwd: str, remote: bool) -> Step:
    words = [_expanded(word, variables) for word in simple.words]
    spellings, settings = [], []
    for _ in range(_MOST_LAYERS):
        spellings.append(" ".join(words))
        start = 0
        while start < len(words) and (words[start] in programs.KEYWORDS or _assigns(words[start])):
            settings += [words[start]] if _assigns(words[start]) else []
            start += 1
        words = words[start:]
        if not words:
            break
        spellings.append(" ".join(words))
        words[0] = _program_name(words[0])
        spellings.append(" ".join(words))
        inner, elsewhere = _inside_wrapper(words)
        if not inner:
            break
        if words[0] == "xargs" and simple.piped_from:
            inner += [os.path.join(w, FOUND) for w in simple.piped_from.words[1:2] if w[:1] != "-"]
        remote = remote or elsewhere
        words = ["sh", "-c", " ".join(inner)] if words[0] == "ssh" else inner
    source = simple.piped_from
    fed = simple.fed + (source.fed if source else [])
    if source and source.words[:1] in (["echo"], ["printf"]):
        fed.append(echoed(source.words[1:]))
    program, *arguments = words or [""]
    unique = list(dict.fromkeys(spellings))
    return Step(program, arguments, unique, settings, simple.outputs, "\n".join(fed), cwd, remote)


def echoed(arguments: list[str]) -> str:
    return " ".join(word for word in arguments if word not in ("-e", "-n")).replace("\\n", "\n")


def _expanded(word: str, variables: dict[str, str]) -> str:
    if not word.startswith("$"):
        return word
    name, slash, rest = word[1:].partition("/")
    value = variables.get(name.strip("{}"))
    return word if value is None or len(value) > _LONGEST_VALUE else value + slash + rest


def _assigns(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


def _program_name(word: str) -> str:
    if " " in word and "/" not in word and "\\" not in word:
        return word
    name = word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    name = name.partition("@")[0] or name
    unversioned = name.rstrip("0123456789.")
    return unversioned if unversioned in ("python", "pip") else name


def _inside_wrapper(words: list[str]) -> tuple[list[str], bool]:
    """The wrapped command, if there is one, and whether it runs elsewhere."""
    if words[0] in ("python", "py") and "-m" in words[1:4]:
        return words[words.index("-m") + 1 :], False
    if words[0] == "kubectl" and "exec" in words and "--" in words:
        return words[words.index("--") + 1 :], True
    if words[:2] == ["command", "-v"]:
        return [], False
    for length in (3, 2, 1):
        name = " ".join(words[:length])
        known = programs.WRAPPERS.get(name) or programs.REMOTE_WRAPPERS.get(name)
        if known:
            valued, operands = known[0].split(), known[1]
            at = length
            while at < len(words) and (words[at].startswith("-") or operands):
                operands -= not words[at].startswith("-")
                at += 2 if words[at] in valued else 1
            return words[at:], name in programs.REMOTE_WRAPPERS
    return [], False
