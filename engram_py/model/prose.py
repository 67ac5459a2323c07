"""Reading the conventions of a body, which is free Markdown and may follow none of them."""

import re

from engram_py.model.text import clip

TEMPLATES = {
    "decision": ("Decision", "Why", "Rejected"),
    "constraint": ("Rule", "Why"),
    "rejection": ("Proposed", "Why not"),
    "attempt": ("Tried", "Result", "Why"),
    "trap": ("Symptom", "Why", "Safe approach"),
    "question": ("Why it matters", "Needs"),
    "risk": ("What could happen", "Mitigation"),
    "idea": ("Idea", "Motivation"),
    "verification": ("Checked", "Found"),
    "goal": ("Why", "Done when"),
    "handoff": ("Focus",),
}
_MOST_READ = 20_000
# Labels that hold the point of a memory, best first.
_TELLING = (
    "why not",
    "result",
    "symptom",
    "why",
    "rationale",
    "reason",
    "found",
    "decision outcome",
    "decision",
    "focus",
    "",
)
_BOOKKEEPING = (
    *("status", "date", "deciders", "author", "tags", "category", "last ", "related", "issue"),
    *("commits", "changes", "uncommitted", "technical story", "imported with", "opened"),
    *("area / files", "subject", "outcome", "method"),
)


def template(kind: str) -> str:
    return "\n\n".join(f"**{label}:**" for label in TEMPLATES.get(kind, ()))


def sections(body: str) -> dict[str, str]:
    """Text by the lower-cased heading or bold label above it; '' for text before the first."""
    found: dict[str, list[str]] = {"": []}
    lines = found[""]
    fenced = False
    for line in body[:_MOST_READ].split("\n"):
        start = line.lstrip("- ").removeprefix("* ")
        fenced ^= start.startswith(("```", "~~~"))
        label = None
        if not fenced and line.startswith("#") and line.lstrip("#").startswith(" "):
            label, line = line.lstrip("#"), ""
        elif not fenced and start.startswith("**"):
            bold, closed, rest = start[2:].partition("**")
            if closed and len(bold) < 40 and (bold.endswith(":") or rest.startswith(":")):
                label, line = bold, rest.lstrip(": ")
        if label is not None:
            lines = found.setdefault(label.strip(" :*").lower(), [])
        lines.append(line)
    return {label: text for label, held in found.items() if (text := "\n".join(held).strip())}


def gist(body: str, width: int) -> str:
    """The reason, or failing that the opening, as whole sentences where they fit."""
    labelled = sections(body)
    ranked = [
        text
        for wanted in _TELLING
        for label, text in labelled.items()
        if label == wanted or (wanted and label.startswith(wanted + " it"))
    ]
    others = [text for label, text in labelled.items() if not label.startswith(_BOOKKEEPING)]
    text = next(filter(None, map(_prose, ranked + others)), "")
    if len(text) <= width:
        return text
    sentences = text[: width + 1].rpartition(". ")[0]
    is_whole = len(sentences) > width * 0.6 and not sentences[-2:].strip().isdigit()
    return sentences + "." if is_whole else clip(text, width)


def _prose(text: str) -> str:
    kept, fenced = [], False
    for line in text[:2000].split("\n"):
        line = line.strip()
        fenced ^= line.startswith(("```", "~~~"))
        furniture = line.startswith(("```", "~~~", "|", "<", "![", "---", "==="))
        line = line[2:] if line.startswith(("- ", "* ", "> ")) else line
        label, colon, _ = line.lstrip("*_").lower().partition(":")
        is_bookkeeping = colon and len(label) < 20 and label.startswith(_BOOKKEEPING)
        if not fenced and not furniture and not is_bookkeeping:
            kept.append(line)
    joined = " ".join(" ".join(kept).replace("**", "").split())
    return re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", joined) if "](" in joined else joined
