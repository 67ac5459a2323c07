"""A command that failed, and then worked in another form."""

import os
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from engram_py.guard.facts import programs
from engram_py.guard.facts.effects import is_dry_run
from engram_py.guard.facts.step import Step
from engram_py.guard.facts.steps import steps_of
from engram_py.learn.error_lines import (
    is_distinctive,
    is_usage_error,
    trigger_pattern,
    without_shell_prefix,
)
from engram_py.learn.history import FAILED, WORKED, Event, since_last_edit
from engram_py.model.memory import Memory
from engram_py.model.text import clip

# Programs that do one another's job.
_FAMILIES = [
    programs.words(family)
    for family in (
        "npm pnpm yarn bun npx pnpx bunx",
        "pip pip3 uv poetry pipenv pdm conda pipx",
        "python python2 python3 py",
        "docker podman docker-compose nerdctl",
        "make gmake just task",
        "gradle gradlew mvn mvnw",
        "sh bash zsh",
        "node tsx ts-node bun deno",
        "terraform tofu",
        "gcc clang cc g++ clang++",
    )
]
_TASK_RUNNERS = programs.words("make just task tox nox rake npm pnpm yarn bun")
_WRAPPING = programs.words("run exec -m -c --command --")
_VERBOSITY = r"-[vqsx]+|--(verbose|quiet|silent|no-header|color|no-color|tb|reporter|debug)(=.*)?"
# With these a command succeeds by doing less, or by overriding a check. Neither is a fix.
_EVASIONS = r"""(?x) -[hkt] | sudo | SKIP=.* | HUSKY=0 | -Dskip.* | --?(?:run|deselect|ignore
    |exclude|skip|filter|grep|lf|last-failed|collect-only|list|version|testNamePattern|passWithNoTests
    |exit-zero|force|force-with-lease|no-verify|insecure|fix|write|update-?[sS]napshots?)(?:=.*)?"""

# After `||`, `; true` or `&`, success says nothing of the command itself.
_HIDES_STATUS = r"\|\||;\s*(true|echo)\b|&\s*$"


class _Form(NamedTuple):
    """A command without what only shows or trims its output."""

    words: list[str]
    main: Step


def only_shows(command: str) -> bool:
    return _form(Event(WORKED, command)) is None


def fix_in(history: Sequence[Event], worked: Event) -> tuple[str, Memory] | None:
    """With its key. Of several tries the first counts, since the next agent will start there."""
    good = _form(worked)
    if not good or re.search(_HIDES_STATUS, worked.text):
        return None
    recent = since_last_edit(history)
    for place, failed in enumerate(recent):
        if failed.kind != FAILED or not failed.error:
            continue
        bad = _form(failed)
        if not bad or _is_one_off(bad, failed.error) or not _is_fix(bad, good, failed.error):
            continue
        later = [_form(event) for event in recent[place:] if event.kind == WORKED]
        if any(f and (f.words == bad.words or _is_fix(bad, f, failed.error)) for f in later):
            continue
        if is_distinctive(failed.error) or is_usage_error(failed.error):
            # One fault is one draft, whichever files the command was given.
            memory = _memory(bad.main, failed, worked)
            return f"fix {bad.main.program} {trigger_pattern(failed.error)}", memory
    return None


def _is_one_off(bad: _Form, error: str) -> bool:
    """A script that was typed in, or a shell that was not where the agent thought."""
    is_inline = bad.main.has("-c", "-e") and any(" " in word for word in bad.main.arguments)
    return bool(is_inline or bad.main.fed or re.search(r"\bcd\b", error))


def _form(event: Event) -> _Form | None:
    root = os.path.abspath(os.sep + "root")
    steps = steps_of(event.text, os.path.join(root, event.folder))
    acting = [step for step in steps if not _only_shows(step)]
    if not acting or any(map(is_dry_run, acting)):
        return None
    words = [
        word
        for step in acting
        for word in (*step.settings, *" ".join(step.spellings[:1]).split())
        if not re.fullmatch(_VERBOSITY, word)
    ]
    # These prepare the shell, and so are no steps.
    typed = re.findall(r"(?:^|[;&] ?)(?:export|source|\.) (\S+)", event.text)
    folder = os.path.relpath(acting[-1].cwd, root)
    place = [] if folder == os.curdir else [f"cd={folder}"]
    return _Form(list(dict.fromkeys([*place, *typed, *words])), acting[-1])


def _only_shows(step: Step) -> bool:
    if step.program == "git":
        return programs.words("status log diff show grep blame").issuperset(step.operands[:1])
    return step.program in ("", "cd", "engram", "tee", "sed") or step.program in programs.READERS


def _is_fix(bad: _Form, good: _Form, error: str) -> bool:
    dropped = [word for word in bad.words if word not in good.words]
    added = [word for word in good.words if word not in bad.words]
    if not (dropped or added) or any(re.fullmatch(_EVASIONS, word) for word in added):
        return False
    if any(_is_typo(old, new) for old in dropped for new in added):
        return False
    before, after = bad.main, good.main
    is_wrapped = before.program in after.arguments and not _WRAPPING.isdisjoint(after.arguments)
    if before.program != after.program and not is_wrapped:
        return _takes_over(before, after)
    lost = [word for word in before.subcommands if word not in good.words]
    if lost:
        # Another target is another job, unless the first one does not exist.
        return is_usage_error(error) and all(word in error for word in lost)
    # A further operand only narrows the job, as to the tests that pass.
    narrows = before.program == after.program and set(after.subcommands) - set(bad.words)
    return not narrows or any(word.startswith("-") for word in added)


def _takes_over(before: Step, after: Step) -> bool:
    """Whether another program does the same job."""
    old, new = (set(step.operands) - {"run", "exec"} for step in (before, after))
    if _are_alternatives(before.program, after.program):
        installs = {"install", "i", "add", "ci", "sync"}
        same_verb = bool(old & installs and new & installs)
        return old <= new or (same_verb and old - installs <= new)
    job = " ".join([before.program, *before.operands[:2]])
    is_runner = after.program in _TASK_RUNNERS and before.program not in _TASK_RUNNERS
    return is_runner and any(task in job for task in new)


def _are_alternatives(one: str, other: str) -> bool:
    unnumbered = {re.sub(r"[\d.-]+$", "", name) for name in (one, other)}
    return len(unnumbered) == 1 or any({one, other} <= family for family in _FAMILIES)


def _is_typo(old: str, new: str) -> bool:
    if _are_alternatives(os.path.basename(old), os.path.basename(new)):
        return False
    changes = [op for op in SequenceMatcher(None, old, new).get_opcodes() if op[0] != "equal"]
    letters = sum(max(i2 - i1, j2 - j1) for _, i1, i2, j1, j2 in changes)
    return len(old) > 2 and (letters == 1 or sorted(old) == sorted(new))


def _memory(step: Step, failed: Event, worked: Event) -> Memory:
    moved = failed.folder != worked.folder
    bad, good = _shown(failed.text), _shown(worked.text)
    instead = f"Run `{good}`" + (f" in {worked.folder or 'the root folder'}." if moved else ".")
    job = " ".join([step.program, *(word for word in step.subcommands[:2] if word.isalpha())])
    where = f" in {failed.folder}" if failed.folder else ""
    return Memory(
        f'`{job}` fails{where} with "{clip(without_shell_prefix(failed.error), 80)}"',
        f"`{bad}` failed{where} with:\n\n```text\n{failed.error}\n```",
        kind="trap",
        triggers=(f"output:{trigger_pattern(failed.error)}",),
        instead=instead,
    )


def _shown(command: str) -> str:
    return " ".join(re.sub(r"\s*(2>&1|\|\s*(head|tail)\b[^|;&]*$)", "", command).split())
