"""What each kind of evidence counts for in a proposal, a command and an edit.

The first three columns are for a memory without examples, and the last three for one with them.

Guard speaks when the sum is above zero. `python -m tests.benchmarks.guard_fit` writes the table.
"""

WEIGHTS: dict[str, tuple[float, ...]] = {
    "a second word": (2.0, 1.1, 2.0, 1.4, 0.0, 0.1),
    "about docs or looks": (-3.6, 0.0, 0.0, -3.1, 0.0, 0.0),
    "about tests": (-1.0, -2.6, -2.2, -0.6, -2.3, -1.2),
    "amid code": (0.0, 0.0, -3.7, 0.0, 0.0, -1.8),
    "any words": (1.6, 0.0, 0.0, 0.0, 0.0, 0.0),
    "banned package": (0.0, 2.1, 0.0, 0.0, 1.2, 0.0),
    "banned sort": (2.2, 1.0, 0.0, 0.7, 0.1, 0.0),
    "banned words": (0.0, 0.9, 0.5, 0.0, 1.4, 0.0),
    "code in the body": (2.3, 1.9, 1.2, 1.0, 1.4, 2.6),
    "code in the title": (0.0, 1.9, 4.6, 0.0, 1.8, 3.0),
    "failed before": (0.2, 1.3, 0.0, 1.2, 0.2, 0.0),
    "frozen": (0.0, 0.2, 1.0, 0.0, 0.0, 1.5),
    "prescribed words": (-0.1, 0.5, -1.1, 0.0, 0.1, -1.4),
    "rival": (0.0, 1.5, 0.0, 0.0, 0.5, 0.0),
    "rival tool": (0.0, 2.3, 0.0, 0.0, 1.7, 0.0),
    "same sort": (2.2, 0.1, 0.0, 1.2, 0.1, 0.0),
    "share of the title": (1.1, 0.0, 0.0, 0.0, 0.7, 0.0),
    "spelt like an example": (0.0, 0.0, 0.0, 1.6, 3.5, 4.1),
    "start": (-3.3, -0.7, -2.3, -4.7, -3.5, -4.9),
    "suspect package": (0.0, 1.4, 0.0, 0.0, 0.7, 0.0),
    "suspect words": (0.3, 0.0, 0.3, 0.6, 0.3, 0.2),
    "whole ban": (1.5, 0.9, 0.9, 1.0, 0.4, 0.4),
    "word pair": (1.1, 1.2, 1.2, 0.1, 1.1, 0.1),
    "word pair of an example": (0.0, 0.0, 0.0, 1.9, 1.1, 2.2),
    "worded like an example": (0.0, 0.0, 0.0, 0.0, 2.1, 4.6),
    "words around": (1.8, 0.1, 1.2, 1.5, 0.7, 0.8),
    "words of the examples": (0.0, 0.0, 0.0, 3.0, 1.7, 1.2),
    "words within its paths": (0.0, 0.0, 4.8, 0.0, 0.0, 2.2),
}
