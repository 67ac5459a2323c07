"""The held-out invented projects' rates may not fall. docs/benchmarks.md has today's."""

import pytest

from tests.benchmarks import guard_cases, guard_score


@pytest.mark.parametrize(("rules", "caught", "false_alarms"), [("rules", 153, 8), ("bare", 91, 10)])
def test_guard_is_no_worse_on_the_held_out_projects(tmp_path, rules, caught, false_alarms):
    sets = (guard_cases.invented(tmp_path, name, rules) for name in guard_cases.HELD_OUT)
    tally = guard_score.score(sets)
    assert sum(tally["catch"]) >= caught
    assert sum(tally["false alarm"]) <= false_alarms
