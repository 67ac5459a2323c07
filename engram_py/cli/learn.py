"""`engram learn`."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence

import click

from engram_py.cli.common import (
    aside,
    emit_json,
    finish,
    json_option,
    on_terminal,
    pass_project,
    read_stdin,
    say,
    say_lines,
    user_path,
    warn,
)
from engram_py.learn.asking import installed_hosts
from engram_py.learn.draft import Skipped
from engram_py.learn.run import Learned
from engram_py.learn.teaching import Request
from engram_py.model import limits
from engram_py.model.errors import EngramError
from engram_py.project import Project
from engram_py.store.decoding import decode
from engram_py.text.lines import clip, counted

_MOST_REASONS = 4
_SECONDS = 900
_INTERRUPTED = 130


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--with", "agent", metavar="HOST|COMMAND", help="Have it answer the brief.")
@click.option("--brief", is_flag=True, help="Print the work for an agent.")
@click.option("--part", type=click.IntRange(1), default=1, help="Which part of a long brief.")
@click.option("--answer", metavar="FILE|-", help="Verify an agent's answer, and draft what holds.")
@click.option("--reverts", is_flag=True, help="Read the reverts in this branch's history.")
@click.option("--sessions", is_flag=True, help="Add your messages from past agent sessions.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=_SECONDS,
    help=f"Seconds for each answer of --with; {_SECONDS} unless given.",
)
@json_option
@pass_project
def learn(
    project: Project,
    paths: tuple[str, ...],
    agent: str | None,
    brief: bool,
    part: int,
    answer: str | None,
    reverts: bool,
    sessions: bool,
    timeout: float,
    as_json: bool,
) -> None:
    """Draft memories from what the project already knows, into the inbox.

    Alone, it drafts reverts and lost memories, with no model. Rules files are read by an agent:
    --with runs one, which spends your tokens, and --brief and --answer are the same in two steps.
    A PATH is any text file, a folder that has rules files, or - for standard input.
    """
    if (agent is not None) + brief + (answer is not None) > 1:
        raise click.UsageError("give only one of --with, --brief and --answer")
    if answer is not None and (paths or reverts or sessions):
        raise click.UsageError("--answer takes no sources: each of its items names its own")
    files = [path for path in paths if path != "-"]
    is_read = agent is not None or brief
    request = Request(files, read_stdin() if "-" in paths and is_read else None, reverts, sessions)
    # The same sources, for the next command.
    flags = shlex.join([*paths, *["--reverts"] * reverts, *["--sessions"] * sessions])
    if brief:
        _print_brief(project, request, part, flags, as_json)
        return
    if answer is not None:
        learned = project.answer(read_stdin() if answer == "-" else _read(answer))
    elif agent is not None:
        learned = _ask(project, agent, request, timeout)
    else:
        learned = project.learn(paths, reverts=reverts, sessions=sessions)
    is_plain = agent is None and answer is None
    if as_json:
        waiting = {"rules_files": project.learnable().rules_files} if is_plain else {}
        emit_json(learned.to_json() | waiting)
    else:
        _describe(learned, with_matches=answer is not None)
        if is_plain and not reverts:
            _offer_an_agent(project, request, flags)
        _say_what_waits(project)
    finish(1 if learned.refused else 0)


def _offer_an_agent(project: Project, request: Request, flags: str) -> None:
    """It spends the user's tokens, so it runs only after a yes."""
    files = project.learnable().rules_files
    if not (files or flags):
        return
    hosts, flags = installed_hosts(), f" {flags}".rstrip()
    if flags:
        say("Only an agent reads files and sessions.")
    else:
        say(f"{counted(files, 'rules file waits', 'rules files wait')} for an agent to read.")
    question = f"Run {hosts[0]} now? That spends your tokens." if hosts else ""
    if question and on_terminal() and not flags and click.confirm(question, default=False):
        _describe(_ask(project, hosts[0], request, _SECONDS), with_matches=False)
    else:
        host = hosts[0] if hosts else "HOST"
        say(
            f"Next: `engram learn --with {host}{flags}`, or give one `engram learn --brief{flags}`."
        )


def _read(path: str) -> str:
    with open(user_path(path), "rb") as file:
        data = file.read(limits.PAYLOAD_BYTES + 1)
    if len(data) > limits.PAYLOAD_BYTES:
        raise EngramError(f"{path} is over the limit of 10 MB", hint="Send it in parts.")
    return decode(data)[0]


def _print_brief(project: Project, request: Request, part: int, flags: str, as_json: bool) -> None:
    parts, skipped = project.brief(request)
    if part > max(1, len(parts)):
        raise EngramError(
            f"the brief has {counted(len(parts), 'part')}", hint="Give a lower --part."
        )
    text = parts[part - 1] if parts else ""
    if as_json:
        emit_json({"brief": text, "part": part, "parts": len(parts)})
    elif parts:
        say_lines(
            f"{text}\n\nGive the array to `engram learn --answer FILE`, and mend what it refuses."
        )
        if part < len(parts):
            command = f"engram learn --brief --part {part + 1} {flags}".rstrip()
            say(f"This is part {part} of {len(parts)}. Then go on with `{command}`.")
    else:
        aside(
            "note", "There is nothing to read. Name a text file, or give --reverts or --sessions."
        )
    for origin, reason in skipped:
        warn(f"skipped {origin}: {reason}")


def _ask(project: Project, agent: str, request: Request, seconds: float) -> Learned:
    try:
        return project.learn_with(agent, request, seconds, lambda step: aside("asking", step))
    except KeyboardInterrupt:
        aside("note", "Stopped. What was drafted is in the inbox, and the same command goes on.")
        finish(_INTERRUPTED)


def _describe(learned: Learned, *, with_matches: bool) -> None:
    for source, count in Counter(draft.source for draft in learned.drafts).items():
        say(f"From {source}: {counted(count, 'draft')}.")
    for origin, reason in learned.skipped[: learned.refused]:
        say(f"Refused {origin}: {reason}")
    _describe_skipped(learned.skipped[learned.refused :])
    for warning in learned.warnings:
        say(f"Check {warning}")
    for draft in learned.drafts if with_matches else ():
        for said in draft.matches:
            say(f'"{clip(draft.memory.title, 50)}": {said}')
    if with_matches and (learned.refused or learned.warnings):
        say("Send only what you change. An item with the same title and quote replaces its draft.")
    if not learned.drafts and not learned.refused:
        say("Nothing new was drafted.")


def _say_what_waits(project: Project) -> None:
    if waiting := len(project.inbox()):
        say(f"The inbox holds {counted(waiting, 'draft')}; `engram inbox` goes through them.")


def _describe_skipped(skipped: Sequence[Skipped]) -> None:
    origins: defaultdict[str, list[str]] = defaultdict(list)
    for origin, reason in skipped:
        origins[reason].append(origin)
    for reason, (first, *others) in list(origins.items())[:_MOST_REASONS]:
        more = f" and {len(others)} more" if others else ""
        say(f"Skipped {first}{more}: {reason}")
    if unsaid := sum(map(len, list(origins.values())[_MOST_REASONS:])):
        say(f"Skipped {unsaid} more, which --json lists.")
