"""The line that each memory gets in a briefing."""

from collections.abc import Sequence

from engram_py.cache.index import Index
from engram_py.model.entry import Entry
from engram_py.model.ids import age
from engram_py.model.prose import sections, sentence
from engram_py.model.quoting import cite, fact, quote
from engram_py.recall.resume.briefing import ADVICE, TITLE
from engram_py.text.lines import clip

# How much of the reason each step of detail quotes.
_WIDTH = 160
# Under these headings, a title alone would read as what was chosen.
_MIXED_SECTIONS = ("frozen", "pinned")
_PREFIXES = {
    "rejection": "Rejected: ",
    "attempt": "Failed: ",
    "idea": "Idea: ",
    "question": "Question: ",
    "risk": "Risk: ",
}


def line(
    index: Index, entry: Entry, section: str, branch: str | None, lead: str, detail: int
) -> str:
    """Return a memory's line. It omits the kind and date, which the heading and id give."""
    writer = _conflict if section == "conflicts" else _WRITERS.get(entry.kind, _plain)
    text = writer(index, entry, detail)
    if section in _MIXED_SECTIONS:
        text = _PREFIXES.get(entry.kind, "") + text
    if section == "next" and entry.memory.branch not in ("", branch):
        text += f" Left on {clip(entry.memory.branch, 60)}."
    labels = [label for label in entry.labels if label != "frozen" or section != "frozen"]
    # A guess that nobody has confirmed is worth less the longer it has stood.
    if index.today and entry.memory.confidence in labels:
        labels.append(age(entry.id, index.today))
    return quote(f"{lead}{text} {cite(entry, labels)}")


def _fact(entry: Entry, detail: int, more: Sequence[str] = ()) -> str:
    if detail == TITLE:
        return f"{sentence(clip(entry.title, 160))} {clip(entry.retry_notice, 300)}".rstrip()
    if detail == ADVICE:
        return fact(entry._replace(memory=entry.memory._replace(body="")), _WIDTH)
    return fact(entry, _WIDTH * (detail - ADVICE), more)


def _plain(index: Index, entry: Entry, detail: int) -> str:
    return _fact(entry, detail)


def _titles(index: Index, entry: Entry, ids: tuple[int, ...]) -> str:
    named = index.named_by(entry.memory, ids[:3])
    return " and ".join(f'"{clip(e.title, 60)}" (#{e.id})' for e in named)


def _decision(index: Index, entry: Entry, detail: int) -> str:
    ids = entry.memory.supersedes[:3]
    older = index.named_by(entry.memory, ids) if ids and entry.status != "proposed" else []
    replaced = [f'"{clip(e.title, 60)}"' for e in older if e.status == "superseded"]
    return _fact(entry, detail, [f"Replaced {' and '.join(replaced)}"] if replaced else [])


def _conflict(index: Index, entry: Entry, detail: int) -> str:
    standing, title = entry.standing, f'"{clip(entry.title, 100)}"'
    if standing.opposes:
        return (
            f"{title} is parked, not in force: it goes against frozen "
            f"{_titles(index, entry, standing.opposes)}. A person decides: "
            f"`engram resolve {entry.id} --reject --reason WHY`, or --accept --unfreeze."
        )
    if standing.rivals:
        return (
            f"{title} disagrees with {_titles(index, entry, standing.rivals)}. "
            "Pick one with `engram resolve ID --accept --reason WHY`, or use --keep-both."
        )
    return (
        f"Changes to {title} disagree on its status. "
        f"Settle it: `engram mark {entry.id} STATUS --reason WHY`."
    )


def _handoff(index: Index, entry: Entry, detail: int) -> str:
    memory = entry.memory
    labelled = sections(memory.body)
    parts = [f"Next: {clip(memory.next, 300)}" if memory.next else clip(memory.title, 160)]
    for label, width in (("focus", 160), ("notes", 300)):
        if detail > ADVICE and (text := labelled.get(label, "").partition("\n\n")[0]):
            parts.append(f"{label.capitalize()}: {clip(text, width * (detail - ADVICE))}")
    return " ".join(map(sentence, parts))


def _verification(index: Index, entry: Entry, detail: int) -> str:
    commands = [cited[8:] for cited in entry.evidence if cited.startswith("command:")]
    return _fact(entry, detail, [f"Check with `{c}`" for c in commands[:2] if len(c) <= 200])


_WRITERS = {
    "handoff": _handoff,
    "decision": _decision,
    "constraint": _decision,
    "verification": _verification,
}
