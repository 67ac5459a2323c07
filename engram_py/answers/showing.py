"""One memory in full, and how it came to stand."""

from engram_py.answers.reader import Reader
from engram_py.model.entry import Entry
from engram_py.model.finding import WarnedList
from engram_py.recall import history
from engram_py.recall.checks import Checks
from engram_py.recall.refs import find_one


def show(reader: Reader, ref: str | int, revision: str | None) -> Entry:
    entry = reader.read(lambda index: find_one(index, ref, to_read=True), revision)
    if not revision:
        entry = Checks(reader.repository).checked(reader.with_citations(entry))
    return reader.warned(entry)


def why(reader: Reader, subject: str) -> WarnedList[history.Event]:
    path = reader.from_root(subject)
    events = reader.read(lambda index: history.why(index, subject, path, reader.repository.root))
    retries = Checks(reader.repository)
    return reader.warned_list(
        event._replace(entry=retries.checked(event.entry)) for event in events
    )
