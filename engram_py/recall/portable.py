"""The search index and its settings as plain data, for searching where SQLite is not."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from engram_py.cache.index import Index
from engram_py.cache.schema import TEXT_COLUMNS
from engram_py.model.entry import Entry
from engram_py.recall import query, ranking, search
from engram_py.text import scripts, terms
from engram_py.text.words import EVERYDAY


def portable_index(index: Index, entries: Mapping[int, Entry]) -> dict[str, Any]:
    """Export the index for `entries` alone, numbered in their order.

    A stem's postings read `NUMBER:PLACE,PLACE NUMBER:PLACE`, where a place is the word's position
    times the count of columns, plus its column.
    """
    numbers = {row: number for number, row in enumerate(entries)}
    columns = {name: column for column, name in enumerate(TEXT_COLUMNS)}
    postings: dict[str, list[str]] = defaultdict(list)
    body_words: Counter[int] = Counter()
    previous = None
    for stem, row, column, position in index.occurrences():
        if row not in numbers:
            continue
        lead = "," if (stem, row) == previous else f" {numbers[row]}:"
        postings[stem].append(f"{lead}{position * len(columns) + columns[column]}")
        previous = stem, row
        if column == "body":
            body_words[row] += 1
    lengths = {row: len(entry.memory.body) for row, entry in entries.items()}
    mean_length = sum(lengths.values()) / max(1, len(lengths)) or 1.0
    newest = max((entry.id for entry in entries.values()), default=0)
    return {
        "postings": [(stem, "".join(pieces).lstrip()) for stem, pieces in postings.items()],
        "documents": [
            {
                "length_penalty": round(ranking.length_penalty(lengths[row], mean_length), 4),
                "recency": round(ranking.recency(entry.id, newest), 6),
                "word_width": round(lengths[row] / max(1, body_words[row]), 2),
            }
            for row, entry in entries.items()
        ],
    }


def portable_settings(synonyms: Sequence[Sequence[str]]) -> dict[str, Any]:
    """Every list, pattern and weight that turns a query into a ranking."""
    return {
        "synonyms": synonyms,
        "stop_words": sorted(terms.STOP_WORDS),
        "symbol_names": terms.SYMBOL_NAMES,
        "camel_hump": terms.CAMEL_HUMP,
        "camel_parts": terms.CAMEL_PARTS,
        "unspaced": scripts.UNSPACED,
        "stacked_letter": scripts.STACK,
        "ignored": scripts.IGNORED,
        "same_letter": {chr(one): chr(other) for one, other in scripts.SAME_LETTER.items()},
        "attached_prefix": scripts.PREFIX,
        "longest_attached_prefix": scripts.LONGEST_PREFIX,
        "shortest_bare_word": scripts.SHORTEST_BARE_WORD,
        "most_terms": query.MOST_TERMS,
        "shortest_prefix": query.SHORTEST_PREFIX,
        "prefix_weight": query.PREFIX_WEIGHT,
        "part_weight": query.PART_WEIGHT,
        "pair_weight": query.PAIR_WEIGHT,
        "asking": query.ASKING,
        "negated": query.NEGATED,
        "everyday": EVERYDAY.split(),
        "decided_weight": ranking.DECIDED_WEIGHT,
        "asking_weight": query.ASKING_WEIGHT,
        "synonym_weight": query.SYNONYM_WEIGHT,
        "shortest_corrected": search.SHORTEST_CORRECTED,
        "most_corrected": search.MOST_CORRECTED,
        "column_weights": ranking.COLUMN_WEIGHTS,
        "saturation": ranking.SATURATION,
        "passage_characters": ranking.PASSAGE_CHARACTERS,
        "passage_weight": ranking.PASSAGE_WEIGHT,
    }
