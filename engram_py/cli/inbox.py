"""`inbox`: listing drafts, walking through them, and accepting or dismissing them."""

import textwrap
from collections import Counter
from collections.abc import Sequence

import click

from engram_py.cli.common import (
    aside,
    emit_json,
    finish,
    json_option,
    on_terminal,
    open_project,
    pass_project,
    say,
    say_lines,
    styled,
    warn,
)
from engram_py.cli.editor import edit_until_saved
from engram_py.cli.options import commit_option
from engram_py.learn.accepting import Accepted
from engram_py.learn.draft import Draft
from engram_py.learn.known import DISMISSED_DIR, is_shared
from engram_py.learn.rewording import changes_in, editable_text
from engram_py.learn.waiting import DraftContext
from engram_py.project import Project
from engram_py.text.lines import counted, single_line

_EMPTY = "The inbox is empty. `engram learn` drafts from what the project already knows."
_MOST_LINES = 5
_CHOICES = ("accept", "edit", "dismiss", "skip", "quit")

_drafts_argument = click.argument("names", nargs=-1, metavar="DRAFT...")
_all_option = click.option("--all", "everything", is_flag=True, help="Every draft in the inbox.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def inbox(context: click.Context, as_json: bool) -> None:
    """List the drafts that wait; on a terminal, walk through them.

    A draft is local to this clone, and is not recalled until it is accepted.
    """
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"as_json": as_json}}
        return
    project = open_project()
    drafts = project.inbox()
    described = list(zip(drafts, project.draft_contexts(drafts), strict=True))
    if as_json:
        emit_json([_with_context(*pair) for pair in described])
    elif not drafts:
        say(_EMPTY)
    elif on_terminal():
        _walk(project, drafts)
    else:
        for pair in described:
            _show(*pair)
        aside("hint", "`engram inbox accept` and `engram inbox dismiss` take these ids, or --all.")


@inbox.command()
@_drafts_argument
@_all_option
@commit_option
@json_option
@pass_project
def accept(
    project: Project, names: tuple[str, ...], everything: bool, commit: bool, as_json: bool
) -> None:
    """Record drafts as memories. Exits 1 if one cannot be written; that one stays."""
    accepted = project.accept_drafts(_chosen(names, everything), commit=commit)
    if as_json:
        emit_json(accepted.to_json())
    elif any(accepted):
        _describe(accepted)
        _say_what_is_next(project, accepted)
    else:
        say(_EMPTY)
    _warn_of(accepted)
    finish(1 if accepted.refused else 0)


@inbox.command()
@_drafts_argument
@_all_option
@json_option
@pass_project
def dismiss(project: Project, names: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Drop drafts for good: they are never drafted again."""
    dismissed = project.dismiss_drafts(_chosen(names, everything))
    if as_json:
        emit_json([draft.to_json() for draft in dismissed])
    else:
        say(f"Dismissed {counted(len(dismissed), 'draft')}." if dismissed else _EMPTY)
        if any(map(is_shared, dismissed)):
            say(f"Next: commit {DISMISSED_DIR}/, so that they do not return for a teammate.")


def _chosen(names: Sequence[str], everything: bool) -> Sequence[str] | None:
    if bool(names) == everything:
        raise click.UsageError("give either the ids of drafts or --all")
    return names or None


def _with_context(draft: Draft, context: DraftContext) -> dict[str, object]:
    nearest = [{"id": entry.id, "title": entry.title} for entry in context.nearest]
    more = {"warnings": context.warnings, "nearest": nearest}
    return draft.to_json() | {name: value for name, value in more.items() if value}


def _headline(draft: Draft) -> str:
    memory = draft.memory
    title = styled(memory.title, bold=True)
    labels = styled(f"({memory.kind}, {draft.origin})", dim=True)
    return f"{styled(draft.id, fg='yellow')}  {title}  {labels}"


def _describe(accepted: Accepted) -> None:
    if len(accepted.written) <= _MOST_LINES:
        for _, recorded in accepted.written:
            say(recorded.file_path)
    else:
        kinds = Counter(recorded.entry.kind for _, recorded in accepted.written)
        by_kind = ", ".join(counted(count, kind) for kind, count in kinds.most_common())
        say(f"Accepted {len(accepted.written)} drafts: {by_kind}.")
    if accepted.known:
        say(f"Dropped {counted(len(accepted.known), 'draft')} that the store had already.")


def _say_what_is_next(project: Project, accepted: Accepted) -> None:
    shared = [one for _, one in accepted.written if not one.entry.memory.private]
    if project.repository.is_git and not all(one.committed for one in shared):
        say("Next: commit .agents/ to share what you accepted.")
    if lacking := sum(bool(one.hint) for _, one in accepted.written):
        memories = counted(lacking, "memory has", "memories have")
        aside("hint", f"{memories} no rules for guard. An agent's `inbox` prompt adds them.")


def _warn_of(accepted: Accepted) -> None:
    warnings = accepted.warnings()
    for warning in warnings[:_MOST_LINES]:
        warn(warning)
    if more := len(warnings[_MOST_LINES:]):
        warn(f"{more} more; `engram backtest` and `engram audit` look at every memory.")
    for draft_id, reason in accepted.refused:
        aside("error", f"{draft_id} stays in the inbox: {reason}")


def _walk(project: Project, drafts: Sequence[Draft]) -> None:
    """Each answer takes effect at once, so that leaving halfway loses nothing."""
    for number, draft in enumerate(drafts, 1):
        say(f"\nDraft {number} of {len(drafts)}")
        if not _decide(project, draft):
            break
    say(f"\n{counted(len(project.inbox()), 'draft')} left in the inbox.")


def _decide(project: Project, draft: Draft) -> bool:
    """Whether to go on to the next draft."""
    while True:
        _show(draft, project.draft_contexts([draft])[0])
        choice = click.prompt(
            "[a]ccept, [e]dit, [d]ismiss, [s]kip, [q]uit", default="skip", value_proc=_choice
        )
        if choice == "edit":
            draft = _edited(project, draft)
            continue
        if choice == "dismiss":
            project.dismiss_drafts([draft.id])
        if choice == "accept":
            accepted = project.accept_drafts([draft.id])
            _describe(accepted)
            _warn_of(accepted)
            if accepted.refused:
                continue
        return bool(choice != "quit")


def _choice(typed: str) -> str:
    for choice in _CHOICES:
        if typed.strip().lower() in (choice, choice[0]):
            return choice
    raise click.UsageError("type a, e, d, s or q.")


def _show(draft: Draft, context: DraftContext) -> None:
    click.echo(_headline(draft))
    near = (("nearest", f"{entry.title} (#{entry.id})") for entry in context.nearest)
    warnings = (("warning", warning) for warning in context.warnings)
    for label, text in (*draft.stated_fields(), *near, *warnings):
        click.echo(f"  {styled(label + ':', dim=True)} {styled(single_line(text))}")
    if draft.memory.body:
        say_lines(textwrap.indent(draft.memory.body, "  "))


def _edited(project: Project, draft: Draft) -> Draft:
    def save(text: str) -> Draft:
        return project.reword_draft(draft.id, **changes_in(draft, text))

    return edit_until_saved(editable_text(draft), save)
