"""Risks in a command: known destructive ones, and those that its verb or its paths show."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from engram_py.actions import effects, programs
from engram_py.actions.programs import words
from engram_py.actions.step import FOUND, UNREAD, Step
from engram_py.actions.steps import may_run_another
from engram_py.git.repository import Repository
from engram_py.guard.rules.risk import Risk, destructive, needs_a_person
from engram_py.model import limits
from engram_py.model.memory import MEMORIES_DIR
from engram_py.text.lines import clip

_SCRATCH = ("/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "/dev/", "$TMPDIR", "$(mktemp)")
_CACHES = words("cache .cache caches deriveddata")
_DISCARDING = words("checkout restore checkout-index clean rm worktree")
_SQL = (
    r"(?is)\b(drop\s+(?:table|database|schema|column|keyspace|owned)|truncate\s+(?:table\s+)?[\w\"`]"
    r"|delete\s+from(?![^;]{0,2000}\bwhere\b)|update\s+\S+\s+set(?![^;]{0,2000}\bwhere\b)"
    r"|dropDatabase\(|\.drop\(\)|deleteMany\(\s*\{\s*\})"
)

_TASK_RUNNERS = words("gradle gradlew gradlew.bat sbt mill make just task rake gulp grunt")
_TEST_RUNNERS = words("jest mocha ava karma jasmine cypress playwright rspec phpunit behave")
_STATEFUL = words(
    """db database migrate s3 fs storage bucket volume volumes state data table dataset project
    stack cluster instance domain flyway liquibase secret secrets snapshot snapshots backup"""
)
_PUBLISHING = words("publish deploy release upload push")
# Rebuilt or restarted at no loss.
_EPHEMERAL = words("pod pods po job jobs cache caches artifacts build simulator simctl")


def command_risks(step: Step, repository: Repository) -> Iterator[Risk]:
    if step.program == UNREAD:
        limit = f"the limit of {limits.SCRIPT_WORDS:,} words"
        yield Risk("security", f"the script is over {limit}, and was not all read", stop=True)
    row = row_for(step)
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
        yield from guessed_risks(step)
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
    """Return why git could not restore the target; None if it could, or if it is disposable."""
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


class Row(NamedTuple):
    """A row of the table that a command matches."""

    category: str
    # What is at stake, where a person is needed.
    stake: str
    effect: str
    # The command's words that the row names.
    matched_words: list[str]

    def risks(self) -> Iterator[Risk]:
        if self.stake:
            command = clip(" ".join(self.matched_words), 60)
            yield needs_a_person(self.category, self.stake, f"`{command}` {self.effect}")
        elif self.effect:
            yield Risk(self.category, f"it {self.effect}")


def row_for(step: Step) -> Row | None:
    if not step.program or step.program in programs.READERS or effects.packages_added(step):
        return None
    said = [step.program, *step.operands]
    may_launch = step.program in programs.PACKAGE_MANAGERS or may_run_another(step)
    for start, word in enumerate(said[:8] if may_launch else said[:1]):
        name = word.lower().rpartition("/")[2].partition(".")[0]
        for heading, terms in _rows_about(name):
            if (matched_words := _matched(terms, said[start + 1 :], step)) is not None:
                kind, _, effect = heading.partition("]")
                category, _, stake = kind.removeprefix("[").partition(", ")
                return Row(category, stake, effect.strip(), [name, *matched_words])
    return None


def _matched(terms: list[str], operands: list[str], step: Step) -> list[str] | None:
    matched_words = []
    remaining = iter(operands)  # each word is sought after the one before it
    for term in terms:
        choices = term.lstrip("!^")
        if choices.startswith("-"):
            found = [option for option in choices.split("|") if step.has(option)]
            found += [word for word in step.arguments if _is_one_of(word, choices)]
        else:
            among = {"!": operands, "^": islice(remaining, 1)}.get(term[0], remaining)
            found = list(islice((word for word in among if _is_one_of(word.lower(), choices)), 1))
        if bool(found) == term.startswith("!"):
            return None
        matched_words += found[:1]
    return matched_words


def _is_one_of(word: str, choices: str) -> bool:
    globs = (choice.partition("*") for choice in choices.split("|"))
    return any(
        word.startswith(head) and word.endswith(tail) if star else word == head
        for head, star, tail in globs
    )


@lru_cache
def _rows_about(program: str) -> list[tuple[str, list[str]]]:
    """Return the heading and terms of each row about this program in command_risks.txt."""
    rows, heading = [], ""
    with open(os.path.splitext(__file__)[0] + ".txt", encoding="utf-8") as table:
        for line in table:
            if line.startswith("["):
                heading = line
            elif heading and line.strip() and _is_one_of(program, line.split()[0]):
                rows.append((heading, line.split()[1:]))
    return rows


def guessed_risks(step: Step) -> Iterator[Risk]:
    """Guess risks from the words of a command that is not in the table, such as `destroy`."""
    program = step.program
    changes_packages = program in programs.PACKAGE_MANAGERS and not (
        programs.ADDING.union(programs.REMOVING).isdisjoint(step.operands[:2])
    )
    handles_files = program in programs.FILE_MOVERS or program in programs.FILE_REMOVERS
    only_writes = program in programs.READERS or program.endswith(("-content", "-item", "-file"))
    if changes_packages or handles_files or only_writes or _is_about_code(step):
        return
    # Elsewhere a word in camel case is a name from the code, such as DeleteButton.
    joints = r"[-:_.]"
    if program in _TASK_RUNNERS or program in programs.PACKAGE_MANAGERS:
        joints += r"|(?<=[a-z])(?=[A-Z])"
    command = [word for word in (program, *step.subcommands[:4]) if set(word).isdisjoint(" /\\=")]
    said = {part.lower() for word in command for part in re.split(joints, word)}
    options = {a.lstrip("-").lower() for a in step.arguments if a.startswith("-")}
    destroys = said & programs.DESTROYING or options & {"destroy", "delete"}
    clears = said & _STATEFUL and said & programs.CLEARING
    loses_nothing = "plan" in said or (said & _EPHEMERAL and "all" not in options)
    if (destroys or clears) and not loses_nothing:
        name = clip(" ".join(command[:3]), 60)
        yield destructive("resource", f"`{name}` removes what git cannot restore")
    elif _PUBLISHING.intersection(step.operands[:2]):
        yield Risk("external", "it publishes or deploys")


def _is_about_code(step: Step) -> bool:
    """Whether the step runs tests or a generator, whose arguments only name code."""
    leading = [word.lower() for word in (step.program, *step.operands[:1])]
    if any("test" in word or word in _TEST_RUNNERS for word in leading):
        return True
    subcommands = step.operands[:2] if step.program in ("php", "ruby") else step.operands[:1]
    return any(word in ("g", "generate") or word.startswith("make:") for word in subcommands)
