"""Fit guard's weights: python -m tests.benchmarks.guard_fit [--ablate]

A logistic regression on the tuned projects' proposals, with their rules and without.
 It needs numpy and scipy, and rewrites engram_py/guard/evidence/weights.py.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy
from scipy.optimize import minimize

from engram_py.actions.gather import facts_of
from engram_py.guard import verdict
from engram_py.guard.evidence import weighing, weights
from engram_py.guard.evidence.profile import EXCUSED, OUTRIGHT
from engram_py.guard.evidence.rarity import RarityInRepository
from tests.benchmarks import guard_cases
from tests.support.sealing import seal

# Kinds that can only speak against a warning, or either way. Every other can only speak for one.
DOUBTS = {"about tests", "about docs or looks"}
EITHER_WAY = {"start", "prescribed words"}
# What is added to each column's fitted log-odds: how ready guard is to speak.
READINESS = (0.5, 0.8)
SHRINKAGE = 0.2


class Candidate(NamedTuple):
    column: int
    memory: int
    strengths: dict


class Observed(NamedTuple):
    group: str
    source: str
    case: guard_cases.Case
    # Memories that speak whatever the weights, and what is left to weigh.
    certain: set
    candidates: list


def observe(group, source, project, cases):
    def read(index):
        rarity = RarityInRepository(index, project.repository)
        for case in cases:
            if case.form != "text" or not (case.records or case.expect == "silent"):
                continue
            facts = facts_of(case.action, project.repository)
            certain = {m.entry.id for m in verdict.rule_matches(index, facts)[0] if m.verdict}
            candidates = []
            for intent, profile in weighing.pairs(index, facts):
                entry = profile.entry
                found = weighing.evidence(intent, profile, rarity)
                if not entry.in_force or EXCUSED in found:
                    continue
                if OUTRIGHT in found:
                    certain.add(entry.id)
                if any(each.reason for each in found.values()):
                    strengths = {k: float(e.strength) for k, e in found.items() if k != OUTRIGHT}
                    candidates.append(Candidate(weighing.column_of(entry), entry.id, strengths))
            yield Observed(group, source, case, certain, candidates)

    return project._reader().read(lambda index: list(read(index)))


def fit(observed, left_out=()):
    kinds = {
        kind for each in observed for candidate in each.candidates for kind in candidate.strengths
    }
    kinds = sorted(kinds.difference(left_out))
    columns = [_fit_column(observed, column, kinds) for column in range(len(READINESS))]
    return {kind: tuple(column[n] for column in columns) for n, kind in enumerate(kinds)}


def _fit_column(observed, column, kinds):
    """A case is warned of when any of its meetings is, so its loss is that of its best one."""
    rows, owners, labels = [], [], []
    for each in observed:
        should_warn = each.case.expect != "silent"
        candidates = [m for m in each.candidates if m.column == column]
        if should_warn:
            candidates = [m for m in candidates if m.memory in each.case.records]
        if candidates:
            rows += [
                [candidate.strengths.get(kind, 0.0) for kind in kinds] for candidate in candidates
            ]
            owners += [len(labels)] * len(candidates)
            labels.append(should_warn)
    rows, owners, labels = map(numpy.array, (rows, owners, labels))
    shrunk = numpy.array([SHRINKAGE * (kind != "start") for kind in kinds])

    def loss(weight):
        odds = numpy.exp(numpy.clip(rows @ weight, -30, 30))
        total = numpy.bincount(owners, odds)
        lost = numpy.sum(numpy.log1p(total) - labels * numpy.log(total))
        slope = (1 / (1 + total) - labels / total)[owners] * odds
        return lost + shrunk @ weight**2, slope @ rows + 2 * shrunk * weight

    bounds = [
        (None, None) if k in EITHER_WAY else (None, 0) if k in DOUBTS else (0, None) for k in kinds
    ]
    fitted = minimize(loss, numpy.zeros(len(kinds)), jac=True, bounds=bounds).x
    fitted[kinds.index("start")] += READINESS[column]
    return [round(float(value), 1) + 0.0 for value in fitted]


def speaking(each, table):
    def score(candidate):
        column = candidate.column
        return sum(
            v * table[kind][column] for kind, v in candidate.strengths.items() if kind in table
        )

    return each.certain | {
        candidate.memory for candidate in each.candidates if score(candidate) > 0
    }


def rates(observed, tables):
    """Caught and false alarms for each group, judging each source by `tables[source]`."""
    tally = defaultdict(lambda: ([], []))
    for each in observed:
        spoke = speaking(each, tables[each.source])
        if each.case.expect == "silent":
            tally[each.group][1].append(bool(spoke))
        else:
            tally[each.group][0].append(bool(spoke & each.case.records))
    return "   ".join(
        f"{group} {numpy.mean(caught):.1%} / {numpy.mean(alarms):.1%}"
        for group, (caught, alarms) in sorted(tally.items())
    )


def cross_validated(observed, left_out=()):
    """Each project is judged by weights that were fitted without it."""
    sources = sorted({each.source for each in observed})
    tables = {}
    for fold in (sources[start::5] for start in range(5)):
        table = fit([each for each in observed if each.source not in fold], left_out)
        tables |= dict.fromkeys(fold, table)
    return rates(observed, tables)


def write(table):
    path = Path(weights.__file__)
    head = path.read_text("utf-8").partition("WEIGHTS")[0]
    rows = "".join(f'    "{kind}": {row},\n' for kind, row in table.items())
    path.write_text(f"{head}WEIGHTS: dict[str, tuple[float, ...]] = {{\n{rows}}}\n")


def all_sets(scratch):
    for rules in (guard_cases.BARE, "rules"):
        for name in guard_cases.TUNED:
            if rules == guard_cases.BARE or (guard_cases.INVENTED / name / "rules.jsonl").exists():
                yield f"invented, {rules}", name, *guard_cases.invented(scratch, name, rules)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ablate", action="store_true", help="fit again without each kind")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        seal(scratch)
        observed = [each for made in all_sets(scratch) for each in observe(*made)]
    table = fit(observed)
    write(table)
    print(f"{'fitted':<32}{rates(observed, defaultdict(lambda: table))}")
    print(f"{'cross-validated':<32}{cross_validated(observed)}")
    for kind in (kind for kind in table if options.ablate and kind != "start"):
        print(f"{'without ' + kind:<32}{cross_validated(observed, [kind])}")


if __name__ == "__main__":
    main()
