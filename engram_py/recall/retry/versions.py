"""How each ecosystem spells a package's name and orders its versions."""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple

_OPERATORS = {
    ">=": operator.ge,
    ">": operator.gt,
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
}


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
    """By the rules of any ecosystem."""
    for compare in (_by_pep_440, _by_semver):
        try:
            compare(version, comparison, version)
        except ValueError:
            continue
        return True
    return False
