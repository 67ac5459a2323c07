"""Time whole engram processes against floor.py: python -m tests.benchmarks.speed [-n MEMORIES]

A ratio is the median, over rounds, of engram's time over the floor's just before it, so that a
busy machine cancels out. Exits 1 above a target. crumb-kit is timed too if `crumb` is on PATH.
"""

import argparse
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from tests.benchmarks.stores import as_crumb, commit_some, memories
from tests.support.repo import ENGRAM, Repo
from tests.support.sealing import seal

FLOOR = (sys.executable, str(Path(__file__).with_name("floor.py")))
PLAN = "add a retry to the webhook worker"
# Each job's target, engram's arguments and crumb-kit's.
JOBS = {
    "rebuild": (6.0, ["sync", "--quiet"], ["reindex"]),
    "pre-tool hook": (1.8, ["agent-hook", "pre-tool"], ["hook", "guard"]),
    "search": (2.5, ["search", "webhook retry"], ["search", "webhook retry"]),
    "guard": (2.8, ["guard", PLAN], ["guard", PLAN]),
    "resume": (3.5, ["resume"], ["resume"]),
    "sync of 10 files": (4.0, ["sync", "--quiet"], None),
    "new": (
        5.0,
        ["new", "Pin the compiler", "--body=A release broke the build."],
        ["remember", "decision", "--title=Pin it", "--set", "Decision", "Pin.", "--confidence=low"],
    ),
}
# Younger files are hashed again on every query.
SETTLE_SECONDS = 2.5
sessions = itertools.count()


def measure(repo, argv, *, must_succeed=True):
    """Seconds, and peak memory in MB where the platform tells it."""
    call = {"tool_name": "Bash", "tool_input": {"command": "pip install redis"}}
    call |= {"session_id": str(next(sessions)), "hook_event_name": "PreToolUse"}
    with tempfile.TemporaryFile() as stdin:
        stdin.write(json.dumps(call | {"cwd": str(repo.root)}).encode())
        stdin.seek(0)
        start = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(argv, cwd=repo.root, stdin=stdin, **quiet)
        peak = 0
        if hasattr(os, "wait4"):
            _, process.returncode, usage = os.wait4(process.pid, 0)
            peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        if process.wait() and must_succeed:
            sys.exit(f"{argv} failed")
        return time.perf_counter() - start, peak


def time_engram(folder, size, rounds):
    repo, stream = Repo.create(folder / "engram"), memories()
    commit_some(repo, stream, size)
    repo.git("switch", "-qc", "feature")
    commit_some(repo, stream, 10)
    repo.git("switch", "-q", "main")
    runs = defaultdict(list)
    for job, (_, arguments, _) in JOBS.items():
        for number in range(min(rounds, 3) if job == "rebuild" else rounds):
            if job == "rebuild":
                (repo.root / ".git/engram.db").unlink(missing_ok=True)
            elif job.startswith("sync"):
                repo.git("switch", "-q", "main" if number % 2 else "feature")
            floor, _ = measure(repo, [*FLOOR, *["build"] * (job == "rebuild")])
            runs[job].append((floor, *measure(repo, [ENGRAM, *arguments])))
        if job == "rebuild":
            time.sleep(SETTLE_SECONDS)
            assert repo.search("webhook retry")
    return runs


def time_crumb(folder, size, crumb):
    repo = Repo.create(folder / "crumb")
    repo.run(crumb, "init")
    commit_some(repo, itertools.starmap(as_crumb, memories()), size)
    return {
        job: measure(repo, [crumb, *arguments], must_succeed=job != "guard")[0]
        for job, (_, _, arguments) in JOBS.items()
        if arguments
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=1000, help="memories in the store")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        seal(Path(folder))
        runs = time_engram(Path(folder), options.n, options.rounds)
        crumb = shutil.which("crumb")
        peer = time_crumb(Path(folder), options.n, crumb) if crumb else {}
    print(f"{options.n:<17}     ms  floor ms  x floor  target  peak MB  crumb-kit x floor")
    missed = False
    for job, (target, _, _) in JOBS.items():
        floors, times, peaks = zip(*runs[job], strict=True)
        ratio = statistics.median(own / floor for floor, own, _ in runs[job])
        own, floor = statistics.median(times), statistics.median(floors)
        other = f"{peer[job] / floor:19.0f}" if job in peer else ""
        row = f"{own * 1000:7.0f}{floor * 1000:10.0f}{ratio:9.1f}{target:8.1f}{max(peaks):9.0f}"
        print(f"{job:<17}{row}{other}")
        missed |= ratio > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
