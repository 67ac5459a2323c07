"""Which memories belong to the part of the repository in which the work is."""

import os
import posixpath
from collections.abc import Iterator

from engram_py.cache.index import Anchor, Index
from engram_py.model.paths import covers, is_left_out, lookup_keys

_ANCHORS = ("path", "cited")
# A folder that holds one of these is a package of a monorepo.
_MANIFESTS = (
    *("package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "pom.xml"),
    *("build.gradle", "build.gradle.kts", "Gemfile", "composer.json", "mix.exs", "pubspec.yaml"),
)


def nearness(index: Index, root: str, path: str) -> dict[int, int]:
    """By row: 1 for elsewhere in the same package, and more the more closely it names `path`."""
    is_folder = os.path.isdir(os.path.join(root, path))
    depth = path.count("/") + 1
    scores = []
    if package := _package(root, path if is_folder else posixpath.dirname(path)):
        inside = [*index.anchors(_ANCHORS, [package]), *index.anchors_within(_ANCHORS, package)]
        scores += [(anchor.row, 1) for anchor in inside]
    scores += [(anchor.row, 2 + depth) for anchor in index.anchors_within(_ANCHORS, path)]
    for anchor in _over(index, path, is_folder):
        named_depth = anchor.key.count("/") + 1 if anchor.key else 0
        scores.append((anchor.row, 2 + named_depth))
    left_out = {a.row for a in index.anchors(["left-out"]) if is_left_out([f"!{a.value}"], path)}
    return {row: score for row, score in sorted(scores) if row not in left_out}


def _package(root: str, folder: str) -> str:
    """The nearest folder with a manifest, short of the root; failing that, the folder itself."""
    for above in reversed(lookup_keys(folder)[1:]):
        if any(os.path.exists(os.path.join(root, above, name)) for name in _MANIFESTS):
            return above
    return folder


def _over(index: Index, path: str, is_folder: bool) -> Iterator[Anchor]:
    """Those that name the path or a folder above it, short of the whole repository."""
    for anchor in index.anchors(_ANCHORS, lookup_keys(path)):
        if covers(anchor.value, "any"):
            continue
        if covers(anchor.value, path) or (is_folder and _reaches_into(anchor, path)):
            yield anchor


def _reaches_into(anchor: Anchor, folder: str) -> bool:
    """As `services/*/tests/*.py` and `services/**/*.py` do into `services/api`."""
    if not anchor.key:
        return False
    leading = anchor.value.split("/")[: folder.count("/") + 1]
    if "**" in leading:
        leading = leading[: leading.index("**")]
    return covers("/".join(leading), folder)
