"""What each kind of evidence counts for: in a memory without examples, and in one with them.

Guard speaks when the sum is above zero. `python -m tests.benchmarks.guard_fit` writes the table.
"""

WEIGHTS: dict[str, tuple[float, ...]] = {
    "a second word": (1.5, 1.4),
    "about docs or looks": (-3.7, -3.4),
    "about tests": (-0.9, -0.6),
    "any words": (2.4, 0.0),
    "banned words": (0.0, 0.0),
    "code in the body": (2.5, 0.9),
    "code in the title": (0.0, 0.0),
    "failed before": (0.1, 1.1),
    "prescribed words": (-0.1, 0.0),
    "share of the title": (1.2, 0.0),
    "spelt like an example": (0.0, 1.7),
    "start": (-3.4, -3.4),
    "suspect words": (0.3, 0.6),
    "whole ban": (1.5, 1.1),
    "word pair": (1.0, 0.2),
    "word pair of an example": (0.0, 1.7),
    "worded like an example": (0.0, 0.0),
    "words around": (1.8, 1.6),
    "words of the examples": (0.0, 3.0),
}
