"""Finding a project's rules files, and the paths that each one is about."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engram_py.git.files import ignored_among
from engram_py.git.repository import Repository
from engram_py.guard.backtest.files import tree_files
from engram_py.learn.draft import Skipped
from engram_py.model import limits
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.rule_places import PLACES, Place, imported_paths, is_on_request, place_of
from engram_py.recall.drift import working_text
from engram_py.store.decoding import decode, without_paste_marks
from engram_py.store.folder import read_regular_file
from engram_py.store.header import split_frontmatter
from engram_py.text.globs import is_glob, lookup_keys

# Paths whose rules are another project's, or a test's input.
_FOREIGN = re.compile(
    r"(?i)(?:^|/)(?:node_modules|_?vendor(?:ed)?|third[_-]?party|site-packages|\.?venv"
    r"|bower_components|testdata|(?:__)?fixtures(?:__)?(?=/.+/))/"
)
_MARKDOWN = (".md", ".mdc", ".markdown", ".mdx", ".txt")
_GLOB_KEYS = ("paths", "globs", "applyto", "filematchpattern")
_EVERYTHING = ("**", "**/*", "*")
_MOST_IMPORT_HOPS = 4
_SIGNPOST = r"(?s)<!-- engram:begin -->.{0,2000}?<!-- engram:end -->"
_NAMED_BY_USER = Place("", ())


class RulesFile(NamedTuple):
    path: str
    # Blank lines stand in for the frontmatter, so that line numbers hold.
    text: str
    scope: tuple[str, ...]
    private: bool


class _Candidate(NamedTuple):
    path: str
    place: Place
    folder: str
    hops: int = 0


def rules_files(repository: Repository, paths: Sequence[str] = ()) -> Iterator[RulesFile | Skipped]:
    """Return all rules files, or those at or under `paths`. Each is read only once."""
    candidates = _candidates(repository, paths)
    read: set[tuple[str, str]] = set()
    for candidate in candidates:
        real = _real_path(repository, candidate.path)
        if real is None:
            yield Skipped(candidate.path, "it leads outside the repository")
        elif (real, candidate.folder) not in read and (real, "") not in read:
            read.add((real, candidate.folder))
            try:
                file = _read(repository, candidate, real, is_named=candidate.path in paths)
            except EngramError as error:
                yield Skipped.because_of(error, candidate.path)
                continue
            if not file:
                yield Skipped(
                    candidate.path, "its host reads it only on request; name it to learn it"
                )
            else:
                yield file
                candidates += _brought_in(repository, candidate, file)


def _candidates(repository: Repository, paths: Sequence[str]) -> list[_Candidate]:
    files = [path for path in tree_files(repository) if not _FOREIGN.search(path)]
    # Git is usually told to ignore private rules, so they are looked for by name.
    folders = {key for path in files for key in lookup_keys(path)[:-1]} | {""}
    names = [place.pattern.replace("\\", "") for place in PLACES if place.private]
    files += [posixpath.join(folder, name) for folder in folders for name in names]
    files += _in_linked_folders(repository, files)
    named = [path for path in paths if os.path.isfile(repository.path(path))]
    if paths:
        chosen = {"" if path == "." else path.rstrip("/") for path in paths}
        files = [path for path in files if chosen.intersection(lookup_keys(path))]
    any_place = re.compile(rf"(?:^|/)(?:{'|'.join(place.pattern for place in PLACES)})$")
    found = [f for f in files if any_place.search(f) and os.path.isfile(repository.path(f))]
    candidates = [
        _Candidate(path, *(place_of(path) or (_NAMED_BY_USER, ""))) for path in {*found, *named}
    ]
    order = [_NAMED_BY_USER, *PLACES]
    return sorted(
        candidates, key=lambda one: (order.index(one.place), one.path.count("/"), one.path)
    )


def _in_linked_folders(repository: Repository, files: Sequence[str]) -> list[str]:
    """Return files under symlinks such as `.claude/rules`, since git lists only the link."""
    hidden = [path for path in files if path.startswith(".") or "/." in path]
    found = []
    for link in hidden:
        if os.path.isdir(repository.path(link)) and (real := _real_path(repository, link)):
            inside = (path for path in files if path.startswith(f"{real}/"))
            found += [link + path.removeprefix(real) for path in inside]
    return found


def _real_path(repository: Repository, path: str) -> str | None:
    """Resolve symlinks; None for a path outside the repository or in git's own folder."""
    root = os.path.realpath(repository.root)
    real = os.path.relpath(os.path.realpath(repository.path(path)), root).replace(os.sep, "/")
    return None if real.split("/")[0] in ("..", ".git") else real


def _read(
    repository: Repository, candidate: _Candidate, real: str, *, is_named: bool
) -> RulesFile | None:
    """Read a rules file; None if its header switches it off."""
    data = read_regular_file(repository.path(real), limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise UnreadableFile("limit", "it is over the limit of 1 MB", hint="Split it.")
    text = without_paste_marks(decode(data)[0]).replace("\0", "")
    # engram's own lines are no rules of the project. Blank ones keep the line numbers.
    text = re.sub(_SIGNPOST, lambda block: "\n" * block[0].count("\n"), text, count=1)
    # Without a field, the dashes at the top are only a line across the page.
    has_header = re.match(r"\s*+---[ \t]*\n(?:\s*+#.*\n)*+\s*+[\w-]+:", text)
    header, body = split_frontmatter(text) if has_header else (None, text)
    values = header.values if header else {}
    is_off = values.get("paths") == [] and "cline" in candidate.place.hosts
    if not is_named and not candidate.hops and (is_off or is_on_request(candidate.path, text)):
        return None
    padding = "\n" * (text.count("\n") - body.count("\n"))
    scope = _scope(candidate, values)
    # A link that a host loads says more than the name of what it leads to.
    path = candidate.path if candidate.place.hosts else real
    is_private = candidate.place.private or bool(ignored_among(repository, [real]))
    return RulesFile(path, padding + body, scope, is_private)


def _scope(candidate: _Candidate, header: dict[str, object]) -> tuple[str, ...]:
    is_always = (
        str(header.get("alwaysapply")).lower() == "true"
        or header.get("trigger") == "always_on"
        or header.get("inclusion") == "always"
    )
    globs = [glob for key in _GLOB_KEYS for glob in _globs(header.get(key) or [])]
    if is_always or not globs or any(glob in _EVERYTHING for glob in globs):
        globs = [] if is_always else [glob for glob in globs if glob.startswith("!")]
        whole = [f"{candidate.folder}/"] if candidate.folder else []
        return (*whole, *(_from_root(candidate, glob) for glob in globs))
    if candidate.place.anchors_globs and not candidate.folder:
        # Here a glob with no slash matches at any depth, so the depths are taken out again.
        globs += [f"!*/**/{glob}" for glob in globs if _is_only_top(glob, globs)]
    return tuple(dict.fromkeys(_from_root(candidate, glob) for glob in globs))


def _is_only_top(glob: str, globs: Sequence[str]) -> bool:
    """Whether a slashless glob is for the top folder only: no other may cover such files below."""
    if "/" in glob or glob.startswith("!") or not is_glob(glob):
        return False
    ending = glob.rpartition(".")[2]
    deep = [other.rpartition("/")[2] for other in globs if "/" in other]
    return all("." in name and ending not in name for name in deep)


def _globs(value: object) -> list[str]:
    """A list, or a string with commas. A comma inside braces belongs to its glob."""
    written = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    globs = (glob.strip(" \t\"'") for glob in re.split(r",(?![^{}]*\})", written))
    return [glob for glob in globs if glob and ".." not in glob.split("/")]


def _from_root(candidate: _Candidate, glob: str) -> str:
    if glob.startswith("!"):
        return "!" + _from_root(candidate, glob[1:])
    is_any_depth = "/" not in glob and is_glob(glob)
    glob = glob.removeprefix("./").lstrip("/")
    if not candidate.folder or glob.startswith(f"{candidate.folder}/"):
        return glob
    depth = "**/" if is_any_depth and not candidate.place.anchors_globs else ""
    return f"{candidate.folder}/{depth}{glob}"


def _brought_in(repository: Repository, candidate: _Candidate, file: RulesFile) -> list[_Candidate]:
    """Return the file's `@path` imports, and the lists it links to, which may be more rules."""
    is_for_people = candidate.place != _NAMED_BY_USER and not candidate.place.hosts
    if candidate.hops == _MOST_IMPORT_HOPS or is_for_people:
        return []

    def found(names: Iterable[str]) -> Iterator[str]:
        for name in names:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(candidate.path), name))
            is_text = path.endswith(_MARKDOWN) or "." not in posixpath.basename(path)
            is_ours = not _FOREIGN.search(path) and _real_path(repository, path)
            if is_text and is_ours and os.path.isfile(repository.path(path)):
                yield path

    linked = found(re.findall(r"\]\(([\w./-]+\.md)[)#]", file.text))
    lists = [p for p in linked if not place_of(p) and _is_a_list(working_text(repository, p) or "")]
    paths = [*found(imported_paths(file.text)), *lists]
    return [candidate._replace(path=path, hops=candidate.hops + 1) for path in paths]


def _is_a_list(text: str) -> bool:
    """Whether the text is mostly list items, unlike the manuals that rules files also link to."""
    items = re.findall(r"(?m)^[ \t]*+(?:[-*+]|\d+[.)]) .*", text)
    return sum(map(len, items)) * 2 > len(text)
