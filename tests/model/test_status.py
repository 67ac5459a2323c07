"""Each rule of effective status."""

import random
from datetime import date

import pytest

from engram_py.model.entry import status_on
from engram_py.model.memory import Memory
from engram_py.model.status import assess


def m(id_, name="", **fields):
    fields = {key: tuple(v) if isinstance(v, list) else v for key, v in fields.items()}
    return Memory(f"Memory {id_}", id=id_, file_path=name or str(id_), **fields)


def change(id_, target, status="", **fields):
    return m(id_, kind="change", target=target, status=status, **fields)


def assessed(*memories):
    """Also checks that the order of the files makes no difference."""
    result = assess(memories)
    assert assess(random.Random(1).sample(memories, len(memories))) == result
    assert assess(reversed(memories)) == result
    return result


def statuses(*memories):
    standings = assessed(*memories).standings
    return [standings[memory.file_path].status for memory in memories if memory.kind != "change"]


def codes(*memories):
    return sorted(finding.code for finding in assessed(*memories).findings)


FROZEN = m(1, status="frozen")
RIVALS = (m(1), m(2, supersedes=[1]), m(3, supersedes=[1]))

CASES = {
    "a change sets the status": ([m(1), change(2, 1, "stale")], ["stale"], []),
    "a later change replaces one it saw": (
        [m(1), change(2, 1, "stale"), change(3, 1, "active", supersedes=[2])],
        ["active"],
        [],
    ),
    "a re-confirmation carries the status forward": (
        [m(1), change(2, 1, "disputed"), change(3, 1, supersedes=[2], expires="2030-01-01")],
        ["disputed"],
        [],
    ),
    "a re-confirmation disagrees with nothing": (
        [m(1), change(2, 1, "stale"), change(3, 1, expires="2030-01-01")],
        ["stale"],
        [],
    ),
    "only an unfreeze lifts a freeze": ([FROZEN, change(2, 1, "stale")], ["frozen"], []),
    "nor can a change slip past one": (
        [m(1), change(2, 1, "frozen"), change(3, 1, "active", supersedes=[2])],
        ["frozen"],
        [],
    ),
    "an unfreeze lifts it": ([FROZEN, change(2, 1, "stale", unfreeze=True)], ["stale"], []),
    "changes that disagree dispute it": (
        [m(1), change(2, 1, "stale"), change(3, 1, "resolved")],
        ["disputed"],
        ["conflict"],
    ),
    "frozen wins among them": (
        [m(1), change(2, 1, "stale"), change(3, 1, "frozen")],
        ["frozen"],
        ["conflict"],
    ),
    "changes that agree are no conflict": (
        [m(1), change(2, 1, "stale"), change(3, 1, "stale")],
        ["stale"],
        [],
    ),
    "superseding a frozen memory parks": (
        [FROZEN, m(2, supersedes=[1])],
        ["frozen", "needs_review"],
        ["parked"],
    ),
    "so does conflicting with it": (
        [FROZEN, m(2, conflicts_with=[1])],
        ["frozen", "needs_review"],
        ["parked"],
    ),
    "so does a chain, even through a rejected link": (
        [FROZEN, m(2, supersedes=[1]), change(3, 2, "rejected"), m(4, supersedes=[2])],
        ["frozen", "rejected", "needs_review"],
        ["parked"],
    ),
    "activating without an unfreeze releases nothing": (
        [FROZEN, m(2, supersedes=[1]), change(3, 2, "active")],
        ["frozen", "needs_review"],
        ["parked"],
    ),
    "a released memory supersedes what it opposed, alone": (
        [
            FROZEN,
            m(2, conflicts_with=[1]),
            m(3, supersedes=[1]),
            change(4, 2, "active", unfreeze=True),
        ],
        ["superseded", "active", "needs_review"],
        ["parked"],
    ),
    "a release does not cover a successor that was already parked": (
        [FROZEN, m(2, supersedes=[1]), m(3, supersedes=[2]), change(4, 2, "active", unfreeze=True)],
        ["superseded", "active", "needs_review"],
        ["parked"],
    ),
    "a released memory can later be superseded like any other": (
        [FROZEN, m(2, supersedes=[1]), change(3, 2, "active", unfreeze=True), m(4, supersedes=[2])],
        ["superseded", "superseded", "active"],
        [],
    ),
    "supersession is transitive through a rejected link": (
        [m(1), m(2, supersedes=[1], status="rejected"), m(3, supersedes=[2])],
        ["superseded", "superseded", "active"],
        [],
    ),
    "a proposal supersedes nothing": (
        [m(1), m(2, supersedes=[1], status="proposed")],
        ["active", "proposed"],
        [],
    ),
    "a cycle hides nothing": (
        [m(1, supersedes=[2]), m(2, supersedes=[1])],
        ["active", "active"],
        ["cycle"],
    ),
    "nor does a self-reference": ([m(1, supersedes=[1])], ["active"], ["self-reference"]),
    "nor a reference to a duplicated id": (
        [m(1, "a"), m(1, "b"), m(2, supersedes=[1]), change(3, 1, "stale")],
        ["active", "active", "active"],
        ["ambiguous-reference", "ambiguous-reference", "duplicate-id"],
    ),
    "a freeze of a duplicated id holds for both": (
        [m(1, "a"), m(1, "b"), change(2, 1, "frozen"), m(3, supersedes=[1])],
        ["frozen", "frozen", "needs_review"],
        ["ambiguous-reference", "ambiguous-reference", "duplicate-id", "parked"],
    ),
    "two live tips conflict": (RIVALS, ["superseded", "active", "active"], ["conflict"]),
    "rejecting one ends it": (
        [*RIVALS, change(4, 3, "rejected")],
        ["superseded", "active", "rejected"],
        [],
    ),
    "so does superseding both": (
        [*RIVALS, m(4, supersedes=[2, 3])],
        ["superseded", "superseded", "superseded", "active"],
        [],
    ),
    "successors inherit keeping both": (
        [*RIVALS, change(4, 2, keeps=[2, 3]), m(5, supersedes=[3])],
        ["superseded", "active", "superseded", "active"],
        [],
    ),
    "a third rival reopens it": (
        [*RIVALS, change(4, 2, keeps=[2, 3]), m(5, supersedes=[1])],
        ["superseded", "active", "active", "active"],
        ["conflict"],
    ),
    "checks that found the same do not conflict": (
        [m(1), *(m(n, supersedes=[1], kind="verification")._replace(title="T") for n in (2, 3))],
        ["superseded", "active", "active"],
        [],
    ),
    "a declared contradiction between live memories is a conflict": (
        [m(1), m(2, conflicts_with=[1])],
        ["active", "active"],
        ["conflict"],
    ),
    "handoffs supersede only their own branch's, and never conflict": (
        [
            m(1, kind="handoff", branch="a"),
            m(2, kind="handoff", branch="b"),
            m(3),
            m(4, kind="handoff", branch="a", supersedes=[1, 2, 3]),
            m(5, kind="handoff", branch="a", supersedes=[1]),
        ],
        ["superseded", "active", "active", "active", "active"],
        [],
    ),
    "private files never alter a shared status": (
        [m(1), m(2, supersedes=[1], private=True), change(3, 1, "stale", private=True)],
        ["active", "active"],
        [],
    ),
    "shared files cannot cite private ones": (
        [m(1, private=True), m(2, supersedes=[1])],
        ["active", "active"],
        [],
    ),
    "private files alter each other": (
        [m(1, private=True), change(2, 1, "stale", private=True)],
        ["stale"],
        [],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_rule(name):
    memories, expected_statuses, expected_codes = CASES[name]
    assert statuses(*memories) == expected_statuses
    assert codes(*memories) == expected_codes


def test_rivals_name_each_other_and_the_highest_successor_is_reported():
    standings = assessed(*RIVALS).standings
    assert (standings["2"].rivals, standings["3"].rivals) == ((3,), (2,))
    assert standings["1"].superseded_by == 3


@pytest.mark.parametrize(
    ("status", "day", "expected"),
    [("", 1, "active"), ("", 2, "expired"), ("stale", 2, "expired"), ("frozen", 2, "frozen")],
)
def test_expiry_starts_the_day_after_and_ranks_below_a_freeze(status, day, expected):
    memory = m(1, status=status, expires="2026-01-01")
    assert status_on(date(2026, 1, day), memory, assessed(memory).standings["1"]) == expected


def test_a_change_renews_expiry_and_evidence():
    memory = m(1, expires="2026-01-01")
    standing = assessed(memory, change(2, 1, expires="2027-01-01", evidence=["url:x"])).standings[
        "1"
    ]
    assert status_on(date(2026, 6, 1), memory, standing) == "active"
    assert standing.evidence == ("url:x",)


def test_a_very_long_chain_needs_no_recursion():
    chain = [m(n, supersedes=[n - 1]) for n in range(1, 5001)]
    assert statuses(*chain) == ["superseded"] * 4999 + ["active"]


@pytest.mark.parametrize(("one", "other"), [(3, 4), (4, 3)])
def test_expiry_dates_from_two_branches_are_not_ranked_by_the_clock(one, other):
    def expiry(others_date):
        changes = (
            change(2, 1, expires="2030-01-01"),
            change(one, 1, supersedes=[2], expires="2027-01-01"),
            change(other, 1, supersedes=[2], expires=others_date),
        )
        return assessed(m(1), *changes).standings["1"].expires

    assert (expiry("2028-01-01"), expiry("")) == ("2028-01-01", "2027-01-01")
