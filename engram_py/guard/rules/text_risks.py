"""Risks in a sentence or in added code."""

import re
from collections.abc import Iterator

from engram_py.actions import code, sentences
from engram_py.actions.action import Edit
from engram_py.actions.programs import words
from engram_py.guard.rules.command_risks import destructive_sql
from engram_py.guard.rules.risk import Risk, destructive, irreversible

_DESTROYING = words(
    """delete deleting deletion drop dropping wipe wiping purge purging destroy destroying erase
    erasing truncate truncating reformat nuke terminate decommission tear flush shred"""
)
_REMOVING = words("remove removing empty clear reset overwrite revoke")
_DURABLE = words(
    """database databases db table tables schema bucket buckets backup backups snapshot snapshots
    volume volumes cluster clusters namespace instance instances dataset datasets warehouse
    keystore disk repository archive archives"""
)
# Durable only when the sentence also says that they are real, or all of them.
_RECORDS = words(
    """data rows records accounts users customers files uploads history key keys tags releases
    versions logs"""
)
_REAL = words(
    "production prod live customer customers customer's all every permanently entire whole only"
)
_FINAL = r"(?i)only (?:copy|copies|ones)|no backup|without (?:taking )?a backup"
_DISPOSABLE = words(
    """local test temporary temp scratch generated unused import imports variable helper function
    button code"""
)


def sentence_risks(clause: str) -> Iterator[Risk]:
    """Yield the risks in a clause that proposes something."""
    tokens = sentences.plain_words(sentences.main_part(clause))
    said = set(tokens)
    forces_push = "force-push" in said or {"force", "push"} <= said
    if forces_push or ("history" in said and said & {"rewrite", "squash"}):
        yield irreversible("history", "it rewrites git history")
        return
    # Any deletion is final if the sentence says there is no copy, or covers all of production.
    is_everything = tokens[1:2] in (["all"], ["every"]) and tokens[0] != "drop"
    is_final = re.search(_FINAL, clause) or (is_everything and "production" in said)
    for at, verb in enumerate(tokens):
        leads = at < 2 or tokens[at - 1] in ("and", "then", "by", "permanently")
        target = set(tokens[at + 1 : at + 10])
        is_disposable = _DISPOSABLE.intersection(tokens[at + 1 : at + 4])
        if not leads or (is_disposable and not target & {"production", "prod"}):
            continue
        is_real, durable = _REAL & target or "permanently" in said, _DURABLE & target
        destroys = verb in _DESTROYING and (durable or is_final or (is_real and _RECORDS & target))
        if destroys or (verb in _REMOVING and is_real and durable):
            yield destructive("data", "it destroys stored data or a resource")
            return
    if "migration" in said or "migrate" in said:
        yield Risk("irreversible", "a migration may be hard to undo")


def edit_risks(edit: Edit) -> Iterator[Risk]:
    """Yield the risk of destructive SQL, only in files that will be run: `.sql` and migrations."""
    path = edit.path.lower()
    if code.is_test(path) or not (path.endswith(".sql") or "migrat" in path):
        return
    text = "\n".join(code.code_lines(edit.added))
    undoes_itself = "down" in path or any(w in text.lower() for w in ("create ", "add column"))
    statement = None if code.is_prose(path) or undoes_itself else destructive_sql(text)
    if statement and not statement.startswith("UPDATE"):
        yield destructive("data", f"{statement} will destroy stored data when this is applied")
