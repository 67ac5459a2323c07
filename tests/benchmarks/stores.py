"""Synthetic stores for timing: Zipf-distributed words, about 1 KB a memory."""

import itertools
import json
import random
from datetime import datetime, timedelta

from engram_py.store.parse import parse_memory
from tests.support.repo import MEMORIES

_REAL_WORDS = "webhook retry worker redis session index timeout backup queue token".split()  # noqa: SIM905
_LABELS = ("Decision", "Why", "Rejected")


def memories():
    """Paths and texts without end, the same on every run. Every fourth is an attempt with rules."""
    rng = random.Random(1)
    sounds = [consonant + vowel for consonant in "bcdfghklmnprst" for vowel in "aeiou"]
    words = ["".join(rng.choices(sounds, k=rng.randint(2, 4))) for _ in range(20_000)]
    words[170:170] = _REAL_WORDS
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in itertools.count():
        memory_id = f"{datetime(2024, 1, 1) + timedelta(minutes=11 * number):%Y%m%d%H%M%S}"
        title = rng.sample(words[20:4000], 6)
        folder, file, *topics = rng.sample(words[200:600], 4)
        paragraphs = [" ".join(rng.choices(words, cum_weights=weights, k=55)) for _ in _LABELS]
        fields = {
            "id": memory_id,
            "kind": "decision",
            "title": " ".join(title).capitalize(),
            "topics": f"[{', '.join(topics)}]",
            "paths": f"[src/{folder}/{file}.py]",
        }
        if number % 4 == 0:
            fields |= {"kind": "attempt", **_rules(title, paragraphs)}
        header = "".join(f"{name}: {value}\n" for name, value in fields.items())
        body = "\n\n".join(map("**{}:** {}.".format, _LABELS, paragraphs))
        yield f"{MEMORIES}/{memory_id}_{'-'.join(title)[:50]}.md", f"---\n{header}---\n\n{body}\n"


def _rules(title, paragraphs):
    """Three triggers and five examples."""
    package, option, module, function, program, verb = title
    decision, why, rejected = (paragraph[:60] for paragraph in paragraphs)
    rules = {
        "triggers": [
            f"package:{package}-{option}",
            f"text:{module}.{function}(",
            f"command:{program} {verb} --{option} *",
        ],
        "against": [rejected, why, f"$ {program} {verb} --{option}", f"+ {module}.{function}(1)"],
        "fine": [decision],
    }
    return {name: json.dumps(values) for name, values in rules.items()}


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
