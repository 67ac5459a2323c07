"""Score the prompt gate: python -m tests.benchmarks.prompts [SUITE...]

docs/benchmarks.md defines the figures.
"""

import sys
import tempfile
from pathlib import Path
from statistics import mean

import yaml

from tests.support.repo import Repo
from tests.support.sealing import seal

SUITES = Path(__file__).with_name("prompt_suites")
# Only their totals have been seen.
HELD_OUT = ("genomes", "podcasts")
FIRST_ID = 20260101120000
LOG = "".join(f"INFO worker {n} served a request in {n * 7} ms\n" for n in range(300))


def answers(repo, suite="parcels"):
    """By group: each prompt, the memories that it should call up, and those that it does."""
    cases = yaml.safe_load((SUITES / f"{suite}.yml").read_text("utf-8"))
    names = list(cases["memories"])
    for number, memory in enumerate(cases["memories"].values()):
        if isinstance(memory, list):
            memory = dict(zip(("kind", "title", "body"), memory, strict=True))
        repo.memory(FIRST_ID + number, **memory)
    project = repo.project

    def ask(prompt):
        return [names[match.entry.id - FIRST_ID] for match in project.related(prompt)[:3]]

    groups = cases["requests"] | {
        group: {prompt: [] for prompt in prompts} for group, prompts in cases["quiet"].items()
    }
    found = {
        group: [(prompt, wanted, ask(prompt)) for prompt, wanted in cases.items()]
        for group, cases in groups.items()
    }
    found["Long pastes"] = [
        (line, wanted, ask(f"What is going on here?\n{LOG}{line}\n{LOG}"))
        for line, wanted in cases.get("pasted", {}).items()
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
        for suite in sys.argv[1:] or sorted(path.stem for path in SUITES.iterdir()):
            groups = answers(Repo.create(Path(scratch) / suite), suite)
            groups[f"All of {suite}"] = [row for rows in groups.values() for row in rows]
            for group, rows in groups.items():
                scores = ", ".join(f"{name} {value:.2f}" for name, value in figures(rows).items())
                print(f"{group} ({len(rows)}): {scores}")
                is_listed = suite not in HELD_OUT and not group.startswith("All of")
                for prompt, wanted, given in rows if is_listed else ():
                    if set(wanted) != set(given):
                        print(f"  {prompt!r}: wanted {wanted}, got {given}")


if __name__ == "__main__":
    main()
