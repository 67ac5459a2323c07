"""Commands that discard files, judged by what those files hold now."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise

from engram_py.actions.effects import is_build_output
from engram_py.actions.programs import words
from engram_py.actions.shell import UNKNOWN
from engram_py.actions.step import Step
from engram_py.git.command import ask_git, run_git, split_records
from engram_py.git.repository import Repository, worktree_holding
from engram_py.guard.rules.risk import Risk, destructive, loses_work, unchecked
from engram_py.model.errors import EngramError
from engram_py.text.lines import clip

_FROM_THE_ROOT = words(":/ :/. :/* :/** : :(top) :(top). :(top)*")
_VALUED = words("-b -B -s -e --source --exclude --orphan --conflict --pathspec-from-file")
_MOST_PATHS = 400
# Patterns for the two letters that `git status --porcelain` gives a file.
_EDITED = ".[MT]"
_UNCOMMITTED = f"{_EDITED}|[MAT] "
_UNTRACKED = "[?!]{2}"


def removal_risks(step: Step, paths: list[str], repository: Repository) -> Iterator[Risk]:
    """Yield a risk if deleting `paths` loses edits. Untracked files are often scratch: ignored."""
    inside = [step.inside(path, repository) for path in paths[:_MOST_PATHS]]
    present = [p for p in inside if p and ("*" in p or os.path.lexists(repository.path(p)))]
    if present and not step.remote:
        # A shell's * does not cross folders, as git's does.
        globs = [f":(glob){path}{below}" for path in present for below in ("", "/**")]
        yield from _losses(repository.root, globs, _EDITED, repository)


def discard_risks(step: Step, repository: Repository) -> Iterator[Risk]:
    verb = step.operands[0]
    start = step.arguments.index(verb)
    for option, folder in pairwise(step.arguments[:start]):
        if option == "-C":
            step = step._replace(cwd=step.locate(folder))
    step = step._replace(arguments=step.arguments[start:])
    pairs = pairwise(step.arguments)
    paths = [word for option, word in pairs if word[:1] not in "-" and option not in _VALUED]
    forced = step.has("-f", "--force")
    if verb == "worktree":
        if paths[:1] == ["remove"] and paths[1:] and forced and not step.remote:
            states = f"{_UNCOMMITTED}|{_UNTRACKED}"
            yield from _losses(step.locate(paths[1]), ["."], states, repository)
        return
    if _keeps_files(step, forced):
        return
    states = _UNCOMMITTED if verb == "rm" or step.has("-S", "--staged") else _EDITED
    if verb == "clean":
        states = _UNTRACKED
    elif verb == "checkout" and paths and _names_commit(step, paths[0], repository):
        states, paths = _UNCOMMITTED, paths[1:]
    if step.has("--pathspec-from-file"):
        paths = [UNKNOWN]
    # Exclusions alone stand for everything else.
    named = [path for path in paths if not path.startswith((":!", ":^", ":(exclude"))]
    if any(_is_everything(step, p, repository) for p in named) or (not named and (paths or forced)):
        yield destructive("work", f"git {verb} discards uncommitted work")
    elif paths and not step.remote:
        # What a variable or a substitution names is not known, so it may be any changed file.
        specs = [":/" if path.startswith("$") else path.replace("\\", "/") for path in paths]
        folder = repository.root if step.cwd.startswith("$") else step.cwd
        yield from _losses(folder, specs, states, repository, ignored=step.has("-x", "-X"))


def _is_everything(step: Step, path: str, repository: Repository) -> bool:
    inside = step.inside(path, repository)
    if inside is None:  # in a folder that is not ours, or not known, this may be the root
        inside = os.path.normpath(path)
    return path in _FROM_THE_ROOT or not inside.strip(".*/")


def _keeps_files(step: Step, forced: bool) -> bool:
    verb = step.arguments[0]
    if verb == "restore":
        return step.has("-S", "--staged") and not step.has("-W", "--worktree")
    if verb == "checkout":
        return step.has("-p", "--patch")
    only_ignored = step.has("-X") and len(step.operands) == 1
    return not forced or only_ignored or step.has("--cached", "--prefix")


def _names_commit(step: Step, word: str, repository: Repository) -> bool:
    """Whether checkout's first operand is a commit, and no path."""
    if "--" in step.arguments:
        return step.arguments.index(word) < step.arguments.index("--")
    if word == "." or "*" in word or word.startswith(":"):
        return False
    is_path = os.path.lexists(step.locate(word))
    return not is_path or bool(ask_git(repository, "rev-parse", "-q", "--verify", word))


def _losses(
    folder: str, paths: list[str], states: str, repository: Repository, ignored: bool = False
) -> Iterator[Risk]:
    # Git runs programs that a repository's settings name, so no other clone is asked.
    worktree = worktree_holding(repository, folder) if os.path.isabs(folder) else None
    if not worktree or not worktree.is_git or not os.path.isdir(folder):
        return
    options = ["--porcelain", "-z", "--no-renames", "-unormal" if _UNTRACKED in states else "-uno"]
    if ignored:
        options.append("--ignored")
    try:
        status = run_git(worktree, "-C", folder, "status", *options, "--", *paths[:_MOST_PATHS])
    except EngramError as error:
        yield unchecked(f"it may discard unsaved work, and {error.message}", pause=True)
        return
    lost = [
        record[3:]
        for record in split_records(status)
        if re.match(states, record)
        and not (re.match(_UNTRACKED, record) and is_build_output(os.path.dirname(record[3:])))
    ]
    if lost:
        yield loses_work(f"it discards unsaved work in {clip(', '.join(lost), 120)}")
