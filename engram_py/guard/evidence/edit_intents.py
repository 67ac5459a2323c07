"""The intents of an edit: its path, and the code that it adds."""

import os
from collections.abc import Iterator

from engram_py.git.repository import Repository
from engram_py.guard.evidence.catalogue import products_among
from engram_py.guard.evidence.intent import EDIT, Intent, in_store
from engram_py.guard.evidence.surroundings import surroundings
from engram_py.guard.evidence.vocabulary import identifiers, split_words
from engram_py.guard.facts import code, effects
from engram_py.guard.facts.action import Edit

# Words that meet by chance across a long edit mean nothing, so it is read a few lines at a time.
_LINES_TOGETHER = 12
_DILUTING = 0.3
_MOST_LINES = 600


def intents_of_edit(edit: Edit, repository: Repository) -> Iterator[Intent]:
    path = edit.path
    if in_store(path) or (edit.deletes and effects.is_build_output(path)):
        return
    paths = [path] if path else []
    minor = code.is_test(path) or code.is_style(path)
    if edit.deletes:
        words = ["delete", *split_words(path.rpartition("/")[2])]
        yield Intent(EDIT, words, {}, paths=paths, minor=minor or code.is_prose(path))
        return
    if edit.added is None:
        yield Intent(EDIT, [], {}, paths=paths, minor=minor or code.is_prose(path))
        return
    if code.is_prose(path) or code.is_translation(path):
        yield Intent(EDIT, [], {}, paths=paths, minor=True)
        return
    lines = code.code_lines(edit.added[:200_000])[:_MOST_LINES]
    if code.is_test(path):
        # A test names whatever it tests; only what it brings in is its own doing.
        packages = code.packages_in(path, lines)
        yield Intent(
            EDIT, [], {}, packages=packages, paths=paths if lines else [], minor=True, is_test=True
        )
        return
    if not lines and code.code_lines(edit.removed[:200_000]):
        yield Intent(EDIT, [], {}, paths=paths, minor=minor)
    place = split_words(path.rpartition(".")[0] or path)
    dilution = min(1.0, _LINES_TOGETHER / max(1, len(lines))) ** _DILUTING
    around = surroundings(repository, edit)
    for start in range(0, len(lines), _LINES_TOGETHER):
        together = lines[start : start + _LINES_TOGETHER]
        text = "\n".join(map(code.without_messages, together))
        packages = [p for p in code.packages_in(path, together) if not _is_own(p, repository)]
        words, names = split_words(text), identifiers(text)
        yield Intent(
            EDIT,
            words,
            names,
            place,
            packages,
            products_among(packages),
            paths=paths,
            minor=minor,
            dilution=dilution,
            around=around,
        )


def _is_own(package: str, repository: Repository) -> bool:
    top = package.partition(".")[0].partition("/")[0]
    return top != package and any(os.path.isdir(repository.path(at + top)) for at in ("", "src/"))
