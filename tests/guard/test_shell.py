import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engram_py.actions.action import Edit
from engram_py.actions.effects import edits_made, only_looks, packages_added
from engram_py.actions.steps import steps_of
from engram_py.git.repository import plain_folder

MORE_SYNTAX = ("case a in ", "${", "}", "$'", "((", "find ", "-exec ", "del ", "@'", ",", "xargs ")


def commands(text):
    return [[s.program, *s.arguments] for s in steps_of(text, "/repo") if s.program]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 1 | b && c; d || e & f", [["a", "1"], ["b"], ["c"], ["d"], ["e"], ["f"]]),
        ("""a 'x; y' "z | \\"w\\"" v\\ u # no""", [["a", "x; y", 'z | "w"', "v u"]]),
        ('a "$(b `c`)" <(d)', [["c"], ["b", "$()"], ["d"], ["a", "$()", "$()"]]),
        ("a '$(b)'", [["a", "$(b)"]]),
        ("a 2>&1 >out <in b", [["a", "b"]]),
        ("X=1 sudo -u me env Y=2 timeout 5 /usr/bin/a b", [["a", "b"]]),
        ("uv run --with x python3.12 -m a b", [["a", "b"]]),
        ("npx -y a@2 b", [["a", "b"]]),
        ("bash -lc 'a && b'", [["a"], ["b"]]),
        ("docker exec -it -u me box sh -c 'a b'", [["a", "b"]]),
        ("ssh -p 22 host 'a; b'", [["a"], ["b"]]),
        ("if a; then b; fi", [["a"], ["b"]]),
        ("a <<'END'\nb $(c)\nEND\nd", [["a"], ["d"]]),
        ("a <<END\n$(c)\nEND", [["c"], ["a"]]),
        ("a \"$(cat <<'END'\nit's (b\nEND\n)\"; d", [["cat"], ["a", "it's (b"], ["d"]]),
        ("echo $'it\\'s'; a $'x\\ny'", [["echo", "it's"], ["a", "x\ny"]]),
        ("a b/{c,d}.py '{e,f}' ${g,h}", [["a", "b/c.py", "b/d.py", "{e,f}", "${g,h}"]]),
        ("a $((1 << 2))\nb", [["a", "$()"], ["b"]]),
        ("a <<END\n END\nb\nEND\nc", [["a"], ["c"]]),
        ("case x in a|b) c;; (d) e;; esac; f", [["case", "x", "in"], ["c"], ["e"], ["f"]]),
        ("function f { a; }; list=(b c)", [["a"]]),
        ("for f in x y; do a $f.py; done", [["for", "f", "in", "x", "y"], ["a", "x.py", "y.py"]]),
        ('P="pip install"; N=left; $P "lib-${N}"', [["pip", "install", "lib-left"]]),
        ("find a -name b -exec c {} \\; -exec d {} +", [["c", "a/b"], ["d", "a/b"]]),
        ("sh <<END\na\nEND", [["a"]]),
        ("a \\\n b", [["a", "b"]]),
        ("a 'unclosed", [["a", "unclosed"]]),
    ],
)
def test_commands_are_found_inside_shell_syntax(text, expected):
    assert commands(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("python -m pip install -U 'Left[extra]>=2' -r reqs.txt right==1", ["left", "right"]),
        ("pnpm add -D @scope/left@^2 right@latest", ["@scope/left", "right"]),
        ("cargo add left --features x", ["left"]),
        ("go get example.com/left@v1", ["example.com/left"]),
        ("dotnet add package Left", ["left"]),
        ("npm install", []),
        ("pip uninstall left", []),
    ],
)
def test_packages_added(text, expected):
    assert [p for step in steps_of(text, "/repo") for p in packages_added(step)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("echo x >> a 2>/dev/null", [Edit("a", "x")]),
        ("cd sub && cat > a <<END\nx\nEND", [Edit("sub/a", "x")]),
        ("(cd sub); echo x | tee a", [Edit("a", "x")]),
        ("sed -i 's/old/new/' a", [Edit("a", "new", "old")]),
        ("sed -i '' -e 's|a\\.b|c|g' -e '/lock()/d' f", [Edit("f", "c", "a.b\nlock()")]),
        ("sed -Ei '3s/a/b/; s/c/d/' f", [Edit("f", "b\nd", "a\nc")]),
        ("sed -i '2a import os' f", [Edit("f", "import os")]),
        ("perl -pi -e 's/a/b/' f", [Edit("f", "b", "a")]),
        ("F=a; echo x > sub/$F", [Edit("sub/a", "x")]),
        ("cp a sub/", [Edit("sub/a")]),
        ("rm a", [Edit("a", deletes=True)]),
        ("sed 's/old/new/' a", []),
        ("mv a b", [Edit("b"), Edit("a", deletes=True)]),
    ],
)
def test_files_written(tmp_path, text, expected):
    folder = plain_folder(tmp_path)
    assert [e for step in steps_of(text, folder.root) for e in edits_made(step, folder)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "rm a",
        "pip uninstall a",
        "dropdb audit",
        "helm uninstall status",
        "aws logs delete-x",
        "rclone sync docs remote:",
        "find . -delete",
    ],
)
def test_removing_is_more_than_looking(text):
    assert not only_looks(steps_of(text, "/repo")[0])


def test_a_commit_message_from_a_document_fires_a_trigger(repo):
    repo.memory(20260101120000, "No trailers", "", triggers=["command:git commit *Co-Authored-By*"])
    command = "git commit -m \"$(cat <<'EOF'\nMend it\n\nCo-Authored-By: A\nEOF\n)\""
    assert repo.project.guard(command=command).verdict.name == "PAUSE"


@settings(max_examples=500)
@given(
    st.lists(
        st.sampled_from([*"'\"`$()<>|&;\\#\n a=", "$(", "<<", "sh -c ", "sudo ", *MORE_SYNTAX])
    )
)
def test_any_shell_text_is_parsed(pieces):
    assert all(step.spellings for step in steps_of("".join(pieces), "/repo"))


def test_deep_nesting_is_survived():
    assert ["a"] in commands("$(" * 500 + ")" * 500 + "; a")
