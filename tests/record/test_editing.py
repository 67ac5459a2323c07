import sys

import pytest

from tests.support.repo import MEMORIES

A, B, C, D = (20260101120000 + n * 1_000_000 for n in range(4))


@pytest.mark.parametrize(("new_text", "code", "title"), [("After", 0, "After"), ("", 1, "Before")])
def test_edit_saves_only_what_is_valid(repo, tmp_path, new_text, code, title):
    repo.memory(A, "Before")
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import pathlib, sys; p = pathlib.Path(sys.argv[1]);"
        f"p.write_text(p.read_text().replace('Before', {new_text!r}))"
    )
    env = {"EDITOR": f"{sys.executable} {editor}", "TMPDIR": str(tmp_path)}
    repo.engram("edit", A, env=env, code=code)
    assert len(list(tmp_path.glob("engram-*.md"))) == code
    assert repo.titles("list") == [title]


def test_an_edit_that_cannot_be_written_exits_2_and_keeps_the_text(repo, tmp_path):
    repo.memory(A, "Before")
    (repo.root / ".git/engram/write.lock").mkdir(parents=True)
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'a').write('More.')")
    env = {"EDITOR": f"{sys.executable} {editor}", "TMPDIR": str(tmp_path)}
    repo.engram("edit", A, env=env, code=2)
    [kept] = tmp_path.glob("engram-*.md")
    assert kept.read_text().endswith("More.")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Rule\n", '---\ntriggers: ["text:b"]\n---\n\n# Rule\n'),
        (
            "---\n# mine\ntitle: Rule\n---\nBody",
            '---\n# mine\ntitle: Rule\ntriggers: ["text:b"]\n---\nBody',
        ),
        (
            "---\nTriggers:\n  - text:a\ntitle: Rule\n---\n",
            '---\ntriggers: ["text:a", "text:b"]\ntitle: Rule\n---\n',
        ),
    ],
)
def test_edit_adds_a_trigger_without_an_editor_and_keeps_the_other_lines(repo, before, after):
    path = repo.write(f"{MEMORIES}/{A}_rule.md", before)
    assert repo.json("edit", A, "--trigger=text:b")["changed"]
    assert path.read_text() == after
    assert not repo.json("edit", A, "--trigger=text:b")["changed"]
    repo.engram("edit", A, "--trigger=untyped", code=1)
    repo.engram("edit", A, "--paths=src/*.{ts,tsx},lib")
    assert repo.project.show(A).memory.paths == ("src/*.{ts,tsx}", "lib")
    assert repo.titles("list", "--file=src/a.tsx") == ["Rule"]
