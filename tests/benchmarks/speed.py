"""Time engram against floor.py: python -m tests.benchmarks.speed [-n MEMORIES] [JOB ...]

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
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.stores import as_crumb, commit_some, memories
from tests.support.repo import ENGRAM, Repo
from tests.support.sealing import seal

FLOOR = (sys.executable, str(Path(__file__).with_name("floor.py")))
QUERY = "webhook retry"
PLAN = "add a retry to the webhook worker"
# Younger files are hashed again on every query.
SETTLE_SECONDS = 2.5
MOST_REBUILDS = 3
sessions = itertools.count()

BEFORE_COMMAND = {
    "hook_event_name": "PreToolUse",
    "tool_name": "Bash",
    "tool_input": {"command": "pip install redis"},
}
AFTER_COMMAND = {
    "hook_event_name": "PostToolUse",
    "tool_name": "Bash",
    "tool_input": {"command": "make test"},
    "tool_response": {"stdout": "12 passed", "stderr": "", "interrupted": False},
}
AFTER_READ = {
    "hook_event_name": "PostToolUse",
    "tool_name": "Read",
    "tool_input": {"file_path": "README.md"},
    "tool_response": {"type": "text", "file": {"filePath": "README.md", "content": "# Shop"}},
}


class Job(NamedTuple):
    # Times the floor; None for a job that is only reported.
    target: float | None
    # engram's arguments, or else the MCP tool to call on a running server.
    arguments: tuple[str, ...] = ()
    tool: dict | None = None
    payload: dict | None = None
    crumb_arguments: tuple[str, ...] = ()


# The jobs that change the store come last, since they leave young files behind.
JOBS = {
    "rebuild": Job(4, ("sync", "--quiet"), crumb_arguments=("reindex",)),
    "pre-tool hook": Job(
        1.5, ("agent-hook", "pre-tool"), payload=BEFORE_COMMAND, crumb_arguments=("hook", "guard")
    ),
    "hook after a read": Job(1.3, ("agent-hook", "post-tool"), payload=AFTER_READ),
    "hook after a command": Job(1.3, ("agent-hook", "post-tool"), payload=AFTER_COMMAND),
    "search": Job(2.1, ("search", QUERY), crumb_arguments=("search", QUERY)),
    "guard": Job(2.1, ("guard", PLAN), crumb_arguments=("guard", PLAN)),
    "resume": Job(2.3, ("resume",), crumb_arguments=("resume",)),
    "search by MCP": Job(0.5, tool={"name": "search_memories", "arguments": {"query": QUERY}}),
    "guard by MCP": Job(0.5, tool={"name": "guard", "arguments": {"text": PLAN}}),
    "diff of 10 files": Job(None, ("diff", "main...feature")),
    "sync of 10 files": Job(3, ("sync", "--quiet")),
    "new": Job(
        4,
        ("new", "Pin the compiler", "--body=A release broke the build."),
        crumb_arguments=(
            *("remember", "decision", "--title=Pin it"),
            *("--set", "Decision", "Pin.", "--confidence=low"),
        ),
    ),
}


class Cost(NamedTuple):
    seconds: float
    # 0 where it is not known.
    peak_mb: float = 0


def run_process(repo, argv, payload=None, *, must_succeed=True):
    with tempfile.TemporaryFile() as stdin:
        if payload:
            session = {"session_id": str(next(sessions)), "cwd": str(repo.root)}
            stdin.write(json.dumps(payload | session).encode())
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
        return Cost(time.perf_counter() - start, peak)


@contextmanager
def running_server(repo):
    """Gives a function that times one call of a tool."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([ENGRAM, "mcp"], cwd=repo.root, **pipes) as server:
        ids = itertools.count()

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()

        def request(method, params):
            start = time.perf_counter()
            send(id=next(ids), method=method, params=params)
            reply = json.loads(server.stdout.readline())
            if "error" in reply or reply["result"].get("isError"):
                sys.exit(f"{params} failed: {reply}")
            return Cost(time.perf_counter() - start)

        client = {"capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
        request("initialize", {"protocolVersion": "2025-06-18", **client})
        send(method="notifications/initialized")
        yield lambda tool: request("tools/call", tool)


def make_store(folder, size):
    """The branch `feature` adds ten memories to `main`."""
    repo, stream = Repo.create(folder / "engram"), memories()
    repo.write("README.md", "# Shop\n")
    commit_some(repo, stream, size)
    repo.git("switch", "-qc", "feature")
    commit_some(repo, stream, 10)
    repo.git("switch", "-q", "main")
    run_process(repo, [*FLOOR, "build"])
    time.sleep(SETTLE_SECONDS)
    assert repo.search(QUERY)
    return repo


def time_job(repo, name, rounds):
    """The floor's cost and engram's, for each round."""
    job = JOBS[name]
    if job.tool:
        with running_server(repo) as call:
            call(job.tool)  # the first call loads the SDK
            return [(run_process(repo, FLOOR), call(job.tool)) for _ in range(rounds)]
    floor = FLOOR
    if name == "rebuild":
        floor, rounds = [*FLOOR, "build"], min(rounds, MOST_REBUILDS)
    pairs = []
    for number in range(rounds):
        if name == "rebuild":
            (repo.root / ".git/engram.db").unlink()
        elif name == "sync of 10 files":
            repo.git("switch", "-q", "main" if number % 2 else "feature")
        floor_cost = run_process(repo, floor)
        pairs.append((floor_cost, run_process(repo, [ENGRAM, *job.arguments], job.payload)))
    return pairs


def time_crumb(folder, size, crumb, names):
    repo = Repo.create(folder / "crumb")
    repo.run(crumb, "init")
    commit_some(repo, itertools.starmap(as_crumb, memories()), size)
    costs = {}
    for name in names:
        job = JOBS[name]
        if job.crumb_arguments:
            argv = [crumb, *job.crumb_arguments]
            costs[name] = run_process(repo, argv, job.payload, must_succeed=name != "guard")
    return costs


def report(name, pairs, crumb_cost):
    """Prints the job's row, and returns whether it met its target."""
    target = JOBS[name].target
    ratio = statistics.median(own.seconds / floor.seconds for floor, own in pairs)
    seconds = statistics.median(own.seconds for _, own in pairs)
    floor_seconds = statistics.median(floor.seconds for floor, _ in pairs)
    peak = round(max(own.peak_mb for _, own in pairs))
    row = f"{name:<21}{seconds * 1000:7.0f}{floor_seconds * 1000:10.0f}{ratio:9.2f}"
    row += f"{target or '':>8}{peak or '':>9}"
    if crumb_cost:
        row += f"{crumb_cost.seconds / floor_seconds:19.0f}"
    print(row.rstrip())
    return target is None or ratio <= target


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help="only the jobs whose names hold one of these")
    parser.add_argument("-n", type=int, default=1000, help="memories in the store")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    names = [name for name in JOBS if any(part in name for part in options.jobs or [""])]
    if not names:
        parser.error(f"the jobs are: {', '.join(JOBS)}")
    with tempfile.TemporaryDirectory() as folder:
        seal(Path(folder))
        repo = make_store(Path(folder), options.n)
        runs = {name: time_job(repo, name, options.rounds) for name in names}
        crumb = shutil.which("crumb")
        peer = time_crumb(Path(folder), options.n, crumb, names) if crumb else {}
    print(f"{options.n:<21}     ms  floor ms  x floor  target  peak MB  crumb-kit x floor")
    met = [report(name, pairs, peer.get(name)) for name, pairs in runs.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
