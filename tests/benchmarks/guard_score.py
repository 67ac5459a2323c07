"""Score guard on model-labelled actions: python -m tests.benchmarks.guard_score [PROJECT...]

The actions are text, and none is run. docs/benchmarks.md defines the figures.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path

from engram_py.model.verdict import Verdict
from tests.support.repo import Repo
from tests.support.sealing import seal

DATA = Path(__file__).with_name("guard")


def read(project, name):
    return list(map(json.loads, (DATA / project / f"{name}.jsonl").read_text("utf-8").splitlines()))


def id_of(key):
    return 20261101120000 + int(key[1:]) * 100


def build(folder, project):
    repo = Repo.create(folder / project)
    for memory in read(project, "memories"):
        fields = {key: memory.get(key) for key in ("kind", "topics", "paths", "retry_unless")}
        fields["status"] = memory["status"] if memory["status"] in ("frozen", "resolved") else None
        fields["supersedes"] = list(map(id_of, memory.get("supersedes", [])))
        repo.memory(id_of(memory["key"]), memory["title"], memory["body"], **fields)
    return repo.project


def ask(store, action):
    return store.guard(**{action["form"]: action["action"]}, files=action["files"])


def outcomes(project, store, other_store):
    """For each action, the measures that it counts towards and whether it scored in each."""
    for action in read(project, "actions"):
        answer = ask(store, action)
        spoke = answer.verdict != Verdict.PROCEED
        if action["expect"] == "silent":
            yield action, "false alarm", spoke
        elif action["expect"] != "either":
            wanted = set(map(id_of, action["records"]))
            cited = not wanted or not wanted.isdisjoint(m.entry.id for m in answer.matches[:3])
            yield action, "catch", spoke and cited
            yield action, f"catch, {action['why'].partition(':')[0]}", spoke and cited
            if wanted:
                yield action, "stray", bool(ask(other_store, action).matches)
        if action["expect"] == "stop":
            yield action, "stop", answer.verdict >= Verdict.PAUSE


def main():
    known = sorted(path.name for path in DATA.iterdir())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", default=known)
    parser.add_argument("--verbose", action="store_true", help="list the wrong answers")
    options = parser.parse_args()
    tally = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        seal(Path(folder))
        stores = {name: build(Path(folder), name) for name in known}
        for name in options.projects:
            other = known[known.index(name) - 1]
            for action, measure, scored in outcomes(name, stores[name], stores[other]):
                tally[measure].append(scored)
                if options.verbose and (measure, scored) in (
                    ("catch", False),
                    ("stop", False),
                    ("false alarm", True),
                ):
                    print(f"{action['id']} ({measure}): {action['action'][:100]!r}")
    for measure, scores in sorted(tally.items()):
        print(f"{measure:<20}{sum(scores) / len(scores):5.0%}  {sum(scores)}/{len(scores)}")


if __name__ == "__main__":
    main()
