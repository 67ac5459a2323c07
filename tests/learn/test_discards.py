import pytest

from tests.support.work import CACHE, NO_MODULE, TOKEN

DISCARDS = [
    [CACHE, "git restore app.py"],
    [CACHE, "git checkout -- ."],
    [CACHE, "git checkout HEAD app.py", "git restore app.py"],
    [CACHE, "git reset --hard"],
    [CACHE, "git commit -am Cache", "git reset --hard HEAD~1"],
    [CACHE, "git stash", "ls", "git stash drop"],
    [CACHE, "git stash && git stash drop"],
]
NO_DISCARDS = [
    ["git restore app.py"],
    [CACHE, "git restore other.py"],
    [CACHE, "git restore --staged app.py"],
    [CACHE, "git checkout main"],
    [CACHE, "git reset HEAD app.py"],
    [CACHE, "git commit -am Cache", "git reset --hard"],
    [CACHE, "git stash", "git stash apply", "git stash drop"],
    [CACHE, ("git restore app.py", "fatal: Unable to create index.lock")],
]


@pytest.mark.parametrize("steps", DISCARDS)
def test_discarded_edits_are_noticed(noticed, steps):
    (account,) = noticed(*steps)
    assert "app.py" in account and CACHE["new"] in account


def test_edits_that_were_kept_are_not(noticed):
    assert [steps for steps in NO_DISCARDS if noticed(*steps)] == []


def test_the_account_says_what_went_wrong(noticed):
    (account,) = noticed(CACHE, ("pytest", NO_MODULE), "git restore .")
    assert "No module named 'shopkit'" in account


def test_a_secret_is_hidden_and_an_ignored_file_is_left_out(repo, noticed):
    (account,) = noticed(CACHE | {"new": f"key = '{TOKEN}'"}, "git restore app.py")
    assert "key = [hidden]" in account
    repo.write(".gitignore", "local.py\n")
    assert noticed(CACHE | {"path": "local.py"}, "git clean -fdx") == []
