"""The line that each memory gets in a briefing."""

from engram_py.cache.index import Index
from engram_py.model.entry import Entry
from engram_py.model.ids import age, date_of
from engram_py.model.prose import sections
from engram_py.model.quoting import cite, fact, quote, sentence
from engram_py.model.text import clip

_OBVIOUS_KINDS = ("decision", "goal", "handoff", "trap", "verification", "question")
_TURNED_DOWN = {"rejection": "Rejected: ", "attempt": "Failed: "}
_AGE_SHOWN_FROM_DAYS = 14


def line(index: Index, entry: Entry, section: str, branch: str | None, room: int) -> str:
    """`room` multiplies how much of its text is quoted. At 0 a handoff gives its action alone."""
    text = _WRITERS.get(section, _plain)(index, entry, room)
    if section == "frozen":  # its title alone would read as what was chosen
        text = _TURNED_DOWN.get(entry.kind, "") + text
    if section == "next" and entry.memory.branch not in ("", branch):
        text += f" Left on {clip(entry.memory.branch, 60)}."
    labels = [entry.kind] if entry.kind not in _OBVIOUS_KINDS and section != "frozen" else []
    labels += [label for label in entry.labels if label != "frozen" or section != "frozen"]
    day = date_of(entry.id)
    if index.today and (not day or (index.today - day).days >= _AGE_SHOWN_FROM_DAYS):
        labels.append(age(entry.id, index.today))
    return quote(f"{text} {cite(entry, labels)}")


def _plain(index: Index, entry: Entry, room: int) -> str:
    return fact(entry, 160 * room)


def _titles(index: Index, ids: tuple[int, ...]) -> str:
    return " and ".join(f'"{clip(e.title, 60)}" (#{e.id})' for e in index.with_ids(ids[:3]))


def _decision(index: Index, entry: Entry, room: int) -> str:
    older = index.with_ids(entry.memory.supersedes[:3]) if entry.status != "proposed" else []
    replaced = [f'"{clip(e.title, 60)}"' for e in older if e.status == "superseded"]
    return fact(entry, 120 * room, [f"Replaced {' and '.join(replaced)}"] if replaced else [])


def _conflict(index: Index, entry: Entry, room: int) -> str:
    standing, title = entry.standing, f'"{clip(entry.title, 100)}"'
    if standing.opposes:
        return (
            f"{title} is parked, not in force: it goes against frozen "
            f"{_titles(index, standing.opposes)}. A person decides: "
            f"`engram resolve {entry.id} --reject --reason WHY`, or --accept --unfreeze."
        )
    if standing.rivals:
        return (
            f"{title} disagrees with {_titles(index, standing.rivals)}. "
            "Pick one with `engram resolve ID --accept --reason WHY`, or use --keep-both."
        )
    return (
        f"Changes to {title} disagree on its status. "
        f"Settle it: `engram mark {entry.id} STATUS --reason WHY`."
    )


def _handoff(index: Index, entry: Entry, room: int) -> str:
    memory = entry.memory
    labelled = sections(memory.body)
    parts = [f"Next: {clip(memory.next, 300)}" if memory.next else clip(memory.title, 160)]
    for label, width in (("focus", 160), ("notes", 300)):
        if room and (text := labelled.get(label, "").partition("\n\n")[0]):
            parts.append(f"{label.capitalize()}: {clip(text, width * room)}")
    return " ".join(map(sentence, parts))


def _verification(index: Index, entry: Entry, room: int) -> str:
    commands = [cited[8:] for cited in entry.evidence if cited.startswith("command:")]
    return fact(entry, 100 * room, [f"Check with `{c}`" for c in commands[:2] if len(c) <= 200])


_WRITERS = {
    "conflicts": _conflict,
    "next": _handoff,
    "decisions": _decision,
    "verifications": _verification,
}
