"""Commands that discard files, judged by what those files hold now."""

import os
from collections.abc import Callable, Iterator
from itertools import pairwise

from engram_py.git.repository import Repository, worktree_holding
from engram_py.guard.facts.effects import is_build_output
from engram_py.guard.facts.programs import words
from engram_py.guard.facts.steps import Step
from engram_py.guard.rules.risk import Risk, destructive, loses_work
from engram_py.model.text import clip

_EVERYTHING = words(". * ** :/ :/. :/* : :(top) ./* **/*")
_VALUED = words("-b -B -s -e --source --exclude --orphan --conflict")
_MOST_PATHS = 200


# Each takes the two letters that `git status --porcelain` gives a file.
def _is_edited(state: str) -> bool:
    return state[1] in "MT"


def _is_uncommitted(state: str) -> bool:
    return _is_edited(state) or state in ("M ", "A ", "T ")


def _is_untracked(state: str) -> bool:
    return state in ("??", "!!")


def _is_unsaved(state: str) -> bool:
    return _is_uncommitted(state) or _is_untracked(state)


def removal_risks(step: Step, paths: list[str], repository: Repository) -> Iterator[Risk]:
    """Agents delete their own scratch files all day, so only edits to tracked files count."""
    inside = [step.inside(path, repository) for path in paths[:_MOST_PATHS]]
    present = [p for p in inside if p and ("*" in p or os.path.lexists(repository.path(p)))]
    if present and not step.remote:
        # A shell's * does not cross folders, as git's does.
        globs = [f":(glob){path}{below}" for path in present for below in ("", "/**")]
        yield from _losses(repository.root, globs, _is_edited, repository)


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
            yield from _losses(step.locate(paths[1]), ["."], _is_unsaved, repository)
        return
    if _keeps_files(step, forced):
        return
    is_lost = _is_uncommitted if verb == "rm" or step.has("-S", "--staged") else _is_edited
    if verb == "clean":
        is_lost = _is_untracked
    elif verb == "checkout" and paths and _names_commit(step, paths[0], repository):
        is_lost, paths = _is_uncommitted, paths[1:]
    # Exclusions alone stand for everything else.
    named = [path for path in paths if not path.startswith((":!", ":^", ":(exclude"))]
    is_whole = any(p in _EVERYTHING or step.inside(p, repository) == "" for p in named)
    if is_whole or (not named and (paths or forced)):
        yield destructive("work", f"git {verb} discards uncommitted work")
    elif paths and not step.remote:
        # What a substitution names is not known, so it may be any changed file.
        specs = ["." if path.startswith("$") else path.replace("\\", "/") for path in paths]
        yield from _losses(step.cwd, specs, is_lost, repository, ignored=step.has("-x", "-X"))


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
    if word in _EVERYTHING or "*" in word or word.startswith(":"):
        return False
    if not os.path.lexists(step.locate(word)):
        return True
    from engram_py.git.command import ask_git

    return bool(ask_git(repository, "rev-parse", "-q", "--verify", word))


def _losses(
    folder: str,
    paths: list[str],
    is_lost: Callable[[str], bool],
    repository: Repository,
    ignored: bool = False,
) -> Iterator[Risk]:
    # Git runs programs that a repository's settings name, so no other clone is asked.
    worktree = worktree_holding(repository, folder) if os.path.isabs(folder) else None
    if not worktree:
        return
    from engram_py.git.command import ask_git, split_records

    options = ["--porcelain", "-z", "--no-renames", "-unormal" if is_lost("??") else "-uno"]
    if ignored:
        options.append("--ignored")
    status = ask_git(worktree, "-C", folder, "status", *options, "--", *paths[: 2 * _MOST_PATHS])
    lost = [
        record[3:]
        for record in split_records(status)
        if is_lost(record[:2])
        and not (_is_untracked(record[:2]) and is_build_output(os.path.dirname(record[3:])))
    ]
    if lost:
        yield loses_work(f"it discards unsaved work in {clip(', '.join(lost), 120)}")
