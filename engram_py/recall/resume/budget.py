"""Filling a token budget: first with the memories that matter, then with more detail on each."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from engram_py.recall.resume.briefing import (
    FULLEST,
    REASON,
    TITLE,
    Briefing,
    Item,
    Section,
    more_line,
    others_line,
)
from engram_py.text.lines import CHARACTERS_PER_TOKEN, cost

# Below this many tokens, a line for every section would push out what matters more.
_ROOMY = 1000
_USUAL_TITLE_COST = 80


class Turn(Enum):
    """The order in which memories are given room."""

    LEAD = auto()
    FROZEN_OR_PINNED = auto()
    ASKED_FOR = auto()
    ONE_OF_EACH = auto()
    CONSTRAINTS = auto()
    NEARBY = auto()
    RELEVANT = auto()
    REST = auto()


class Offer(NamedTuple):
    """A section with nothing in it yet, and what it could hold, best first."""

    section: Section
    items: Iterator[Item]
    # How many of its first items it wants by the end of each turn.
    claims: Mapping[Turn, int]
    # Items taken in each round of a turn.
    share: int


def fill(frame: Briefing, offers: list[Offer], tokens: int) -> Briefing:
    room = tokens * CHARACTERS_PER_TOKEN
    room -= cost(f"{others_line(sum(offer.section.omitted for offer in offers))}\n")
    # Warnings leave room for memories.
    while frame.warnings and cost(f"{frame}\n") > (room * 2 // 3 if offers else room):
        frame = frame._replace(warnings=frame.warnings[:-1])
    page = _Page(offers, room - cost(f"{frame}\n"))
    is_roomy = tokens >= _ROOMY
    page.admit(Turn.LEAD, TITLE)
    page.admit(Turn.FROZEN_OR_PINNED, TITLE)
    page.admit(Turn.ASKED_FOR, TITLE)
    if is_roomy:
        page.admit(Turn.ONE_OF_EACH, TITLE)
        page.grow(REASON, only=(Turn.LEAD, Turn.ASKED_FOR))
    page.admit(Turn.CONSTRAINTS, TITLE)
    for turn in (Turn.NEARBY, Turn.RELEVANT, Turn.REST):
        if page.waiting(turn) * _USUAL_TITLE_COST <= page.room:
            page.admit(turn, TITLE)
        else:  # Since some must be left out, the others had better give their reasons.
            page.grow(REASON)
            page.admit(turn, REASON)
    page.grow(FULLEST)
    sections = [offer.section for offer in offers]
    return frame._replace(parts=[s._replace(omitted=s.omitted - len(s.items)) for s in sections])


class _Line:
    def __init__(self, section: Section, turn: Turn, detail: int) -> None:
        self.section = section
        self.position = len(section.items)
        self.turn = turn
        self.detail = detail


class _Page:
    def __init__(self, offers: list[Offer], room: int) -> None:
        self.room = room
        # The offers whose next item may still fit.
        self._open = list(offers)
        self._lines: list[_Line] = []

    def waiting(self, turn: Turn) -> int:
        return sum(_wanted(offer, turn) for offer in self._open)

    def admit(self, turn: Turn, detail: int) -> None:
        """Add this turn's items round-robin, so that no section starves the others."""
        while claimants := [offer for offer in self._open if _wanted(offer, turn)]:
            for offer in claimants:
                count = min(offer.share, _wanted(offer, turn))
                if not all(self._take(offer, turn, detail) for _ in range(count)):
                    self._open = [other for other in self._open if other is not offer]

    def _take(self, offer: Offer, turn: Turn, detail: int) -> bool:
        section, item = offer.section, next(offer.items, None)
        if item is None:
            return False
        shown = len(section.items)
        framing = _frame_cost(section, shown + 1) - _frame_cost(section, shown)
        item = item._replace(shortest=item.wording(TITLE))
        for level in range(detail, TITLE - 1, -1):
            text = item.wording(level) if level else item.shortest
            if (price := cost(f"- {text}\n") + framing) <= self.room:
                self.room -= price
                self._lines.append(_Line(section, turn, level))
                section.items.append(item._replace(text=text, rank=len(self._lines)))
                return True
        return False

    def grow(self, most: int, only: tuple[Turn, ...] = tuple(Turn)) -> None:
        """Add detail to all lines a level at a time, so one long text cannot take all the room."""
        for detail in range(TITLE + 1, most + 1):
            for line in self._lines:
                if line.turn in only and line.detail == detail - 1:
                    item = line.section.items[line.position]
                    text = item.wording(detail)
                    if (price := cost(text) - cost(item.text)) <= self.room:
                        self.room -= price
                        line.section.items[line.position] = item._replace(text=text)
                        line.detail = detail


def _wanted(offer: Offer, turn: Turn) -> int:
    return max(0, offer.claims.get(turn, 0) - len(offer.section.items))


def _frame_cost(section: Section, shown: int) -> int:
    """Return the cost of the section's heading and its "N more" line."""
    if not shown:
        return 0
    left = section.omitted - shown
    more = f"{more_line(left, section.command)}\n" if left else ""
    return cost(f"\n## {section.heading}\n{more}")
