"""What a source of evidence is."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from engram_py.guard.evidence.intent import Intent
from engram_py.guard.evidence.profile import Profile
from engram_py.guard.evidence.rarity import Rarity

# These two kinds settle the matter. Every other has a row in the table of weights.
OUTRIGHT, EXCUSED = "outright", "excused"


class Evidence(NamedTuple):
    kind: str
    strength: float = 1.0
    reason: str = ""
    basis: str = "words"


Source = Callable[[Intent, Profile, Rarity], Iterator[Evidence]]
