"""The tools that a server offers."""

from engram_py.mcp.call import Call, Tool
from engram_py.mcp.inbox import INBOX
from engram_py.mcp.learn import LEARN
from engram_py.mcp.parameters import Parameter
from engram_py.mcp.reading import READING_TOOLS
from engram_py.mcp.reply import Reply
from engram_py.mcp.rules import BACKTEST, EDIT_RULES
from engram_py.mcp.writing import WRITING_TOOLS
from engram_py.project import Project


def _projects(_: Call, create: str = "") -> Reply:
    if create:
        Project.named(create, create=True)
    paths = {name: Project.named(name).repository.root for name in Project.names()}
    return Reply(
        {"results": [{"name": name, "path": path} for name, path in paths.items()]},
        [f"{name}  {path}" for name, path in paths.items()] or ["No named projects."],
    )


_LIST_PROJECTS = Tool(
    "projects",
    "List named stores, for work outside a repository. Other tools take one as project, or "
    "a path or branch of this clone as worktree.",
    _projects,
    {},
    in_a_project=False,
)
_LIST_OR_CREATE_PROJECTS = _LIST_PROJECTS._replace(
    own_parameters={"create": Parameter("string", "Name of one to make")}, writes=True
)


def offered_tools(*, read_only: bool) -> dict[str, Tool]:
    if read_only:
        tools = [*READING_TOOLS, BACKTEST, _LIST_PROJECTS]
    else:
        tools = [
            *READING_TOOLS,
            BACKTEST,
            *WRITING_TOOLS,
            LEARN,
            INBOX,
            EDIT_RULES,
            _LIST_OR_CREATE_PROJECTS,
        ]
    return {tool.name: tool for tool in tools}
