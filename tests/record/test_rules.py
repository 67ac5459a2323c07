"""Triggers and examples on every path that writes them, and what a write says of them."""

import json

import pytest

from engram_py import EngramError
from engram_py.backtest import quick
from tests.support.repo import Repo

ID = 20260101000000
AGAINST = ["Use floats, for speed", "$ pip install numpy", '+   cost = float(row["a"], 2)']
FINE = ["- price = FloatField()"]
FLAGS = [*(f"--against={example}" for example in AGAINST), "--fine", FINE[0]]


def rules(repo, ref):
    shown = repo.json("show", str(ref))
    return shown["triggers"], shown["against"], shown["fine"]


def warnings(repo, *words):
    return " ".join(repo.json("new", "A rule", *words)["warnings"])


def test_examples_survive_new_capture_show_export_and_import(repo, tmp_path):
    made = repo.new("Money is whole cents", *FLAGS)
    batch = [{"title": "No floats", "against": AGAINST, "fine": FINE[0]}]
    [captured] = repo.json("capture", stdin=json.dumps(batch))["written"]
    assert "against: Use floats, for speed\n" in repo.engram("show", str(made)).stdout
    other = Repo.create(tmp_path / "other")
    other.engram("import", other.write("all.jsonl", repo.engram("export").stdout))
    for store in (repo, other):
        assert rules(store, made) == rules(store, captured["id"]) == ([], AGAINST, FINE)


def test_edit_adds_drops_and_moves(repo):
    made = str(repo.new("Money is whole cents", "--trigger=text:Float", *FLAGS))
    repo.engram("edit", made, "--drop=Text: Float", "--drop", FINE[0], "--trigger=text:  float(")
    assert rules(repo, made) == (["text:  float("], AGAINST, [])
    repo.engram("edit", made, "--drop", AGAINST[0], "--fine", AGAINST[0])
    assert rules(repo, made) == (["text:  float("], AGAINST[1:], AGAINST[:1])
    before = repo.files()
    said = repo.engram("edit", made, "--drop=text:nope", "--fine=More", code=1).stderr
    assert "no trigger or example 'text:nope'" in said and "$ pip install numpy" in said
    assert repo.files() == before


def test_a_successor_is_told_of_the_examples_that_it_leaves_behind(repo):
    older = repo.new("Money is whole cents", *FLAGS)
    assert "had against and fine" in warnings(repo, f"--supersedes={older}")


def test_a_path_that_leaves_files_out_is_stored_from_the_root(repo):
    repo.write("app/settings/a.go", "")
    made = repo.json("new", "A rule", "--paths=!settings", "--trigger=text:Getenv", cwd="app")
    assert repo.json("show", str(made["id"]))["paths"] == ["!app/settings"]
    assert made["warnings"] == []


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"triggers": ["FloatField"]}, "has no type"),
        ({"triggers": ["needs:func Test"]}, "both sides of =>"),
        ({"triggers": ["code:eval("]}, "without its pair"),
        ({"against": ["$ "]}, "nothing after its sign"),
        ({"against": ["- old\n+ new"]}, "separate examples"),
        ({"against": ["Use floats"], "fine": ["Use floats"]}, "both against and fine"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_and_reported(repo, fields, said):
    project = repo.project
    opened = project.open_for_edit(project.new("A rule").id)
    typed = "".join(f"{name}: {json.dumps(value)}\n" for name, value in fields.items())
    for write in (
        lambda: project.new("Another", **fields),
        lambda: project.edit_rules(opened, **fields),
        lambda: project.save_edit(opened, opened.text.replace("title:", f"{typed}title:")),
    ):
        with pytest.raises(EngramError) as raised:
            write()
        assert said in f"{raised.value.message} {raised.value.hint}"
    repo.memory(ID, "By hand", **fields)
    [found] = project.validate().findings
    assert said in f"{found.message} {found.hint}"


def test_a_code_trigger_must_be_code_in_the_language_of_its_paths(repo):
    pytest.importorskip("ast_grep_py")
    said = repo.engram("new", "A rule", "--paths=*.py", "--trigger=code:a(); b()", code=1).stderr
    assert "not one piece of python code" in said


def test_a_bad_trigger_written_by_hand_can_be_dropped_and_blocks_no_other_edit(repo):
    repo.memory(ID, "By hand", triggers=["FloatField"])
    repo.engram("edit", str(ID), "--fine=Use decimals")
    repo.engram("edit", str(ID), "--drop=FloatField")
    assert rules(repo, ID) == ([], [], ["Use decimals"])


def test_brackets_are_explained_and_the_escaped_form_is_exact(repo):
    said = warnings(repo, '--trigger=text:"[tag]')
    assert "a set of characters" in said and 'text:"[[]tag]' in said
    exact = ['--trigger=text:"[[]tag]', '--fine=+ x = "attic"']
    assert warnings(repo, *exact) == ""
    assert "fires" in warnings(repo, *exact, '--fine=+ x = "[tag] y"')
    for meant in ("text:v[0-9]", "text:[Tt]odo", 'text:row["id"]', "code:rows[$I]"):
        assert "set of characters" not in warnings(repo, f"--trigger={meant}")


def test_a_fine_example_that_fires_is_told_on_new_and_on_edit(repo):
    told = 'the fine example "$ make test-fast" fires command:make test*'
    assert told in warnings(repo, "--trigger=command:make test*", "--fine=$ make test-fast")
    made = repo.new("Another", "--trigger=command:make test*")
    [said] = repo.json("edit", str(made), "--fine=$ make test-fast")["warnings"]
    assert told in said


def test_a_trigger_that_matches_much_of_the_tree_is_told_with_the_count(repo, monkeypatch):
    for number in range(6):
        repo.write(f"app/m{number}.py", "log.info(a)\nlog.info(b)\n".encode("utf-16"))
    assert "matches 12 lines in 6 files" in warnings(repo, "--trigger=text:log.info(")
    assert warnings(repo, "--trigger=text:log.info(", "--paths=app/m1.py") == ""
    made = str(repo.new("Another", "--trigger=text:log.info(", "--paths=app/m1.py"))
    assert "12 lines" in repo.engram("edit", made, "--paths=app").stderr

    monkeypatch.setattr(quick, "_TREE_SECONDS", -1)
    monkeypatch.setattr(quick, "_LEAST_FILES", 5)
    assert "at least 10 lines" in repo.project.new("Slow", triggers=["text:log.info("]).warnings[0]


def test_a_trigger_that_matches_much_of_history_is_told_with_the_count(repo):
    for number in range(4):
        repo.write("api/routes.py", f"version = {number}\n")
        repo.commit()
    assert "would have stopped 4 of 4 recent commits" in warnings(repo, "--trigger=edit:api/**")


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_repeated_import_keeps_the_rules_that_were_added(repo, by_hand):
    record = "# 1. Use cents\n\nDate: 2024-01-05\n\n## Status\n\nAccepted\n\n## Decision\n\n{}\n"
    repo.write("docs/adr/0001-use-cents.md", record.format("Whole cents."))
    repo.engram("import", "docs/adr")
    repo.engram("edit", "Use cents", "--trigger=text:Float", *FLAGS[:3])
    if by_hand:
        file = repo.root / repo.json("show", "Use cents")["file_path"]
        file.write_text(file.read_text().replace("source:", f'fine:\n  - "{FINE[0]}"\nsource:'))
    else:
        repo.engram("edit", "Use cents", *FLAGS[3:])
    before = repo.files()
    repo.engram("import", "docs/adr")
    assert repo.files() == before
    repo.write("docs/adr/0001-use-cents.md", record.format("Whole cents, in 64 bits."))
    repo.engram("import", "docs/adr")
    assert "64 bits" in repo.json("show", "Use cents")["body"]
    assert rules(repo, "Use cents") == (["text:Float"], AGAINST, FINE)
