"""Doctor's last word: whether agents here get memory."""

from collections.abc import Sequence

from engram_py.install.diagnosis import FAILED, OK, Observation
from engram_py.model.finding import ERROR

# A fault in one of these checks, at one of these statuses, leaves an agent with nothing.
_BLOCKING = {
    "fts5": (FAILED,),
    "git": (FAILED,),
    "folder": (ERROR, FAILED),
    "memories": (FAILED,),
}
# Any fault in these leaves an agent with less than was recorded, or may do so later.
_WEAKENING = (
    *("in-force", "git", "folder", "configuration", "memories"),
    *("hosts", "mcp", "agent-hooks"),
)


def verdict(checks: Sequence[tuple[str, Observation]], hosts: Sequence[str]) -> str:
    """One sentence. `hosts` are those that are wired."""
    faults = [(name, seen) for name, seen in checks if seen.status != OK]
    for name, seen in faults:
        if name == "path" or seen.status in _BLOCKING.get(name, ()):
            return f"Agents here do not get memory: {seen.message}."
    if not hosts:
        return (
            "Agents here do not get memory unless you use the plugin or wired them by hand: "
            "run `engram setup`."
        )
    good_news = f"Agents here get memory ({', '.join(hosts)})"
    if doubts := list(dict.fromkeys(name for name, _ in faults if name in _WEAKENING)):
        return f"{good_news}, but not reliably: see {', '.join(doubts)} above."
    return f"{good_news}."
