from engram_py.hosts.base import Said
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
    [CACHE | {"new": "rate = 1\nprint(rate)"}, "git restore app.py"],
    [CACHE | {"new": f"key = '{TOKEN}'"}, "git restore app.py"],
]


def test_discarded_edits_are_an_attempt(drafted):
    found = [[(m.kind, m.paths, m.against) for m in drafted(*steps)] for steps in DISCARDS]
    assert found == [[("attempt", ("app.py",), (f"+ {CACHE['new']}",))]] * len(DISCARDS)


def test_edits_that_were_kept_or_say_nothing_are_not(drafted):
    assert [steps for steps in NO_DISCARDS if drafted(*steps)] == []


def test_an_attempt_says_what_went_wrong(drafted):
    remark = Said("That serves stale rates, undo it")
    (attempt,) = drafted(CACHE, ("pytest", NO_MODULE), remark, "git restore .")
    assert "No module named 'shopkit'" in attempt.body and remark.text in attempt.body
