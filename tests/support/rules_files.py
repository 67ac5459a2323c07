"""For the tests that learn from rules files."""

from engram_py.learn.teaching import Request

TITLE = "Nothing is unpickled"
QUOTE = "Never call `pickle.loads` on a request body."
RULE = f"- {QUOTE}\n"
REWORDED = "Never call `pickle.loads` on any uploaded body."
BANNED = "data = pickle.loads(body)"


def item(**fields):
    """One object of an agent's answer."""
    rule = {"triggers": [{"regex": r"pickle\.loads\("}], "against": [f"+ {BANNED}"]}
    return {"source": "AGENTS.md", "quote": QUOTE, "title": TITLE} | rule | fields


def teach(repo, *items):
    """Answer and accept. Returns what was recorded."""
    learned = repo.project.answer(list(items) or [item()])
    assert learned.skipped == []
    return [recorded for _, recorded in repo.project.accept_drafts(None).written]


def brief(repo, *paths, **request):
    return "\n".join(repo.project.brief(Request(paths, **request)).parts)


def verdict(repo, line=BANNED, path="app.py"):
    return repo.project.guard(edit=line, files=[path]).verdict.name
