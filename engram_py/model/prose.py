"""Reading the conventions of a body, which is free Markdown and may follow none of them."""

import re

from engram_py.model.memory import Memory
from engram_py.text.lines import clip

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
IMPORT_FOOTER = "**Imported with:** "
_MOST_READ = 20_000
_LONGEST_INLINED = 80
# Code, which stays as it is; bold; a link.
_MARKUP = r"(`[^`]*`)|(?<![\w/])\*\*([^\s*/][^*]*)(?<!\s)\*\*(?!\w)|\[([^][]*)\]\([^()]*\)"
# Labels that hold the point of a memory, best first.
_REASON_LABELS = (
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
_REMEDIES = ("safe", "fix", "workaround", "solution", "remedy", "resolution", "mitigat", "instead")
_REMEDY_WIDTH, _DECISION_WIDTH, _ENOUGH_SAID = 300, 200, 120
_STORY_LABELS = ("", "tried", "result", "why")
_BOOKKEEPING = (
    *("status", "date", "deciders", "author", "tags", "category", "last ", "related", "issue"),
    *("commits", "changes", "uncommitted", "technical story", "imported with", "opened"),
    *("area / files", "subject", "outcome", "method"),
)


def template(kind: str) -> str:
    return "\n\n".join(f"**{label}:**" for label in TEMPLATES.get(kind, ()))


def without_import_footer(body: str) -> str:
    """Strip the last line in which an import lists the fields that engram has no place for."""
    before, _, last_line = body.rpartition("\n")
    return before.rstrip("\n") if last_line.startswith(IMPORT_FOOTER) else body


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
    texts = {label: "\n".join(held).strip() for label, held in found.items()}
    return {label: text for label, text in texts.items() if text}


def gist(body: str, width: int) -> str:
    """The reason, or failing that the opening, as whole sentences where they fit."""
    labelled = sections(body)
    ranked = [
        text
        for wanted in _REASON_LABELS
        for label, text in labelled.items()
        if label == wanted or (wanted and label.startswith(wanted + " it"))
    ]
    others = [text for label, text in labelled.items() if not label.startswith(_BOOKKEEPING)]
    text = next(filter(None, map(_prose, ranked + others)), "")
    return whole_sentences(text, width)


def whole_sentences(text: str, width: int) -> str:
    """Shorten to `width` at a sentence's end, or mid-sentence if that would waste too much room."""
    if len(text) <= width:
        return text
    sentences = text[: width - 3].rpartition(". ")[0]
    is_whole = (
        len(sentences) > min(width * 0.6, _ENOUGH_SAID) and not sentences[-2:].strip().isdigit()
    )
    return sentences + ". ..." if is_whole else clip(text, width)


def sentence(text: str) -> str:
    return text if not text or text[-1] in ".?!。" else text.rstrip(":;,") + "."


def decided(body: str) -> str:
    """The first clause of what a decision record decided."""
    labelled = sections(body) if "decision" in body.lower() else {}
    bare = {label.partition("<!--")[0].strip(): text for label, text in labelled.items()}
    text = next(filter(None, map(bare.get, ("decision outcome", "decision"))), "")
    return re.split(r"\. |, because", _prose(text))[0][:_DECISION_WIDTH]


def story(body: str, width: int) -> str:
    """Summarise a failed attempt: what was tried, the result and why."""
    labelled = sections(body)
    told = [_prose(labelled[label]) for label in _STORY_LABELS if label in labelled]
    return " ".join(sentence(whole_sentences(text, width // len(told))) for text in told if text)


def remedy(body: str) -> str:
    """What a body says to do: under a label that says so, or else in its closing words."""
    labelled = sections(without_import_footer(body))
    for label, text in labelled.items():
        if any(word.startswith(_REMEDIES) for word in label.split()):
            return f"{label.capitalize()}: {clip(_prose(text, inline_code=True), _REMEDY_WIDTH)}"
    passages = [text for label, text in labelled.items() if not label.startswith(_BOOKKEEPING)]
    text = _prose(labelled.get("decision") or labelled.get("rule") or "\n".join(passages))
    sentences = re.split(r"(?<=[.!?]) ", text)
    advice = rf"(?i)^(?:to |the )?(?:{'|'.join(_REMEDIES)}|use|run|set|pass|add)\b"
    start = next((n for n, sentence in enumerate(sentences) if re.match(advice, sentence)), -1)
    return clip(" ".join(sentences[start:]), _REMEDY_WIDTH)


def safe_ways(memory: Memory) -> list[str]:
    """What `instead` prescribes, as examples: its code, or else the whole of it."""
    code = re.findall(r"`([^`\n]+)`", memory.instead)
    ways = [f"{sign} {text}" for text in code for sign in "$+"]
    # Without code spans it may be a bare command, or a proposal.
    return ways or ([f"$ {memory.instead}", memory.instead] if memory.instead else [])


def _prose(text: str, *, inline_code: bool = False) -> str:
    """Flatten Markdown to one line. A code block becomes "(code)" unless it is one short line."""
    kept: list[str] = []
    block: list[str] | None = None
    for line in map(str.strip, text[:2000].split("\n")):
        if line.startswith(("```", "~~~")):
            if block:
                is_short = len(block) == 1 and len(block[0]) <= _LONGEST_INLINED
                kept.append(f"`{'; '.join(block)}`" if is_short or inline_code else "(code)")
            block = [] if block is None else None
        elif block is not None:
            if line:
                block.append(line)
        elif not line.startswith(("|", "<", "![", "---", "===")):
            line = line[2:] if line.startswith(("- ", "* ", "> ")) else line
            label, colon, _ = line.lstrip("*_").lower().partition(":")
            if not (colon and len(label) < 20 and label.startswith(_BOOKKEEPING)):
                kept.append(line)
    joined = " ".join(" ".join(kept).split())
    if "**" not in joined and "](" not in joined:
        return joined
    return re.sub(_MARKUP, lambda found: found[found.lastindex or 0], joined)
