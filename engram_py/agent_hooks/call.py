"""One firing of a hook."""

from typing import Any, NamedTuple

from engram_py.agent_hooks.hosts import Host, Reply
from engram_py.agent_hooks.session import Session
from engram_py.model.text import clip
from engram_py.project import Project

# Hosts cut or drop longer context.
MOST_CHARACTERS = 6000


class Call(NamedTuple):
    payload: dict[str, Any]
    host: Host
    project: Project
    session: Session
    cwd: str

    def tell(self, *texts: str) -> Reply:
        """Give the model these, and whatever an earlier event could not carry."""
        fresh = list(filter(None, texts))
        waiting = self.session.values("waiting", since="delivered")
        told = list(dict.fromkeys([*fresh, *reversed(waiting)]))
        while len(told) > 1 and len("\n\n".join(told)) > MOST_CHARACTERS:
            told.pop()
        reply = self.host.context("\n\n".join(told)) if told else {}
        if reply is None:
            self.session.note("waiting", *fresh)
        elif waiting:
            self.session.note("delivered", True)
        return reply or {}

    def branch_notice(self) -> str:
        briefed, branch = self.session.latest("branch"), self.project.branch or ""
        if briefed is None or briefed == branch:
            return ""
        self.session.note("branch", branch)
        was, now = (clip(name, 80) or "a detached HEAD" for name in (briefed, branch))
        return (
            f"engram: the briefing was for {was}, and this is now {now}. Memory follows the "
            "branch, so run `engram resume` before relying on it."
        )
