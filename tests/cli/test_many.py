"""Working with hundreds: batches, filters, and lists on a terminal."""

import re

import pytest
from rich.cells import cell_len

from engram_py import EngramError
from engram_py.model.kinds import KIND_OF_TYPE
from tests.support.terminal import on_terminal

A, B, C, D = 20250101120001, 20250201120002, 20250301120003, 20250401120004


@pytest.fixture
def store(repo):
    repo.memory(A, "Redis", author="Ann Lee", agent="claude-code")
    repo.memory(B, "Kafka", author="Joanna", agent="human")
    repo.memory(C, "Backups", kind="verification", outcome="open")
    return repo


def screen_of(repo, *words, **env):
    code, screen = on_terminal(repo, *words, env={"TERM": "xterm", "LINES": "50"} | env)
    assert code == 0, screen
    return re.sub(r"\x1b\[[0-9;]*m", "", screen).replace("\r\n", "\n")


def test_several_are_changed_in_one_commit_or_not_at_all(store):
    store.memory(D, "Locked", status="frozen")
    store.commit()
    for words in (
        ["mark", A, D, "stale", "--reason=So"],
        ["mark", A, "kafka", "--expires=2099-01-01"],
        ["resolve", A, "absent", "--close", "--reason=So"],
        ["forget", A, D],
    ):
        store.engram(*words, code=1)
        assert store.is_clean()
    marked = store.json("mark", "0001", "Kafka", A, "stale", "--reason=So", "--commit")
    assert [(m["target"]["id"], m["target"]["status"]) for m in marked] == [
        (A, "stale"),
        (B, "stale"),
    ]
    assert len(store.git("diff", "--name-only", "HEAD~").split()) == 2
    assert [len(one["removed"]) for one in store.json("forget", A, B)] == [2, 2]
    assert store.json("forget", C)["id"] == C


def test_accepted_memories_may_share_a_rival_but_not_be_rivals(store):
    store.memory(D, "Neither", conflicts_with=[A, B])
    with pytest.raises(EngramError, match="both accept and reject"):
        store.project.resolve_all([A, D], "accept", reason="So")
    store.json("resolve", A, B, "--accept", "--reason=So")
    assert len(store.project.changes_to(D)) == 1
    assert store.project.validate().findings == []


def test_what_is_forgotten_together_revives_only_the_rest(repo):
    repo.memory(A, "First")
    repo.memory(B, "Second", supersedes=[A])
    repo.memory(C, "Third", supersedes=[B])
    assert [e.id for one in repo.project.forget_all([C, B]) for e in one.revived] == [A]


def test_filters(store):
    store.memory(20000101120000, "Undated")
    new = store.project.new("Today").id
    for filters, expected in (
        ({"since": "30d"}, [new]),
        ({"older_than": "2 weeks"}, [C, B, A]),
        ({"since": "2025-02-01", "until": "2025-03-01"}, [C, B]),
        ({"older_than": "2025-02-01"}, [A]),
        ({"author": "ann"}, [A]),
        ({"agent": "human", "limit": 1}, [B]),
        ({"outcome": "open,regressed"}, [C]),
        ({"kind": "experiment"}, [C]),
    ):
        assert [entry.id for entry in store.project.list(**filters)] == expected, filters
    for bad in ("--since=soon", "--until=2025-02-30", "--older-than=99999y", "--outcome=good"):
        assert "hint: " in store.engram("list", bad, code=1).stderr


def test_continuitys_types_are_kinds(repo):
    for type_, kind in KIND_OF_TYPE.items():
        assert repo.project.new(f"A {type_}", kind=type_.replace("_", "-")).entry.kind == kind
    assert repo.project.new("Sharding failed", kind="experiment").entry.kind == "attempt"
    assert repo.titles("list", "--kind=hypothesis") == ["A hypothesis"]


def test_each_short_id_names_its_memory_for_a_write(repo):
    ids = [A, 20250102120001, 20250103093000, 20250103250103, 20250104050103, B]
    for id_ in ids:
        repo.memory(id_, f"Note {id_}x")
    repo.memory(D, "3000", source_id="ADR-2")
    short = repo.project.short_ids()
    assert list(map(short.get, ids)) == ["1120001", "2120001", "93000", "250103", "050103", "20002"]
    assert [repo.project.open_for_edit(short[id_]).entry.id for id_ in ids] == ids
    assert str(A) in repo.engram("forget", "0001", code=1).stderr


@pytest.mark.parametrize("width", [30, 80])
def test_a_list_fits_the_terminal(store, width):
    store.memory(D, "[red]長い題名 " * 20, "Long words. " * 30, status="disputed", topics=["a"])
    for command in ("list", "recent", "log"):
        lines = screen_of(store, command, COLUMNS=str(width)).splitlines()
        assert max(map(cell_len, lines)) <= width
        assert lines[0].startswith("0004 ") and "[red]長" in lines[0] and "disputed" in lines[0]


def test_only_what_is_taller_than_the_screen_is_paged(store):
    assert screen_of(store, "list", PAGER="sed s/^/paged/", LINES="3").count("paged") == 3
    assert "paged" not in screen_of(store, "list", PAGER="sed s/^/paged/")


def test_show_renders_markdown_and_obeys_none_of_it(repo):
    body = "**Why:** List<String> [/b] :smile: \x1b[2J &#x202e; [docs](https://example.com)\n\n- a"
    repo.memory(A, "Note", body)
    screen = screen_of(repo, "show", "Note", COLUMNS="100")
    assert "Why: List<String> [/b] :smile:" in screen and "• a" in screen
    assert "https://example.com" in screen and not {"\x1b", "\u202e"}.intersection(screen)
    assert "**Why:**" in repo.engram("show", "Note").stdout


@pytest.mark.parametrize("words", ["list", "show Redis", "log", "agent-hook start"])
def test_a_pipe_or_a_hook_never_loads_rich(store, words):
    profiled = store.engram(*words.split(), stdin="{}", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in profiled.stderr.splitlines()}
    assert "sqlite3" in imported and "rich" not in imported
