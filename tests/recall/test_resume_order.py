"""What a briefing keeps when it cannot keep everything, and what comes first."""

import re

import pytest

from engram_py import EngramError, Project
from engram_py.actions.action import Action
from tests.recall.test_resume import day, section

KINDS = ["decision", "attempt", "trap", "rejection", "risk"]
REASON = "It was measured under the load of a usual Monday, and the other way took twice as long."
# The label, the git state and the headings.
FRAME = 450


def busy_store(repo, count=35):
    """Six old constraints, then newer memories of other kinds. Returns them as a plain list."""
    lines = []
    for n in range(count):
        title = f"Fact number {n} about how the service handles its work"
        repo.memory(day(n), title, REASON, kind="constraint" if n < 6 else KINDS[n % len(KINDS)])
        lines.append(f"- {title}. {REASON}\n")
    repo.commit()
    repo.project.review(accept=True)
    return "".join(lines)


def numbers(briefing):
    return [int(n) for n in re.findall(r"Fact number (\d+)", str(briefing))]


def in_order(briefing, *titles):
    places = [str(briefing).index(title) for title in titles]
    return places == sorted(places)


@pytest.mark.parametrize("budget", [None, 5000])
def test_it_holds_every_fact_and_is_no_longer_than_a_plain_list(repo, budget):
    plain = busy_store(repo)
    briefing = repo.project.resume(budget=budget)
    assert sorted(numbers(briefing)) == list(range(35))
    assert len(re.sub(r" \(#\d{14}\)", "", str(briefing))) <= len(plain) + FRAME


@pytest.mark.parametrize("budget", [400, 1500])
def test_frozen_pinned_and_constraints_outlast_newer_memories(repo, budget):
    busy_store(repo, 200)
    repo.memory(day(-1), "Pinned idea", kind="idea", pin=True)
    repo.memory(day(-2), "Pinned attempt", kind="attempt", pin=True)
    repo.memory(day(-3), "Frozen rule", status="frozen", pin=True)
    repo.memory(day(-4), "Pinned but replaced", pin=True, status="superseded")
    repo.memory(day(-5), "Only for the docs", kind="constraint", paths=["docs/"])
    repo.commit()
    briefing = repo.project.resume(budget=budget)
    text = str(briefing)
    assert in_order(briefing, "Frozen rule", "Idea: Pinned idea", "Failed: Pinned att", "Fact num")
    assert numbers(briefing)[:6] == [5, 4, 3, 2, 1, 0] and REASON in text
    assert all(n > 140 for n in numbers(briefing)[6:])
    assert len(text) <= budget * 4 and text.count("Frozen rule") == 1
    assert "replaced" not in text and "Only for the docs" not in text
    # JSON has one section of each name, and constraints are still among the decisions.
    sections = briefing.to_json()["sections"]
    assert len({s["name"] for s in sections}) == len(sections)
    assert section(briefing, "decisions").items[0].entry.kind == "constraint"
    assert sum(len(s["items"]) + s["omitted"] for s in sections) == 204


def test_the_part_of_a_monorepo_in_hand_comes_first(repo):
    for name in ("api", "web"):
        repo.write(f"apps/{name}/package.json", "{}")
        repo.write(f"apps/{name}/src/main.ts", "")
    repo.memory(day(0), "Api main", paths=["apps/api/src/main.ts"])
    repo.memory(day(1), "Api glob", paths=["apps/api/**/*.ts"])
    repo.memory(day(2), "Api tests", paths=["apps/api/tests/"])
    repo.memory(day(3), "All but api", paths=["apps/", "!apps/api/"])
    for n in range(100):
        repo.memory(day(10 + n), f"Web trap {n}", REASON, kind="trap", paths=["apps/web/"])
    repo.commit()
    assert "104 more wait" in str(repo.project.resume(budget=400))
    for text in (
        str(Project.open(repo.root / "apps/api/src").resume(budget=400)),
        repo.engram("resume", "--file", "apps/api/src/main.ts", "--budget", "400").stdout,
        repo.engram("-C", "apps/web", "resume", "--file", "../api/src/main.ts").stdout,
    ):
        assert in_order(text, "Api main", "Api glob", "Api tests")
        assert "All but api" not in text and "Web trap" not in text
    with pytest.raises(EngramError, match="outside"):
        repo.project.resume(file=str(repo.root.parent / "other.py"))


def test_a_task_marks_only_real_matches(repo):
    busy_store(repo)
    repo.memory(day(-1), "Sign Stripe webhooks with the raw body", kind="trap")
    repo.commit()
    text = str(repo.project.resume(task="make the service verify Stripe webhooks", budget=400))
    assert re.findall(r"For the task: (\w+)", text) == ["Sign"]
    text = str(repo.project.resume(task="tidy the changelog for Monday's release party"))
    assert "For the task" not in text and "No memory matches the task" in text


def test_guard_repeats_the_warning_of_a_stale_handoff_but_a_hook_is_spared_it(repo):
    repo.project.handoff("Finish the parser", commit=True)
    assert repo.json("guard", "tidy up")["warnings"] == []
    repo.write("code.py", "")
    repo.commit()
    [stale] = repo.json("guard", "tidy up")["warnings"]
    assert "1 commit behind HEAD" in stale and stale in repo.project.resume().warnings
    assert stale in repo.engram("guard", "tidy up").stderr
    assert not repo.project.judge(Action("tidy up")).warnings


def test_a_pin_is_set_and_lifted_and_locks_nothing(repo):
    made = repo.json("new", "Keep it small", "--body", "So.", "--pin")["id"]
    assert repo.json("show", made)["pin"] is True
    assert repo.json("edit", made, "--no-pin")["changed"]
    assert b"pin" not in b"".join(repo.files().values())
    assert repo.json("edit", made, "--pin")["changed"]
    assert not repo.json("edit", made, "--pin")["changed"]
    repo.project.capture([{"title": "Keep it tiny", "pin": True, "supersedes": [made]}])
    [item] = section(repo.project.resume(), "pinned").items
    assert item.entry.title == "Keep it tiny"


def test_a_repeated_import_keeps_a_pin(repo):
    record = "# Use Postgres\n\n## Status\n\nAccepted\n\n## Decision\n\n{}\n"
    repo.write("docs/adr/0001-use-postgres.md", record.format("We use it."))
    repo.engram("import", "docs/adr")
    repo.engram("edit", "Use Postgres", "--pin")
    repo.write("docs/adr/0001-use-postgres.md", record.format("We still use it."))
    repo.engram("import", "docs/adr")
    memory = repo.project.show("Use Postgres").memory
    assert memory.pin and "still" in memory.body
