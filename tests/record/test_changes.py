import pytest

from tests.record.helpers import statuses
from tests.support.repo import MEMORIES

A, B, C, D = (20260101120000 + n * 1_000_000 for n in range(4))


def test_a_status_change_leaves_the_files_bytes_alone(repo):
    original = b"---\r\n# mine\r\ntitle: Old way\r\nodd_key: 1\r\n---\r\nBody"
    path = repo.write(f"{MEMORIES}/{A}_old.md", original)
    changed = repo.json("mark", "old way", "stale", "--reason", "The API moved.")
    assert changed["target"]["status"] == "stale"
    assert path.read_bytes() == original
    assert repo.titles("list") == repo.search("API moved", "--all") == []
    assert "The API moved." in repo.engram("show", A).stdout
    assert [event["reason"] for event in repo.json("log")] == ["The API moved.", "Body"]


def test_a_change_of_mind_rolls_back_with_its_branch(repo):
    repo.memory(A, "Rule")
    repo.commit()
    repo.git("switch", "-qc", "doubt")
    repo.project.mark(A, "disputed", reason="Unsure.")
    repo.project.mark(A, "deprecated", reason="Sure now.", commit=False)
    repo.commit()
    assert (statuses(repo), repo.project.validate().findings) == ({A: "deprecated"}, [])
    repo.git("switch", "-q", "main")
    assert statuses(repo) == {A: "active"}


def test_a_write_never_rests_on_a_piece_of_a_word(repo):
    repo.memory(A, "Only trust signed webhooks")
    for words in (
        ["forget", "rust"],
        ["mark", "rust", "stale", "--reason=x"],
        ["new", "Use Go", "--supersedes=rust"],
        ["forget", "12"],
    ):
        assert f"#{A}" in repo.engram(*words, code=1).stderr
    assert (list(repo.files()), repo.json("show", "rust")["id"]) == ([f"{A}_memory.md"], A)
    repo.memory(B, "Rust for the parser")
    assert f'replaces #{B} "Rust' in repo.engram("new", "Use Go", "--supersedes=rust").stderr
    assert repo.project.mark("webhook", "stale", reason="x").target.id == A


def test_committing_a_change_alone_names_the_memory_left_behind(repo):
    repo.memory(A, "Rule")
    assert f"{A}_memory.md, which is not" in repo.engram("freeze", A, "--commit").stderr


@pytest.mark.parametrize(
    ("title", "ref", "code"),
    [("Удалить каталог", "лог", 1), ("Café menu", "caf", 1), ("不要使用缓存层", "缓存", 0)],
)
def test_words_end_where_their_script_ends_them(repo, title, ref, code):
    repo.memory(A, title)
    repo.engram("forget", ref, code=code)
    assert len(repo.files()) == code
