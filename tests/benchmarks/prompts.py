"""Score the prompt gate: python -m tests.benchmarks.prompts

docs/benchmarks.md defines the figures.
"""

import tempfile
from pathlib import Path
from statistics import mean

import yaml

from tests.support.repo import Repo
from tests.support.sealing import seal

CASES = yaml.safe_load(Path(__file__).with_suffix(".yml").read_text("utf-8"))
FIRST_ID = 20260101120000
LOG = "".join(f"INFO worker {n} served a request in {n * 7} ms\n" for n in range(300))


def answers(repo):
    """By group: each prompt, the memories that it should call up, and those that it does."""
    names = list(CASES["memories"])
    for number, (kind, title, body) in enumerate(CASES["memories"].values()):
        repo.memory(FIRST_ID + number, title, body, kind=kind)
    project = repo.project

    def ask(prompt):
        return [names[match.entry.id - FIRST_ID] for match in project.related(prompt)[:3]]

    groups = CASES["requests"] | {
        group: {prompt: [] for prompt in prompts} for group, prompts in CASES["quiet"].items()
    }
    found = {
        group: [(prompt, wanted, ask(prompt)) for prompt, wanted in cases.items()]
        for group, cases in groups.items()
    }
    found["Long pastes"] = [
        (line, wanted, ask(f"What is going on here?\n{LOG}{line}\n{LOG}"))
        for line, wanted in CASES["pasted"].items()
    ]
    return found


def figures(rows):
    requests = [(set(wanted), set(given)) for _, wanted, given in rows if wanted]
    controls = [given for _, wanted, given in rows if not wanted]
    found = {}
    if requests:
        found["recall"] = mean(len(wanted & given) / len(wanted) for wanted, given in requests)
        found["precision"] = mean(
            len(wanted & given) / max(1, len(given)) for wanted, given in requests
        )
    if controls:
        found["quiet"] = mean(not given for given in controls)
    return found


def main():
    with tempfile.TemporaryDirectory() as scratch:
        seal(Path(scratch))
        for group, rows in answers(Repo.create(Path(scratch) / "repo")).items():
            scores = ", ".join(f"{name} {value:.2f}" for name, value in figures(rows).items())
            print(f"{group} ({len(rows)}): {scores}")
            for prompt, wanted, given in rows:
                if set(wanted) != set(given):
                    print(f"  {prompt!r}: wanted {wanted}, got {given}")


if __name__ == "__main__":
    main()
