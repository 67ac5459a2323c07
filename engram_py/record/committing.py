"""Committing files that were changed without a Recorder, in a store that commits every write."""

from collections.abc import Sequence

from engram_py.model.finding import WARNING, Finding, WarnedList
from engram_py.recall.reader import Reader
from engram_py.record.recorder import Recorder
from engram_py.record.renumbering import Renumbered


def auto_commit(reader: Reader, file_paths: Sequence[str], subject: str) -> None:
    """A commit that fails is a warning, since the files are written."""
    _, failures = Recorder(reader.repository, reader.start).commit(file_paths, subject)
    for failure in failures:
        reader.warnings.append(Finding("commit", WARNING, failure, "Commit it yourself."))


def commit_renumbered(reader: Reader, moves: Sequence[Renumbered]) -> WarnedList[Renumbered]:
    paths = [path for move in moves for path in (move.old_file_path, move.file_path, *move.updated)]
    auto_commit(reader, paths, "renumber")
    return reader.warned_list(map(reader.warned, moves))
