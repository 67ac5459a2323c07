"""Score the search for contradictions: python -m tests.benchmarks.contradictions [SET...]

docs/benchmarks.md defines the figures. Only totals are printed, so that the held-out set stays
unseen; `--misses` lists the mistakes on the tuned set.
"""

import json
import sys
import tempfile
from itertools import groupby
from pathlib import Path
from statistics import mean

from engram_py import Project
from tests.support.repo import Repo
from tests.support.sealing import seal

FIRST_ID = 20260101120000


def pairs_of(name):
    lines = (Path(__file__).parent / "pairs" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def reported(folder, pairs):
    """In a store of these pairs: whether each is reported, and the findings that join two pairs."""
    folder.mkdir()
    store = Repo(folder)
    memories = [pair[side] for pair in pairs for side in "ab"]
    for number, memory in enumerate(memories):
        store.memory(FIRST_ID + number, **memory)
    found = {tuple(i - FIRST_ID for i in f.ids) for f in Project.plain(folder).contradictions()}
    own = [(2 * number, 2 * number + 1) for number in range(len(pairs))]
    across = [[memories[n]["title"] for n in ids] for ids in sorted(found.difference(own))]
    return [ids in found for ids in own], across


def alone(folder, pairs):
    return [reported(folder / f"pair-{n}", [pair])[0][0] for n, pair in enumerate(pairs)]


def together(folder, pairs):
    answers, across = [], []
    for number, (_, group) in enumerate(groupby(pairs, key=lambda pair: pair["project"])):
        own, others = reported(folder / f"project-{number}", list(group))
        answers += own
        across += others
    return answers, across


def rates(pairs, answers):
    """The shares that are reported, of the contradicting pairs and of the agreeing ones."""
    judged = list(zip(pairs, answers, strict=True))
    return [mean(a for p, a in judged if p["contradicts"] == label) for label in (True, False)]


def score(folder, name, list_misses):
    pairs = sorted(pairs_of(name), key=lambda pair: pair["project"])
    singly, (jointly, across) = alone(folder, pairs), together(folder, pairs)
    print(f"{name}: {len(pairs)} pairs")
    print("  alone: found {:.1%}, false {:.1%}".format(*rates(pairs, singly)))
    print("  together: found {:.1%}, false {:.1%}".format(*rates(pairs, jointly)))
    print(f"  findings across pairs: {len(across)}")
    for shape in sorted({pair["shape"] for pair in pairs}):
        answers = [a for pair, a in zip(pairs, singly, strict=True) if pair["shape"] == shape]
        print(f"  {shape}: {sum(answers)} of {len(answers)} reported")
    if list_misses:
        for pair, answer in zip(pairs, singly, strict=True):
            if answer != pair["contradicts"]:
                print("false" if answer else "missed", *(pair[s]["title"] for s in "ab"), sep=" | ")
        for titles in across:
            print("across", *titles, sep=" | ")


def main():
    names = [word for word in sys.argv[1:] if word != "--misses"]
    for name in names or ("tuned", "held_out"):
        with tempfile.TemporaryDirectory() as scratch:
            seal(Path(scratch))
            score(Path(scratch), name, name == "tuned" and "--misses" in sys.argv)


if __name__ == "__main__":
    main()
