import re

import pytest
from rich.cells import cell_len

from tests.cli.ids import A, D
from tests.support.terminal import on_terminal


def screen_of(repo, *words, **env):
    code, screen = on_terminal(repo, *words, env={"TERM": "xterm", "LINES": "50"} | env)
    assert code == 0, screen
    return re.sub(r"\x1b\[[0-9;]*m", "", screen).replace("\r\n", "\n")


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
