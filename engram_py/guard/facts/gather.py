"""From an action to everything that it does."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from engram_py.git.repository import Repository
from engram_py.guard.facts import effects
from engram_py.guard.facts.action import Action, Edit
from engram_py.guard.facts.step import Step
from engram_py.guard.facts.steps import steps_of
from engram_py.model import limits
from engram_py.model.errors import UnreadableFile
from engram_py.model.memory import MEMORIES_DIR
from engram_py.store.folder import read_regular_file

if TYPE_CHECKING:
    from engram_py.guard.facts.sentences import Proposal


class Package(NamedTuple):
    name: str
    # The file that brings it in; empty for a command.
    path: str = ""


class Facts(NamedTuple):
    repository: Repository
    steps: Sequence[Step] = ()
    edits: Sequence[Edit] = ()
    proposals: Sequence["Proposal"] = ()
    packages: Sequence[Package] = ()
    # The files that the proposals are said to change.
    files: Sequence[str] = ()


# What reads sentences and edits is imported only when there are some: most hooks see a command.
def facts_of(action: Action, repository: Repository) -> Facts:
    action = action.cleaned()
    cwd = action.cwd or repository.root
    steps = steps_of(action.command, cwd, powershell=action.powershell) if action.command else []
    proposals: list[Proposal] = []
    if action.text:
        from engram_py.guard.facts.sentences import commands_and_proposals

        commands, proposals = commands_and_proposals(action.text)
        steps += [step for command in commands for step in steps_of(command, cwd)]

    edits = list(map(_as_source, action.edits))
    edits += [edit for step in steps for edit in _edits_of(step, repository)]
    acts = proposals or not all(map(effects.only_looks, steps))
    if acts or not (action.text or steps):
        edits += [Edit(path) for path in action.files]

    packages = [Package(name) for step in steps for name in effects.packages_added(step)]
    for edit in edits:
        if edit.added and not in_store(edit.path):
            from engram_py.guard.facts.packages import packages_added

            packages += [Package(name, edit.path) for name in packages_added(edit)]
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


def _as_source(edit: Edit) -> Edit:
    if edit.added is None or edit.after is not None or edit.partial:
        return edit
    return Edit.between(edit.path, edit.removed, edit.added)


def _edits_of(step: Step, repository: Repository) -> Iterator[Edit]:
    """With what the step takes out of files that are there now."""
    moves = "mv" in (step.program, *step.operands[:1])  # a move keeps its lines
    overwritten = {step.locate(target) for target, appends in step.outputs if not appends}
    for edit in effects.edits_made(step, repository):
        if edit.deletes and not moves:
            yield deletion(repository, edit.path)
        elif edit.added is not None and repository.path(edit.path) in overwritten:
            yield Edit.between(edit.path, present_text(repository, edit.path), edit.added)
        else:
            yield _as_source(edit)
