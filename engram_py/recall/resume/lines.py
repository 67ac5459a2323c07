"""The line that each memory gets in a briefing."""

from engram_py.cache.index import Index
from engram_py.model.entry import Entry
from engram_py.model.ids import age, date_of
from engram_py.model.prose import sections
from engram_py.model.quoting import cite, fact, quote, sentence
from engram_py.model.text import clip

_OBVIOUS_KINDS = ("decision", "goal", "handoff", "trap", "verification", "question")
_AGE_SHOWN_FROM_DAYS = 14


def line(index: Index, entry: Entry, section: str) -> str:
    text = _WRITERS.get(section, _plain)(index, entry)
    labels = [entry.kind] if entry.kind not in _OBVIOUS_KINDS and section != "frozen" else []
    labels += [label for label in entry.labels if label != "frozen" or section != "frozen"]
    day = date_of(entry.id)
    if index.today and day and (index.today - day).days >= _AGE_SHOWN_FROM_DAYS:
        labels.append(age(entry.id, index.today))
    return quote(f"{text} {cite(entry, labels)}")


def _plain(index: Index, entry: Entry) -> str:
    return fact(entry)


def _titles(index: Index, ids: tuple[int, ...], *, with_ids: bool) -> str:
    others = [e for e in index.with_ids(ids[:3]) if e.kind != "change"]
    return " and ".join(f'"{clip(e.title, 60)}"' + f" (#{e.id})" * with_ids for e in others)


def _decision(index: Index, entry: Entry) -> str:
    replaced = entry.status != "proposed" and _titles(
        index, entry.memory.supersedes, with_ids=False
    )
    return fact(entry, 120, [f"Replaced {replaced}"] if replaced else [])


def _conflict(index: Index, entry: Entry) -> str:
    standing, title = entry.standing, f'"{clip(entry.title, 100)}"'
    if standing.opposes:
        return (
            f"{title} is parked, not in force: it goes against frozen "
            f"{_titles(index, standing.opposes, with_ids=True)}. A person decides: "
            f"`engram resolve {entry.id} --reject --reason WHY`."
        )
    if standing.rivals:
        return (
            f"{title} disagrees with {_titles(index, standing.rivals, with_ids=True)}. "
            "Pick one: `engram resolve ID --accept --reason WHY`."
        )
    return (
        f"Changes to {title} disagree on its status. "
        f"Settle it: `engram mark {entry.id} STATUS --reason WHY`."
    )


def _handoff(index: Index, entry: Entry) -> str:
    memory = entry.memory
    focus = sections(memory.body).get("focus", "").partition("\n\n")[0]
    parts = [f"Next: {clip(memory.next, 300)}" if memory.next else clip(memory.title, 160)]
    parts += [f"Focus: {clip(focus, 160)}"] if focus else []
    parts += [f"Left on {clip(memory.branch, 60)}"] if memory.branch else []
    return " ".join(map(sentence, parts))


def _verification(index: Index, entry: Entry) -> str:
    commands = [cited[8:] for cited in entry.evidence if cited.startswith("command:")]
    return fact(entry, 100, [f"Check with `{c}`" for c in commands[:2] if len(c) <= 200])


_WRITERS = {
    "conflicts": _conflict,
    "next": _handoff,
    "decisions": _decision,
    "verifications": _verification,
}
