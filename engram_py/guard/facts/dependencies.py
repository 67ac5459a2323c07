"""Every package that added lines bring in. A `package:` rule must not depend on their layout."""

import re
from collections.abc import Iterator
from itertools import islice

from engram_py.guard.facts import code, effects, programs
from engram_py.guard.facts.steps import steps_of

_JVM_BUILDS = (".gradle", ".gradle.kts", ".versions.toml", "pom.xml")
_ARTIFACT = r"""(?:["']|<groupId>)([\w.-]+)(?::|</groupId>\s*<artifactId>)([A-Za-z][\w.-]*)"""
_JSON_ENTRY = r'"([@\w][\w./-]*)"\s*:\s*"[\^~<>=\d*]'
_QUOTED_NAME = r"""["']([A-Za-z][\w.-]*)\s*(?:["'\[<>=!~;@])"""
# Lists in a Python manifest that name something other than requirements.
_OTHER_LISTS = ("keywords", "module", "packages", "include", "exclude", "known", "authors")
_BEFORE_A_COMMAND = r"^\s*(?:RUN\s+(?:--\S+\s+)*|-\s+)?(?:(?:run|script):\s*)?@?"
_MOST_COMMANDS = 200


def packages_brought_in(path: str, added: str) -> Iterator[str]:
    lines = code.code_lines(added)
    for package in (*code.packages_in(path, lines), *_imported_together(lines)):
        yield from (package, package.partition(".")[0].partition("/")[0])
    yield from _declared_inline(path.lower(), lines)
    yield from _installed(lines)


def _imported_together(lines: list[str]) -> Iterator[str]:
    for line in map(str.strip, lines):
        if line.startswith("import ") and "," in line and " from " not in line and "{" not in line:
            yield from (name for part in line[7:].split(",") for name in part.split()[:1])


def _declared_inline(path: str, lines: list[str]) -> Iterator[str]:
    if path.endswith(_JVM_BUILDS):
        yield from map(":".join, re.findall(_ARTIFACT, "\n".join(lines)))
    elif path.endswith(("package.json", "composer.json")):
        yield from re.findall(_JSON_ENTRY, "\n".join(lines))
    elif path.endswith(("pyproject.toml", "setup.py")):
        for key, _, listed in (line.partition("[") for line in lines):
            if key.strip() and not any(other in key for other in _OTHER_LISTS):
                yield from re.findall(_QUOTED_NAME, listed)


def _installed(lines: list[str]) -> Iterator[str]:
    """By a command in a script, a Dockerfile or a workflow."""
    joined = "\n".join(lines).replace("\\\n", " ").split("\n")
    commands = (line for line in joined if not programs.ADDING.isdisjoint(line.split()[1:]))
    managing = (
        line
        for line in commands
        if any(word.strip("@3") in programs.PACKAGE_MANAGERS for word in line.split())
    )
    for line in islice(managing, _MOST_COMMANDS):
        for step in steps_of(re.sub(_BEFORE_A_COMMAND, "", line), "/"):
            yield from effects.packages_added(step)
