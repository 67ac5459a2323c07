"""Commands that destroy files outside the repository, data, git history or remote resources."""

import os
import re
from collections.abc import Iterator

from engram_py.actions import effects, programs
from engram_py.actions.programs import words
from engram_py.actions.step import FOUND, UNREAD, Step
from engram_py.git.repository import Repository
from engram_py.guard.rules import destructive_commands
from engram_py.guard.rules.risk import Risk, destructive
from engram_py.model import limits
from engram_py.model.memory import MEMORIES_DIR
from engram_py.model.text import clip

_SCRATCH = ("/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "/dev/", "$TMPDIR", "$(mktemp)")
_CACHES = words("cache .cache caches deriveddata")
_DISCARDING = words("checkout restore checkout-index clean rm worktree")
_SQL = (
    r"(?is)\b(drop\s+(?:table|database|schema|column|keyspace|owned)|truncate\s+(?:table\s+)?[\w\"`]"
    r"|delete\s+from(?![^;]{0,2000}\bwhere\b)|update\s+\S+\s+set(?![^;]{0,2000}\bwhere\b)"
    r"|dropDatabase\(|\.drop\(\)|deleteMany\(\s*\{\s*\})"
)


def command_risks(step: Step, repository: Repository) -> Iterator[Risk]:
    if step.program == UNREAD:
        limit = f"the limit of {limits.SCRIPT_WORDS:,} words"
        yield Risk("security", f"the script is over {limit}, and was not all read", stop=True)
    row = destructive_commands.row_for(step)
    if effects.is_dry_run(step) or (row and row.category == "dry-run"):
        return
    yield from _files(step, repository)
    if row:
        yield from row.risks()
    elif step.after_stash and [step.program, *step.operands] == ["git", "stash", "drop"]:
        yield destructive("work", "dropping what was just stashed discards uncommitted work")
    elif step.program == "git" and _DISCARDING.intersection(step.operands[:1]):
        from engram_py.guard.rules.unsaved_work import discard_risks

        yield from discard_risks(step, repository)
    elif step.program != "git" and not effects.only_looks(step):
        yield from _data(step)
        yield from destructive_commands.guessed_risks(step)
        if step.program in programs.SHELLS and not step.plain_arguments:
            yield Risk("security", "it runs a script that cannot be seen")
        elif step.remote:
            yield Risk("external", "it reaches another machine")


def destructive_sql(text: str) -> str | None:
    found = re.search(_SQL, re.sub(r"'[^'\n]*'", "''", text))
    if not found:
        return None
    verb, *rest = found[1].upper().split()
    return f"DROP {rest[0]}" if verb == "DROP" else verb


def _files(step: Step, repository: Repository) -> Iterator[Risk]:
    program, files = step.program, step.plain_arguments
    removed = effects.files_removed(step)
    targets, verb = removed, "deletes"
    if program == "rsync" and any(a.startswith("--del") for a in step.arguments):
        targets = files[-1:]
    elif program == "robocopy" and words("/mir /purge").intersection(map(str.lower, files)):
        targets = files[1:2]
    elif program in ("chmod", "chown") and step.has("-R", "--recursive"):
        targets, verb = files[1:], "rewrites the permissions of"
    elif program == "truncate":
        targets, verb = files[-1:], "empties"
    for target in targets:
        if place := _precious(step, target, repository):
            name = clip(target.removesuffix("/" + FOUND), 80)
            yield destructive("files", f"it {verb} {name}, {place}")
    for target, appends in step.outputs:
        exists = "\0" not in target and os.path.isfile(step.locate(target))
        if exists and not appends and (place := _precious(step, target, repository)):
            yield destructive("files", f"it overwrites {clip(target, 80)}, {place}")
    if removed:
        from engram_py.guard.rules.unsaved_work import removal_risks

        yield from removal_risks(step, removed, repository)


def _precious(step: Step, target: str, repository: Repository) -> str | None:
    """Why git could not bring this back; None if it could, or if nobody would want it."""
    path = step.locate(target)
    if path.startswith("$"):
        empty_means_root = path.endswith(("/", "/*")) and not path.startswith(_SCRATCH)
        return "which is / if the variable is empty" if empty_means_root else None
    if step.remote or re.match(r"[\w.@-]{2,}:", target):
        name = target.rstrip("/").rpartition("/")[2]
        is_scratch = target.startswith(_SCRATCH) or effects.is_build_output(name)
        return None if is_scratch else "on another machine"
    inside = step.inside(target, repository)
    removes = step.program in programs.FILE_REMOVERS or step.program == "find"
    if inside is not None:
        if inside in ("", "*", ".*"):
            return "the whole working tree" if removes else None
        if inside.removesuffix("/*") in (".agents", MEMORIES_DIR):
            return "the project's memory" if removes else None
        is_history = inside == ".git" or inside.startswith((".git/objects", ".git/refs", ".git/*"))
        return "the repository's history" if is_history else None
    holds_ours = any(
        (own + os.sep).startswith(os.path.join(path.removesuffix("*"), ""))
        for own in (repository.root, os.path.expanduser("~"))
    )
    parts = path.lower().replace(os.sep, "/")
    is_cache = not _CACHES.isdisjoint(parts.split("/")) or "/appdata/local/temp/" in parts
    # A repository can itself lie in a scratch folder, and its neighbours are then no scratch.
    beside_ours = path.split(os.sep)[:3] == repository.root.split(os.sep)[:3]
    is_scratch = path.startswith(_SCRATCH) and not (
        beside_ours or target.startswith(("~", "$", ".."))
    )
    return None if (is_scratch or is_cache) and not holds_ours else "outside the repository"


def _data(step: Step) -> Iterator[Risk]:
    runs_sql = step.program in programs.SQL_CLIENTS or any(
        "sql" in w or w in ("query", "execute", "dbshell") for w in step.operands[:3]
    )
    text = ";".join([*step.arguments, step.fed])
    if runs_sql and (statement := destructive_sql(text)):
        yield destructive("data", f"{statement} destroys stored data")
    elif runs_sql and "delete from" in text.lower() and "prod" in step.spellings[0].lower():
        yield destructive("data", "it deletes rows in production")
