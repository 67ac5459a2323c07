"""Well-known software: what sort of thing each product is, its other names and its rivals."""

import os
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from engram_py.guard.evidence.vocabulary import is_everyday

_MOST_LOOKED_UP = 10


class Product(NamedTuple):
    # As the action spells it.
    written: str
    # Its own name first, then those of its packages and programs.
    names: list[str]
    # Phrases such as "message queue".
    sorts: list[str]
    rivals: list[str]


@lru_cache(maxsize=256)
def products_among(written: tuple[str, ...]) -> list[Product]:
    return [
        product
        for name in list(dict.fromkeys(written))[:_MOST_LOOKED_UP]
        for product in next(filter(None, (list(_listed(name, s)) for s in _spellings(name))), [])
    ]


def _spellings(name: str) -> Iterator[str]:
    """A scoped package or a module path is known by one of its parts."""
    parts = name.lower().lstrip("@").split("/")
    for part in (parts[0], parts[-1]) if name.startswith("@") else reversed(parts[-2:]):
        whole = (part.replace("_", "-"), part.replace(".", ""))
        for spelling in (*whole, part.partition(".")[0], part.rpartition("-")[2]):
            if len(spelling) > 1 and not is_everyday(spelling):
                yield spelling


def _listed(written: str, spelling: str) -> Iterator[Product]:
    # A substring test first, so that only a few lines are ever taken apart.
    for line in (line for line in _lines() if spelling in line):
        sorts, _, listed = line.partition(": ")
        products = [product.split("/") for product in listed.split()]
        for names in (names for names in products if spelling in names):
            rivals = [other[0] for other in products if other is not names]
            yield Product(written, names, sorts.split(", "), rivals)


@cache
def _lines() -> list[str]:
    with open(os.path.join(os.path.dirname(__file__), "catalogue.txt"), encoding="utf-8") as file:
        return file.read().split("\n")[1:]
