"""The first minute in a real repository, and how often the store that it gives then warns.

    python -m tests.benchmarks.first_minute REPOSITORY [--hunks 600] [--seed 1]

It works in a clone of its own. The drawn drafts and every warning are printed, to be read.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from engram_py.actions.action import Action, Edit
from engram_py.model.verdict import Verdict
from engram_py.project import Project

COMMITS, DRAWN = 200, 30


def run(folder, *words, check=True):
    done = subprocess.run(words, cwd=folder, check=check, capture_output=True)
    return done.stdout.decode(errors="replace")


def timed(folder, *words):
    start = time.monotonic()
    said = run(folder, sys.executable, "-m", "engram_py", *words).splitlines()
    print(f"$ engram {' '.join(words)}  ({time.monotonic() - start:.1f} s)")
    print("\n".join(said if len(said) < 14 else [*said[:6], "...", *said[-6:]]))


def hunks(folder):
    """The commit, path, added and removed text of each hunk in the last commits."""
    for commit in run(folder, "git", "rev-list", f"-{COMMITS}", "--no-merges", "HEAD").split():
        # Git stops at a file that the clone lacks, and the rest of that commit is left out.
        shown = run(folder, "git", "show", "--format=%h", commit, check=False)
        for file in shown.split("\ndiff --git ")[1:]:
            head, *changes = re.split(r"\n@@ .*", file)
            path = head.partition("\n")[0].rpartition(" b/")[2]
            for change in changes:
                lines = change.split("\n")
                added, removed = ([s[1:] for s in lines if s[:1] == sign] for sign in "+-")
                yield commit[:9], path, "\n".join(added), "\n".join(removed)


def replay(folder, most):
    every = list(hunks(folder))
    count = min(most, len(every))
    sample = [every[n * len(every) // count] for n in range(count)]
    verdicts = Counter()
    project = Project.open(folder)
    for commit, path, added, removed in sample:
        judgement = project.judge(Action(edits=(Edit(path, added, removed=removed),)))
        verdicts[judgement.verdict] += 1
        if judgement.verdict != Verdict.PROCEED:
            print(f"{judgement.verdict.name} {commit} {path}")
            for match in judgement.matches[:2]:
                print(f"    {match.entry.title[:110]} [{match.basis}: {match.reason[:110]}]")
    warned = count - verdicts[Verdict.PROCEED]
    print(f"{warned} of {count} hunks warn ({warned / count:.1%}), drawn evenly from {len(every)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--hunks", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
            os.environ[name] = scratch
        folder = Path(scratch, "clone")
        run(scratch, "git", "clone", "-n", "--shared", str(options.repository.resolve()), "clone")
        run(folder, "git", "read-tree", "HEAD")
        # A mirror may lack its largest files.
        run(folder, "git", "checkout-index", "--all", "--index", check=False)
        print("At", run(folder, "git", "rev-parse", "--short", "HEAD").strip())
        timed(folder, "init")
        timed(folder, "learn")
        drafts = Project.open(folder).inbox()
        print(dict(Counter(draft.source for draft in drafts)))
        for draft in random.Random(options.seed).sample(drafts, min(DRAWN, len(drafts))):
            print(f"  {draft.origin[-30:]} | {draft.memory.title}")
        timed(folder, "inbox", "accept", "--all")
        replay(folder, options.hunks)


if __name__ == "__main__":
    main()
