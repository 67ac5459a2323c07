"""What a command does to files and packages: what it writes, deletes, reads and adds."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from typing import TYPE_CHECKING

from engram_py.actions import programs
from engram_py.actions.action import Edit
from engram_py.actions.shell import echoed
from engram_py.actions.step import Step
from engram_py.actions.steps import found_by
from engram_py.git.repository import Repository

if TYPE_CHECKING:
    from engram_py.actions.step import Step
    from engram_py.git.repository import Repository

_PACKAGE_OPTIONS = programs.words(
    """-c -e -i -t -n -f -F -G --requirement --constraint --editable --index-url --target
    --extra-index-url --registry --group --features --namespace --values --version --filter --set
    --python --path --git"""
)
_CONTAINER_SWITCHES = programs.words(
    """--rm --detach --interactive --tty --init --privileged --read-only --quiet --publish-all
    --no-healthcheck --oom-kill-disable --sig-proxy --all-tags --replace"""
)
_ONLY_ASKING = programs.words("--help --list --describe --syntax-check")
_CHANGING = programs.DESTROYING | programs.CLEARING | programs.REMOVING | {"sync", "deploy"}
_DRY_RUN = programs.words("--dry --dry-run --dryrun --what-if -whatif --pretend --simulate --noop")
_SUBSTITUTION = r"(?<![a-zA-Z])s([^\w\s\\])((?:\\.|(?!\1).)*+)\1((?:\\[\s\S]|(?!\1).)*+)\1"
_INSERTION = r"(?s)(?:\d+|\$|/[^/]*/) ?[aic][\\ ]?\s*(.+)"
_DELETION = r"(?:^|;) */((?:\\.|[^/\\])++)/ ?d"

# Searches such as grep are left out: they pass over many files that nobody is about to change.
_VIEWERS = (
    *("cat", "tac", "nl", "bat", "batcat", "head", "tail", "less", "more", "view"),
    *("sed", "gsed", "awk", "gawk", "get-content", "gc", "type"),
)
_MOST_FILES = 20


def is_dry_run(step: Step) -> bool:
    for argument in step.arguments:
        name, _, value = argument.lower().replace(":", "=").partition("=")
        if name in _DRY_RUN and value not in ("false", "$false", "none", "0"):
            return True
    return "--help" in step.arguments


def only_looks(step: Step) -> bool:
    """Whether the step only reads, searches, lints, stages or commits. Ignores redirections."""
    program, operands = step.program, step.operands
    if files_removed(step) or _edits_in_place(step):
        return False
    if program in ("", "engram") or program in programs.READERS or program in programs.CHECKERS:
        return True
    if program.endswith(("lint", "fmt")) or step.arguments[-1:] == ["--version"]:
        return True
    if not _ONLY_ASKING.isdisjoint(step.arguments):
        return True
    if program in programs.SQL_CLIENTS:
        return _only_queries(step)
    if program == "git":
        return not step.has("--no-verify") and programs.GIT_ACTING.isdisjoint(operands[:1])
    if program in programs.FILE_MOVERS or program in _CHANGING or packages_added(step):
        return False
    # The first verb decides: what follows it is a name, even if that is `audit` or `list`.
    for word in _possible_verbs(step):
        parts = word.replace(":", "-").split("-")
        if parts[0] in programs.LOOKING_SUBCOMMANDS:
            return True
        if _CHANGING.intersection(parts):
            return False
    return False


def _possible_verbs(step: Step) -> list[str]:
    if step.program in programs.CLOUD_TOOLS:
        return [word for word in step.subcommands[1:] if word != "logs"]
    leading = list(takewhile(str.isalpha, step.arguments))  # as in `job queue list`
    return leading if leading[-1:] in (["list"], ["show"], ["describe"]) else step.subcommands[:2]


def _only_queries(step: Step) -> bool:
    scripts = [text for text in (*step.arguments, step.fed) if " " in text]
    statements = [part.split() for text in scripts for part in text.split(";")]
    openings = {statement[0].lower() for statement in statements if statement}
    return bool(openings) and openings <= {"select", "show", "describe", "explain"}


def packages_added(step: Step) -> list[str]:
    if step.program in ("docker", "podman"):
        return _image(step)
    if step.program not in programs.PACKAGE_MANAGERS:
        return []
    # Further on it is `yarn workspace web add`, but not `dotnet ef database update`.
    leading = step.operands[:2] + [word for word in step.operands[2:3] if word != "update"]
    verb = next((word for word in leading if word in programs.ADDING), None)
    if verb is None or (verb == "get" and step.program != "go"):
        return []
    after = step.arguments[step.arguments.index(verb) + 1 :]
    valued = _PACKAGE_OPTIONS | ({"-r"} if step.program in ("pip", "uv", "pipenv") else set())
    operands = [word for before, word in pairwise(["", *after]) if before not in valued]
    named = [word for word in operands if not word.startswith(("-", ".", "/", "$"))]
    return [name for word in named if word != "package" and (name := package_name(word))]


def _image(step: Step) -> list[str]:
    verb = next((word for word in step.operands[:2] if word not in ("container", "image")), "")
    if verb not in ("run", "pull"):
        return []
    for before, word in pairwise(step.arguments[step.arguments.index(verb) :]):
        if not word.startswith("-") and not _takes_value(before):
            return [package_name(word)]
    return []


def _takes_value(option: str) -> bool:
    """Whether a container option takes a value. Nearly all do, so the switches are listed."""
    if option.startswith("--"):
        return "=" not in option and option not in _CONTAINER_SWITCHES
    return option.startswith("-") and len(option[1:].lstrip("ditPq")) == 1


def package_name(requirement: str) -> str:
    """Return the requirement's name, without extras or a version."""
    name = requirement.strip().rpartition("://")[2]
    for separator in "[<>=!~^; :":
        name = name.partition(separator)[0]
    return (name[:1] + name[1:].partition("@")[0]).lower()


def files_removed(step: Step) -> list[str]:
    if step.program == "find" and "-delete" in step.arguments:
        return found_by(step.arguments)
    return step.plain_arguments if step.program in programs.FILE_REMOVERS else []


def edits_made(step: Step, repository: Repository) -> Iterator[Edit]:
    if step.remote:
        return
    for edit in _edits_as_typed(step):
        inside = step.inside(edit.path, repository)
        path = step.locate(edit.path) if inside is None else inside or "."
        if not edit.path.startswith("/dev/") and edit.path not in ("$null", "nul", "NUL"):
            yield edit._replace(path=path)


def _edits_as_typed(step: Step) -> Iterator[Edit]:
    printed = echoed(step.arguments) if step.program in ("echo", "printf") else step.fed or None
    if step.program in ("", ":", "true"):
        printed = ""
    yield from (Edit(target, printed) for target, _ in step.outputs)
    if is_dry_run(step):
        return
    if step.program == "git" and step.operands[:1] in (["rm"], ["mv"]):
        step = step._replace(program=step.operands[0], arguments=step.operands[1:])
    program, files = step.program, step.plain_arguments
    yield from (Edit(file, deletes=True) for file in files_removed(step))
    if program == "tee":
        yield from (Edit(file, printed) for file in files)
    elif _edits_in_place(step):
        yield from _edits_by_script(step)
    elif program in programs.FILE_MOVERS and len(files) > 1 and ":" not in files[-1][2:]:
        *sources, target = files
        if target.endswith(("/", "\\")) or os.path.isdir(step.locate(target)):
            names = (os.path.basename(step.locate(source)) for source in sources)
            yield from (Edit(os.path.join(target, name)) for name in names)
        else:
            yield Edit(target)
        yield from (Edit(source, deletes=True) for source in sources if program == "mv")
    elif program == "truncate":
        yield from (
            Edit(file, "" if "0" in files or "-s0" in step.arguments else None)
            for file in files[-1:]
        )
    elif program == "git":
        yield from map(Edit, _taken_from_a_commit(step))


def _taken_from_a_commit(step: Step) -> list[str]:
    """Return the files that `git checkout` or `restore` takes from a commit other than HEAD.

    Going back to HEAD only undoes an edit.
    """
    verb, *words = step.operands or [""]
    typed = " ".join(["", *step.arguments])
    source = ""
    if verb == "checkout" and words and not step.has("-b", "-B", "--orphan"):
        is_file = f" -- {words[0]}" in typed or os.path.exists(step.locate(words[0]))
        source = "" if is_file else words[0]
    elif verb == "restore" and (given := re.search(r" (?:-s ?|--source[ =])(\S+)", typed)):
        source = given[1]
    return [] if source in ("", "HEAD", "@") else [word for word in words if word != source]


def _edits_in_place(step: Step) -> bool:
    return step.program in ("sed", "gsed", "perl", "yq") and any(
        re.match(r"-[0-9Eanprsuwz]*i|--in-?place", argument) for argument in step.arguments
    )


def _edits_by_script(step: Step) -> Iterator[Edit]:
    given = [word for word in step.plain_arguments if word not in ("e", "eval")]
    options = ("-e", "-pe", "--expression")
    scripts = [word for option, word in pairwise(step.arguments) if option in options] or given[:1]
    added, removed = [], []
    for script in scripts:
        if step.program == "yq":
            added.append(script)
        elif inserted := re.match(_INSERTION, script):
            added.append(inserted[1])
        else:
            removed += re.findall(_DELETION, script)
            for _, old, new in re.findall(_SUBSTITUTION, script):
                removed.append(old.removeprefix("^").removesuffix("$"))
                added.append(new.replace("&", removed[-1][:200]) if "\\&" not in new else new)
    for file in given:
        if file not in scripts:
            yield Edit(file, _literal(added) if added or removed else None, _literal(removed))


def _literal(patterns: list[str]) -> str:
    return re.sub(r"\\(\W)", r"\1", "\n".join(patterns).replace("\\n", "\n"))


def is_build_output(path: str) -> bool:
    parts = path.lower().split("/")
    hidden_cache = parts[0].startswith(".") and parts[0] not in (".", ".git", ".github", ".agents")
    return hidden_cache or not programs.BUILD_OUTPUT.isdisjoint(parts)


def files_read(command: str, cwd: str, repository: Repository) -> list[str]:
    """Return the existing files that the command displays, in order, from the repository's root."""
    # Most commands name no viewer, and need not pay for importing the parser.
    if set(re.findall(r"[a-z]+(?:-content)?", command.lower())).isdisjoint(_VIEWERS):
        return []
    from engram_py.actions.steps import steps_of

    steps = filter(_shows_files, steps_of(command, cwd or repository.root))
    inside = (repository.relative(file) for step in steps for file in _files(step))
    return list(dict.fromkeys(filter(None, inside)))[:_MOST_FILES]


def _shows_files(step: Step) -> bool:
    if step.program not in _VIEWERS or step.remote:
        return False
    return not (step.program.endswith("sed") and _edits_in_place(step))


def _files(step: Step) -> Iterator[str]:
    """Yield the arguments that are files on disk, which leaves out counts and scripts."""
    for argument in (*step.plain_arguments, *step.inputs):
        # PowerShell lists files with commas.
        for name in dict.fromkeys([argument, *argument.split(",")]):
            path = step.locate(name)
            if not os.path.isabs(path):
                continue
            if os.path.isfile(path):
                yield path
            elif "*" in name and "\0" not in path:
                from glob import iglob

                yield from sorted(filter(os.path.isfile, islice(iglob(path), _MOST_FILES)))
