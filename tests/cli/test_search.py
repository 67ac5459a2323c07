from tests.support.terminal import on_terminal

A, B = 20260101120000, 20260102120000


def test_a_terminal_gets_highlights_and_none_of_a_memorys_control_sequences(repo):
    repo.memory(A, "Note", "The pool \x1b]0;title\x07 overflowed.")
    _, screen = on_terminal(repo, "search", "pool")
    assert "\x1b[36m\x1b[1mpool\x1b[0m" in screen
    assert "\x1b]" not in screen + on_terminal(repo, "show", "Note")[1]
    assert "\x1b" not in repo.engram("search", "pool").stdout
