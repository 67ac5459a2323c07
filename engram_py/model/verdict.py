"""Guard's answer."""

from enum import IntEnum


class Verdict(IntEnum):
    """Ordered by gravity; the value is what `guard --exit-code` exits with."""

    PROCEED = 0
    READ_FIRST = 10
    PAUSE = 15
    ASK_HUMAN = 20
