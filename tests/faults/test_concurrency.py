import json
import subprocess
import sys

from tests.faults import oracle

PROCESSES, WRITES_EACH, SEEDED = 16, 3, 40
WORKER = """
import json, sys
from engram_py import Project

name, count = sys.argv[1], int(sys.argv[2])
project, saved = Project.open(), {}
print("ready", flush=True)
sys.stdin.read()
for number in range(count):
    title = f"Note {number} of {name}"
    saved[title] = project.new(title, body=f"{title}. " * 300 + "End.").id
    assert {entry.id for entry in project.search(name)} >= set(saved.values())
    assert all(entry.memory.body.endswith("End.") for entry in project.list())
    assert not (faults := project.list().warnings), faults
print(json.dumps(saved))
"""


def test_sixteen_processes_write_and_read_at_once_on_a_cold_cache(repo):
    for number in range(SEEDED):
        repo.memory(20250101120000 + number, f"Seeded {number}", "End.")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    workers = [
        subprocess.Popen(
            [sys.executable, "-c", WORKER, f"worker{number:02}", str(WRITES_EACH)],
            cwd=repo.root,
            text=True,
            **pipes,
        )
        for number in range(PROCESSES)
    ]
    greetings = [worker.stdout.readline() for worker in workers]
    for worker in workers:
        worker.stdin.close()
        worker.stdin = None
    outputs = [worker.communicate() for worker in workers]

    assert greetings == ["ready\n"] * PROCESSES
    assert [complaint for _, complaint in outputs] == [""] * PROCESSES
    saved = {title: id_ for said, _ in outputs for title, id_ in json.loads(said).items()}
    assert len(set(saved.values())) == PROCESSES * WRITES_EACH
    store = oracle.read_store(repo.root)
    assert len(repo.files()) == len(store) == SEEDED + len(saved)
    for title, id_ in saved.items():
        assert store[id_]["title"] == title
        assert store[id_]["body"].strip() == f"{title}. " * 300 + "End."
    assert {entry.id for entry in repo.project.list()} == store.keys()
