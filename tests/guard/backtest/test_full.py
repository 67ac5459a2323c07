import pytest

from tests.guard.backtest.helpers import only
from tests.support.repo import Repo

ID = 20260101000000


def places(test):
    return [(line["path"], line["line"]) for line in test["lines"]]


def test_it_finds_failed_examples_matching_lines_and_stopped_commits(repo):
    repo.write("app/main.go", "package main\n")
    repo.commit("Start")
    repo.write("app/main.go", 'package main\n\nvar proxy = os.Getenv("PROXY")\n')
    repo.commit("Read the proxy")
    repo.write("app/settings/load.go", 'var home = os.Getenv("HOME")\n')
    repo.commit("Load settings")
    repo.memory(
        ID,
        "Only the settings package reads the environment",
        kind="constraint",
        paths=["**/*.go", "!app/settings/**"],
        triggers=["text:os.Getenv("],
        against=['+ os.Getenv("PORT")'],
        fine=["+ cfg.Port()", '+ // not os.Getenv("PORT")'],
    )
    test = only(repo)
    assert test["id"] == ID
    assert [failed["example"] for failed in test["failed_examples"]] == [
        '+ // not os.Getenv("PORT")'
    ]
    assert places(test) == [("app/main.go", 3)]
    assert [commit["subject"] for commit in test["commits"]] == ["Read the proxy"]
    assert only(repo, "--commits", "1")["commits"] == []
    said = repo.engram("backtest", "settings package").stdout
    assert "fail: 1 of 3" in said and "app/main.go:3" in said and "stopped: 1 of 4" in said


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_package_is_found_where_it_is_brought_in(repo, encoding):
    repo.write("jobs.py", "# Not redis\r\nimport redis\r\n".encode(encoding))
    repo.write("notes.py", "# We once had redis\n")
    repo.memory(ID, "No Redis", triggers=["package:redis"])
    assert places(only(repo)) == [("jobs.py", 2)]


def test_a_removal_shows_in_history_and_not_in_the_tree(repo):
    repo.write("a.go", "mu.Lock()\nwork()\nmu.Lock()\n")
    repo.commit()
    repo.write("a.go", "mu.Lock()\nwork()\n")
    repo.commit("Drop a lock")
    repo.memory(ID, "Keep the locks", triggers=["removes:mu.Lock()"], against=["- mu.Lock()"])
    test = only(repo)
    assert (test["failed_examples"], test["lines"]) == ([], [])
    assert [commit["subject"] for commit in test["commits"]] == ["Drop a lock"]


def test_a_code_trigger_is_tried_in_the_language_of_its_files(repo):
    pytest.importorskip("ast_grep_py")
    repo.write("a.py", "# eval(x)\nvalue = eval(text)\n")
    repo.memory(ID, "Never evaluate input", triggers=["code:eval($X)"], fine=["+ eval('1')"])
    test = only(repo)
    assert places(test) == [("a.py", 2)]
    assert "code:eval($X)" in test["failed_examples"][0]["reason"]


def test_a_shallow_clone_blames_no_commit_for_what_came_before_it(repo, tmp_path):
    repo.write("a.py", "price = Float()\n")
    repo.commit()
    repo.memory(ID, "No floats", triggers=["text:Float("])
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    test = only(Repo(tmp_path / "shallow"))
    assert (places(test), test["commits"]) == ([("a.py", 1)], [])


def test_bad_input_is_explained(repo):
    assert "no memory" in repo.engram("backtest", "nothing", code=1).stderr
    assert "--commits" in repo.engram("backtest", "--commits", "-1", code=1).stderr
    assert "No memory in force" in repo.engram("backtest").stdout


def test_a_match_over_several_lines_is_listed_where_it_starts(repo):
    pytest.importorskip("ast_grep_py")
    repo.write("a.py", "isinstance(\n    a, int\n)\nisinstance(\n    a, int | str\n)\n")
    repo.memory(ID, "No unions", triggers=["code:isinstance($X, $A | $B)"])
    assert places(only(repo)) == [("a.py", 4)]


def test_a_line_is_listed_once(repo):
    repo.write("a.py", "y = Float()\nx = Float(money)\n")
    repo.memory(ID, "No floats", triggers=["text:money", "text:Float("])
    assert places(only(repo)) == [("a.py", 1), ("a.py", 2)]


@pytest.mark.parametrize("pattern", ["if ($X) { $$$A }", "try:\n    $A\nexcept E:\n    pass"])
def test_a_pattern_that_is_no_code_is_told(repo, pattern):
    pytest.importorskip("ast_grep_py")
    for path in ("a.py", "b.py", "ci.yml", "run.sh"):
        repo.write(path, "x\n")
    repo.memory(ID, "By hand", triggers=[f"code:{pattern}", "code:eval($X)"])
    [warning] = only(repo)["warnings"]
    assert "not one piece of python code" in warning
    assert "python code" in repo.engram("new", "A", f"--trigger=code:{pattern}", code=1).stderr
