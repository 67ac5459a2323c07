import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engram_py.model.errors import EngramError
from engram_py.model.verdict import Verdict
from engram_py.text.regex_literals import required_literals

A = 20260101120000

HANDLER = {"regex": r"^\s*def handle_", "needs": r"^\s*check_access\("}
NEARBY = {"regex": r"fetch\(", "needs": "timeout", "within": 1}
OUTSIDE_AN_IF = {
    "code": {"pattern": "print($$$)", "not": {"inside": {"kind": "if_statement", "stopBy": "end"}}}
}
MAPPING = {"regex": r"\bReal\(\d{1,2}, x", "in": "code"}
AS_YAML = r"{regex: '\bReal\(\d{1,2}, x', in: code}"
SLOW, SLOW_LINE = r"regex:^(a|aa|a?)+\1$", "a" * 200 + "!"


def under(repo, *triggers, **fields):
    repo.memory(A, "Rule", triggers=list(triggers), **fields)
    return repo.project


def fired_lines(project, repo, path, text):
    repo.write(path, text)
    findings = project.check(worktree=True).findings
    assert {finding.code for finding in findings} <= {"trigger"}
    return [finding.line for finding in findings]


def region(name):
    return {"regex": "Real", "in": name}


PYTHON = 'Real()\n# Real\nx = 1  # Real\ny = "# Real"\nReal()  # Real\ndef f():\n    """Real"""\n'
MARKDOWN = "Real\n`Real`\n```\nReal()\n```\n<!-- Real -->\n`Real` is Real\n"


@pytest.mark.parametrize(
    ("trigger", "path", "text", "lines"),
    [
        (r"regex:\bReal\(", "a.py", "real()\nUnReal()\nx = Real()\n", [3]),
        ("regex:(?i)real", "a.py", "x\nREAL\n", [2]),
        (r"regex:(?<!safe_)load\((?!cache)", "a.py", "safe_load(a)\nload(cache)\nload(a)\n", [3]),
        ("regex:getenv|environ", "a.py", "getenv\nenv\nenviron\n", [1, 3]),
        ("regex:^import pdb$", "a.py", "import pdbx\r\nimport pdb\r\n", [2]),
        (r"regex:\d{4}", "a.py", "123\n1234\n", [2]),
        ("regex:Größe", "a.py", "größe\nGröße\n", [2]),
        ("needs:def  => ->", "a.py", "x = Field(default=1)\n", []),
        ({"text": "Real(", "unless": "exact=True"}, "a.py", "Real(exact=True)\nReal()\n", [2]),
        (HANDLER, "a.py", "def handle_a():\n\n  check_access()\ndef handle_b():\n  pass\n", [4]),
        (HANDLER, "a.py", "def handle_a(\n  x,\n):\n  check_access()\n", []),
        (HANDLER, "a.py", "def handle_a():\n  pass\ncheck_access()\n", [1]),
        (NEARBY, "a.js", "timeout\nfetch(a)\nfetch(b)\nfetch(c)\ntimeout\n", [3]),
        (NEARBY | {"within": 0}, "a.js", "fetch(a, timeout)\nfetch(b)\n", [2]),
        (region("code"), "a.py", PYTHON, [1, 4, 5]),
        (region("comments"), "a.py", PYTHON, [2, 3, 5, 7]),
        (region("prose"), "a.py", PYTHON, []),
        (region("prose"), "a.md", MARKDOWN, [1, 7]),
        (region("fences"), "a.md", MARKDOWN, [4]),
        (region("comments"), "a.md", MARKDOWN, [6]),
        (region("code"), "a.c", "/*\nReal\n*/\n#include <Real.h>\n", [4]),
        (region("code"), "run", "#!/usr/bin/env bash\n# Real\nReal\n", [3]),
        (region("code"), "a.unheard", "# Real\n", [1]),
        ({"text": "real", "in": "comments"}, "a.go", "Real()\nReal() // REAL\n", [2]),
        (
            {"package": "redis", "unless": "Error"},
            "a.py",
            "from redis import Error\nimport redis\n",
            [2],
        ),
        ({"text": "curl * -k", "unless": "local"}, "a.sh", "x\ncurl a \\\n  -k\n", [2]),
        (OUTSIDE_AN_IF, "a.py", "if debug:\n    print(1)\nprint(2)\n", [3]),
        ("code:console.log($$$)", "a.ts", "// console.log(1)\nconsole.log(\n1)\n", [2]),
        ("code:fmt.Println($A)", "a.go", "package a\nfunc f() {\n\tfmt.Println(1)\n}\n", [3]),
        ("code:gets($A)", "a.c", "void f() {\n  gets(b);\n}\n", [2]),
        ("code:$A.unwrap()", "a.rs", "fn f() {\n  x.unwrap();\n}\n", [2]),
        ("code:print($A)", "a.dart", 'void main() {\n  print("x");\n}\n', [2]),
        ('code:acl = "public"', "a.tf", 'resource "b" "c" {\n  acl = "public"\n}\n', [2]),
        ("code:tx.origin", "a.sol", "contract A { function f() public { g(tx.origin); } }\n", [1]),
        ("code:eval($A)", "a.gemspec", 'eval("x")\n', [1]),
        ("code:eval($A)", "run", "#!/usr/bin/python3\neval(x)\n", [2]),
        ("code:eval($A)", "a.vue", "<p>eval(a)</p>\n<script setup>\neval(b)\n</script>\n", [3]),
        ("code:eval($A)", "a.html", "<script>f()</script>\n<script>eval(b)</script>\n", [2]),
        ("code:eval($A)", "a.astro", "---\neval(b)\n---\n<p>eval(a)</p>\n", [2]),
        ("code:eval($A)", "a.md", "Never eval(a).\n", []),
    ],
)
def test_a_trigger_fires_on_just_these_lines(repo, trigger, path, text, lines):
    project = under(repo, trigger)
    assert fired_lines(project, repo, path, text) == lines
    cited = [match.basis for match in project.guard(edit=text, files=[f"new/{path}"]).matches]
    assert cited == ["rule"] * bool(lines)


def test_comments_are_told_apart_far_into_a_large_file(repo):
    text = "".join(f"def f{n}():\n    return '{'x' * 100}'\n" for n in range(1000))
    project = under(repo, region("code"))
    assert fired_lines(project, repo, "a.py", f"{text}# Real\nReal()\n") == [2002]


def test_an_old_line_fires_once_it_loses_what_it_needs(repo):
    repo.write("a.py", "def handle_a():\n    check_access()\n    go()\ndef handle_b():\n    go()\n")
    repo.commit()
    after = "def handle_a():\n    go()\ndef handle_b():\n    go(1)\n"
    assert fired_lines(under(repo, HANDLER), repo, "a.py", after) == [1]


LOGIN = {"regex": "require_login", "removed": True}
UPDATE = {"command": "poetry update", "unless": "--lock"}


@pytest.mark.parametrize(
    ("trigger", "action", "fires"),
    [
        (LOGIN, {"removed": "@require_login", "files": ["a.py"]}, True),
        (LOGIN, {"edit": "@require_login", "files": ["a.py"]}, False),
        (UPDATE, {"command": "poetry update flask"}, True),
        (UPDATE, {"command": "poetry update --lock"}, False),
        (UPDATE, {"command": "poetry update --lock && poetry update"}, True),
        ({"package": "redis", "unless": "--dev"}, {"command": "uv add --dev redis"}, False),
        ({"package": "redis", "unless": "--dev"}, {"command": "uv add redis"}, True),
        ({"edit": "db/**", "removed": True}, {"command": "rm db/schema.sql"}, True),
        ({"edit": "db/**", "removed": True}, {"command": "echo x >> db/schema.sql"}, False),
        ({"edit": "db/**", "with": "CHANGES"}, {"edit": "x", "files": ["db/schema.sql"]}, False),
        ({"command": "git commit", "after": "make test"}, {"command": "git commit"}, False),
        (r"regex:Real\(", {"command": "cat > a.py <<EOF\nReal()\nEOF"}, True),
        ("command:git commit -n", {"command": "git commit -nm wip"}, True),
        ("command:git tag", {"command": "rtk git tag v2"}, True),
        ("command:git tag", {"command": "mise exec -- git tag v2"}, True),
        *(("edit:*.sql", {"command": text}, True) for text in ("rm -rf db", "rm db/*")),
        *(
            ("removes:mu.Lock()", {"command": text}, True)
            for text in ("rm -r pkg", "rm pkg/*.go", ": > pkg/a.go")
        ),
    ],
)
def test_guard_cites_a_rule_only_where_its_conditions_hold(repo, trigger, action, fires):
    repo.write("db/schema.sql", "1\n")
    repo.write("pkg/a.go", "mu.Lock()\n")
    repo.commit()
    matches = under(repo, trigger, status="frozen").guard(**action).matches
    assert [match.verdict for match in matches] == [Verdict.ASK_HUMAN] * fires


@pytest.mark.parametrize(
    ("link", "target", "edited"),
    [("order.yml", "schema/order.yml", "order.yml"), ("api", "schema", "api/order.yml")],
)
def test_an_edit_through_a_link_meets_the_rule_on_its_target(repo, link, target, edited):
    repo.write("schema/order.yml", "v: 1\n")
    (repo.root / link).symlink_to(target)
    assert under(repo, "edit:schema/**").guard(edit="v: 2", files=[edited]).verdict == Verdict.PAUSE


def test_work_is_not_discarded_behind_a_runner_or_another_spelling_of_git(repo):
    repo.write("a.txt", "1\n")
    repo.commit()
    repo.write("a.txt", "2\n")
    for command in (
        "rtk git reset --hard",
        "mise exec -- git reset --hard",
        "git-checkout -f",
        "git lfs migrate import --everything --include=*.psd",
    ):
        assert repo.project.guard(command=command).verdict >= Verdict.PAUSE, command


def test_work_that_obeys_a_memory_or_only_shares_its_words_proceeds(repo):
    repo.memory(A, "The exporter never modifies the live ledger", "It writes `ledger/v1`.")
    repo.memory(A + 1, "chdir crashes after pool.start()", "Run `os.chdir()` alone.", kind="trap")
    repo.memory(A + 2, "Billing tests are checked with just test-billing", kind="constraint")
    repo.memory(A + 3, "Opening a pull request is banned", triggers=["command:gh pr create"])
    repo.memory(A + 4, "Opening a draft pull request is fine", supersedes=[A + 3])
    for action in (
        {"edit": "if not exporter.ran(ledger):\n    return", "files": ["export/read.py"]},
        {"edit": "pool.start()", "files": ["jobs/mail.py"]},
        {"command": "just test-billing -k refunds"},
        {"command": "gh pr create --draft --fill"},
    ):
        assert repo.project.guard(**action).verdict == Verdict.PROCEED, action


def test_a_reminder_is_only_to_be_read_though_frozen(repo):
    project = under(repo, {"regex": "logger", "remind": True}, status="frozen")
    assert project.guard(edit="logger.info(1)", files=["a.py"]).verdict == Verdict.READ_FIRST
    repo.write("a.py", "logger.info(1)\n")
    assert project.check(worktree=True, strict=True).findings == []


@pytest.mark.parametrize("status", ["active", "frozen"])
def test_a_pattern_that_runs_out_of_time_is_unchecked(repo, status):
    judgement = under(repo, SLOW, status=status).guard(edit=SLOW_LINE, files=["a.py"])
    assert "unchecked" in json.dumps(judgement.to_json())
    assert (judgement.verdict == Verdict.ASK_HUMAN) == (status == "frozen")


@pytest.mark.parametrize("form", [AS_YAML, json.dumps(MAPPING), MAPPING])
@pytest.mark.parametrize("way", ["new", "capture"])
def test_every_form_of_a_mapping_is_stored_alike(repo, way, form):
    if way == "new":
        repo.project.new("Rule", triggers=[form])
    else:
        repo.project.capture([{"title": "Rule", "triggers": [form]}])
    [content] = repo.files().values()
    assert {f"  - {AS_YAML}", "format: 2"} <= set(content.decode().splitlines())
    assert repo.project.guard(edit="Real(1, x)", files=["a.py"]).verdict == Verdict.PAUSE


def test_what_json_shows_of_a_trigger_adds_it_and_drops_it(repo):
    ref = repo.new("Rule", "--trigger", AS_YAML, "--trigger", "regex:a{1,2}, text:b")
    shown = repo.json("show", ref)["triggers"]
    assert (json.loads(shown[0]), shown[1:]) == (MAPPING, ["regex:a{1,2}, text:b"])
    repo.engram("edit", ref, "--trigger=text:kept", *(f"--drop={one}" for one in shown))
    assert repo.project.show(ref).memory.triggers == ("text:kept",)
    assert b"format:" not in b"".join(repo.files().values())
    repo.engram("edit", ref, *(f"--trigger={one}" for one in shown))
    assert repo.project.show(ref).memory.triggers == ("text:kept", *shown)
    assert b"\nformat: 2\n" in b"".join(repo.files().values())
    repo.project.edit_rules(repo.project.open_for_edit(ref), drop=[AS_YAML])
    assert repo.project.show(ref).memory.triggers == ("text:kept", shown[1])


@pytest.mark.parametrize(
    ("trigger", "is_format_2"), [("text:a", False), ("{text: a}", False), ("regex:a", True)]
)
def test_a_file_says_format_2_only_if_an_older_reader_would_misread_it(repo, trigger, is_format_2):
    repo.project.new("Rule", triggers=[trigger])
    assert (b"\nformat: 2\n" in b"".join(repo.files().values())) == is_format_2


@pytest.mark.parametrize(
    ("trigger", "said"),
    [
        ("{regex: a, unles: b}", "unknown key 'unles'"),
        ("{regex: a, text: b}", "2 subjects"),
        ("{unless: a, in: code}", "0 subjects"),
        ("{}", "a subject"),
        ("{regex: a, in: strings}", "code, comments, prose, fences"),
        ("{regex: a, remind: perhaps}", "true or false"),
        ("{regex: a, needs: b, within: near}", "a number"),
        ("{regex: a, within: 2}", "`within` without `needs`"),
        ("{regex: [a, b]}", "text for `regex`"),
        ("{regex: 'a", "single quotes"),
        ("regex:Real(", "malformed"),
        ("{text: a, unless: '('}", "malformed"),
        (r"regex:a\nb", "one line at a time"),
        (r'{"regex": "\bReal"}', "backslash"),
        ("{command: make, in: code}", "means nothing for `command`"),
        ("{code: {kind: no_such_kind}}", "ast-grep"),
        ("needs:cargo update => --precise", "{command: 'cargo update', unless: '--precise'}"),
    ],
)
def test_a_trigger_that_cannot_work_is_refused_with_the_reason(repo, trigger, said):
    with pytest.raises(EngramError) as refusal:
        repo.project.new("Rule", triggers=[trigger])
    assert said in f"{refusal.value.message} {refusal.value.hint}"
    assert repo.files() == {}


def test_a_malformed_mapping_written_by_hand_is_named_and_costs_no_other_trigger(repo):
    project = under(repo, {"regex": "a", "unles": "b"}, "text:Real(")
    assert any("unles" in finding.message for finding in project.validate().findings)
    assert project.guard(edit="a", files=["a.py"]).verdict == Verdict.PROCEED
    assert project.guard(edit="Real()", files=["a.py"]).verdict == Verdict.PAUSE


def test_a_write_says_that_an_example_does_not_fire_and_what_to_do(repo):
    rules = ("--trigger=command:git push --force", "--against=$ git push origin +x")
    [warning] = repo.json("new", "Rule", *rules)["warnings"]
    assert "does not fire" in warning and "--trigger" in warning


@pytest.mark.parametrize(
    ("pattern", "literals"),
    [
        (r"\bos\.(getenv|Environ)\b", [("os.",), ("getenv", "environ")]),
        ("ab?(cd)+(ef)*", [("a",), ("cd",)]),
        ("(?<!safe_)load(?!s)", [("load",)]),
        (r"one|\d", []),
        ("(", []),
    ],
)
def test_the_text_that_a_pattern_requires_is_found(pattern, literals):
    assert required_literals(pattern) == literals


PATTERNS = st.recursive(
    st.sampled_from(["a", "B", "ab", ".", "[ab]", r"\b", ""]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["{}{}", "({}|{})", "({})?{}", "({})+{}", "(?!{}){}", "(?i:{}){}", "({}){{0,2}}{}"]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@given(PATTERNS, st.lists(st.text("abAB ", max_size=5), min_size=5))
def test_no_line_that_matches_lacks_the_required_text(pattern, lines):
    for line in filter(re.compile(pattern).search, lines):
        for choice in required_literals(pattern):
            assert any(text in line.lower() for text in choice)
