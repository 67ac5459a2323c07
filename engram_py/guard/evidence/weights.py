"""What each kind of evidence counts for: in a memory without examples, and in one with them.

Guard speaks when the sum is above zero. `python -m tests.benchmarks.guard_fit` writes the table.
"""

WEIGHTS: dict[str, tuple[float, ...]] = {
    "a second word": (2.0, 1.4),
    "about docs or looks": (-3.6, -3.1),
    "about tests": (-1.0, -0.6),
    "any words": (1.6, 0.0),
    "banned words": (0.0, 0.0),
    "code in the body": (2.3, 1.0),
    "code in the title": (0.0, 0.0),
    "failed before": (0.2, 1.2),
    "prescribed words": (-0.1, 0.0),
    "share of the title": (1.1, 0.0),
    "spelt like an example": (0.0, 1.6),
    "start": (-3.3, -4.7),
    "suspect words": (0.3, 0.6),
    "whole ban": (1.5, 1.0),
    "word pair": (1.1, 0.1),
    "word pair of an example": (0.0, 1.9),
    "worded like an example": (0.0, 0.0),
    "words around": (1.8, 1.5),
    "words of the examples": (0.0, 3.0),
}
