"""What a REF names: an id, a unique part of one, an imported id, a file, or part of a title."""

from collections.abc import Iterator

from engram_py.cache.index import Index
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.ids import DIGITS, is_id
from engram_py.model.memory import HIDDEN_STATUSES
from engram_py.model.text import clip

_MOST_LISTED = 8
_SHORTEST_ID_PART = 4


class UnknownRef(EngramError):
    pass


def find_one(index: Index, ref: str | int) -> Entry:
    text = str(ref).strip()
    found = next(filter(None, _candidates(index, text)), []) if text.lstrip("#") else []
    if len(found) == 1:
        return found[0]
    if not found:
        _refuse_unreadable(index, text)
        raise UnknownRef(
            f"no memory on this branch matches {clip(text, 60)!r}",
            hint="`engram search WORDS` or `engram list --all` shows the ids.",
        )
    duplicated = len({entry.id for entry in found}) == 1
    found.sort(key=lambda entry: entry.status in HIDDEN_STATUSES)
    listed = "".join(
        f"\n  {e.file_path if duplicated else f'#{e.id}'}  {clip(e.title, 70)} ({e.status})"
        for e in found[:_MOST_LISTED]
    )
    raise EngramError(
        f"{clip(text, 60)!r} matches {len(found)} memories",
        hint=f"Name one by its {'file' if duplicated else 'id'}:{listed}",
    )


def _candidates(index: Index, text: str) -> Iterator[list[Entry]]:
    """From the surest reading to the loosest."""
    digits = text.removeprefix("#")
    if is_id(digits):
        yield index.with_ids([int(digits)])
    name = text.replace("\\", "/").rpartition("/")[2]
    if is_id(name[:DIGITS]) and name.lower().endswith(".md"):
        yield [e for e in index.with_ids([int(name[:DIGITS])]) if e.file_path.endswith(name)]
    names, wanted = index.names(), text.lower()
    # A change repeats its target's title, so it is found by id alone.
    titles = [(row, title.lower()) for row, _, kind, title, _ in names if kind != "change"]
    number = _record_number(wanted)
    id_parts = [row for row, id_, *_ in names if digits in f"{id_:014d}"]
    for rows in (
        [row for row, *_, source_id in names if source_id == wanted],
        [row for row, *_, source_id in names if number and _record_number(source_id) == number],
        [row for row, title in titles if title == wanted],
        id_parts if len(digits) >= _SHORTEST_ID_PART else [],
        [row for row, title in titles if wanted in title],
        id_parts,
    ):
        yield list(index.at(rows).values())


def _record_number(text: str) -> str:
    """`ADR-0002`, `0002` and `2` name one imported record."""
    digits = text.removeprefix("adr").lstrip("-_ ")
    return digits.lstrip("0") if digits.isdecimal() else ""


def _refuse_unreadable(index: Index, text: str) -> None:
    for finding in index.findings() if is_id(text) else ():
        if f"/{text}_" in (finding.file_path or ""):
            raise EngramError(f"{finding.file_path}: {finding.message}", hint=finding.hint)
