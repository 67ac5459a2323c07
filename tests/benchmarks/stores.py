"""Synthetic stores for timing: Zipf-distributed words, about 1 KB a memory."""

import itertools
import random
from datetime import datetime, timedelta

from tests.support.repo import MEMORIES

_REAL_WORDS = "webhook retry worker redis session index timeout backup queue token".split()  # noqa: SIM905


def memories():
    """Paths and texts without end, the same on every run."""
    rng = random.Random(1)
    sounds = [consonant + vowel for consonant in "bcdfghklmnprst" for vowel in "aeiou"]
    words = ["".join(rng.choices(sounds, k=rng.randint(2, 4))) for _ in range(20_000)]
    words[170:170] = _REAL_WORDS
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in itertools.count():
        memory_id = f"{datetime(2024, 1, 1) + timedelta(minutes=11 * number):%Y%m%d%H%M%S}"
        title, (folder, file, *topics) = (
            rng.sample(words[20:4000], 6),
            rng.sample(words[200:600], 4),
        )
        body = "\n\n".join(
            f"**{label}:** {' '.join(rng.choices(words, cum_weights=weights, k=55))}."
            for label in ("Decision", "Why", "Rejected")
        )
        yield (
            f"{MEMORIES}/{memory_id}_{'-'.join(title)[:50]}.md",
            f"---\nid: {memory_id}\nkind: {'decision' if number % 4 else 'attempt'}\n"
            f"title: {' '.join(title).capitalize()}\ntopics: [{', '.join(topics)}]\n"
            f"paths: [src/{folder}/{file}.py]\n---\n\n{body}\n",
        )


def commit_some(repo, stream, count):
    for path, text in itertools.islice(stream, count):
        repo.write(path, text)
    repo.commit()
