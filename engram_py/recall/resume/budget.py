"""Sharing a budget so that no section starves the others."""

from collections.abc import Iterator
from typing import NamedTuple

from engram_py.recall.resume.briefing import Briefing, Item, Section

CHARACTERS_PER_TOKEN = 4


class Offer(NamedTuple):
    """A section with nothing in it yet, and what it could hold, best first."""

    section: Section
    items: Iterator[Item]
    # How many of the first items bear on the work in hand.
    pressing: int
    # Items taken in each round.
    share: int


def cost(text: str) -> int:
    """In quarters of a token. Outside ASCII, a character is counted as a whole token."""
    wide = len(text) - len(text.encode("ascii", "ignore"))
    return len(text) + wide * (CHARACTERS_PER_TOKEN - 1)


def fill(frame: Briefing, offers: list[Offer], tokens: int) -> Briefing:
    """Every section gets one item, then pressing items go in, then the rest, in rounds.

    Lines then grow into what is left, so a long one pushes no other out.
    """
    sections = [offer.section for offer in offers]

    def spare() -> int:
        return tokens * CHARACTERS_PER_TOKEN - cost(f"{frame._replace(sections=sections)}\n")

    while frame.warnings and spare() < 0:
        frame = frame._replace(warnings=frame.warnings[:-1])
    room = spare()
    open_offers = list(offers)

    def take(offer: Offer, count: int) -> None:
        nonlocal room
        for _ in range(count):
            item = next(offer.items, None)
            if item is None or cost(f"- {item.text}\n") > room:
                open_offers.remove(offer)
                return
            room -= cost(f"- {item.text}\n")
            offer.section.items.append(item)

    def enlarge(section: Section, *, by_one_step: bool = False) -> None:
        nonlocal room
        for place, item in enumerate(section.items):
            wordings = item.fuller[-1:] if by_one_step else item.fuller
            if text := next((w for w in wordings if cost(w) - cost(item.text) <= room), None):
                room -= cost(text) - cost(item.text)
                section.items[place] = item._replace(text=text)

    for offer in sorted(offers, key=lambda offer: not offer.pressing):
        take(offer, 1)
    # The leading handoff's focus and notes matter more than a second item anywhere.
    for section in (s for s in sections if s.name == "next"):
        enlarge(section, by_one_step=True)
    while pressing := [o for o in open_offers if len(o.section.items) < o.pressing]:
        for offer in pressing:
            take(offer, min(offer.share, offer.pressing - len(offer.section.items)))
    while open_offers:
        for offer in list(open_offers):
            take(offer, offer.share)
    for section in sections:
        enlarge(section)
    return frame._replace(sections=[s._replace(omitted=s.omitted - len(s.items)) for s in sections])
