"""The packages that an edit brings in: by an import, a manifest or an install command."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from engram_py.actions import effects, programs
from engram_py.actions.action import uncancelled
from engram_py.actions.difference import line_key
from engram_py.actions.steps import steps_of

_TOML_MANIFESTS = ("pyproject.toml", "pipfile", "cargo.toml", "pixi.toml")
_JSON_MANIFESTS = ("package.json", "composer.json")
_JVM_BUILDS = (".gradle", ".gradle.kts", ".versions.toml", "pom.xml")
_OTHER_MANIFESTS = (
    *("setup.py", "setup.cfg", "go.mod", "gemfile", "podfile", "pubspec.yaml", "mix.exs"),
    *("environment.yml", "environment.yaml", ".csproj", ".props"),
)
_MANIFESTS = (*_TOML_MANIFESTS, *_JSON_MANIFESTS, *_JVM_BUILDS, *_OTHER_MANIFESTS)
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
_BETWEEN_STATEMENTS = r"(?<=;)|(?<=:) (?=import |from )"
_GO_IMPORT = r'^\s*(?:import\s+)?(?:[\w.]+\s+)?"([\w./-]+)"\s*(?://.*)?$'
_DECLARATION = (
    r"""^\s*(?:- |\{:|(?:gem|pod|require|\w*[iI]mplementation|api)[\s(]+|<artifactId>"""
    r"""|<Package\w+ Include=)?["']?([@A-Za-z][\w./@-]*)(?:\[[\w, -]*\])?"""
    r"""(?:["'),]*\s*(?:$|[#;])|\s*[<>~!=@]|[: ]\s*[v^~]?\d|["']?\s*[:=,]\s*["'{]|" Version)"""
)
_ARTIFACT = r"""(?:["']|<groupId>)([\w.-]+)(?::|</groupId>\s*<artifactId>)([A-Za-z][\w.-]*)"""
_JSON_ENTRY = r'"([@\w][\w./-]*)"\s*:\s*"[^ "]*"'
_UNDER_ANOTHER_NAME = r'(?:\bpackage\s*=\s*"|"npm:)([@\w][\w./-]*)'
_QUOTED_NAME = r"""["']([A-Za-z][\w.-]*)\s*(?:["'\[<>=!~;@])"""
_BEFORE_A_COMMAND = r"^\s*(?:RUN\s+(?:--\S+\s+)*|-\s+)?(?:(?:run|script):\s*)?[@%!$]?"
_MOST_COMMANDS = 200


class Declaration(NamedTuple):
    name: str
    # The import, the manifest's entry or the command's argument, with any version.
    source: str


def declarations(path: str, text: str, clue: str = "") -> list[Declaration]:
    """Return the declared packages. Imports and commands that lack `clue` may be skipped."""
    path = path.lower()
    lines = [line for line, lowered in _statements(text) if clue in lowered]
    found = [*_imported(path, lines), *_installed(lines)]
    if is_manifest(path):
        found += _listed(path, text)
    return [Declaration(name.lower(), source[:500].strip(" \t,")) for name, source in found]


@lru_cache(maxsize=4)  # each trigger in turn asks about the two sides of an edit
def _statements(text: str) -> list[tuple[str, str]]:
    """Return the lines that may bring in a package, each as written and in lower case."""
    lines = text.replace("\\\n", " ").split("\n")
    likely = (line for line in lines if '"' in line or _may_import(line) or _may_install(line))
    return [(line, line.lower()) for line in likely]


def _may_import(line: str) -> bool:
    return any(word in line for word in ("import", "require", "us", "from", "#include", "crate"))


def is_manifest(path: str) -> bool:
    is_requirements = "requirements" in path and path.endswith((".txt", ".in"))
    return is_requirements or path.endswith(_MANIFESTS)


def _imported(path: str, lines: list[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        if path.endswith(".go") and '"' in line:
            yield from ((name, f'"{name}"') for name in re.findall(_GO_IMPORT, line[:500]))
        elif _may_import(line):
            for statement in re.split(_BETWEEN_STATEMENTS, line):
                yield from ((name, statement) for name in _imported_by(statement))


def _imported_by(statement: str) -> list[str]:
    names = [name for form in _IMPORTS for name in re.findall(form, statement)]
    if statement.lstrip().startswith("import ") and " from " not in statement:
        names += re.findall(r",\s*(\w[\w.]*)", re.split("[{#]", statement)[0])
    return names


def _installed(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the packages that a command installs in a script, Dockerfile, workflow or notebook."""
    for line in islice(filter(_may_install, lines), _MOST_COMMANDS):
        for step in steps_of(re.sub(_BEFORE_A_COMMAND, "", line), "/"):
            written = {effects.package_name(word): word for word in step.arguments}
            yield from ((name, written.get(name, name)) for name in effects.packages_added(step))


def _may_install(line: str) -> bool:
    tokens = line.split()
    if programs.ADDING.isdisjoint(tokens[1:]):
        return False
    return any(t.rpartition("/")[2].strip("@%!3") in programs.PACKAGE_MANAGERS for t in tokens)


@lru_cache(maxsize=4)
def _listed(path: str, text: str) -> list[tuple[str, str]]:
    """Return a manifest's packages, reading it whole if it parses and otherwise line by line."""
    with suppress(ValueError, RecursionError):
        if path.endswith(_TOML_MANIFESTS):
            import tomllib

            sections = ("packages",) if path.endswith("pipfile") else _SECTIONS
            # Part of a file parses too, and its first lines may be from the middle of a table.
            headless = re.split(r"(?m)^[ \t]*\[", text, maxsplit=1)[0]
            return [*_declared(path, headless), *_in_sections(tomllib.loads(text), sections)]
        if path.endswith(_JSON_MANIFESTS):
            return list(_in_sections(json.loads(text), _SECTIONS))
    return list(_declared(path, text))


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
        if isinstance(value, list) and any(isinstance(item, str) for item in value):
            yield from _entries(value)  # a named group
            continue
        source = f"{key} = {json.dumps(value, sort_keys=True, default=str)}"
        yield key, source
        # Cargo and npm can install a package under another name.
        if isinstance(value, dict) and "package" in value:
            yield str(value["package"]), source
        elif isinstance(value, str) and value.startswith("npm:"):
            yield effects.package_name(value[4:]), source


def _declared(path: str, text: str) -> Iterator[tuple[str, str]]:
    if path.endswith(_JVM_BUILDS):
        for group, artifact in re.findall(_ARTIFACT, text):
            both = f"{group}:{artifact}"
            yield from ((name, both) for name in (both, group, artifact))
    for line in (line[:2000] for line in text.split("\n")):
        names = list(map(effects.package_name, re.findall(_DECLARATION, line)))
        names += re.findall(_UNDER_ANOTHER_NAME, line)
        key, _, listed = line.partition("[")
        if path.endswith(_JSON_MANIFESTS):
            names += re.findall(_JSON_ENTRY, line)
        elif "=" in key and not any(other in key for other in _OTHER_LISTS):
            names += re.findall(_QUOTED_NAME, listed)
        yield from ((name, line) for name in names)


def new_declarations(path: str, before: str, after: str, clue: str = "") -> list[Declaration]:
    """Return the declarations that `after` adds, including manifest entries with a new version."""
    old, new = declarations(path, before, clue), declarations(path, after, clue)
    return uncancelled(new, old, lambda found: (found.name, line_key(found.source)))
