"""What a step does: whether it only looks, the packages that it adds, the files that it writes."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from engram_py.git.repository import Repository
from engram_py.guard.facts import programs
from engram_py.guard.facts.action import Edit
from engram_py.guard.facts.steps import Step, echoed, found_by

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


def only_looks(step: Step) -> bool:
    """Reading, searching, linting, staging and committing. Files written are judged apart."""
    program, operands = step.program, step.operands
    if not program or program in programs.READERS or program == "engram":
        return True
    if program in programs.CHECKERS or program.endswith(("lint", "fmt")):
        return True
    if not _ONLY_ASKING.isdisjoint(step.arguments) or step.arguments[-1:] == ["--version"]:
        return True
    if program in programs.SQL_CLIENTS and _only_queries(step):
        return True
    if program == "git":
        skips_hooks = "--no-verify" in step.arguments
        return not skips_hooks and (not operands or operands[0] not in programs.GIT_ACTING)
    if program in programs.FILE_REMOVERS or packages_added(step):
        return program in programs.FILE_REMOVERS and not step.remote
    if program in programs.PACKAGE_MANAGERS and programs.REMOVING.intersection(operands[:2]):
        return True
    # What follows a long option is more likely its value than a subcommand.
    values = {word for before, word in pairwise(step.arguments) if before.startswith("--")}
    subcommands = [word for word in operands[:2] if word == operands[0] or word not in values]
    # Cloud tools put their verb last, after any number of nouns.
    nouns_then_verb = list(takewhile(lambda word: word.isalpha(), step.arguments))
    if "delete" not in nouns_then_verb:  # after that verb, `list` is something's name
        subcommands += {"list", "show", "describe"}.intersection(nouns_then_verb[-1:])
    verbs = (word.replace(":", "-").partition("-")[0] for word in subcommands)
    return program not in programs.FILE_MOVERS and any(
        verb in programs.LOOKING_SUBCOMMANDS for verb in verbs
    )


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
    verb = next((word for word in step.operands[:3] if word in programs.ADDING), None)
    if verb is None or (verb == "get" and step.program != "go"):
        return []
    after = step.arguments[step.arguments.index(verb) + 1 :]
    valued = _PACKAGE_OPTIONS | ({"-r"} if step.program in ("pip", "uv", "pipenv") else set())
    named = [
        word
        for before, word in zip(["", *after], after, strict=False)
        if not word.startswith(("-", ".", "/", "$")) and before not in valued
    ]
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
    """Nearly all of a container's options do, so it is the switches that are listed."""
    if option.startswith("--"):
        return "=" not in option and option not in _CONTAINER_SWITCHES
    return option.startswith("-") and len(option[1:].lstrip("ditPq")) == 1


def package_name(requirement: str) -> str:
    """Without extras or a version."""
    name = requirement.strip().rpartition("://")[2]
    for separator in "[<>=!~^; :":
        name = name.partition(separator)[0]
    return (name[:1] + name[1:].partition("@")[0]).lower()


def edits_made(step: Step, repository: Repository) -> Iterator[Edit]:
    if step.remote:
        return

    def placed(path: str) -> str:
        absolute = step.locate(path)
        inside = None if absolute.startswith("$") else repository.relative(absolute)
        return absolute if inside is None else inside or "."

    printed = echoed(step.arguments) if step.program in ("echo", "printf") else step.fed or None
    for target, _ in step.outputs:
        if not target.startswith("/dev/"):
            yield Edit(placed(target), printed)
    program, files = step.program, step.plain_arguments
    if program == "git" and step.operands[:1] in (["rm"], ["mv"]):
        program, files = step.operands[0], step.operands[1:]
    if program == "tee":
        yield from (Edit(placed(file), printed) for file in files)
    elif program in ("sed", "perl", "yq") and _edits_in_place(step):
        script, *targets = [file for file in files if file not in ("e", "eval")] or [""]
        yield from (Edit(placed(file), _written_by(script, program)) for file in targets)
    elif program in programs.FILE_REMOVERS or (program == "find" and "-delete" in step.arguments):
        doomed = [found_by(step)] if program == "find" else files
        yield from (Edit(placed(file), deletes=True) for file in doomed)
    elif program in programs.FILE_MOVERS and len(files) > 1 and ":" not in files[-1][2:]:
        yield Edit(placed(files[-1]))
        yield from (Edit(placed(file), deletes=True) for file in files[:-1] if program == "mv")
    elif program == "truncate":
        yield from (Edit(placed(file)) for file in files[-1:])


def _edits_in_place(step: Step) -> bool:
    return step.has("-i", "--in-place", "--inplace") or any(
        argument.startswith(("-i.", "-pi.")) for argument in step.arguments
    )


def _written_by(script: str, program: str) -> str | None:
    if program == "yq":
        return script
    if len(script) > 3 and script[0] == "s" and not script[1].isalnum():
        parts = script.split(script[1])
        return parts[2] if len(parts) > 2 and parts[2] else None
    return None


def is_build_output(path: str) -> bool:
    parts = path.lower().split("/")
    hidden_cache = parts[0].startswith(".") and parts[0] not in (".", ".git", ".github", ".agents")
    return hidden_cache or not programs.BUILD_OUTPUT.isdisjoint(parts)
