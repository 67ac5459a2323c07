"""Drafts from work as it happens. Hooks and transcripts both feed `observe`, so they agree."""

import hashlib
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from engram_py.git.repository import Repository
from engram_py.hosts.base import SHELLS, Said, Used
from engram_py.learn.draft import Draft
from engram_py.learn.history import (
    EDITED,
    FAILED,
    SAID,
    WORKED,
    Event,
    may_hide_a_failure,
    may_teach,
)
from engram_py.model.memory import Memory
from engram_py.store.secrets import find_secrets

SOURCE = "work"
_LONGEST_TEXT, _MOST_LINES, _LONGEST_MESSAGE = 300, 200, 100_000
# Nobody chose to record this text, so a name alone is enough to leave a value out.
_NAMED_SECRET = r"""(?ix) (?:passw(?:or)?d|passphrase|secret|token|api[\ _-]?key)
    (?: (?:\ for\ [\w\ ]{1,30}?)?\ is\ ["'`]?\S*[\d!@\#]\S* | =(?!["']?\$)["']?[^\s(.]{4,}(?!\S)
    | ["']?\ ?[:=]\ ["'][^"'$]{4,} ) | --(?:password|token)\ (?!["']?[$-])\S"""


class Observed(NamedTuple):
    # To be added to the history. They hold no secret.
    events: list[Event]
    drafts: list[Draft]


def observe(
    repository: Repository, history: Sequence[Event], happened: Said | Used, origin: str
) -> Observed:
    if isinstance(happened, Said):
        events, found = _from_message(happened.text)
    else:
        events, found = _from_tool_call(repository, history, happened)
    drafts = [
        Draft(SOURCE, hashlib.sha256(key.encode(errors="replace")).hexdigest()[:16], origin, memory)
        for key, memory in found
        if not may_hold_secret(f"{memory.title}\n{memory.body}")
    ]
    return Observed(events, drafts)


def may_hold_secret(text: str) -> bool:
    return bool(re.search(_NAMED_SECRET, text) or find_secrets(text))


_Found = tuple[list[Event], list[tuple[str, Memory]]]


def _from_message(message: str) -> _Found:
    from engram_py.learn.corrections import rules_in

    message = message.strip()
    if len(message) > _LONGEST_MESSAGE:
        return [], []
    rules = [(" ".join(re.findall(r"\w+", m.title.casefold())), m) for m in rules_in(message)]
    return [Event(SAID, "" if message.startswith("<") else _safe_to_keep(message))], rules


def _from_tool_call(repository: Repository, history: Sequence[Event], used: Used) -> _Found:
    from engram_py.guard.facts.tool_calls import action_of

    # The files have changed since, so only the call itself says what an edit was.
    action = action_of(used.tool, repository, used.cwd, text_of=lambda *_: "")
    if action.edits or used.tool.kind not in SHELLS:
        inside = [edit for edit in action.edits if not os.path.isabs(edit.path)]
        edits = [
            Event(EDITED, edit.path, added=_lines(edit.added), removed=_lines(edit.removed))
            for edit in inside
            if not may_hold_secret(edit.path)
        ]
        return ([] if used.failed else edits), []
    folder = repository.relative(_began_in(action.cwd, action.command))
    if folder is None:
        return [], []
    return _from_command(repository, history, used, Event(WORKED, action.command, folder))


def _began_in(cwd: str, command: str) -> str:
    """Where the shell lives on, a hook is given the folder in which the command ended."""
    moved = re.match(r"cd (\w[\w./-]*) ?(&&|;)", command)
    if moved and not os.path.isdir(os.path.join(cwd, moved[1])):
        return cwd.removesuffix(os.sep + os.path.normpath(moved[1]))
    return cwd


def _from_command(
    repository: Repository, history: Sequence[Event], used: Used, ran: Event
) -> _Found:
    from engram_py.learn import error_lines, fixes
    from engram_py.learn.discards import attempt_in

    def portable(text: str) -> str:
        return text.replace(repository.root + os.sep, "").replace(repository.root, ".")

    command = portable(ran.text).removeprefix("cd . && ") if not ran.folder else ran.text
    # Of a commit, it matters only that it was made; its message may be long.
    command = _safe_to_keep(re.sub(r"(?s)(\bgit commit\b).{200,}", r"\1", command))
    is_unsure = may_hide_a_failure(command, used.failed, used.output)
    error = error_lines.error_line(used.output) if used.failed or is_unsure else ""
    if used.failed or error:
        if fixes.only_shows(command):
            return [Event(FAILED)], []
        error = _safe_to_keep(portable(error or error_lines.last_distinctive_line(used.output)))
        return [ran._replace(kind=FAILED, text=command, error=error)], []
    if not may_teach(history, command):
        return [Event(WORKED)], []
    ran = ran._replace(text=command)
    lessons = (fixes.fix_in(history, ran), attempt_in(repository, history, ran))
    return [ran], [lesson for lesson in lessons if lesson]


def _safe_to_keep(text: str) -> str:
    return "" if len(text) > _LONGEST_TEXT or may_hold_secret(text) else text


def _lines(text: str | None) -> list[str]:
    lines = [line.strip() for line in (text or "").splitlines()[:_MOST_LINES]]
    lines = [line for line in lines if 0 < len(line) <= _LONGEST_TEXT]
    # A key may span lines, and what stands beside one is likely to be another.
    return [] if may_hold_secret("\n".join(lines)) else lines
