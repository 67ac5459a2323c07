"""Synthetic stores for timing: Zipf-distributed words, about 1 KB a memory."""

import itertools
import random
from datetime import datetime, timedelta

from engram_py.store.parse import parse_memory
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


def as_crumb(path, text):
    """The same memory as a crumb-kit decision."""
    memory = parse_memory(path, text.encode())[0]
    created = datetime.strptime(str(memory.id), "%Y%m%d%H%M%S")
    slug = memory.slug.strip("-")
    fields = {
        "id": f"dec_{created:%Y%m%d}_{slug}",
        "type": "decision",
        "slug": slug,
        "title": memory.title,
        "status": "active",
        "created_at": f"{created.isoformat()}+00:00",
        "privacy": "repo-safe",
        "confidence": "low",
        "tags": "".join(f"\n  - {topic}" for topic in memory.topics),
    }
    header = "".join(f"{key}: {value}\n" for key, value in fields.items())
    body = memory.body.replace("**Decision:** ", "## Decision\n").replace(
        "**Why:** ", "## Rationale\n"
    )
    return (
        f".project-memory/decisions/{created:%Y-%m-%d}-{slug}.md",
        f"---\n{header}---\n\n{body}\n",
    )
