"""Mulch: a JSON record on each line, in a file for each domain, live or archived."""

import hashlib
import os
from collections import defaultdict
from contextlib import suppress
from datetime import date, timedelta
from typing import Any, NamedTuple

from engram_py.importers.collector import Collector
from engram_py.importers.draft import Link, Origin
from engram_py.importers.sources import files_in, stem_of
from engram_py.importers.values import (
    body_with,
    headline,
    items,
    json_object,
    line,
    moment,
    status_from,
)
from engram_py.model.memory import Memory
from engram_py.store.header import yaml_values

_CONFIG = "mulch.config.yaml"
_KINDS = {
    "convention": "constraint",
    "failure": "trap",
    **dict.fromkeys(("decision", "pattern", "reference", "guide"), "decision"),
}
_SHELF_DAYS = {"tactical": "14", "observational": "30"}
_ARCHIVED_AS = {"superseded": "superseded", "stale": "stale", "anchor_decay": "stale"}
_TIMES = ("recorded_at", "archived_at", "supersession_demoted_at", "anchor_decay_demoted_at")
_TEXTS = ("content", "description", "rationale")


class _Record(NamedTuple):
    path: str
    fields: dict[str, Any]

    @property
    def domain(self) -> str:
        return stem_of(self.path)

    @property
    def is_archived(self) -> bool:
        folder = os.path.basename(os.path.dirname(self.path))
        return folder == "archive" or self.fields.get("status") == "archived"

    @property
    def id(self) -> str:
        """Early records have none, so one is made from what names them."""
        names = (line(self.fields.get(key)) for key in ("name", "title", *_TEXTS))
        key = f"{self.fields['type']}:{next(filter(None, names), self.fields)}"
        digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()
        return line(self.fields.get("id")) or f"mx-{digest[:6]}"


def is_store(folder: str) -> bool:
    is_named = os.path.basename(folder) == ".mulch" and os.path.isdir(folder)
    return is_named or os.path.isfile(os.path.join(folder, _CONFIG))


def read_store(collector: Collector, folder: str) -> None:
    settings: dict[str, Any] = {}
    versions: dict[tuple[str, str], list[_Record]] = defaultdict(list)

    def read_settings(_path: str, text: str) -> None:
        settings.update(yaml_values(text))

    def read(path: str, text: str) -> None:
        for number, row in enumerate(text.split("\n"), 1):
            if not row.strip() or row.startswith("#"):  # an archive opens with a banner
                continue
            record = _Record(path, json_object(row))
            if line(record.fields.get("type")):
                versions[record.domain, record.id].append(record)
            else:
                collector.skip(path, f"line {number} is not a Mulch record", "Mend that line.")

    collector.read_each(filter(os.path.lexists, [os.path.join(folder, _CONFIG)]), read_settings)
    folders = [os.path.join(folder, name) for name in ("expertise", "archive")]
    paths = [path for inner in folders for path in files_in(inner, ".jsonl")]
    collector.read_each(paths, read)

    origins, current = {}, {}
    for key, repeats in versions.items():
        # Of lines that are equally new, the last one counts.
        record = current[key] = max(reversed(repeats), key=_recency)
        notes = []
        if any(other.fields != record.fields for other in repeats):
            notes.append(f"{record.id} is there in differing versions, and the latest is taken")
        memory, stated = _memory(collector, record, settings, notes)
        origins[key] = collector.add(record.path, record.id, memory, stated, notes)
    for key, record in current.items():
        for reference in items(record.fields.get("supersedes")):
            if older := _referred_to(reference, record.domain, origins):
                collector.links.append(Link(origins[key], "supersedes", older))
    sources = {collector.source(path) for path in paths}
    collector.follow(sources, may_have_moved=lambda memory: memory.source in sources)


def _recency(record: _Record) -> tuple[str, bool, int]:
    """Return a sort key for a record's versions, since a union merge leaves lines in any order."""
    fields = record.fields
    is_over = record.is_archived or fields.get("status") == "deprecated"
    outcomes = fields.get("outcomes")
    latest = max(line(fields.get(name)) for name in _TIMES)
    return latest, is_over, len(outcomes) if isinstance(outcomes, list) else 0


def _referred_to(
    reference: str, own_domain: str, origins: dict[tuple[str, str], Origin]
) -> Origin | None:
    domain, _, old_id = reference.rpartition(":")
    if found := origins.get((domain or own_domain, old_id)):
        return found
    elsewhere = [origin for (_, other_id), origin in origins.items() if other_id == old_id]
    return elsewhere[0] if len(elsewhere) == 1 else None


def _memory(
    collector: Collector, record: _Record, settings: dict[str, Any], notes: list[str]
) -> tuple[Memory, date | None]:
    # Each field that finds a place is taken out, and the rest stay in the body.
    rest = {key: value for key, value in record.fields.items() if key != "id"}
    type_ = line(rest.pop("type"))
    custom = _table(settings, "custom_types", type_)
    kind = _KINDS.get(type_) or _KINDS.get(line(custom.get("extends")))
    if not kind:
        notes.append(f"the type {type_!r} has no kind here, and is taken as a decision")

    text = "\n\n".join(rest.pop(key) for key in _TEXTS if line(rest.get(key)))
    name = _take(rest, "title") or _take(rest, "name")
    if name and " " not in name and text:  # a slug, which states no fact
        name = f"{name}: {text}"
    own_words = (line(rest.get(key)) for key in (*items(custom.get("required")), *rest))
    title = headline(name or text or next(filter(None, own_words), ""))

    stated = moment(rest.get("recorded_at"))
    if stated:
        del rest["recorded_at"]
    else:
        notes.append("it has no readable date, so it is undated and never expires")
    expires = _expiry(line(rest.get("classification")), stated, settings, notes)
    status = _status(record, _take(rest, "status"), notes)

    files_field = line(custom.get("files_field")) or "files"
    places = [*items(rest.pop(files_field, ())), *items(rest.pop("dir_anchors", ()))]
    paths = [path for place in places if (path := collector.in_repository(place))]
    rest["files elsewhere"] = [place for place in places if not collector.in_repository(place)]
    evidence = _evidence(collector, rest)
    topics = (record.domain, type_, *items(rest.pop("tags", ())))
    instead = _take(rest, "resolution")
    author = _take(rest, "owner")
    memory = Memory(
        title,
        body_with("" if text == title else text, {}, rest),
        kind=kind or "decision",
        status=status,
        topics=tuple(dict.fromkeys(topics)),
        paths=tuple(dict.fromkeys(paths)),
        instead=instead,
        evidence=evidence,
        expires=expires,
        author=author,
    )
    return memory, stated


def _expiry(tier: str, stated: date | None, settings: dict[str, Any], notes: list[str]) -> str:
    if not stated or tier not in _SHELF_DAYS:
        return ""
    days = _table(settings, "classification_defaults", "shelf_life").get(tier, _SHELF_DAYS[tier])
    with suppress(ValueError, OverflowError):
        last_day = stated + timedelta(days=int(line(days)))
        notes.append(f"as {tier} in Mulch, it expires {days} days after it was recorded")
        return last_day.isoformat()[: len("YYYY-MM-DD")]
    notes.append(f"the shelf life of {tier} records is no number of days, so it never expires")
    return ""


def _status(record: _Record, stated: str, notes: list[str]) -> str:
    if record.is_archived:
        reason = line(record.fields.get("archive_reason")).partition(":")[0]
        return _ARCHIVED_AS.get(reason, "deprecated")
    status, assumed = status_from("proposed" if stated == "draft" else stated)
    notes += assumed
    return status


def _evidence(collector: Collector, rest: dict[str, Any]) -> tuple[str, ...]:
    """Citations. References to trackers, which have no type here, are left in `rest`."""
    given = dict(_table(rest, "evidence"))
    if not given:
        return ()
    rest["evidence"] = given
    cited = []
    if commit := _take(given, "commit"):
        cited.append(f"commit:{commit}")
    if file := collector.in_repository(line(given.get("file"))):
        cited.append(f"file:{file}")
        del given["file"]
    addresses = [key for key in given if line(given[key]).startswith(("https://", "http://"))]
    return (*cited, *(f"url:{_take(given, key)}" for key in addresses))


def _take(fields: dict[str, Any], key: str) -> str:
    return line(fields.pop(key)) if line(fields.get(key)) else ""


def _table(values: dict[str, Any], *keys: str) -> dict[str, Any]:
    for key in keys:
        inner = values.get(key)
        values = inner if isinstance(inner, dict) else {}
    return values
