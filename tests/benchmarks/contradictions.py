"""Score what is shown of contradictions: python -m tests.benchmarks.contradictions [SET...]

docs/benchmarks.md defines the figures. Only totals are printed, so that the held-out set stays
unseen; `--misses` lists the mistakes on the tuned set.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from engram_py import Project
from engram_py.cache import access
from engram_py.cache.index import Filter
from engram_py.record.similar import neighbours_of
from tests.support.repo import Repo
from tests.support.sealing import seal

FIRST_ID = 20260101120000


class Outcome(NamedTuple):
    pair: dict
    # Its `a` is among the nearest to its `b`.
    near: bool
    # It is reported, since one's `instead` fires the other's trigger.
    exact: bool


def pairs_of(name):
    lines = (Path(__file__).parent / "pairs" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def measure(folder, pairs):
    """In one store of all the pairs: each one's outcome, and the findings that join two pairs."""
    memories = dict(enumerate((pair[side] for pair in pairs for side in "ab"), FIRST_ID))
    for memory_id, memory in memories.items():
        Repo(folder).memory(memory_id, **memory)
    project = Project.plain(folder)
    own = [(a, a + 1) for a in list(memories)[::2]]
    found = {tuple(finding.ids) for finding in project.contradictions()}

    def nearest_to_each_b(index):
        stored = {entry.id: entry.memory for entry in index.entries(Filter(include_hidden=True))}
        return [neighbours_of(index, stored[b]).nearest for _, b in own]

    nearest = access.read(project.repository, nearest_to_each_b)
    outcomes = [
        Outcome(pair, any(entry.id == ids[0] for entry in near), ids in found)
        for pair, ids, near in zip(pairs, own, nearest, strict=True)
    ]
    return outcomes, [[memories[n]["title"] for n in ids] for ids in sorted(found.difference(own))]


def share(answers):
    answers = list(answers)
    return f"{sum(answers) / len(answers):.1%} ({sum(answers)} of {len(answers)})"


def score(folder, name, list_misses):
    outcomes, across = measure(folder, pairs_of(name))
    opposed = [one for one in outcomes if one.pair["contradicts"]]
    agreed = [one for one in outcomes if not one.pair["contradicts"]]
    print(f"{name}: {len(outcomes)} pairs")
    print(f"  opposite among the nearest: {share(one.near for one in opposed)}")
    print(f"  exact, found: {share(one.exact for one in opposed)}")
    print(f"  exact, false: {share(one.exact for one in agreed)}")
    print(f"  findings across pairs: {len(across)}")
    for shape in sorted({one.pair["shape"] for one in opposed}):
        _, near, exact = zip(*(one for one in opposed if one.pair["shape"] == shape), strict=True)
        print(f"  {shape}: nearest {share(near)}, exact {share(exact)}")
    if list_misses:
        mistakes = [("missed", one) for one in opposed if not (one.near or one.exact)]
        for label, one in [*mistakes, *(("false", one) for one in agreed if one.exact)]:
            print(label, *(one.pair[side]["title"] for side in "ab"), sep=" | ")
        for titles in across:
            print("across", *titles, sep=" | ")


def main():
    names = [word for word in sys.argv[1:] if word != "--misses"]
    for name in names or ("tuned", "held_out"):
        with tempfile.TemporaryDirectory() as scratch:
            seal(Path(scratch))
            score(Path(scratch, "store"), name, name == "tuned" and "--misses" in sys.argv)


if __name__ == "__main__":
    main()
