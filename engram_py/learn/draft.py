"""A memory that engram proposes and nobody has accepted yet."""

import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from engram_py.model.errors import EngramError
from engram_py.model.fields import FIELDS
from engram_py.model.memory import Memory
from engram_py.model.triggers import readable

_ID_CHARACTERS = 8
_NOT_STATED = ("title", "body", "kind", "source", "source_id", "source_hash")


class Draft(NamedTuple):
    # The module that drafted it, such as `rules` or `reverts`.
    source: str
    # What it was drafted from. The same thing has the same key in every clone and every run.
    key: str
    # For a person: where it was found, such as `AGENTS.md:12`.
    origin: str
    memory: Memory
    # When it happened, if that is known, as YYYY-MM-DD.
    day: str = ""
    # A sentence for each trigger that matches lines of the tree, or recent commits.
    matches: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        named = f"{self.source}\0{self.key}".encode(errors="replace")
        return hashlib.sha256(named).hexdigest()[:_ID_CHARACTERS]

    @property
    def source_id(self) -> str:
        """Kept in the accepted memory, so that no other clone drafts it again."""
        return f"{self.source}-{self.id}"

    def fields(self) -> dict[str, Any]:
        """Its title, body and kind, and whichever other fields it sets."""
        memory = self.memory
        others = {name: value for name in (*FIELDS, "private") if (value := getattr(memory, name))}
        return {"title": memory.title, "body": memory.body, "kind": memory.kind} | {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in others.items()
        }

    def stated_fields(self) -> Iterator[tuple[str, str]]:
        """Yield the name and text of each field that a reviewer needs, except title and body."""
        for name, value in self.fields().items():
            if name not in _NOT_STATED:
                items = value if isinstance(value, list) else [value]
                yield from (
                    (name, readable(str(item)) if name == "triggers" else str(item))
                    for item in items
                )
        yield from (("matches", said) for said in self.matches)

    def to_json(self) -> dict[str, Any]:
        matches = {"matches": list(self.matches)} if self.matches else {}
        return {"draft": self.id, "origin": self.origin} | self.fields() | matches


class Skipped(NamedTuple):
    """Something that a source looked at and did not draft."""

    origin: str
    reason: str

    @classmethod
    def because_of(cls, error: EngramError, origin: str) -> "Skipped":
        return cls(origin, f"{error.message}. {error.hint}".rstrip())
