"""What a REF names: an id, a unique part of one, an imported id, a file, or part of a title."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from engram_py.cache.index import Index
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.ids import DIGITS, is_id
from engram_py.model.memory import HIDDEN_STATUSES
from engram_py.text.lines import clip

_MOST_LISTED = 8
_SHORTEST_ID_PART, _SHORTEST_ID_ENDING = 6, 4
# A letter or digit, except in Thai, Lao, Burmese, Khmer and CJK, where no space ends a word.
_JOINS = r"[^\W_\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af]"


class UnknownRef(EngramError):
    pass


class AmbiguousRef(EngramError):
    def __init__(self, message: str, *, hint: str, ids: set[int]) -> None:
        super().__init__(message, hint=hint)
        self.ids = ids


def find_one(
    index: Index, ref: str | int, *, to_read: bool = False, personal: bool | None = None
) -> Entry:
    """Resolve a REF. Only reads match part of a word: `log` must not delete "Product catalog".

    `personal` picks the store when the REF matches both personal and repository memories.
    """
    # A pull request comment puts a zero-width space in each id, to keep it from being a link.
    text = str(ref).replace("\u200b", "").strip()
    found, is_sure = _surest_reading(index, text)
    if to_read and len({entry.id for entry in found}) == 1:
        personal = False
    found = [entry for entry in found if entry.memory.personal == personal] or found
    if len(found) == 1 and (is_sure or to_read):
        return found[0]
    if not found:
        _refuse_unreadable(index, text)
        hint = "`engram search WORDS` or `engram list --all` shows the ids."
        if is_id(text.lstrip("#")):
            hint += " `show --ref BRANCH` reads another branch."
        raise UnknownRef(f"no memory on this branch matches {clip(text, 60)!r}", hint=hint)
    raise _ambiguous(text, found)


def _surest_reading(index: Index, text: str) -> tuple[list[Entry], bool]:
    if text.lstrip("#"):
        for entries, is_sure in _candidates(index, text):
            if entries:
                return entries, is_sure
    return [], False


def _ambiguous(text: str, found: list[Entry]) -> AmbiguousRef:
    ids = {entry.id for entry in found}
    duplicated = len(ids) < len(found)
    found.sort(key=lambda entry: entry.status in HIDDEN_STATUSES)
    listed = "".join(
        f"\n  {e.file_path if duplicated else f'#{e.id}'}  {clip(e.title, 70)} ({e.status})"
        for e in found[:_MOST_LISTED]
    )
    doubt = f"{len(found)} memories" if found[1:] else "only part of a word"
    return AmbiguousRef(
        f"{clip(text, 60)!r} matches {doubt}",
        hint=f"Name one by its {'file' if duplicated else 'id'}:{listed}",
        ids=ids,
    )


def find_all(index: Index, refs: Sequence[str | int]) -> list[Entry]:
    """Resolve the REFs for a write, without duplicates."""
    found = (find_one(index, ref) for ref in refs)
    return list({entry.file_path: entry for entry in found}.values())


def short_ids(index: Index) -> dict[int, str]:
    """The shortest end of each id that names it, and nothing else, in any command."""
    names = index.names()
    # These readings of a REF come before the end of an id.
    taken = {text for *_, title, source_id in names for text in (title, source_id)}
    numbers = {_record_number(source_id) for *_, source_id in names} - {""}
    ids = {id_: str(id_) for _, id_, *_ in names}
    short: dict[int, str] = {}
    for length in range(_SHORTEST_ID_ENDING, DIGITS):
        sharers = Counter(digits[-length:] for digits in ids.values())
        for id_ in ids.keys() - short.keys():
            end = ids[id_][-length:]
            if sharers[end] == 1 and end not in taken and _record_number(end) not in numbers:
                short[id_] = end
    return ids | short


def _candidates(index: Index, text: str) -> Iterator[tuple[list[Entry], bool]]:
    """Yield matches for each reading of a REF, strictest first, and whether writes accept it."""
    digits = text.removeprefix("#")
    if is_id(digits):
        yield index.with_ids([int(digits)]), True
    name = text.replace("\\", "/").rpartition("/")[2]
    if is_id(name[:DIGITS]) and name.lower().endswith(".md"):
        same_id = index.with_ids([int(name[:DIGITS])])
        yield [entry for entry in same_id if entry.file_path.endswith(name)], True
    names, wanted = index.names(), text.lower()
    # A change repeats its target's title, so it is found by id alone.
    titles = [(row, title.lower()) for row, _, kind, title, _ in names if kind != "change"]
    holding = [(row, title) for row, title in titles if wanted in title]
    number = _record_number(wanted)
    id_parts = [row for row, id_, *_ in names if digits in f"{id_:014d}"]
    # A record's number has four digits too, and may stand anywhere in an id by chance.
    is_ending = len(digits) >= _SHORTEST_ID_ENDING
    id_endings = [row for row, id_, *_ in names if is_ending and str(id_).endswith(digits)]
    is_by_ending = len(digits) < _SHORTEST_ID_PART or len(id_endings) == 1
    for rows in (
        [row for row, *_, source_id in names if source_id == wanted],
        [row for row, *_, source_id in names if number and _record_number(source_id) == number],
        [row for row, title in titles if title == wanted],
        id_endings if is_by_ending else id_parts,
        [row for row, title in holding if _has_as_words(title, wanted)],
    ):
        yield list(index.at(rows).values()), True
    for rows in ([row for row, _ in holding], id_parts):
        yield list(index.at(rows).values()), False


def _has_as_words(title: str, wanted: str) -> bool:
    return bool(re.search(rf"(?<!{_JOINS}){re.escape(wanted)}s?(?!{_JOINS})", title))


def _record_number(text: str) -> str:
    """`ADR-0002`, `0002` and `2` name one imported record."""
    digits = text.removeprefix("adr").lstrip("-_ ")
    return digits.lstrip("0") if digits.isdecimal() else ""


def _refuse_unreadable(index: Index, text: str) -> None:
    if not is_id(text):
        return
    for finding in index.findings():
        if f"/{text}_" in (finding.file_path or ""):
            raise EngramError(f"{finding.file_path}: {finding.message}", hint=finding.hint)
