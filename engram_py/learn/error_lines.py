"""Finding the line of a command's output that says why it failed."""

import re

_MOST_LINES, _LONGEST_ERROR = 400, 200
_USAGE_ERROR = r"""(?ix) command\ not\ found | :\ not\ found | not\ recognized | no\ rule\ to\ make
    | missing\ script | no\ such\ (?:command|option|task) | is\ not\ a\ \w+\ command
    | (?:unknown|unrecognized|invalid|illegal|unexpected)\ (?:command|option|flag
    |argument|choice)"""
_COMPLAINT = r"""(?ix) ^\W*(?:[\w.:\ -]{0,30}\ )?
    (?:[\w.]*(?:error|exception)|fatal|panic|err!)[:\[\ ]
    | \*\*\*\  | ^(?-i:FAIL)\b
    | \b(?:ERR_\w+|cannot|can't|could\ not|couldn't|unable\ to|denied|refused
    |no\ such|not\ found|no\ module|unsupported|not\ set|(?<!0\ )failed)\b"""
_TERMINAL_CODE = r"\x1b\[[0-?]*[@-~]"
_WARNING_OR_FRAME = r"(?i)\W*(npm )?(warn|raise |at )"


def error_line(output: str) -> str:
    """The line that best says why a command failed; empty if none complains."""
    lines = re.sub(_TERMINAL_CODE, "", output[-100_000:]).splitlines()[-_MOST_LINES:]
    lines = [" ".join(line.split()) for line in lines if len(line) <= 2 * _LONGEST_ERROR]
    lines = [line for line in lines if not re.match(_WARNING_OR_FRAME, line)]
    # A line that only points at the one above it says nothing.
    lines = [line for line in lines if not line.startswith(("^", "~"))]
    complaints = (
        line for pattern in (_USAGE_ERROR, _COMPLAINT) for line in lines if re.search(pattern, line)
    )
    return next(complaints, "")
