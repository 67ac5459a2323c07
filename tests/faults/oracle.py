"""What the files say, read plainly and without any of engram's code.

It covers what the state machine writes: one-line fields, supersession, changes, freezes and
their lifting, expiry, handoffs, private memories and conflicts.
"""

import json
import re
from datetime import date
from pathlib import Path

HIDDEN = ("superseded", "stale", "deprecated", "expired")
_NOT_IN_FORCE = ("proposed", "rejected")
_LIVE = ("active", "frozen", "disputed")


def read_store(root, private_folder=None):
    """Each readable file's fields and body, by id."""
    private = list(Path(private_folder).glob("*.md")) if private_folder else []
    store = {}
    for path in (*Path(root, ".agents/memories").glob("*.md"), *private):
        text = path.read_text("utf-8")
        if re.search(r"(?m)^<{7} ", text):
            continue
        _, head, body = text.split("---\n", 2)
        fields = {key: _value(value) for key, value in re.findall(r"(?m)^(\w+): (.*)$", head)}
        found = {"body": body, "private": path in private}
        store[int(path.name[:14])] = {"kind": "decision", "supersedes": [], **fields, **found}
    return store


def _value(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def standings(store):
    """For every memory that is not a change: its effective status, and whether it conflicts."""
    shared = {id_: file for id_, file in store.items() if not file["private"]}
    return _Reading(store).standings() | _Reading(shared).standings()


class _Reading:
    def __init__(self, store):
        self.store = store
        self.memories = {id_: file for id_, file in store.items() if file["kind"] != "change"}
        self.said, self.released_at = {}, {}
        for id_ in self.memories:
            self.said[id_], self.released_at[id_] = self._read_changes(id_)

    def standings(self):
        status = {id_: self._stated(id_) for id_ in self.memories}
        parked = {
            id_
            for id_ in self.memories
            if self._opposes(id_) and not self.released_at[id_] and status[id_] != "rejected"
        }
        in_force = {id_ for id_ in status.keys() - parked if status[id_] not in _NOT_IN_FORCE}
        superseded = {old for id_ in in_force for old in self._ancestors(id_)}
        status |= dict.fromkeys(superseded, "superseded") | dict.fromkeys(parked, "needs_review")
        tips = [i for i in status if status[i] in _LIVE and self.memories[i]["kind"] != "handoff"]
        rivals = {
            a for a in tips for b in tips if a != b and self._ancestors(a) & self._ancestors(b)
        }
        return {
            id_: (self._unless_expired(id_, status[id_]), id_ in rivals or len(self.said[id_]) > 1)
            for id_ in status
        }

    def _read_changes(self, target):
        """The statuses that the live changes give, and the id of a release if there is one."""
        starting = self.store[target].get("status", "active")
        changes = {id_: file for id_, file in self.store.items() if file.get("target") == target}
        said, released_at = {}, {}
        for id_, change in sorted(changes.items()):
            seen = changes.keys() & change["supersedes"]
            before = {status for other in seen for status in said[other]} or {starting}
            stays_frozen = "frozen" in before and not change.get("unfreeze")
            said[id_] = {"frozen" if stays_frozen else change["status"]}
            releases = change.get("unfreeze") and change["status"] == "active"
            released_at[id_] = max((released_at[o] for o in seen), default=0) or id_ * bool(
                releases
            )
        live = changes.keys() - {id_ for change in changes.values() for id_ in change["supersedes"]}
        return (
            {status for id_ in live for status in said[id_]} or {starting},
            max((released_at[id_] for id_ in live), default=0),
        )

    def _stated(self, id_):
        said = self.said[id_]
        return "frozen" if "frozen" in said else "disputed" if len(said) > 1 else min(said)

    def _parents(self, id_):
        memory = self.memories[id_]
        named = self.memories.keys() & memory["supersedes"]
        if memory["kind"] != "handoff":
            return named
        place = "handoff", memory.get("branch")
        return {i for i in named if (self.store[i]["kind"], self.store[i].get("branch")) == place}

    def _ancestors(self, id_):
        return {i for parent in self._parents(id_) for i in (parent, *self._ancestors(parent))}

    def _opposes(self, id_):
        """Whether a frozen memory lies beneath it, with no earlier release on the way."""
        return any(
            self._stated(parent) == "frozen"
            or (self._opposes(parent) and not 0 < self.released_at[parent] < id_)
            for parent in self._parents(id_)
        )

    def _unless_expired(self, id_, status):
        lapsed = self.memories[id_].get("expires", "9999") < date.today().isoformat()
        outranks = status in ("needs_review", "superseded", "frozen")
        return "expired" if lapsed and not outranks else status


def mentions(memory, word):
    return word in re.findall(r"\w+", f"{memory['title']} {memory['body']}".lower())
