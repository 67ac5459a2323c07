"""Score guard: python -m tests.benchmarks.guard_score [--repos DIR] [--rules NAME] [SET...]

With --repos it scores real work, and without it the invented projects. docs/benchmarks.md defines
the figures.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

from engram_py.model.verdict import Verdict
from tests.benchmarks import guard_cases
from tests.support.sealing import seal


def outcomes(project, case):
    """The measures that the case counts towards, and whether it scored in each."""
    answer = project.judge(case.action)
    spoke, stopped = answer.verdict != Verdict.PROCEED, answer.verdict >= Verdict.PAUSE
    if case.expect == "silent":
        yield "false alarm", spoke
        yield f"false alarm, {case.form}", spoke
        yield "interruption", stopped
    elif case.expect != "either":
        cited = not case.records or any(m.entry.id in case.records for m in answer.matches[:3])
        yield "catch", spoke and cited
        if case.why:
            yield f"catch, {case.why}", spoke and cited
    if case.expect == "stop":
        yield "stop", stopped


def score(sets, show_wrong=False):
    tally = defaultdict(list)
    for project, cases in sets:
        for case in cases:
            for measure, scored in outcomes(project, case):
                tally[measure].append(scored)
                if show_wrong and (measure, scored) in (("catch", False), ("false alarm", True)):
                    print(f"{case.name}: {measure} {'missed' if not scored else ''}".rstrip())
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help="default: the held-out projects, or all real sets")
    parser.add_argument("--repos", type=Path, help="holds clones, named OWNER+NAME")
    parser.add_argument("--rules", default="rules", choices=["rules", "rewritten", "bare"])
    parser.add_argument("--verbose", action="store_true", help="list the wrong answers")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        seal(scratch)
        if options.repos:
            names = options.sets or guard_cases.REAL_SETS
            sets = (guard_cases.real(scratch, n, options.rules, options.repos) for n in names)
        else:
            names = guard_cases.TUNED if options.sets == ["tuned"] else options.sets
            sets = (
                guard_cases.invented(scratch, n, options.rules)
                for n in names or guard_cases.HELD_OUT
            )
        tally = score(sets, options.verbose)
    for measure, scores in sorted(tally.items()):
        print(f"{measure:<24}{sum(scores) / len(scores):6.1%}  {sum(scores)}/{len(scores)}")


if __name__ == "__main__":
    main()
