"""A tool, one call to it, and the project that the call is for."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from engram_py.mcp.parameters import Parameter, Parameters, checked
from engram_py.mcp.reply import Reply
from engram_py.model.errors import EngramError
from engram_py.project import Project
from engram_py.text.lines import clip
from engram_py.usage.log import Usage

# The server's instructions explain these once, to keep the definitions short.
_PLACE = {"project": Parameter("string"), "worktree": Parameter("string")}


class Home(NamedTuple):
    """Opened anew for each call: a repository may appear or change under a running server."""

    folder: str
    project_name: str | None = None

    def open(self, project_name: str = "", worktree: str = "") -> Project:
        name = project_name or self.project_name
        project = Project.named(name) if name else self._open_folder()
        return project.worktree(worktree) if worktree else project

    def _open_folder(self) -> Project:
        try:
            return Project.open(self.folder)
        except EngramError as error:
            hint = f"{error.hint} Or pass `project`: the `projects` tool lists and creates them."
            raise EngramError(error.message, hint=hint) from None


class Call:
    def __init__(self, home: Home, project_name: str, worktree: str, client_name: str) -> None:
        self._home = home
        self._place = project_name, worktree
        self._client_name = client_name
        self.usage = Usage()

    @cached_property
    def project(self) -> Project:
        return self._home.open(*self._place)

    @property
    def agent(self) -> str:
        """Empty leaves it to the library, which looks for a host and never says `human`."""
        name = clip(self._client_name, 60)
        return name if name.isprintable() and name.casefold() != "human" else ""


class Tool(NamedTuple):
    name: str
    description: str
    # Takes the call, then the arguments by name.
    answer: Callable[..., Reply]
    own_parameters: Parameters
    writes: bool = False
    in_a_project: bool = True
    # False if it can also take something away.
    only_adds: bool = True

    @property
    def parameters(self) -> Parameters:
        return {**self.own_parameters, **(_PLACE if self.in_a_project else {})}

    def run(self, home: Home, given: Mapping[str, Any], client_name: str = "") -> Reply:
        values = checked(self.parameters, given)
        call = Call(home, values.pop("project", ""), values.pop("worktree", ""), client_name)
        reply = self.answer(call, **values)
        if not self.in_a_project:
            return reply
        reply = reply.warned_of([*call.project.lapses(), *reply.faults])
        call.usage.count_tokens(reply.text())
        call.project.log_usage(call.usage)
        return reply
