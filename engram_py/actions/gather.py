"""From an action to everything that it does."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from engram_py.actions import effects
from engram_py.actions.action import Action, Edit
from engram_py.actions.step import Step
from engram_py.actions.steps import steps_of
from engram_py.git.repository import Repository
from engram_py.model import limits
from engram_py.model.errors import UnreadableFile
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.folder import read_regular_file
from engram_py.text.globs import is_glob

if TYPE_CHECKING:
    from engram_py.actions.sentences import Proposal


_MOST_FILES_READ = 2000


class Facts(NamedTuple):
    repository: Repository
    steps: Sequence[Step] = ()
    edits: Sequence[Edit] = ()
    proposals: Sequence["Proposal"] = ()
    # The packages that the commands add.
    packages: Sequence[str] = ()
    # The files that the proposals are said to change.
    files: Sequence[str] = ()


# The sentence and edit readers are imported only when needed: most hooks see a command.
def facts_of(action: Action, repository: Repository) -> Facts:
    action = action.cleaned()
    cwd = action.cwd or repository.root
    steps = steps_of(action.command, cwd, powershell=action.powershell) if action.command else []
    proposals: list[Proposal] = []
    if action.text:
        from engram_py.actions.sentences import commands_and_proposals

        commands, proposals = commands_and_proposals(action.text)
        steps += [step for command in commands for step in steps_of(command, cwd)]

    edits = [*action.edits, *(edit for step in steps for edit in _edits_of(step, repository))]
    acts = proposals or not all(map(effects.only_looks, steps))
    if acts or not (action.text or steps):
        edits += [Edit(path) for path in action.files]

    edits = [one for edit in edits for one in _with_contents(edit, repository)]
    edits = [one for edit in edits for one in _through_links(edit, repository)]
    packages = [name for step in steps for name in effects.packages_added(step)]
    return Facts(repository, steps, edits, proposals, packages, action.files)


def in_store(path: str) -> bool:
    return path.startswith(MEMORIES_DIR + "/")


def present_text(repository: Repository, path: str) -> str:
    """What a file of the repository holds now; empty if that is no text."""
    from engram_py.store.decoding import decode

    with suppress(UnreadableFile, OSError, ValueError):
        real = os.path.realpath(repository.path(path))
        if repository.relative(real):
            return decode(read_regular_file(real, limits.PAYLOAD_BYTES))[0]
    return ""


def deletion(repository: Repository, path: str) -> Edit:
    return Edit(path, None, present_text(repository, path), deletes=True)


def _edits_of(step: Step, repository: Repository) -> Iterator[Edit]:
    """Yield the step's edits, with the current text of the files that it deletes or overwrites."""
    moves = "mv" in (step.program, *step.operands[:1])
    overwritten = {step.locate(target) for target, appends in step.outputs if not appends}
    for edit in effects.edits_made(step, repository):
        if edit.deletes and moves:
            yield edit._replace(after="")  # it keeps its lines
        elif edit.deletes:
            yield deletion(repository, edit.path)
        elif edit.after is not None and (
            repository.path(edit.path) in overwritten or step.program == "truncate"
        ):
            yield Edit.between(edit.path, present_text(repository, edit.path), edit.after)
        else:
            yield Edit.between(edit.path, edit.before, edit.after) if edit.after else edit


def _with_contents(edit: Edit, repository: Repository) -> Iterator[Edit]:
    """Deleting a folder, or a glob, deletes the tracked files there."""
    yield edit
    if not edit.deletes or not edit.path or os.path.isabs(edit.path) or edit.path[0] in "$~":
        return
    if not is_glob(edit.path) and not os.path.isdir(repository.path(edit.path)):
        return
    from engram_py.git.files import tracked_under

    files = tracked_under(repository, edit.path)
    for path in files[:_MOST_FILES_READ]:
        yield deletion(repository, path) if edit.after is None else Edit(path, "", deletes=True)
    is_unread = edit.after is None
    yield from (Edit(p, deletes=True, too_large=is_unread) for p in files[_MOST_FILES_READ:])


def _through_links(edit: Edit, repository: Repository) -> Iterator[Edit]:
    yield edit
    if not edit.path or os.path.isabs(edit.path):
        return
    folder, name = os.path.split(repository.path(edit.path))
    # Deleting a link leaves what it leads to.
    real = os.path.realpath(folder if edit.deletes else os.path.join(folder, name))
    target = repository.relative(os.path.join(real, name) if edit.deletes else real)
    if target and target != edit.path:
        yield edit._replace(path=target)
