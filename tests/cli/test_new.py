import sys

from tests.support.terminal import on_terminal


def test_new_opens_the_editor_on_a_terminal(repo, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'a').write('Typed by hand.')")
    code, _ = on_terminal(
        repo, "new", "T", "--kind=trap", env={"EDITOR": f"{sys.executable} {editor}"}
    )
    body = repo.project.show("T").memory.body
    assert code == 0 and body.startswith("**Symptom:**") and body.endswith("Typed by hand.")
