import json

A, B = 20260101120000, 20260102120000
MAPPING = {"regex": r"Real\(", "in": "code"}


def test_a_rule_given_as_an_object_is_tried_on_its_examples_the_tree_and_history(repo, connect):
    repo.write("a.py", "# Real()\nx = Real()\n")
    repo.commit("Add a price")
    repo.memory(A, "No queues", against=["+ import celery"])
    repo.memory(B, "No rules")
    server = connect(repo.root)
    ref = server.remember("No reals", triggers=[MAPPING], against=["+ Real()", "+ real()"])

    before = repo.files()
    text, result = server.call("backtest", id=ref)
    assert [one["example"] for one in result["failed_examples"]] == ["+ real()"]
    assert [(one["path"], one["line"]) for one in result["lines"]] == [("a.py", 2)]
    assert [one["subject"] for one in result["commits"]] == ["Add a price"]
    assert "a.py:2" in text

    assert repo.json("backtest", ref)[0].items() <= result.items()
    assert server.data("backtest", id=ref, commits=0)["commits"] == []
    assert "nothing exact would catch" in server.call("backtest", id=A)[0]
    server.refusal("backtest", id=B + 1)
    assert "unles" in server.refusal("edit_rules", id=B, triggers=[MAPPING | {"unles": "x"}])
    assert repo.files() == before

    server.data("edit_rules", id=B, triggers=[MAPPING])
    server.data("capture", memories=[{"title": "Captured", "triggers": [MAPPING]}])
    for other in (B, "Captured"):
        assert list(map(json.loads, repo.project.show(other).memory.triggers)) == [MAPPING]
