"""The packages that lockfiles hold, and how each ecosystem orders their versions.

A version is empty where the package comes from a folder or a commit, and has none to compare.
"""

import json
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

_OPERATORS = {
    ">=": operator.ge,
    ">": operator.gt,
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
}

Locked = Iterator[tuple[str, str]]


class Ecosystem(NamedTuple):
    name: str
    normalised: Callable[[str], str]
    # Takes a locked version, an operator and a version. Raises ValueError if one is no version.
    compare: Callable[[str, str, str], bool]


def _by_pep_440(locked: str, comparison: str, wanted: str) -> bool:
    from packaging.specifiers import Specifier
    from packaging.version import Version

    return Specifier(comparison + wanted).contains(Version(locked), prereleases=True)


def _by_semver(locked: str, comparison: str, wanted: str) -> bool:
    """Go's pseudo-versions are pre-releases, made to sort by these rules."""
    from semver import Version

    have, want = (
        Version.parse(version.removeprefix("v"), optional_minor_and_patch=True)
        for version in (locked, wanted)
    )
    return bool(_OPERATORS[comparison](have, want))


def _by_partial_semver(locked: str, comparison: str, wanted: str) -> bool:
    """For npm and Cargo, `4` stands for every 4.x.y, and `4.1` for every 4.1.y."""
    parts = wanted.removeprefix("v").split(".")
    if len(parts) > 2 or not all(map(str.isdecimal, parts)):
        return _by_semver(locked, comparison, wanted)
    following = ".".join([*parts[:-1], str(int(parts[-1]) + 1)])
    # A pre-release is on neither side of its own release.
    release = re.split("[-+]", locked)[0]
    is_within = _by_semver(locked, ">=", wanted) and _by_semver(release, "<", following)
    return {
        ">=": _by_semver(locked, ">=", wanted),
        ">": _by_semver(locked, ">=", following),
        "==": is_within,
        "!=": not is_within,
        "<=": _by_semver(release, "<", following),
        "<": _by_semver(release, "<", wanted),
    }[comparison]


def folded(text: str) -> str:
    """PyPI's spelling of a name, which is the most lenient."""
    return re.sub(r"[-_.]+", "-", text).lower()


PYTHON = Ecosystem("Python", folded, _by_pep_440)
NPM = Ecosystem("npm", str.lower, _by_partial_semver)
CARGO = Ecosystem("Cargo", lambda name: name.lower().replace("_", "-"), _by_partial_semver)
GO = Ecosystem("Go", str.lower, _by_semver)


def is_comparable(comparison: str, version: str) -> bool:
    """Whether the comparison is valid under PEP 440 or semver."""
    for compare in (_by_pep_440, _by_semver):
        try:
            compare(version, comparison, version)
        except ValueError:
            continue
        return True
    return False


class Format(NamedTuple):
    # A regular expression for the end of its path.
    name: str
    ecosystem: Ecosystem
    read: Callable[[str], Locked]


def _toml(text: str) -> Locked:
    import tomllib

    document = tomllib.loads(text)
    for package in document.get("package") or document.get("packages", ()):
        yield package["name"], package.get("version", "")


def _pipfile(text: str) -> Locked:
    for category, packages in json.loads(text).items():
        if category != "_meta":
            for name, package in packages.items():
                yield name, package.get("version", "").lstrip("=")


def _requirements(text: str) -> Locked:
    """Yield the pinned (`==`) requirements; a range locks nothing."""
    pin = r"(?m)^[ \t]*(\w[\w.-]*)[ \t]*(?:\[[^]\n]*\])?[ \t]*===?[ \t]*([\w.+!-]+)(?![^\s;\\#])"
    yield from re.findall(pin, text)


def _package_lock(text: str) -> Locked:
    document = json.loads(text)
    if "packages" not in document:
        yield from _nested_dependencies(document)
        return
    for place, package in document["packages"].items():
        _, installed, name = place.rpartition("node_modules/")
        if installed:
            # A workspace is installed as a link to its own entry.
            target = document["packages"].get(package["resolved"]) if package.get("link") else None
            yield package.get("name", name), (target or package).get("version", "")


def _nested_dependencies(parent: dict[str, Any]) -> Locked:
    for name, package in parent.get("dependencies", {}).items():
        version = package.get("version", "")
        alias = re.fullmatch(r"npm:(.+)@(.+)", version)
        yield (alias[1], alias[2]) if alias else (name, version)
        yield from _nested_dependencies(package)


def _yarn(text: str) -> Locked:
    entry = r'(?m)^"?(@?[^@\s"#]+)@(.*):\n(?:  .*\n)*?  version:? "?([^"\s]+)'
    for name, wanted, version in re.findall(entry, text):
        alias = re.match(r"npm:(@?[^@\s]+)@", wanted)
        yield alias[1] if alias else name, version


def _pnpm(text: str) -> Locked:
    """Read only the keys under `packages`, since parsing the whole file as YAML can take seconds.

    They are `/name/1.0.0_peers` in version 5, `/name@1.0.0(peers)` in 6 and `name@1.0.0` in 9.
    """
    key = r"""(?m)^  ['"]?/?((?:@[^/\s]+/)?[^/@\s'"]+)[/@]([^\s_('"]+?)(?:[_('"].*|:(?: .*)?)$"""
    for section in re.findall(r"(?m)^packages:\n((?:(?: .*)?\n)*)", text + "\n"):
        yield from re.findall(key, section)


def _go_mod(text: str) -> Locked:
    required: list[list[str]] = []
    # From a module, with or without a version, to a module and its version or to a folder.
    replacements: dict[tuple[str, ...], list[str]] = {}
    for verb, *words in _go_directives(text):
        if verb == "require":
            required.append(words)
        elif verb == "replace":
            arrow = words.index("=>")
            replacements[tuple(words[:arrow])] = words[arrow + 1 :]
    for name, version in required:
        used = replacements.get((name, version)) or replacements.get((name,)) or [name, version]
        # From version 2 on, a module's path ends in its major version.
        for spelling in {name, used[0], re.sub(r"[/.]v\d+$", "", name)}:
            yield spelling, "".join(used[1:])


def _go_directives(text: str) -> Iterator[list[str]]:
    """Each line's words; in a block, after the block's verb."""
    block: list[str] = []
    for line in text.split("\n"):
        words = re.findall(r'[()]|[^\s()"]+', line.partition("//")[0])
        if words[-1:] == ["("]:
            block = words[:1]
        elif words[-1:] == [")"]:
            block = []
        elif words:
            yield block + words


FORMATS = (
    Format(r"(uv|poetry|pdm)\.lock|pylock(\.[^./]+)?\.toml", PYTHON, _toml),
    Format(r"Pipfile\.lock", PYTHON, _pipfile),
    Format(r"[^/]*requirements[^/]*\.(txt|lock)|requirements/.+\.txt", PYTHON, _requirements),
    Format(r"(package-lock|npm-shrinkwrap)\.json", NPM, _package_lock),
    Format(r"yarn\.lock", NPM, _yarn),
    Format(r"pnpm-lock\.yaml", NPM, _pnpm),
    Format(r"Cargo\.lock", CARGO, _toml),
    Format(r"go\.mod", GO, _go_mod),
)
_ENDINGS = (".lock", ".toml", ".txt", ".json", ".yaml", ".mod")
# What is locked in these is not this project's choice.
_FOREIGN = r"(^|/)(node_modules|vendor|third_party|site-packages|testdata|_*fixtures_*)/"


class Lockfile(NamedTuple):
    path: str
    # The folder whose code it serves; empty for the root, and otherwise with a last slash.
    folder: str
    format: Format

    def locked(self, text: str) -> dict[str, list[str]]:
        """Versions by normalised name. Raises ValueError if the text is not of its format."""
        if re.search(r"(?m)^<{7} ", text):
            raise ValueError("a merge is unfinished")
        found: dict[str, set[str]] = {}
        try:
            for name, version in self.format.read(text):
                found.setdefault(self.format.ecosystem.normalised(name), set()).add(str(version))
        except (LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError("it has another structure") from error
        return {name: sorted(versions) for name, versions in found.items()}


def lockfiles_among(paths: list[str]) -> Iterator[Lockfile]:
    names = [(re.compile(rf"((?:.*?/)??)(?:{format.name})"), format) for format in FORMATS]
    for path in paths:
        if path.endswith(_ENDINGS) and not re.search(_FOREIGN, path):
            for name, format in names:
                if found := name.fullmatch(path):
                    yield Lockfile(path, found[1], format)
