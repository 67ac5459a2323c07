"""The confidence protocol: a stated percentage, adjusted for risk, decides how to behave."""

from collections.abc import Iterable
from typing import NamedTuple

from engram_py.model.errors import EngramError

ADJUSTMENTS = {
    "destructive": -15,
    "irreversible": -25,
    "security": -20,
    "external": -10,
    "tested": 15,
    "reversible": 10,
    "isolated": 10,
}
# Each band's lowest percentage and its behaviour.
BANDS = {
    "CERTAIN": (95, "Go ahead, and log the action."),
    "CONFIDENT": (80, "Say what you intend, then go ahead."),
    "PROBABLE": (60, "Give your reasons and ask for approval."),
    "UNCERTAIN": (40, "Offer options and let a person choose."),
    "UNCLEAR": (0, "Ask first, and do not go ahead."),
}


class Confidence(NamedTuple):
    stated: int
    adjustments: dict[str, int]
    effective: int
    band: str
    behaviour: str


def band_of(percent: int) -> str:
    return next(band for band, (lowest, _) in BANDS.items() if percent >= lowest)


def adjusted(stated: int, factors: Iterable[str], *, stopped: bool) -> Confidence:
    """A hard stop is UNCLEAR whatever the arithmetic says."""
    if not 0 <= stated <= 100:
        raise EngramError(f"{stated} is not a confidence", hint="Give a percentage, 0 to 100.")
    applied = {factor: ADJUSTMENTS[factor] for factor in factors if factor in ADJUSTMENTS}
    effective = max(0, min(100, stated + sum(applied.values())))
    band = "UNCLEAR" if stopped else band_of(effective)
    return Confidence(stated, applied, effective, band, BANDS[band][1])
