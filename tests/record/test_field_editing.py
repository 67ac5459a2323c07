"""Triggers and examples on every path that writes them, and what a write says of them."""

import json

import pytest

from tests.record.helpers import rules, warnings
from tests.support.repo import Repo

AGAINST = ["Use floats, for speed", "$ pip install numpy", '+   cost = float(row["a"], 2)']
FINE = ["- price = FloatField()"]
FLAGS = [*(f"--against={example}" for example in AGAINST), "--fine", FINE[0]]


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
    assert "no trigger, example or condition 'text:nope'" in said and "$ pip install numpy" in said
    assert repo.files() == before


def test_a_successor_is_told_of_the_examples_that_it_leaves_behind(repo):
    older = repo.new("Money is whole cents", *FLAGS)
    assert "had against and fine" in warnings(repo, f"--supersedes={older}")


def test_a_path_that_leaves_files_out_is_stored_from_the_root(repo):
    repo.write("app/settings/a.go", "")
    made = repo.json("new", "A rule", "--paths=!settings", "--trigger=text:Getenv", cwd="app")
    assert repo.json("show", str(made["id"]))["paths"] == ["!app/settings"]
    assert made["warnings"] == []


def test_brackets_are_explained_and_the_escaped_form_is_exact(repo):
    said = warnings(repo, '--trigger=text:"[tag]')
    assert "a set of characters" in said and 'text:"[[]tag]' in said
    exact = ['--trigger=text:"[[]tag]', '--fine=+ x = "attic"']
    assert warnings(repo, *exact) == ""
    assert "fires" in warnings(repo, *exact, '--fine=+ x = "[tag] y"')
    for meant in ("text:v[0-9]", "text:[Tt]odo", 'text:row["id"]', "code:rows[$I]"):
        assert "set of characters" not in warnings(repo, f"--trigger={meant}")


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
