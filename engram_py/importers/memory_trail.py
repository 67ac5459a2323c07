"""Memory Trail's decision file and session logs. People write them, so they vary."""

import os
import re
from datetime import datetime, timedelta

from engram_py.importers.collector import Collector
from engram_py.importers.sources import markdown_in, stem_of
from engram_py.importers.values import line, moment, paths_in, status_from, take_comments
from engram_py.model.memory import Memory
from engram_py.text.lines import clip

DECISIONS = "DECISION_MEMORY.md"
_ENTRY = r"(?m)^#{2,4} +\[?(DEC-\d+)\]?[ :–—-]*(.*)$"
_SESSION = r"SES-(\d{4})-(\d\d)(?:-(\d\d))?-(\d{1,3}|recap|rollup)\.md"
_LAST_MINUTE = 24 * 60 - 1


def is_store(folder: str) -> bool:
    logs = os.path.join(folder, "sessions")
    names = os.listdir(logs) if os.path.isdir(logs) else []
    return os.path.isfile(os.path.join(folder, DECISIONS)) or any(
        re.fullmatch(_SESSION, n) for n in names
    )


def read_store(collector: Collector, folder: str) -> None:
    def read(path: str, text: str) -> None:
        if os.path.basename(path) == DECISIONS:
            _read_decisions(collector, path, text)
        elif named := re.fullmatch(_SESSION, os.path.basename(path)):
            _read_session(collector, path, text, named)
        else:
            collector.skip(path, "not named as a session log")

    decisions = filter(os.path.lexists, [os.path.join(folder, DECISIONS)])
    collector.read_each([*decisions, *markdown_in(os.path.join(folder, "sessions"))], read)
    collector.chain_handoffs()


def _field(text: str, label: str) -> str:
    found = re.search(rf"(?im)^[-* ]*(?:{label})\**:\**[ \t]*(.*)$", text)
    return line(found[1]) if found else ""


def _cited(text: str) -> list[str]:
    return re.findall(r"DEC-\d+", text)


def _read_decisions(collector: Collector, path: str, text: str) -> None:
    # An example inside a comment is no decision.
    _, *pieces = re.split(_ENTRY, take_comments(text)[0])
    for old_id, title, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        body = re.sub(r"\n---\s*$", "", re.split(r"(?m)^#{1,2} ", body)[0].rstrip())
        stated = _field(body, "status")
        word = re.search(r"[A-Za-z]+", stated)
        status, notes = status_from(word[0] if word else "")
        topics = tuple(filter(None, [_field(body, "category").lower()]))
        day = moment(_field(body, "date")[:10])
        collector.add(path, old_id, Memory(title, body, status=status, topics=topics), day, notes)
        if status == "superseded":
            successors = re.findall(r"(?i)(?:superseded|replaced) by\W*(DEC-\d+)", body)
            collector.link(_cited(stated) or successors, "supersedes", old_id)
        replaced = re.findall(r"(?i)\b(?:supersedes|replaces)\W*(DEC-\d+)", body)
        collector.link(old_id, "supersedes", replaced)


def _read_session(collector: Collector, path: str, text: str, named: re.Match[str]) -> None:
    year, month, day, part = named.groups()
    date = moment(f"{year}-{month}-{day or '01'}")
    # The files give no time of day, so one is made that keeps them in order.
    if part.isdigit():
        minutes = int(part)
    elif day:  # a day's recap follows its sessions
        minutes = _LAST_MINUTE
    else:
        minutes = 0
    stated = date and datetime(date.year, date.month, date.day) + timedelta(minutes=minutes)
    handoff = re.search(r"(?ims)^#+ +Handoff\s*$(.*?)(?=^#|\Z)", text)
    next_action = re.sub(r"(?i)^\W*next\W+", "", line(handoff[1])) if handoff else ""
    rows = [row.strip(" |").split("|") for row in text.split("\n") if row.startswith("|")]
    old_id = stem_of(path)
    memory = Memory(
        clip(f"{old_id}: {next_action}" if next_action else old_id, 100),
        re.sub(r"\A\s*# .*", "", text),
        kind="handoff",
        topics=("session",),
        paths=paths_in(" ".join(row[-1] for row in rows)),
        next=next_action,
        agent=_field(text, "agent"),
    )
    collector.add(path, old_id, memory, stated)
    collector.link(old_id, "depends_on", _cited(text))
