"""Merging the ranking by keywords with the ranking by meaning."""

from collections.abc import Mapping

from engram_py.cache.index import Filter, Index
from engram_py.model.entry import SNIPPET_WIDTH, Entry
from engram_py.model.passages import Likeness, passages
from engram_py.model.text import one_line

_CANDIDATES = 40
_RRF_K = 60
# Keyword scores fall away far faster than cosines do, and would otherwise decide alone.
_MEANING_WEIGHT = 2.0
# Below this, a memory that shares no word with the query is not about it.
_UNRELATED = 0.2


def fuse(
    index: Index,
    by_words: list[Entry],
    likenesses: Mapping[str, Likeness],
    only: Filter,
    method: str,
    limit: int,
) -> list[Entry]:
    """`method` is `sum`, of scores scaled to between 0 and 1, or `rrf`, by reciprocal rank."""
    allowed = index.file_paths(only)
    closest = sorted((p for p in allowed if p in likenesses), key=lambda p: -likenesses[p].cosine)
    related = [p for p in closest[: max(limit, _CANDIDATES)] if likenesses[p].cosine > _UNRELATED]
    entries = {entry.file_path: entry for entry in by_words}
    for entry in index.at(index.rows_of_files(set(related) - entries.keys())).values():
        passage = passages(entry.memory.body)[: likenesses[entry.file_path].passage + 1][-1]
        entries[entry.file_path] = entry._replace(passage=one_line(passage, SNIPPET_WIDTH))
    if method == "rrf":
        words = {e.file_path: 1 / (_RRF_K + n) for n, e in enumerate(by_words, 1)}
        meaning = {path: 1 / (_RRF_K + n) for n, path in enumerate(closest, 1)}
    else:
        words = {entry.file_path: entry.score / (by_words[0].score or -1) for entry in by_words}
        cosines = [likenesses[path].cosine for path in closest] or [0]
        low, high = min(cosines[-1], _UNRELATED), max(cosines[0], 2 * _UNRELATED)
        meaning = {
            path: _MEANING_WEIGHT * (likenesses[path].cosine - low) / (high - low)
            for path in closest
        }
    fused = []
    for path, entry in entries.items():
        parts = (("keywords", words.get(path, 0)), ("meaning", meaning.get(path, 0)))
        explanation = tuple((name, round(part, 4)) for name, part in parts)
        fused.append(
            entry._replace(score=round(-sum(p for _, p in parts), 6), explanation=explanation)
        )
    return sorted(fused, key=lambda entry: (entry.score, -entry.id, entry.file_path))[:limit]
