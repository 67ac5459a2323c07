"""Evidence from the packages and programs that an action brings in."""

from collections.abc import Iterator

from engram_py.guard.evidence.catalogue import Product, products_among
from engram_py.guard.evidence.intent import Intent
from engram_py.guard.evidence.profile import Profile
from engram_py.guard.evidence.rarity import Rarity
from engram_py.guard.evidence.sides import (
    BANNED,
    MENTIONED,
    PRESCRIBED,
    SUBJECT,
    SUSPECT,
    has_failed,
)
from engram_py.guard.evidence.source import OUTRIGHT, Evidence
from engram_py.guard.evidence.vocabulary import is_everyday, name_key, split_words, stem
from engram_py.guard.facts.programs import RIVALS
from engram_py.model.triggers import PROPOSAL

_MOST_PACKAGES = 30


def packages(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    verb = "adds" if intent.step else "brings in"
    failed = has_failed(profile.entry.memory, profile.entry.status)
    for package in intent.packages[:_MOST_PACKAGES] if intent.form != PROPOSAL else ():
        reason = f"it {verb} {package}"
        for name, side in _known_as(package, profile):
            if side <= SUSPECT or (failed and side == SUBJECT):
                kind = "banned package" if side == BANNED else "suspect package"
                yield Evidence(kind, rarity(name), reason)
            if _is_all_of_a_ban(name, profile) and rarity.room(name):
                yield Evidence(OUTRIGHT, reason=reason)
    # Everyone runs git, whatever was decided about something named after it.
    program = intent.step.program if intent.step else "git"
    for name, _ in _known_as(program, profile) if program != "git" else ():
        if _is_all_of_a_ban(name, profile) and profile.title == {stem(name)}:
            yield Evidence(OUTRIGHT, reason=f"it runs {program}")


def catalogued(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    """The memory may know a product by another name, by its sort, or only by a rival."""
    for product in products_in(intent):
        own = [profile.names[key] for key in map(_key, product.names) if key in profile.names]
        is_banned = own and min(own) == BANNED and intent.packages
        if is_banned and _key(product.written) not in profile.names:
            yield Evidence("banned package", reason=f"it involves {product.names[0]}")
        if not own and stem(product.names[0]) not in profile.words:
            yield from _by_rival_or_sort(product, profile)
    program = intent.step.program if intent.step else ""
    rivals = next((group for group in RIVALS if program in group), ())
    named = split_words(profile.entry.title) if profile.entry.status in ("active", "frozen") else []
    chosen = next((word for word in named if word in rivals), program)
    if chosen != program and profile.words.get(stem(chosen), BANNED) >= SUBJECT:
        yield Evidence("rival tool", reason=f"it runs {program} where the project chose {chosen}")


def products_in(intent: Intent) -> list[Product]:
    return products_among(tuple(intent.packages) or ((intent.step.program,) if intent.step else ()))


def _is_all_of_a_ban(name: str, profile: Profile) -> bool:
    return name in profile.names and {stem(name)} in profile.bans and stem(name) in profile.title


def _by_rival_or_sort(product: Product, profile: Profile) -> Iterator[Evidence]:
    for rival in product.rivals:
        side = profile.names.get(_key(rival), MENTIONED)
        if side in (SUBJECT, PRESCRIBED) and profile.entry.kind in ("decision", "constraint"):
            yield Evidence("rival", reason=f"{product.written} is a rival of {rival}")
    for sort in product.sorts:
        sides = [profile.words.get(stem(word), PRESCRIBED) for word in split_words(sort)]
        if sides and max(sides) < PRESCRIBED:
            kind = "banned sort" if max(sides) == BANNED else "same sort"
            yield Evidence(kind, reason=f"{product.written} counts as {sort}")


def _known_as(package: str, profile: Profile) -> Iterator[tuple[str, int]]:
    """A product's tools and bindings take its name with a little before or after."""
    parts = [_key(package), *(part for part in split_words(package) if not is_everyday(part))]
    for name, side in profile.names.items():
        is_affix = len(name) > 3 and any(p.startswith(name) or p.endswith(name) for p in parts)
        if is_affix or name in parts:
            yield name, side
    for part in parts:
        if stem(part) in profile.words:
            yield part, profile.words[stem(part)]


def _key(name: str) -> str:
    return name_key(name.lstrip("@")).replace(".", "").replace('"', "")
