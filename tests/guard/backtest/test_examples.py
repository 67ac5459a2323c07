from tests.guard.backtest.helpers import only

ID = 20260101000000


def test_an_against_example_fails_when_guard_would_not_warn(repo):
    repo.memory(ID, "No Redis", status="deprecated", against=["$ pip install redis"])
    assert repo.json("backtest") == []
    assert [failed["field"] for failed in only(repo, str(ID))["failed_examples"]] == ["against"]


def test_an_against_example_must_fire_a_trigger_of_its_form(repo):
    against = ["+ import os", "+     import os", "+ __import__('os')", "$ python -c pass"]
    repo.memory(ID, "No inline imports", triggers=["text:  import"], against=against)
    reasons = {failed["example"]: failed["reason"] for failed in only(repo)["failed_examples"]}
    assert "asks for an indented line" in reasons.pop("+ import os")
    assert reasons == {"+ __import__('os')": "no trigger fires on it"}
