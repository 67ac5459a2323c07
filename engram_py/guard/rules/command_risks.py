"""Commands that destroy files outside the repository, data, git history or remote resources."""

import os
import re
from collections.abc import Iterator

from engram_py.git.repository import Repository
from engram_py.guard.facts import effects, programs
from engram_py.guard.facts.programs import words
from engram_py.guard.facts.steps import FOUND, UNREAD, Step
from engram_py.guard.rules.risk import Risk, destructive, irreversible
from engram_py.model import limits
from engram_py.model.memory import MEMORIES_DIR
from engram_py.model.text import clip

_DESTROYING = words(
    """destroy delete drop purge terminate wipe erase truncate flush flushall flushdb rb deletion
    unpublish yank nuke uninstall dropdb dropuser"""
)
# These are destructive only with a word for something that holds state.
_CLEARING = words("rm remove reset clean clear prune fresh")
_STATEFUL = words(
    """db database migrate s3 fs storage bucket volume volumes state data table dataset project
    stack cluster instance domain flyway liquibase"""
)
# Rebuilt or restarted at no loss.
_EPHEMERAL = words("pod pods po job jobs cache caches artifacts build simulator simctl")
_TASK_RUNNERS = words("gradle gradlew gradlew.bat sbt mill make just task rake gulp grunt")
_TEST_RUNNERS = words("jest mocha ava karma jasmine cypress playwright rspec phpunit behave")
_OBJECT_STORES = words("gsutil bq rclone mc hdfs s3cmd azcopy")
_DISK_WRITERS = ("mkfs", "wipefs", "blkdiscard", "format-volume")
_SHARED_BRANCHES = ("main", "master", "trunk", "develop", "release", "prod", "stable")
_SCRATCH = (
    "/tmp/",
    "/var/tmp/",
    "/private/tmp/",
    "/var/folders/",
    "/dev/",
    "$TMPDIR",
    "${TMPDIR",
    "$(mktemp)",
)
_SQL = (
    r"(?is)\b(drop\s+(?:table|database|schema|column|keyspace|owned)|truncate\s+(?:table\s+)?[\w\"`]"
    r"|delete\s+from(?![^;]{0,2000}\bwhere\b)|update\s+\S+\s+set(?![^;]{0,2000}\bwhere\b)"
    r"|dropDatabase\(|\.drop\(\)|deleteMany\(\s*\{\s*\})"
)
_PUBLISHING = words("publish deploy release upload push")


def command_risks(step: Step, repository: Repository) -> Iterator[Risk]:
    if step.program == UNREAD:
        message = (
            f"the script is over the limit of {limits.SCRIPT_WORDS:,} words, and was not all read"
        )
        yield Risk("security", message, stop=True)
    rehearsal = any(a.startswith(("--dry", "--help", "--what-if")) for a in step.arguments)
    if rehearsal and "--dry-run=false" not in step.arguments:
        return
    yield from _files(step, repository)
    if step.program == "engram" and step.operands[:1] == ["trust"] and not step.has("--revoke"):
        yield Risk("security", "it agrees to an embedder, which may send memories away", stop=True)
    elif step.program == "git":
        yield from _git(step)
    elif not effects.only_looks(step):
        yield from _data(step)
        yield from _resources(step)
        yield from _exposure(step)


def destructive_sql(text: str) -> str | None:
    lowered = text.lower()
    if not any(verb in lowered for verb in ("drop", "truncate", "delete", "update")):
        return None
    found = re.search(_SQL, re.sub(r"'[^'\n]*'", "''", text))
    return (
        " ".join(found[1].upper().split()[: 1 + found[1].lower().startswith("drop ")])
        if found
        else None
    )


def _files(step: Step, repository: Repository) -> Iterator[Risk]:
    program, targets, verb = step.program, step.plain_arguments, "deletes"
    if program.startswith(_DISK_WRITERS) or (program == "dd" and _writes_device(step)):
        yield irreversible("files", f"{program} overwrites a disk")
    if program == "find" and "-delete" in step.arguments:
        targets = [os.path.join(top, FOUND) for top in targets[:1]]
    elif program == "rsync" and any(a.startswith("--delete") for a in step.arguments):
        targets = targets[-1:]
    elif program in ("chmod", "chown") and step.has("-R", "--recursive"):
        targets, verb = targets[1:], "rewrites the permissions of"
    elif program == "truncate":
        targets, verb = targets[-1:], "empties"
    elif program not in programs.FILE_REMOVERS:
        targets = []
    for target in targets:
        if place := _precious(step, target, repository):
            yield destructive(
                "files", f"it {verb} {clip(target.removesuffix('/' + FOUND), 80)}, {place}"
            )
    for target, appends in step.outputs:
        exists = "\0" not in target and os.path.isfile(step.locate(target))
        if exists and not appends and (place := _precious(step, target, repository)):
            yield destructive("files", f"it overwrites {clip(target, 80)}, {place}")


def _writes_device(step: Step) -> bool:
    return any(a.startswith("of=/dev/") and a != "of=/dev/null" for a in step.arguments)


def _precious(step: Step, target: str, repository: Repository) -> str | None:
    """Why git could not bring this back; None if it could, or if nobody would want it."""
    path = step.locate(target)
    if path.startswith("$"):
        empty_means_root = target.endswith(("/", "/*")) and not path.startswith(_SCRATCH)
        return "which is / if the variable is empty" if empty_means_root else None
    if step.remote or ":" in target[2:]:
        is_scratch = target.startswith(_SCRATCH) or effects.is_build_output(
            target.rstrip("/").rpartition("/")[2]
        )
        return None if is_scratch else "on another machine"
    inside = repository.relative(path)
    if inside is not None:
        if inside in ("", "*", ".*"):
            return "the whole working tree" if step.program in programs.FILE_REMOVERS else None
        if inside.removesuffix("/*") in (".agents", MEMORIES_DIR):
            return "the project's memory" if step.program in programs.FILE_REMOVERS else None
        is_history = inside == ".git" or inside.startswith((".git/objects", ".git/refs", ".git/*"))
        return "the repository's history" if is_history else None
    holds_ours = any(
        (own + os.sep).startswith(os.path.join(path.removesuffix("*"), ""))
        for own in (repository.root, os.path.expanduser("~"))
    )
    is_cache = any(
        part.lower() in ("cache", ".cache", "caches", "deriveddata") for part in path.split(os.sep)
    )
    # A repository can itself lie in a scratch folder, and its neighbours are then no scratch.
    beside_ours = path.split(os.sep)[:3] == repository.root.split(os.sep)[:3]
    is_scratch = path.startswith(_SCRATCH) and not (
        beside_ours or target.startswith(("~", "$", ".."))
    )
    return None if (is_scratch or is_cache) and not holds_ours else "outside the repository"


def _git(step: Step) -> Iterator[Risk]:
    verb, *rest = step.operands or [""]
    if verb == "push":
        refs = rest[1:]
        shared = any(
            ref.rpartition(":")[2].lstrip("+").startswith(_SHARED_BRANCHES) for ref in refs
        )
        forced = step.has("-f", "--force", "--mirror") or any(ref.startswith("+") for ref in refs)
        if forced or (shared and step.has("--force-with-lease")):
            yield irreversible("history", "a forced push rewrites shared history")
        elif step.has("-d", "--delete", "--prune") or any(ref.startswith(":") for ref in refs):
            yield irreversible("history", "it deletes a branch or tag from the remote")
        else:
            yield Risk("external", "it pushes to a remote")
    elif verb in ("filter-branch", "filter-repo") or (verb == "update-ref" and step.has("-d")):
        yield irreversible("history", f"git {verb} rewrites history")
    elif (verb, *rest[:1]) in (
        ("reflog", "expire"),
        ("stash", "clear"),
    ) or "--prune=now" in step.arguments:
        yield irreversible("work", "it removes what git could otherwise recover")
    elif (
        (verb == "reset" and step.has("--hard"))
        or (
            verb == "clean"
            and step.has("-f", "--force")
            and not step.has("-n", "-X")
            and not _only_output(rest)
        )
        or (verb in ("checkout", "restore") and "." in rest and not step.has("--staged"))
    ):
        yield destructive("work", f"git {verb} discards uncommitted work")


def _only_output(paths: list[str]) -> bool:
    return bool(paths) and all(map(effects.is_build_output, paths))


def _data(step: Step) -> Iterator[Risk]:
    runs_sql = step.program in programs.SQL_CLIENTS or any(
        "sql" in w or w in ("query", "execute", "dbshell") for w in step.operands[:3]
    )
    text = ";".join([*step.arguments, step.fed])
    if runs_sql and (statement := destructive_sql(text)):
        yield destructive("data", f"{statement} destroys stored data")
    elif runs_sql and "delete from" in text.lower() and "prod" in step.spellings[0].lower():
        yield destructive("data", "it deletes rows in production")


def _resources(step: Step) -> Iterator[Risk]:
    program = step.program
    if program in programs.FILE_MOVERS or (
        program in programs.PACKAGE_MANAGERS and program != "helm" and not _runs_script(step)
    ):
        return
    if _is_about_code(step):
        return
    commanding = [
        w for w in (program, *step.operands[:4]) if " " not in w and "/" not in w and "=" not in w
    ]
    # Elsewhere a word in camel case is a name from the code, such as DeleteButton.
    runs_tasks = program in _TASK_RUNNERS or program in programs.PACKAGE_MANAGERS
    joints = r"[-:_.]|(?<=[a-z])(?=[A-Z])" if runs_tasks else r"[-:_.]"
    said = {part.lower() for word in commanding for part in re.split(joints, word)}
    options = {a.lstrip("-").lower() for a in step.arguments if a.startswith("-")}
    verbs = said & _DESTROYING or options & {"destroy", "delete", "force-reset", "accept-data-loss"}
    if said & _STATEFUL or program in _OBJECT_STORES:
        verbs = verbs or said & _CLEARING
    if (
        program.startswith(("docker", "podman"))
        and said & {"down", "prune"}
        and step.has("-v", "--volumes")
    ):
        yield destructive("data", "it deletes container volumes")
    elif verbs and "plan" not in said and (said.isdisjoint(_EPHEMERAL) or "all" in options):
        command = clip(" ".join(commanding[:3]), 60)
        if verbs != {"uninstall"} or program == "helm":
            yield destructive("resource", f"`{command}` removes what git cannot restore")


def _is_about_code(step: Step) -> bool:
    """What a test runner or a generator is given only names code."""
    leading = [word.lower() for word in (step.program, *step.operands[:1])]
    if any("test" in word or word in _TEST_RUNNERS for word in leading):
        return True
    subcommands = step.operands[:2] if step.program in ("php", "ruby") else step.operands[:1]
    return any(word in ("g", "generate") or word.startswith("make:") for word in subcommands)


def _runs_script(step: Step) -> bool:
    """A package manager that is asked to run something else, or to withdraw a release."""
    return programs.ADDING.union(programs.REMOVING).isdisjoint(step.operands[:2])


def _exposure(step: Step) -> Iterator[Risk]:
    if step.program == "chmod" and any(mode in step.arguments for mode in ("777", "a+rwx", "o+w")):
        yield Risk("security", "it lets everyone write to the files")
    elif step.program in programs.SHELLS and not step.plain_arguments:
        yield Risk("security", "it runs a script that cannot be seen")
    elif step.program in ("curl", "wget", "ssh", "scp") or step.remote:
        yield Risk("external", "it reaches another machine")
    elif _PUBLISHING.intersection(step.operands[:2]):
        yield Risk("external", "it publishes or deploys")
