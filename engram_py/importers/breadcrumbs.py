"""A Breadcrumbs store: its records, handoffs, traps and questions."""

import json
import os
import re
from typing import Any

from engram_py.importers.collector import Collector
from engram_py.importers.sources import markdown_in, stem_of
from engram_py.importers.values import (
    body_with,
    known,
    line,
    moment,
    paths_in,
    status_from,
    take_comments,
    topics_from,
)
from engram_py.model.errors import UnreadableFile
from engram_py.model.memory import Memory
from engram_py.model.prose import sections
from engram_py.store.header import split_frontmatter
from engram_py.text.globs import bare_path
from engram_py.text.lines import clip

_DERIVED = ("generated", "index")

# By folder.
TYPES = {
    "decisions": "decision",
    "attempts": "attempt",
    "verifications": "verification",
    "ideas": "idea",
    "sessions": "session",
    "inbox": "jot",
    "traps": "trap",
    "questions": "question",
}
_KINDS = {"session": "handoff", "jot": "idea"}
_CONFIDENCE = {"low": "tentative", "high": "confirmed"}
_EVIDENCE = {"assert": "command", "test": "command"}
_USED = (
    *("id", "slug", "type", "title", "status", "created_at", "agent", "branch", "commit", "tags"),
    *("outcome", "method", "expires_at", "privacy"),
)
# These values are written unquoted, whatever they hold.
_FREE_TEXT = r"""(?m)^((?:title|subject|[ -]+ref): +)([^"'\s].*)$"""

# What the templates leave under a heading that nobody has filled in.
_PLACEHOLDER = r"(?m)^[^\S\n]*(?:_\(.*\)_|_[^_\n]*_|<[^>\n]*>|\(none[^\n]*\))\s*$"
# "- **Status:** ", with or without the bold type.
_LABELLED_BULLET = r"^[-*] +\**([^:\n]{1,30}?)\**:\**[ \t]*"


def is_store(folder: str) -> bool:
    def has(name: str) -> bool:
        return os.path.exists(os.path.join(folder, name))

    named = os.path.basename(folder) == ".project-memory" and os.path.isdir(folder)
    return named or (has("manifest.yml") and has("known-traps.md"))


def read_store(collector: Collector, folder: str) -> None:
    texts: dict[str, str] = {}
    wanted = [os.path.join(folder, name) for name in ("manifest.yml", "current.md")]
    collector.read_each(filter(os.path.lexists, wanted), texts.__setitem__)
    manifest, current = (texts.get(path, "") for path in wanted)
    # Under this policy git ignores the sessions.
    sessions_are_local = bool(re.search(r"(?m)^session_tracking: *[\"']?distillate", manifest))
    handoffs: dict[str, str] = {}

    def read(path: str, text: str) -> None:
        top, *below = os.path.relpath(path, folder).split(os.sep)
        if top == "private" or (top in TYPES and below):
            is_draft = below[:-1] == ["drafts"]
            local = top == "private" or is_draft or (top == "sessions" and sessions_are_local)
            read_record(collector, path, text, local=local)
        elif top in ("known-traps.md", "open-questions.md"):
            read_blocks(collector, path, text)
        elif top in ("handoff.md", "handoffs"):
            handoffs[path] = text
        elif top not in ("current.md", *_DERIVED):
            collector.skip(path, "not a record", "Import it alone, from a copy outside the store.")

    collector.read_each(markdown_in(folder), read)
    default = os.path.join(folder, "handoff.md")
    # After the sessions, so that a handoff follows the session that wrote it.
    for path, text in ({default: ""} | handoffs).items():
        read_handoff(collector, path, text, current if path == default else "")
    for name, setting in (("aliases.txt", "synonyms"), (".crumbignore", "secrets: allow")):
        if os.path.lexists(os.path.join(folder, name)):
            hint = f"Its place here is `{setting}` in .agents/engram.yml."
            collector.skip(os.path.join(folder, name), "settings are not imported", hint)
    collector.chain_handoffs()


def read_record(collector: Collector, path: str, text: str, *, local: bool) -> None:
    opening, closing, rest = text.partition("\n---")
    quoted = re.sub(_FREE_TEXT, lambda m: m[1] + json.dumps(m[2], ensure_ascii=False), opening)
    header, body = split_frontmatter(quoted + closing + rest)
    if not header:
        raise UnreadableFile("frontmatter", "it has no frontmatter", hint="")
    fields = header.values
    old_type = line(fields.get("type")) or TYPES.get(os.path.basename(os.path.dirname(path)), "")
    kind = _KINDS.get(old_type, old_type) if old_type in TYPES.values() else "decision"
    old_id = line(fields.get("id")) or stem_of(path)
    status, notes = status_from(line(fields.get("status")))
    evidence, unplaced = _evidence(fields.get("evidence"))
    body, changes = take_comments(body, r"\s*status:")
    labelled = sections(body)
    cited = tuple(bare_path(text[5:]) for text in evidence if text.startswith("file:"))
    last_reason = re.search(r"(?m)^[^(\n]*\((.*)\) by ", changes[-1]) if changes else None
    reasons = {
        "Why not": last_reason[1] if last_reason and status == "rejected" else "",
        "Status changes": "; ".join(map(line, changes)),
    }
    leftover = {key: value for key, value in fields.items() if key not in _USED}
    memory = Memory(
        line(fields.get("title")),
        body_with(body, reasons, leftover | {"evidence": unplaced}),
        kind=kind,
        status=status,
        topics=topics_from(fields.get("tags"), old_type, kind),
        confidence=_CONFIDENCE.get(line(fields.get("confidence")), ""),
        paths=tuple(dict.fromkeys(paths_in(labelled.get("area / files", "")) + cited)),
        retry_unless=line(labelled.get("do not retry unless")),
        instead=line(labelled.get("safe approach")),
        outcome=known("outcome", fields.get("outcome")),
        method=known("method", fields.get("method")),
        next=line(labelled.get("next action")),
        evidence=evidence,
        expires=known("expires", fields.get("expires_at")),
        agent=line(fields.get("agent")),
        branch=line(fields.get("branch")),
        commit=line(fields.get("commit")),
        private=local or line(fields.get("privacy")) not in ("", "repo-safe"),
    )
    stated = moment(fields.get("created_at")) or moment(os.path.basename(path)[:10])
    collector.add(path, old_id, memory, stated, notes)
    collector.link(old_id, "supersedes", fields.get("supersedes"))
    collector.link(fields.get("superseded_by"), "supersedes", old_id)


def _evidence(listed: object) -> tuple[tuple[str, ...], list[Any]]:
    """Split evidence into the items that fit engram's types, and the rest."""
    fitting, unplaced = [], []
    for item in listed if isinstance(listed, list) else ():
        fields = item if isinstance(item, dict) else {}
        kind, ref = line(fields.get("type")), line(fields.get("ref"))
        kind = _EVIDENCE.get(kind, kind)
        if ref and kind in ("file", "command", "commit", "url"):
            fitting.append(f"{kind}:{ref}")
        else:
            unplaced.append(item)
    return tuple(fitting), unplaced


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
