"""Scoring the candidates that FTS5 found.

FTS5's own bm25 gives no weight to a word that half of a small store holds, and knows nothing of
passages, so the final score is computed here from where each term matched.
view/assets/ranking.js does the same for the page, and a test compares the two.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from engram_py.cache.index import MARK, Index
from engram_py.model.entry import SNIPPET_WIDTH, Entry, answer_to
from engram_py.model.ids import moment_of
from engram_py.recall.query import Term
from engram_py.text.scripts import PREFIX, UNSPACED, fold_with_origins, has_other_letters
from engram_py.text.terms import unspaced_runs

# Title; topics, what it decided and how people ask for it; body; derived terms.
COLUMN_WEIGHTS = (4.0, 2.0, 1.0, 0.5)
_TITLE, _TOPICS, _BODY, _DERIVED = range(4)
DECIDED_WEIGHT = 0.5
SATURATION = 1.2
_LENGTH_EFFECT = 0.75
PASSAGE_CHARACTERS = 700
PASSAGE_WEIGHT = 1.0
_MOST_MATCHES_PER_TERM = 400
# Characters that a snippet shows before its first match: usually, and to reach the body's start.
_LEAD, _LONGEST_LEAD = 30, 40
# The newest memory gains this share of its score; the gain halves with each half year of age.
_RECENCY_GAIN = 0.03
_HALF_LIFE_DAYS = 180

_SPACED_LETTER = rf"[^\W_{UNSPACED}]"


class _Match(NamedTuple):
    start: int
    end: int
    term: int


def rank(
    index: Index,
    terms: Sequence[tuple[Term, int]],
    rows: Sequence[int],
    limit: int,
    *,
    by_decision: bool = False,
) -> list[Entry]:
    """Score `rows`. Each term is paired with the number of memories that contain it.

    Best first. Scores are negative, and lower is better.
    """
    total, mean_length, newest = index.totals()
    worth: list[float] = []
    counts: dict[int, dict[int, list[int]]] = defaultdict(dict)
    matches: dict[int, list[_Match]] = defaultdict(list)
    for number, (term, holders) in enumerate(terms):
        worth.append(term.weight * math.log(1 + (total - holders + 0.5) / (holders + 0.5)))
        for row, columns in index.highlighted(term.expression, rows):
            counts[row][number] = [column.count(MARK) // 2 for column in columns]
            matches[row] += _positions(columns[_BODY], number)
    ranked = []
    derived: dict[str, dict[int, str]] = {}
    for row, entry in index.at(rows).items():
        in_body = sorted(matches[row])
        labels = {n: terms[n][0].label for n, found in counts[row].items() if found[_DERIVED]}
        derived[entry.file_path] = labels
        for number, count in Counter(m.term for m in _respelt(labels, entry.title)).items():
            counts[row][number][_TITLE] = count
        stretch = length_penalty(len(entry.memory.body), mean_length)
        parts, headline = {}, {}
        for number, found in counts[row].items():
            weighted = [count * weight for count, weight in zip(found, COLUMN_WEIGHTS, strict=True)]
            headline[number] = sum(weighted[:_BODY])
            frequency = headline[number] + sum(weighted[_BODY:]) / stretch
            parts[terms[number][0].label] = worth[number] * _saturated(frequency)
        if by_decision:  # counts saturate, so many mentions would weigh as much as a decision
            decided = (worth[number] for number, found in counts[row].items() if found[_TOPICS])
            parts["decided"] = DECIDED_WEIGHT * sum(decided)
        passage, _ = _best_window(in_body, worth, PASSAGE_CHARACTERS, headline)
        parts["best passage"] = passage * PASSAGE_WEIGHT
        parts["recency"] = sum(parts.values()) * (recency(entry.id, newest) - 1)
        explanation = tuple((name, round(part, 3)) for name, part in parts.items())
        score = round(-sum(parts.values()), 6)
        ranked.append((entry._replace(score=score, explanation=explanation), in_body))
    ranked.sort(key=lambda pair: (pair[0].score, -pair[0].id, pair[0].file_path))
    return [
        _with_passage(entry, in_body, derived[entry.file_path], worth)
        for entry, in_body in ranked[:limit]
    ]


def _respelt(labels: dict[int, str], text: str) -> list[_Match]:
    """Locate in `text` the matches that the index found only through derived terms."""
    if not labels or not has_other_letters(text):
        return []
    return [_Match(*found) for found in locate(labels, text)]


def length_penalty(length: int, mean_length: float) -> float:
    """Return BM25's length normalisation, the divisor of a body's match counts."""
    return 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length / mean_length


def _saturated(count: float) -> float:
    return count * (SATURATION + 1) / (count + SATURATION)


def recency(memory_id: int, newest_id: int) -> float:
    """Return a score multiplier. Age counts from the newest memory, so scores are repeatable."""
    moment, newest = moment_of(memory_id), moment_of(newest_id)
    if not moment or not newest:
        return 1.0
    return float(1 + _RECENCY_GAIN * 0.5 ** ((newest - moment).days / _HALF_LIFE_DAYS))


def _positions(highlighted: str, term: int) -> list[_Match]:
    found, position = [], 0
    for number, piece in enumerate(highlighted.split(MARK, 2 * _MOST_MATCHES_PER_TERM)):
        if number % 2:
            found.append(_Match(position, position + len(piece), term))
        position += len(piece)
    return found


def _best_window(
    matches: list[_Match], worth: list[float], width: int, headline: dict[int, float]
) -> tuple[float, int]:
    """The score and start of the best stretch of the body, read together with the headline."""
    inside: Counter[int] = Counter()

    def share(term: int) -> float:
        return worth[term] * _saturated(inside[term] + headline.get(term, 0))

    score = sum(map(share, headline))
    best, first = (score, 0), 0
    for match in matches:
        steps = [(match.term, 1)]
        while matches[first].start < min(match.start, match.end - width):
            steps.append((matches[first].term, -1))
            first += 1
        for term, step in steps:
            score -= share(term)
            inside[term] += step
            score += share(term)
        if score > best[0] + 1e-9:
            best = (score, matches[first].start)
    return best


def _with_passage(
    entry: Entry, matches: list[_Match], derived: dict[int, str], worth: list[float]
) -> Entry:
    body = entry.memory.body
    spans = [(match.start, match.end) for match in matches]
    if respelt := _respelt(derived, body):
        matches = sorted({*matches, *respelt})
        spans = merged((match.start, match.end) for match in matches)
    if not matches or answer_to(entry.memory, entry.standing):
        return entry
    _, start = _best_window(matches, worth, SNIPPET_WIDTH - _LONGEST_LEAD, {})
    start = _snippet_start(body, start)
    end = start + SNIPPET_WIDTH
    pieces, position = [], start
    for first, last in spans:
        if position <= first and last <= end:
            pieces += [body[position:first], body[first:last]]
            position = last
    marked = MARK.join([*pieces, body[position:end]])
    marked = " ".join(marked.split())
    if start:
        marked = f"...{marked}"
    if end < len(body):
        marked = f"{marked}..."
    highlights = tuple((match.start, match.end) for match in _positions(marked, 0))
    return entry._replace(passage=marked.replace(MARK, ""), highlights=highlights)


def _snippet_start(body: str, first_match: int) -> int:
    """A little before the match, at the start of a word if there is one."""
    if first_match <= _LONGEST_LEAD:
        return 0
    space = body.find(" ", first_match - _LEAD, first_match)
    return space + 1 if space >= 0 else first_match - _LEAD


def locate(labels: Mapping[int, str], text: str) -> Iterator[tuple[int, int, int]]:
    """The start and end in `text` of each match, and the key of its term's label."""
    folded, origins = fold_with_origins(text)
    for key, label in labels.items():
        for found in re.finditer(_pattern(label), folded, re.IGNORECASE):
            yield origins[found.start(1)][0], origins[found.end(1) - 1][1], key


def merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Merge overlapping spans, such as the bigrams of a word in an unspaced script."""
    whole: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if whole and start <= whole[-1][1]:
            whole[-1] = whole[-1][0], max(end, whole[-1][1])
        else:
            whole.append((start, end))
    return whole


def _pattern(label: str) -> str:
    word = re.escape(label.removesuffix("*"))
    if unspaced_runs(label):
        return f"({word})"
    ending = f"{_SPACED_LETTER}*" if label.endswith("*") else ""
    return f"(?<!{_SPACED_LETTER}){PREFIX}({word}{ending})(?!{_SPACED_LETTER})"
