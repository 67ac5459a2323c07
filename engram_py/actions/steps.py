"""From shell text to steps: each program that would run, out of its wrappers."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from engram_py.actions import programs, shell
from engram_py.actions.step import FOUND, UNREAD, VARIABLE, Step, variable_name

_MOST_LAYERS = 8
_MOST_NESTING = 5
_MOST_VARIABLES = 8
_CHOICES = r"(?<!\$)\{([^{},]*+,[^{}]*+)\}"
_QUOTED = r"'[^']*'|\"[^\"]*\""
_DECLARING = programs.words("export local declare readonly typeset set")
# A variable of PowerShell's, or an unquoted path with backslashes.
_WINDOWS_WORD = r"\$env:|[A-Za-z]:\\|[\w.~$%-]+\\[\w.*]"


def steps_of(command: str, cwd: str, *, powershell: bool = False) -> list[Step]:
    """Return the steps that the command runs. If it is over the size limit, the last is UNREAD."""
    steps = _Reader(cwd).read(command, powershell)
    if not powershell and _may_be_windows(command):
        # Nobody said which shell it is, so a wrong guess must not hide a program.
        guessed = _Reader(cwd).read(command, windows=True)
        seen = {step.program for step in guessed}
        return guessed + [step for step in steps if step.program not in seen]
    return steps


def _may_be_windows(command: str) -> bool:
    commands = shell.parse(command, shell.Allowance())
    if any(simple.fed for simple in commands):  # only a POSIX shell has here-documents
        return False
    typed = [word for simple in commands for word in simple.typed]
    names = [simple.words[0].lower() for simple in commands if simple.words]
    return any(re.match(_WINDOWS_WORD, word) for word in typed) or any(map(_is_cmdlet, names))


def _is_cmdlet(program: str) -> bool:
    verb, dash, _ = program.partition("-")
    return program in programs.WINDOWS_ALIASES or (bool(dash) and verb in programs.CMDLET_VERBS)


class _Reader:
    """Follows a script's variables and folders, into the scripts that it starts."""

    def __init__(self, cwd: str) -> None:
        self.cwd = cwd
        self.allowance = shell.Allowance()
        # A loop's variable has several values.
        self.variables: dict[str, list[str]] = {}
        self.stashed = False

    def read(self, command: str, windows: bool) -> list[Step]:
        start = Step(UNREAD, [], [UNREAD], [], [], "", self.cwd, remote=False)
        steps = list(self._steps(command, start, windows, nesting=0))
        return [*steps, start] if self.allowance.is_spent else steps

    def _steps(self, script: str, outer: Step, windows: bool, nesting: int) -> Iterator[Step]:
        if windows:
            from engram_py.actions.powershell import as_posix_script

            script = as_posix_script(script)
        folders = [outer.cwd]
        for simple in shell.parse(script, self.allowance):
            if simple.words == [shell.ENTER]:
                folders.append(folders[-1])
            elif simple.words == [shell.LEAVE]:
                folders = folders[:-1] or folders
            else:
                self.variables["PWD"] = self.variables["pwd"] = folders[-1:]
                step = self._step(simple, folders[-1], outer.remote, windows)
                step = step._replace(needs_success=simple.needs_success)
                self._remember(step)
                if step.program in ("cd", "pushd"):
                    folders[-1] = step.locate((step.plain_arguments or ["~"])[0])
                elif step.program == "popd":
                    folders[-1] = outer.cwd
                inner = _script_of(step) if nesting < _MOST_NESTING else ""
                if inner:
                    yield step._replace(program="", arguments=[], fed="")
                    is_windows = step.program in programs.WINDOWS_SHELLS
                    yield from self._steps(inner, step, is_windows, nesting + 1)
                else:
                    yield step
                    if nesting < _MOST_NESTING and (run := _run_by_unknown_runner(step)):
                        yield from self._steps(run, step, False, nesting + 1)

    def _remember(self, step: Step) -> None:
        if step.program == "git" and step.operands[:1] == ["stash"]:
            self.stashed = {"pop", "apply", "drop", "list", "show"}.isdisjoint(step.operands)
        elif step.program == "for" and step.arguments[1:2] == ["in"]:
            self.variables[step.arguments[0]] = step.arguments[2:]
        elif not step.program or step.program in _DECLARING:
            for word in filter(_assigns, (*step.settings, *step.arguments)):
                name, _, value = word.partition("=")
                self.variables[name] = [value]

    def _braces_opened(self, word: str, typed: str) -> list[str]:
        """Expand braces: a/{b,c} becomes a/b and a/c. Only a word's first pair is expanded."""
        braces = "{" in word and re.search(_CHOICES, word)
        if not braces or braces[0] not in re.sub(_QUOTED, "", typed):
            return [word]
        opened = (word.replace(braces[0], choice, 1) for choice in braces[1].split(","))
        return list(takewhile(self.allowance.spend, opened))

    def _expanded(self, word: str) -> list[str]:
        if "$" not in word and "%" not in word:
            return [word]
        found = [word]
        for variable in list(re.finditer(VARIABLE, word))[:_MOST_VARIABLES][::-1]:
            if values := self.variables.get(variable_name(variable)):
                start, end = variable.span()
                filled = (text[:start] + value + text[end:] for text in found for value in values)
                found = list(takewhile(self.allowance.spend, filled))
        return found

    def _step(self, simple: shell.Simple, cwd: str, remote: bool, windows: bool) -> Step:
        words = [
            text
            for word, typed in zip(simple.words, simple.typed, strict=False)
            for choice in self._braces_opened(word, typed)
            for text in self._expanded(choice)
        ]
        if words and simple.typed[0].startswith("$") and not windows:
            words[:1] = words[0].split()  # an unquoted variable may hold a whole command
        spellings = [" ".join(simple.words)]
        settings: list[str] = []
        for _ in range(_MOST_LAYERS):
            spellings.append(" ".join(words))
            prefix = list(takewhile(lambda word: _assigns(word) or word in shell.KEYWORDS, words))
            settings += filter(_assigns, prefix)
            words = words[len(prefix) :]
            if not words:
                break
            spellings.append(" ".join(words))
            words[0] = _program_name(words[0])
            if words[0].startswith("git-"):
                words[:1] = words[0].split("-", 1)
            spellings.append(" ".join(words))
            inner, elsewhere = _inside_wrapper(words)
            if not inner:
                break
            if words[0] == "xargs":
                inner = [word for word in inner if word != "{}"] + _listed(simple)
            remote = remote or elsewhere
            takes_script = words[0] == "ssh" or words[:2] == ["git", "submodule"]
            words = ["sh", "-c", " ".join(inner)] if takes_script else inner
        fed = "\n".join(simple.fed + (simple.piped_from.printed() if simple.piped_from else []))
        outputs = [(path, adds) for word, adds in simple.outputs for path in self._expanded(word)]
        program, *arguments = words or [""]
        unique = list(dict.fromkeys(spellings))
        step = Step(program, arguments, unique, settings, outputs, fed, cwd, remote, self.stashed)
        step = step._replace(inputs=tuple(simple.inputs))
        if windows or _is_cmdlet(program):
            from engram_py.actions.powershell import as_posix_step

            return as_posix_step(step, simple)
        return step


def _script_of(step: Step) -> str:
    if step.program in ("eval", "trap", "iex", "invoke-expression"):
        return " ".join(step.arguments)
    if step.program == "find":
        return _find_as_script(step.arguments)
    if step.program not in programs.SHELLS and step.program != "su":
        return ""
    for number, argument in enumerate(step.arguments[:-1], 1):
        option, rest = argument.lower(), step.arguments[number:]
        if step.program in programs.WINDOWS_SHELLS:
            if option in ("-command", "-c", "/c", "//c", "/k"):
                quoted = (f'"{word}"' if " " in word and rest[1:] else word for word in rest)
                return " ".join(quoted)
        elif option[:1] == "-" and option.endswith("c"):
            return rest[0]
    return step.fed


def may_run_another(step: Step) -> bool:
    """Whether the step may launch a program: any may, unless known to take files or packages."""
    if step.program in programs.PACKAGE_MANAGERS:
        return not programs.RUNNING.isdisjoint(step.operands[:3])
    known = (programs.READERS, programs.FILE_MOVERS, programs.FILE_REMOVERS, ("", "git", "engram"))
    return not any(step.program in group for group in known)


def _run_by_unknown_runner(step: Step) -> str:
    """Return the command in the step's last arguments, if that starts with a known program."""
    words = step.arguments
    for at, (word, following) in enumerate(pairwise(words[:_MOST_LAYERS])):
        # Many programs have an `rm` of their own, which takes neither.
        removes = word == "rm" and (following in ("-rf", "-fr") or words[at - 1] == "--")
        is_known = word == "git" or word in programs.SHELLS or word in programs.PACKAGE_MANAGERS
        if (removes or is_known) and may_run_another(step):
            import shlex

            return shlex.join(words[at:])
    return ""


def found_by(arguments: list[str]) -> list[str]:
    """Paths that stand for whatever `find` finds with these arguments."""
    before = list(takewhile(lambda word: word not in ("-exec", "-execdir"), arguments))
    tops = list(takewhile(lambda word: word[:1] not in "-(!", before)) or ["."]
    tests = [word for word in before[len(tops) :] if not word.isdigit()]
    named = (word for option, word in pairwise(before) if option in ("-name", "-iname"))
    name = next(named, FOUND).replace("*", FOUND)
    if programs.FIND_EVERYTHING.issuperset(tests):
        name = "*"
    return [os.path.join(top, name) for top in tops]


def _find_as_script(arguments: list[str]) -> str:
    import shlex

    words: list[str] = []
    places, in_command = found_by(arguments)[:_MOST_LAYERS], False
    for word in arguments:
        if word in ("-exec", "-execdir", ";", "+"):
            in_command = word.startswith("-")
            words.append(";")
        elif in_command:
            words += map(shlex.quote, places if word == "{}" else [word])
    return " ".join(words)


def _listed(xargs: shell.Simple) -> list[str]:
    """The arguments that xargs adds."""
    program, *arguments = (xargs.piped_from and xargs.piped_from.words) or [""]
    if program == "find":
        return found_by(arguments)
    if program == "ls":
        return [os.path.join(word, FOUND) for word in arguments if not word.startswith("-")]
    return arguments if program == "echo" else [shell.UNKNOWN]


def _assigns(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").partition("[")[0].isidentifier()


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
    if words[0] in ("kubectl", "oc") and "exec" in words and "--" in words:
        return words[words.index("--") + 1 :], True
    if words[0] == "ansible" and "-a" in words[:-1]:
        return ["sh", "-c", words[words.index("-a") + 1]], True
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
