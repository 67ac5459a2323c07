"""Merging the ranking by keywords with the ranking by meaning."""

from collections.abc import Mapping

from engram_py.cache.index import Filter, Index
from engram_py.model.entry import SNIPPET_WIDTH, Entry
from engram_py.text.lines import one_line
from engram_py.text.passages import Likeness, passages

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
        words = _reciprocal_ranks([entry.file_path for entry in by_words])
        meaning = _reciprocal_ranks(closest)
    else:
        words = {entry.file_path: entry.score / (by_words[0].score or -1) for entry in by_words}
        meaning = _scaled({path: likenesses[path].cosine for path in closest})
    fused = []
    for path, entry in entries.items():
        parts = (("keywords", words.get(path, 0)), ("meaning", meaning.get(path, 0)))
        explanation = tuple((name, round(part, 4)) for name, part in parts)
        score = round(-sum(part for _, part in parts), 6)
        fused.append(entry._replace(score=score, explanation=explanation))
    return sorted(fused, key=lambda entry: (entry.score, -entry.id, entry.file_path))[:limit]


def _reciprocal_ranks(best_first: list[str]) -> dict[str, float]:
    return {path: 1 / (_RRF_K + rank) for rank, path in enumerate(best_first, 1)}


def _scaled(cosines: dict[str, float]) -> dict[str, float]:
    """Scale cosines over a minimum range, so the best of poor matches gets no full score."""
    low = min([*cosines.values(), _UNRELATED])
    high = max([*cosines.values(), 2 * _UNRELATED])
    return {
        path: _MEANING_WEIGHT * (cosine - low) / (high - low) for path, cosine in cosines.items()
    }
