"""From an action to a verdict."""

from collections.abc import Sequence

from engram_py.cache.index import Filter, Index
from engram_py.model.entry import Entry
from engram_py.model.memory import HIDDEN_STATUSES
from engram_py.model.terms import STOP_WORDS
from engram_py.model.verdict import Verdict
from engram_py.recall.guard.judgement import Judgement, Match
from engram_py.recall.query import words_of
from engram_py.recall.search import rows_about, search

_WARNING_KINDS = ("decision", "constraint", "rejection", "attempt", "trap", "question", "risk")


def judge(index: Index, text: str, files: Sequence[str]) -> Judgement:
    only = Filter(kinds=_WARNING_KINDS, include_hidden=True)
    found = {}
    for entry in search(index, text, only, 20) if text else ():
        title = set(words_of(entry.title.lower())) - STOP_WORDS
        shared = title.intersection(words_of(text.lower()))
        if shared and len(shared) >= min(2, len(title)):
            found[entry.file_path] = _match(entry, f"it mentions {', '.join(sorted(shared))}")
    for entry in index.entries(only._replace(rows=rows_about(index, files))):
        found.setdefault(entry.file_path, _match(entry, "it concerns a file that this changes"))
    ranked = sorted(found.values(), key=lambda match: -match.verdict)
    matches = [match for match in ranked if match.verdict][:5]
    history = [match for match in ranked if not match.verdict][:3]
    return Judgement(matches[0].verdict if matches else Verdict.PROCEED, matches, history)


def _match(entry: Entry, reason: str) -> Match:
    if entry.status in (*HIDDEN_STATUSES, "resolved", "needs_review"):
        return Match(entry, Verdict.PROCEED, reason)
    if entry.status == "frozen":
        return Match(entry, Verdict.ASK_HUMAN, reason)
    failed = entry.kind in ("attempt", "rejection") or entry.status == "rejected"
    return Match(entry, Verdict.PAUSE if failed else Verdict.READ_FIRST, reason)
