"""`learn --with`: sending the brief to a host or command, and sending errors back to it."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from engram_py.hosts import all_hosts
from engram_py.hosts.base import NO_HOOKS
from engram_py.learn.answer import answer, items_in
from engram_py.learn.brief import Part
from engram_py.learn.draft import Draft
from engram_py.learn.run import Learned, mark_read
from engram_py.learn.sources import Sources
from engram_py.model.errors import EngramError
from engram_py.record.recorder import Recorder
from engram_py.store.secrets import redacted
from engram_py.text.lines import clip

ROUNDS = 3
_REPLY = "Reply with the JSON array alone, and use no tools."
_AGAIN = (
    "Reply with an array of only the items that you change, each whole and with the same title "
    "and quote where those were right. Reply [] if none should change."
)
# Hosts read `@path` in a prompt as an order to attach that file.
_INERT_AT = "\uff20"


def installed_hosts() -> list[str]:
    return [host.name for host in all_hosts() if host.one_off and shutil.which(host.one_off[0])]


class Agent:
    """A known host runs in an empty folder, where none of the project's hooks or servers start."""

    def __init__(self, name: str, folder: str, seconds: float) -> None:
        host = next((host for host in all_hosts() if host.name == name and host.one_off), None)
        self._name, self._folder, self._seconds = name, None if host else folder, seconds
        self._files = host.one_off_files if host else {}
        self._option = host.one_off_option if host else ""
        try:
            words = list(host.one_off) if host else shlex.split(name, posix=os.name != "nt")
        except ValueError:
            words = []
        start = words and (os.path.join(folder, words[0]) if "/" in words[0] else words[0])
        if not (start and (program := shutil.which(start))):
            hosts = ", ".join(host.name for host in all_hosts() if host.one_off)
            hint = f"Install it, or give a command that reads a prompt, or one of: {hosts}."
            raise EngramError(f"{clip(name, 60)!r} cannot be run", hint=hint)
        self._command = [program, *words[1:]]

    def ask(self, prompt: str) -> str:
        if self._folder:
            return self._run(prompt, self._folder)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            for name, text in self._files.items():
                Path(empty, name).write_text(text, encoding="utf-8")
            if self._option and self._option in self._run("", empty, "--help").split():
                self._command.append(self._option)
            self._option = ""
            return self._run(prompt.replace("@", _INERT_AT), empty).replace(_INERT_AT, "@")

    def _run(self, prompt: str, folder: str, *options: str) -> str:
        pipe, variables = subprocess.PIPE, os.environ | {NO_HOOKS: "1", "PWD": folder}
        with subprocess.Popen(
            [*self._command, *options],
            cwd=folder,
            env=variables,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        ) as process:
            try:
                said, errors = process.communicate(prompt.encode(errors="replace"), self._seconds)
            except subprocess.TimeoutExpired:
                message = f"{self._name} gave no answer in {self._seconds:g} seconds"
                raise EngramError(message, hint="Run it again, with a longer --timeout.") from None
            finally:
                _end(process)
        if process.returncode:
            why = clip((errors or said).decode(errors="replace")[-300:], 300)
            message = f"{self._name} exited with {process.returncode}: {why}"
            raise EngramError(message, hint="Check that it runs by itself, and is signed in.")
        return said.decode(errors="replace")


def _end(process: subprocess.Popen[bytes]) -> None:
    """Kill the process and its children, which would go on spending tokens."""
    with suppress(ProcessLookupError, PermissionError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()


def learn_with(
    agent: Agent,
    recorder: Recorder,
    sources: Sources,
    parts: Sequence[Part],
    progress: Callable[[str], None],
) -> Learned:
    """Each round's drafts are saved as they come, so an interruption loses only that round."""
    drafts: dict[str, Draft] = {}
    outcomes = []
    for number, part in enumerate(parts, 1):
        follow_up, outcome = _REPLY, Learned([], [])
        for round_ in range(1, ROUNDS + 1):
            progress(f"part {number} of {len(parts)}, round {round_}")
            reply = agent.ask(f"{part.text}\n\n{follow_up}\n")
            try:
                items = items_in(reply)
            except EngramError as error:
                if round_ == ROUNDS:
                    raise
                follow_up = f"Your last reply failed: {error.message}. {_REPLY}"
                continue
            if items:  # otherwise it stands by its last answer
                outcome, _ = answer(recorder, sources, items)
                drafts |= {draft.id: draft for draft in outcome.drafts}
            if not items or not (outcome.refused or (outcome.warnings and round_ == 1)):
                break
            follow_up = _feedback(items, outcome)
        outcomes.append(outcome)
        mark_read(recorder.repository, part.finished)
    return Learned(
        list(drafts.values()),
        [one for outcome in outcomes for one in outcome.skipped],
        sum(outcome.refused for outcome in outcomes),
        [said for outcome in outcomes for said in outcome.warnings],
    )


def _feedback(items: list[object], outcome: Learned) -> str:
    refusals = [f"- Refused {name}: {why}" for name, why in outcome.skipped[: outcome.refused]]
    lines = "\n".join([*refusals, *(f"- Kept {said}" for said in outcome.warnings)])
    answered = redacted(json.dumps(items, ensure_ascii=False))
    return f"## Your last answer\n\n{answered}\n\n## What engram found\n\n{lines}\n\n{_AGAIN}"
