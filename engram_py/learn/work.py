"""Noticing what may be worth a memory: a correction, a command that was mended, discarded work.

An observation is a plain account of what happened. Whether it will last is for an agent to say.
"""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from engram_py.git.repository import Repository
from engram_py.hosts.base import SHELLS, Said, Used
from engram_py.learn.history import (
    EDITED,
    FAILED,
    WORKED,
    Event,
    may_hide_a_failure,
    may_teach,
    since_last_edit,
)
from engram_py.store.secrets import redacted
from engram_py.text.lines import clip

_LONGEST_TEXT, _MOST_LINES = 300, 200
# A longer message is a paste or a specification.
_LONGEST_REMARK = 1200
_CORRECTION = (
    r"(?im)(?:^|[.!] )(?:please )?(?:no[,.!]|(?:remember|never|always)\b(?! mind| when))"
    r"|\bfrom now on\b"
)

_MOST_OUTPUT_LINES, _LONGEST_ERROR = 400, 200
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


class Observed(NamedTuple):
    """New events and observations, with no secrets in either."""

    # To be added to the session's history.
    events: Sequence[Event] = ()
    observations: Sequence[str] = ()


def observe(repository: Repository, history: Sequence[Event], happened: Said | Used) -> Observed:
    if isinstance(happened, Used):
        return _from_tool_call(repository, history, happened)
    message = happened.text.strip()
    if len(message) > _LONGEST_REMARK or not re.search(_CORRECTION, message):
        return Observed()
    return Observed(observations=[f"The person said: {_kept(message, _LONGEST_REMARK)}"])


def _from_tool_call(repository: Repository, history: Sequence[Event], used: Used) -> Observed:
    from engram_py.actions.tool_calls import action_of

    # The files have changed since, so only the call itself says what an edit was.
    action = action_of(used.tool, repository, used.cwd, text_of=lambda *_: "")
    if action.edits or used.tool.kind not in SHELLS:
        edits = [
            Event(EDITED, edit.path, added=_lines(edit.added), removed=_lines(edit.removed))
            for edit in action.edits
            if not os.path.isabs(edit.path)
        ]
        return Observed([] if used.failed else edits)
    folder = repository.relative(action.cwd)
    if folder is None:
        return Observed()
    return _from_command(repository, history, used, Event(WORKED, action.command, folder))


def _from_command(
    repository: Repository, history: Sequence[Event], used: Used, ran: Event
) -> Observed:
    from engram_py.learn.discards import discarded_by

    def portable(text: str) -> str:
        return text.replace(repository.root + os.sep, "").replace(repository.root, ".")

    ran = ran._replace(text=_kept(portable(ran.text.replace("\n", "; "))))
    is_unsure = may_hide_a_failure(ran.text, used.failed, used.output)
    error = error_line(used.output) if used.failed or is_unsure else ""
    if used.failed or error:
        return Observed([ran._replace(kind=FAILED, error=_kept(portable(error)))])
    if not may_teach(history, ran.text):
        return Observed([Event(WORKED)])
    found = (_mended_by(history, ran), discarded_by(repository, history, ran))
    return Observed([ran], list(filter(None, found)))


def _mended_by(history: Sequence[Event], worked: Event) -> str:
    """Describe the failure that `worked` fixed; '' if none.

    Of several tries the first counts, since the next agent will start there.
    """
    recent = since_last_edit(history)
    for place, failed in enumerate(recent):
        later = [event.text for event in recent[place:] if event.kind == WORKED]
        if not failed.error or any(_does_the_job_of(failed.text, text) for text in later):
            continue
        is_new_form = _words(failed.text) != _words(worked.text)
        if is_new_form and _does_the_job_of(failed.text, worked.text):
            return f'`{failed.text}` failed with "{failed.error}". Then `{worked.text}` worked.'
    return ""


def _does_the_job_of(failed: str, worked: str) -> bool:
    """Whether `worked` has the same operands as `failed`, whatever its options or runner."""
    before, after = ([w for w in _words(text) if w[0] != "-"] for text in (failed, worked))
    if not before or not after:
        return False
    program, *operands = before
    names = [os.path.basename(word) for word in after]
    if program in names:
        return after[names.index(program) + 1 :] == operands
    return bool(operands) and after[1:] == operands


def _words(command: str) -> list[str]:
    """Return the command's words, without read-only steps such as `| tail` or package installs."""
    from engram_py.actions.effects import only_looks, packages_added
    from engram_py.actions.steps import steps_of

    acting = [s for s in steps_of(command, os.sep) if not only_looks(s) and not packages_added(s)]
    return [word for step in acting for word in (*step.settings, *step.spellings[0].split())]


def _kept(text: str, width: int = _LONGEST_TEXT) -> str:
    # Cut well past what is kept, so that a secret which straddles the cut is still seen whole.
    return clip(redacted(text[: width * 8]), width)


def _lines(text: str) -> list[str]:
    start = "\n".join(text[: _MOST_LINES * _LONGEST_TEXT].splitlines()[:_MOST_LINES])
    lines = map(str.strip, redacted(start).splitlines())
    return [line for line in lines if 0 < len(line) <= _LONGEST_TEXT]


def error_line(output: str) -> str:
    """The line that best says why a command failed; empty if none complains."""
    lines = re.sub(_TERMINAL_CODE, "", output[-100_000:]).splitlines()[-_MOST_OUTPUT_LINES:]
    lines = [" ".join(line.split()) for line in lines if len(line) <= 2 * _LONGEST_ERROR]
    lines = [line for line in lines if not re.match(_WARNING_OR_FRAME, line)]
    # A line that only points at the one above it says nothing.
    lines = [line for line in lines if not line.startswith(("^", "~"))]
    complaints = (
        line for pattern in (_USAGE_ERROR, _COMPLAINT) for line in lines if re.search(pattern, line)
    )
    return next(complaints, "")
