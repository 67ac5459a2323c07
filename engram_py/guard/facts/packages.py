"""The packages that an edit brings in: by an import, a manifest or an install command."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from engram_py.guard.facts import effects, programs
from engram_py.guard.facts.action import Edit
from engram_py.guard.facts.steps import steps_of

_TOML_MANIFESTS = ("pyproject.toml", "pipfile", "cargo.toml", "pixi.toml")
_JSON_MANIFESTS = ("package.json", "composer.json")
_JVM_BUILDS = (".gradle", ".gradle.kts", ".versions.toml", "pom.xml")
_OTHER_MANIFESTS = (
    *("setup.py", "setup.cfg", "go.mod", "gemfile", "podfile", "pubspec.yaml", "mix.exs"),
    *("environment.yml", "environment.yaml", ".csproj", ".props"),
)
_SECTIONS = ("dependencies", "dependency-groups", "requires", "require", "require-dev")
# Lists in a Python manifest that name something other than requirements.
_OTHER_LISTS = ("keywords", "module", "packages", "include", "exclude", "known", "authors")
_IMPORTS = (
    r"^\s*from\s+([\w.]+)\s+import\b",
    r"^\s*(?:import\s+static|import|extern crate)\s+(\w[\w.]*)(?=\s*(?:$|[;,#*]|as ))",
    r"^\s*(?:pub )?(?:use|using)\s+(\w[\w.]*)(?=;|::|\\)",
    r"""(?:\bfrom\s+|\b(?:require|import|import_module|__import__)[\s(]+|^\s*#include\s*)"""
    r"""["'<]([@\w][\w./-]*)""",
)
_GO_IMPORT = r'^\s*(?:import\s+)?(?:[\w.]+\s+)?"([\w./-]+)"\s*(?://.*)?$'
_DECLARATION = (
    r"""^\s*(?:- |\{:|(?:gem|pod|require|\w*[iI]mplementation|api)[\s(]+|<artifactId>"""
    r"""|<Package\w+ Include=)?["']?([@A-Za-z][\w./@-]*)(?:\[[\w, -]*\])?"""
    r"""(?:["'),]*\s*(?:$|[#;])|\s*[<>~!=@]|[: ]\s*[v^~]?\d|["']?\s*[:=,]\s*["'{]|" Version)"""
)
_ARTIFACT = r"""(?:["']|<groupId>)([\w.-]+)(?::|</groupId>\s*<artifactId>)([A-Za-z][\w.-]*)"""
_JSON_ENTRY = r'"([@\w][\w./-]*)"\s*:\s*"[^ "]*"'
_QUOTED_NAME = r"""["']([A-Za-z][\w.-]*)\s*(?:["'\[<>=!~;@])"""
_BEFORE_A_COMMAND = r"^\s*(?:RUN\s+(?:--\S+\s+)*|-\s+)?(?:(?:run|script):\s*)?[@%!$]?"
_MOST_COMMANDS = 200


def packages_added(edit: Edit) -> list[str]:
    """A manifest's entry counts when its version changes too."""
    name = edit.path.lower()
    before, after = edit.sides
    added = edit.added or ""
    found = list(_imported(name, added))
    if "\\\n" in after:
        found += set(_installed(after)).difference(_installed(before))
    else:
        found += _installed(added)
    whole = _read_whole(name, after)
    if whole:
        found += [package for package, _ in whole - _read_whole(name, before)]
    else:
        found += _declared(name, added)
    return list(dict.fromkeys(package.lower() for package in found))


def _imported(name: str, text: str) -> Iterator[str]:
    for line in text.split("\n"):
        if name.endswith(".go") and '"' in line:
            yield from re.findall(_GO_IMPORT, line[:500])
        elif any(word in line for word in ("import", "require", "us", "from", "#include", "crate")):
            for statement in line[:500].replace(";", ";\n").split("\n"):
                yield from (found for form in _IMPORTS for found in re.findall(form, statement))
                if statement.lstrip().startswith("import ") and " from " not in statement:
                    yield from re.findall(r",\s*(\w[\w.]*)", statement.partition("{")[0])


def _installed(text: str) -> Iterator[str]:
    """By a command in a script, a Dockerfile, a workflow or a notebook."""
    lines = text.replace("\\\n", " ").split("\n")
    for line in islice(filter(_may_install, lines), _MOST_COMMANDS):
        for step in steps_of(re.sub(_BEFORE_A_COMMAND, "", line), "/"):
            yield from effects.packages_added(step)


def _may_install(line: str) -> bool:
    tokens = line.split()
    if programs.ADDING.isdisjoint(tokens[1:]):
        return False
    return any(t.rpartition("/")[2].strip("@%!3") in programs.PACKAGE_MANAGERS for t in tokens)


def _read_whole(name: str, text: str) -> set[tuple[str, str]]:
    """Each dependency with what is said of it; nothing for a mere part of a manifest."""
    with suppress(ValueError, RecursionError):
        if name.endswith(_TOML_MANIFESTS):
            import tomllib

            sections = ("packages",) if name.endswith("pipfile") else _SECTIONS
            return set(_in_sections(tomllib.loads(text), sections))
        if name.endswith(_JSON_MANIFESTS):
            return set(_in_sections(json.loads(text), _SECTIONS))
    return set()


def _in_sections(table: Any, sections: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for key, value in table.items() if isinstance(table, dict) else ():
        if key.lower().endswith(sections):
            yield from _entries(value)
        else:
            yield from _in_sections(value, sections)


def _entries(section: Any) -> Iterator[tuple[str, str]]:
    if isinstance(section, list):
        yield from ((effects.package_name(str(item)), str(item)) for item in section)
    for key, value in section.items() if isinstance(section, dict) else ():
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            yield from _entries(value)  # a named group
            continue
        yield key, str(value)
        # Cargo and npm can install a package under another name.
        if isinstance(value, dict) and "package" in value:
            yield str(value["package"]), str(value)
        elif isinstance(value, str) and value.startswith("npm:"):
            yield effects.package_name(value[4:]), value


def _declared(name: str, text: str) -> Iterator[str]:
    """By lines of a manifest that cannot be read whole."""
    is_requirements = "requirements" in name and name.endswith((".txt", ".in"))
    manifests = (*_TOML_MANIFESTS, *_JSON_MANIFESTS, *_JVM_BUILDS, *_OTHER_MANIFESTS)
    if not is_requirements and not name.endswith(manifests):
        return
    if name.endswith(_JVM_BUILDS):
        for group, artifact in re.findall(_ARTIFACT, text):
            yield from (f"{group}:{artifact}", group, artifact)
    for line in (line[:2000] for line in text.split("\n")):
        yield from map(effects.package_name, re.findall(_DECLARATION, line))
        key, _, listed = line.partition("[")
        if name.endswith(_JSON_MANIFESTS):
            yield from re.findall(_JSON_ENTRY, line)
        elif "=" in key and not any(other in key for other in _OTHER_LISTS):
            yield from re.findall(_QUOTED_NAME, listed)
