import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engram_py.actions.action import Action, Edit
from engram_py.model.verdict import Verdict

A = 20260101120000
between = Edit.between
TRAILER = "git commit -m \"$(cat <<'EOF'\nMend it\n\nCo-Authored-By: Kim\nEOF\n)\""
GO_TEST = "func TestA(t *testing.T) {\n\tt.Parallel()\n}\n"
NEEDS = "needs:func Test => t.Parallel()"
APT = "RUN apt-get install \\\n  -y curl\n"


def edited(*edits):
    return Action(edits=edits)


def adding(path, text):
    return edited(Edit(path, text))


def notebook(source, printed=""):
    return json.dumps({"cells": [{"source": [source], "outputs": [{"text": [printed]}]}]})


def fires(project, action):
    return any(match.basis == "rule" for match in project.judge(action).matches)


FIRING = [
    ("edit:src/*.{js,ts}", adding("src/a.ts", "x")),
    ("edit:./db/schema_v[12].sql", adding("db/schema_v2.sql", "x")),
    ("package:redis", Action("Switch the queue to Redis and update the docs")),
    ("package:redis", Action("Add Redis")),
    ("package:redis", Action("Add tests and Redis")),
    ("package:redis", Action("Instead of cron use Redis")),
    ("package:redis", Action("pip install redis")),
    ("package:redis", Action("Go with Redis")),
    ("package:redis", Action("Without touching the tests switch to Redis")),
    ("package:redis", adding("pyproject.toml", '[dependency-groups]\na = ["redis", {b = "c"}]')),
    ("package:redis", Action(command="echo $'it\\'s'; pip install redis")),
    ("package:redis", Action(command="cat >> requirements.txt <<EOF\nredis\nEOF")),
    ("package:redis", adding("a.py", '"""\nimport redis')),
    ("package:redis", adding("a.py", "try: import redis")),
    ("package:redis", adding("tests/test_a.py", "import os, \\\n  redis")),
    ("package:redis", adding("a.py", "\ufeffimport redis\r\n")),
    ("package:redis", adding("Pipfile", 'redis = "*"')),
    ("package:redis", adding("Cargo.toml", 'redis = "*"\n[dev-dependencies]\nrand = "1"')),
    ("package:redis", adding("Cargo.toml", '[dependencies]\nkv = { package = "redis" }')),
    ("package:redis", adding("package.json", '"redis": "latest"')),
    ("package:redis", adding("package.json", '{"dependencies":{"kv":"npm:redis@4"}}')),
    ("package:redis", adding("a.ipynb", notebook("%pip install redis"))),
    ("package:redis", edited(between("requirements.txt", "redis==4", "redis==5"))),
    ("package:redis", edited(Edit("a.py", "", "import redis"), Edit("requirements.txt", "redis"))),
    ("command:git commit *Co-Authored-By*", Action(command=TRAILER)),
    ("command:git commit *Signed*", Action(command="git commit -F - <<EOF\nA\n\nSigned: K\nEOF")),
    ("edit:src/cache/**", Action(command="git checkout main -- src/cache/sync.py")),
    ("edit:src/cache/**", Action(command="git restore --source=HEAD~2 src/cache/sync.py")),
    ("command:make test", Action(command="make \\\n  test")),
    ("command:git push", Action("git push")),
    ("text:FloatField", Action("Store prices in a FloatField")),
    ("text:FloatField", adding("tests/test_a.py", "# a FloatField")),
    ("text:FloatField", adding("a.ipynb", notebook("FloatField()"))),
    ("text:FloatField", Action(command="cat > a.py <<'EOF'\nFloatField()\nEOF")),
    ("text:café", adding("a.md", unicodedata.normalize("NFD", "Café"))),
    ("text:install -y", adding("Dockerfile", APT)),
    ("text:install -y", edited(between("a.sh", "install -y a\n", f"install -y a\n{APT}"))),
    ("text:    import os", edited(between("a.py", "import os", "def f():\n    import os"))),
    ("edit:src/cache/**", Action(command="rm src/cache/sync.py")),
    ("edit:src/Auth/**", Action(command="Set-Content src/Auth/x.py foo", powershell=True)),
    ("edit:src/Auth/**", Action(command="Set-Content src/Auth/x.py foo")),
    ("edit:src/café/**", adding(unicodedata.normalize("NFD", "src/café/x.py"), "x")),
    ("removes:mu.Lock()", edited(Edit("a.go", "", "\tmu.Lock()"))),
    ("removes:mu.Lock()", edited(between("a.go", "mu.Lock()\nmu.Lock()", "mu.Lock()"))),
    (NEEDS, adding("a_test.go", "func TestB(t *testing.T) {}")),
    (NEEDS, edited(between("a_test.go", GO_TEST, GO_TEST + "func TestB(t *testing.T) {}"))),
    ("code:print($$$)", adding("a.py", "print(\n  1,\n)")),
    ("code:free($A)", adding("a.c", "void f() { free(a); }")),
    ("code:print($$$)", adding("a.ipynb", notebook("print(1)"))),
    ("code:os.Getenv($A)", adding("a.go", 'package a\nfunc f() { x := os.Getenv("A") }')),
]
SILENT = [
    ("package:redis", Action("Add tests and docs for Redis")),
    ("package:redis", Action("Compare Kafka or Redis brokers")),
    ("package:redis", Action("Remove Redis and update the docs")),
    ("package:redis", Action("git commit -m 'Mend it. Use redis later'")),
    ("package:redis", adding("pyproject.toml", '[project.scripts]\nredis = "a:main"')),
    ("package:redis", edited(between("package.json", '"redis": "4"', '"redis": "4",\n"a": "1"'))),
    ("package:redis", edited(between("a.sh", "pip install redis", "pip install a redis"))),
    ("package:redis", edited(Edit("a.py", "", "import redis"), Edit("b.py", "import redis"))),
    ("text:FloatField", edited(between("a.py", "FloatField()\nb", "b\r\n    FloatField()"))),
    ("text:FloatField", adding("a.ipynb", notebook("1", printed="FloatField"))),
    ("removes:mu.Lock()", edited(Edit("a.go", "s.mu.Lock()", "mu.Lock()"))),
    ("removes:mu.Lock()", edited(Edit("a.go", "", "mu.Lock()"), Edit("b.go", "  mu.Lock()"))),
    (NEEDS, adding("a_test.go", GO_TEST)),
    (NEEDS, edited(between("a_test.go", GO_TEST, GO_TEST.replace("TestA", "TestB")))),
    ("code:print($$$)", adding("a.py", "# print(1)\ns = 'print(2)'")),
    ("code:print($$$)", adding("a.md", "print(1)")),
    ("code:print($$$)", edited(between("a.py", "print(\n1)", "if a:\n  print(\n  2)"))),
    ("edit:src/**", Action(command="git checkout -- src/a.py src/b.py")),
    ("edit:src/**", Action(command="git checkout HEAD src/a.py; git restore src/a.py")),
    ("edit:src/**", Action(command="git checkout -b fix src/old; git checkout src/old")),
    ("output:redis", Action("Use redis", "echo redis", [Edit("a.py", "redis")])),
]


@pytest.mark.parametrize(("trigger", "action"), FIRING)
def test_a_frozen_trigger_sees_every_fact(repo, trigger, action):
    repo.memory(A, "Rule", status="frozen", triggers=[trigger])
    judgement = repo.project.judge(action)
    assert (judgement.verdict, [m.basis for m in judgement.matches]) == (
        Verdict.ASK_HUMAN,
        ["rule"],
    )


@pytest.mark.parametrize(("trigger", "action"), SILENT)
def test_a_trigger_fires_on_nothing_else(repo, trigger, action):
    repo.memory(A, "Rule", triggers=[trigger])
    assert repo.project.validate().findings == []
    assert not fires(repo.project, action)


def test_a_text_trigger_pauses_only_within_its_paths(repo):
    rule = {"triggers": ["text:get_running_loop"], "paths": ["utils.py"], "kind": "attempt"}
    repo.memory(A, "get_running_loop hung the workers", **rule)
    assert repo.project.judge(adding("utils.py", "get_running_loop()")).verdict == Verdict.PAUSE
    assert repo.project.judge(adding("other.py", "get_running_loop()")).verdict < Verdict.PAUSE


@pytest.mark.parametrize(
    "trigger", ["text:eval", "package:os", "edit:*.py", "needs:eval => safe", "code:eval($A)"]
)
def test_a_path_with_an_exclamation_mark_is_left_out(repo, trigger):
    repo.memory(A, "Rule", triggers=[trigger], paths=["!tools/**"])
    assert fires(repo.project, adding("app/a.py", "import os\neval(a)"))
    assert not fires(repo.project, adding("tools/a.py", "import os\neval(a)"))


@pytest.mark.parametrize("trigger", ["edit:src/Auth/**", "text:eval"])
@pytest.mark.parametrize("ignored", [True, False])
def test_another_case_is_the_same_file_where_git_says_so(repo, trigger, ignored):
    repo.memory(A, "Rule", triggers=[trigger], paths=["src/Auth"])
    repo.git("config", "core.ignoreCase", str(ignored))
    assert fires(repo.project, adding("SRC/auth/x.py", "eval(a)")) == ignored


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("rm a.go", True),
        ("rm a.go > log", True),
        ("echo > a.go", True),
        ("echo >> a.go", False),
        ("mv a.go b.go", False),
    ],
)
def test_a_command_removes_what_the_file_holds_now(repo, command, expected):
    repo.memory(A, "Rule", triggers=["removes:mu.Lock()"])
    repo.write("a.go", "mu.Lock()\r\n".encode("utf-16"))
    assert fires(repo.project, Action(command=command)) == expected


CLAUSES = st.sampled_from(
    [
        "update the docs",
        "add tests",
        "fix a typo in the README",
        "explain why",
        "remove the old worker",
        "don't touch the logs",
        "review the changelog",
        "replace tabs with spaces",
        "git status",
        "run `ls -l`",
    ]
)
JOINTS = st.sampled_from(
    [" and ", ", ", ", then ", " but ", ". ", "; ", "\n", " and also ", " as well as "]
)
COMMANDS = st.sampled_from(
    ["ls", "git status", "echo 'it is'", "pytest --help", "(cd docs)", "rm -f x.log", "true"]
)
SEPARATORS = st.sampled_from(["; ", " && ", " || ", "\n", "\n# it's done\n"])
WORDS = st.text("abc =:\"'#/*(", max_size=12)
LINES = st.sampled_from(["", "# a comment", "x = 1", "import abc", "pip install abc"])
FILES = st.builds(
    Edit, st.sampled_from(["README.md", "tests/test_x.py", "x/package.json", ""]), WORDS, WORDS
)


@st.composite
def with_additions(draw, action):
    def around(text, additions, joints):
        for addition in draw(st.lists(additions, max_size=2)):
            # A here-document ends with its line.
            joint = "\n" if text.endswith("EOF") else draw(joints)
            text = draw(st.sampled_from([text + joint + addition, addition + joint + text]))
        return text

    def longer(edit):
        if edit.path.endswith((".json", ".ipynb")):  # a further line would spoil the file
            return edit
        before, after = edit.sides
        is_parsed = edit.path.endswith((".py", ".go", ".c"))
        return between(
            edit.path, before, around(after, LINES if is_parsed else WORDS, st.just("\n"))
        )

    return action._replace(
        text=around(action.text, CLAUSES, JOINTS),
        command=around(action.command or "true", COMMANDS, SEPARATORS),
        edits=draw(
            st.permutations([*map(longer, action.edits), *draw(st.lists(FILES, max_size=2))])
        ),
    )


def test_deleting_a_folder_fires_the_triggers_on_its_files(repo):
    repo.memory(A, "Rule", triggers=["edit:vendor/lib/core.c"])
    assert fires(repo.project, edited(Edit("vendor", deletes=True)))
    assert not fires(repo.project, edited(Edit("build", deletes=True)))


def test_no_innocent_addition_stops_a_trigger(repo):
    cases = st.sampled_from(FIRING).flatmap(
        lambda c: st.tuples(st.just(c[0]), with_additions(c[1]))
    )
    project = repo.project

    @settings(max_examples=500)
    @given(cases)
    def holds(case):
        trigger, action = case
        repo.memory(A, "Rule", triggers=[trigger])
        assert fires(project, action)

    holds()
