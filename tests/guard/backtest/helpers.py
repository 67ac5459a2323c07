"""Running `backtest` from a test."""


def only(repo, *words):
    [test] = repo.json("backtest", *words)
    return test
