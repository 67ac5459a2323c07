"""The kind for each of the continuity tool's types, on import and wherever a kind is given."""

import re

KIND_OF_TYPE = {
    **dict.fromkeys(("mission", "milestone"), "goal"),
    "requirement": "constraint",
    "architecture": "decision",
    "open_question": "question",
    "hypothesis": "idea",
    "experiment": "verification",
    "next_action": "handoff",
    "rejected_alternative": "rejection",
}
_FAILED = r"(?i)\b(?:failed|did not work|didn't work|reverted|abandoned|rolled back)\b"


def is_failed_experiment(type_: str, status: str, text: str) -> bool:
    """Whether it is a failed experiment, which counts as an attempt and not a verification."""
    if type_ != "experiment":
        return False
    return status in ("rejected", "invalidated") or bool(re.search(_FAILED, text))
