"""Time `search --all-branches` over 1,000 memories: python -m tests.benchmarks.branches"""

import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmarks.stores import commit_some, memories
from tests.support.repo import Repo
from tests.support.sealing import seal


def seconds(repo, *words, rounds=5):
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        repo.engram("search", "webhook retry", *words)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main():
    with tempfile.TemporaryDirectory() as folder:
        seal(Path(folder))
        print("branches  distinct files  first run  later runs  plain search")
        for branches, files_each in ((1, 200), (200, 1)):
            repo, stream = Repo.create(Path(folder, str(branches))), memories()
            commit_some(repo, stream, 1000)
            for number in range(branches):
                repo.git("switch", "-qc", f"branch-{number}", "main")
                commit_some(repo, stream, files_each)
            repo.git("switch", "-q", "main")
            first = seconds(repo, "--all-branches", rounds=1)
            later, plain = seconds(repo, "--all-branches"), seconds(repo)
            print(f"{branches:8}{1200:16}{first:10.2f}s{later:11.2f}s{plain:13.2f}s")


if __name__ == "__main__":
    main()
