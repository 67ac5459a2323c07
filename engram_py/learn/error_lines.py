"""Finding the line of a command's output that says why it failed."""

import re

from engram_py.model.error_messages import quoted_errors

_MOST_LINES, _LONGEST_ERROR = 400, 200
_USAGE_ERROR = r"""(?ix) command\ not\ found | :\ not\ found | not\ recognized | no\ rule\ to\ make
    | missing\ script | no\ such\ (?:command|option|task) | is\ not\ a\ \w+\ command
    | (?:unknown|unrecognized|invalid|illegal|unexpected)\ (?:command|option|flag
    |argument|choice)"""
_COMPLAINT = r"""(?ix) ^\W*(?:[\w.:\ -]{0,30}\ )?
    (?:[\w.]*(?:error|exception)|fatal|panic|err!)[:\[\ ]
    | \b(?:ERR_\w+|cannot|can't|could\ not|couldn't|unable\ to|denied|refused
    |no\ such|not\ found|no\ module|unsupported|not\ set|(?<!0\ )failed)\b"""
_TERMINAL_CODE = r"\x1b\[[0-?]*[@-~]"
_WARNING_OR_FRAME = r"(?i)\W*(npm )?(warn|raise |at )"
_ADDED_BY_HOST = r"(?i)exit code|PGID|^(</?\w+>)?$"


def error_line(output: str) -> str:
    """The line that best says why a command failed; empty if none complains."""
    lines = re.sub(_TERMINAL_CODE, "", output[-100_000:]).splitlines()[-_MOST_LINES:]
    lines = [" ".join(line.split()) for line in lines if len(line) <= 2 * _LONGEST_ERROR]
    lines = [line for line in lines if not re.match(_WARNING_OR_FRAME, line)]
    # A line that only points at the one above it says nothing.
    lines = [line for line in lines if not line.startswith(("^", "~"))]
    usage_errors = list(filter(is_usage_error, lines))
    complaints = [line for line in lines if re.search(_COMPLAINT, line)]
    best_first = [*usage_errors, *filter(is_distinctive, complaints), *complaints]
    return best_first[0] if best_first else ""


def last_distinctive_line(output: str) -> str:
    """For a failure that is worded as no complaint."""
    lines = [" ".join(line.split()) for line in output[-2000:].splitlines()]
    own = [line for line in lines if not re.search(_ADDED_BY_HOST, line)]
    return own[-1] if own and is_distinctive(own[-1]) else ""


def is_distinctive(line: str) -> bool:
    """Whether the same failure could be recognised by it."""
    return len(line) <= 2 * _LONGEST_ERROR and bool(quoted_errors("", f"Symptom: {line}"))


def is_usage_error(line: str) -> bool:
    """The program, or one of its commands or options, does not exist."""
    return bool(re.search(_USAGE_ERROR, line))


def without_shell_prefix(error: str) -> str:
    return re.sub(r"^\S*sh: ?(line )?(\d+: )?|^\(eval\):\d+: |^E ", "", error)


def trigger_pattern(error: str) -> str:
    """Without what differs between runs and machines: the shell's name, paths and numbers."""
    error = without_shell_prefix(error)[:_LONGEST_ERROR]
    varying = r"""(?<![\w.@-])(?:[A-Z]:)?[/\\][^\s'":]+|\b\d[\w.]*|[\[\]?*]"""
    return re.sub(r"\*[\s*]*\*", "*", re.sub(varying, "*", error)).strip("* ")
