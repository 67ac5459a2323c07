"""The files without frontmatter: handoffs, and the older stores' blocks of traps and questions."""

import re

from engram_py.importers.collector import Collector
from engram_py.importers.comments import take_comments
from engram_py.importers.sources import stem_of
from engram_py.importers.values import line, moment, paths_in, status_from
from engram_py.model.memory import Memory
from engram_py.model.text import clip

# What the templates leave under a heading that nobody has filled in.
_PLACEHOLDER = r"(?m)^[^\S\n]*(?:_\(.*\)_|_[^_\n]*_|<[^>\n]*>|\(none[^\n]*\))\s*$"
# "- **Status:** ", with or without the bold type.
_LABELLED_BULLET = r"^[-*] +\**([^:\n]{1,30}?)\**:\**[ \t]*"


def read_blocks(collector: Collector, path: str, text: str) -> None:
    for heading, body in _parts(text).items():
        bullets = re.findall(rf"(?ms){_LABELLED_BULLET}(.*?)(?=^\S|\Z)", body)
        fields = {label.lower(): line(value) for label, value in bullets}
        status, notes = status_from((fields.get("status", "").split() or [""])[0])
        labelled = re.sub(f"(?m){_LABELLED_BULLET}", r"\n**\1:** ", body)
        name, _, title = heading.partition(":")
        if name.startswith("trap_"):
            memory = Memory(
                title, labelled, kind="trap", status=status, instead=fields.get("safe approach", "")
            )
            paths = paths_in(fields.get("area / files", ""))
            collector.add(path, name, memory._replace(paths=paths), None, notes)
        elif name == "Q":
            slug = re.sub(r"\W+", "-", title.lower()).strip("-")
            memory = Memory(title, labelled, kind="question", status=status)
            collector.add(path, f"q:{slug}", memory, moment(fields.get("opened", "")[:10]), notes)


def read_handoff(collector: Collector, path: str, text: str, current: str) -> None:
    """`current` is the text of current.md, which belongs with the default branch's handoff."""
    about = dict(re.findall(r"(?m)^_(Last updated|Branch|Commit): *(.*?)_\s*$", text))
    parts = _filled(text)
    for heading, body in _filled(current).items():
        if parts.get(heading) != body:
            parts[f"{heading} (current.md)" if heading in parts else heading] = body
    if not parts:
        return
    # Next Action is a log, with the newest entry first.
    entries = [
        entry for entry in re.split(r"(?m)^### .*$", parts.get("Next Action", "")) if entry.strip()
    ]
    next_action = line(entries[0]) if entries else ""
    focus = line(parts.get("Current Focus"))
    body = "\n\n".join(
        f"## {heading.replace('Current Focus', 'Focus')}\n\n{held}"
        for heading, held in parts.items()
    )
    branch, commit = (about.get(key, "").strip("`") for key in ("Branch", "Commit"))
    memory = Memory(
        clip(f"Handoff: {next_action or focus or 'current state'}", 100),
        body,
        kind="handoff",
        paths=paths_in(parts.get("Likely Relevant Files", "")),
        next=next_action,
        branch=branch if re.fullmatch(r"[\w./+-]+", branch) else "",
        commit=commit if commit.isalnum() else "",
    )
    collector.add(path, stem_of(path), memory, moment(about.get("Last updated")))


def _parts(text: str) -> dict[str, str]:
    _, *pieces = re.split(r"(?m)^## +(.*)$", take_comments(text)[0])
    return {
        heading.strip(): body.strip()
        for heading, body in zip(pieces[::2], pieces[1::2], strict=True)
    }


def _filled(text: str) -> dict[str, str]:
    return {h: body for h, body in _parts(text).items() if re.sub(_PLACEHOLDER, "", body).strip()}
