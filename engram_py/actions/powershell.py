"""PowerShell and cmd, put in POSIX terms so that one parser and one set of rules serve all."""

import re
import shlex

from engram_py.actions.programs import words
from engram_py.actions.shell import Simple
from engram_py.actions.step import FOUND, Step

_TOKEN = re.compile(
    r"""(?sx) (?P<blank> [ \t\r]+ | [`^]\r?\n | <\#.*?(?:\#>|\Z) | (?<!\S)\#[^\n]* )
    | @'\r?\n (?P<document> .*? ) (?: \r?\n'@ | \Z )
    | @"\r?\n (?P<template> .*? ) (?: \r?\n"@ | \Z )
    | ' (?P<single> (?: '' | [^'] )*+ ) '?
    | " (?P<double> (?: `. | "" | [^"] )*+ ) "?
    | \$ (?:env:)? (?P<assigned> \w+ ) [ \t]* = [ \t]*
    | (?P<open> [$@]? [({] (?! [\w:]+ \} ) ) | (?P<close> [)}] )
    | (?P<comma> , \s* ) | (?P<operator> \d?>&\d | && | [;|&\n>] )
    | `(?P<escaped> . ) | (?P<plain> [$@]\{[\w:]+\} | [\w./\\:-]+ | . )"""
)
_ESCAPES = {"`n": "\n", "`r": "", "`t": "\t"}
_SAME_AS = {
    "rm": words("remove-item ri rm del erase rd rmdir"),
    "mv": words("move-item mi move mv"),
    "cp": words("copy-item cpi copy cp xcopy"),
    "cd": words("set-location sl cd chdir push-location"),
    "echo": words("write-output write-host write"),
    "rename": words("rename-item rni ren"),
    "write": words("set-content out-file new-item ni clear-content clc tee-object"),
    "append": words("add-content ac"),
}
_LISTING = words("get-childitem gci ls dir get-item gi")
# Parameters that take a value, with what it is. PowerShell accepts any clear abbreviation.
_PARAMETERS = {
    **dict.fromkeys(("path", "literalpath", "filepath", "lp"), "path"),
    **dict.fromkeys(("value", "inputobject", "destination", "newname"), "second"),
    **dict.fromkeys(("filter", "include", "exclude"), "filter"),
    **dict.fromkeys(("encoding", "erroraction", "ea", "width", "depth"), "other"),
    **dict.fromkeys(("itemtype", "type"), "type"),
    "name": "name",
}
# A registry key, a variable or a function is no file.
_NO_FILES = ("env:", "variable:", "function:", "alias:")


def as_posix_script(script: str) -> str:
    """Brackets and script blocks become substitutions, so that the commands in them are found."""
    pieces, starts_command = [], True
    for token in _TOKEN.finditer(script):
        kind = token.lastgroup or ""
        text = token[kind]
        if kind in ("document", "template", "single", "double"):
            # A string on its own is printed.
            pieces.append("echo " * starts_command + _quoted(kind, text))
        elif kind in ("plain", "escaped"):
            pieces.append(re.sub(r"""([\\'"`<#(){} ])""", r"\\\1", text))
        elif kind == "assigned":
            is_value = script.startswith(("'", '"', "$", "@"), token.end())
            pieces.append(f"{text}=" if is_value else f"{text}=$(); ")
        else:
            pieces.append({"blank": " ", "open": "$(", "close": ")", "comma": ","}.get(kind, text))
        if kind != "blank":
            starts_command = kind == "open" or (kind == "operator" and text in (";", "\n", "&&"))
    return "".join(pieces)


def _quoted(kind: str, text: str) -> str:
    if kind == "document":
        return shlex.quote(text)
    if kind == "single":
        return shlex.quote(text.replace("''", "'"))
    text = re.sub(r'`.|""', lambda escape: _ESCAPES.get(escape[0], escape[0][1]), text)
    return '"' + re.sub(r'([\\"`])', r"\\\1", text) + '"'


def as_posix_step(step: Step, simple: Simple) -> Step:
    """The POSIX command that does the same to files. The spellings stay as typed."""
    program = next((name for name, same in _SAME_AS.items() if step.program in same), "")
    if program == "echo":
        return step._replace(program="echo")
    if not program:
        return step
    given = _bound(step.arguments)
    if "whatif" in given:
        return step._replace(arguments=[*step.arguments, "--dry-run"])
    positional = given.get("", [])
    paths = given.get("path") or positional[:1] or given.pop("name", [])
    second = given.get("second") or positional["path" not in given :]
    paths = [path for listed in paths for path in listed.split(",")]
    paths = [path for path in paths if not path.lower().startswith(_NO_FILES)]
    if program in ("write", "append"):
        if given.get("type", [""])[0].lower().startswith("d"):
            return step._replace(program="mkdir", arguments=paths)
        appends = program == "append" or "append" in given
        outputs = [("/".join([path, *given.get("name", [])]), appends) for path in paths]
        return step._replace(outputs=step.outputs + outputs, fed=" ".join(second) or step.fed)
    if program == "rename":
        folder = re.sub(r"[^/\\]*$", "", "".join(paths[:1]), count=1)
        program, second = "mv", [folder + name for name in second]
    if "filter" in given:
        paths = [f"{path.removesuffix('*') or '.'}/{FOUND}" for path in paths]
    return step._replace(program=program, arguments=(paths or _piped_paths(simple)) + second)


def _bound(arguments: list[str]) -> dict[str, list[str]]:
    """Group the arguments' values by parameter role, with positional ones under ""."""
    given: dict[str, list[str]] = {}
    role = ""
    for argument in arguments:
        if role or not re.match(r"-\w|--|/[a-zA-Z](?::.*|/[a-zA-Z])*$", argument):
            given.setdefault(role, []).append(argument)
            role = ""
            continue
        name, _, value = argument[1:].partition(":")
        name = name.lower()
        if name != "f":  # `rm -f` means force
            role = next((_PARAMETERS[full] for full in _PARAMETERS if full.startswith(name)), "")
        for switch in ("whatif", "append"):
            if len(name) > 1 and switch.startswith(name) and value.lower() != "$false":
                given[switch] = []
        if role and value:
            given.setdefault(role, []).append(value)
            role = ""
    return given


def _piped_paths(simple: Simple) -> list[str]:
    """Paths that stand for what a listing at the head of the pipeline finds."""
    head = simple
    while head.piped_from:
        head = head.piped_from
    if not head.words or head.words[0].lower() not in _LISTING:
        return []
    given = _bound(head.words[1:])
    folders = given.get("path") or given.get("", ["."])[:1]
    is_filtered = "filter" in given or head is not simple.piped_from or given.get("", [])[1:]
    return [f"{folder}/{FOUND if is_filtered else '*'}" for folder in folders]
