"""One firing of a hook, in one repository."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from engram_py.agent_hooks.session import Session, key_of
from engram_py.git.repository import Repository, discover
from engram_py.hosts import announced_folder, tool_call
from engram_py.hosts.base import Host, Reply, native_path
from engram_py.model.errors import EngramError
from engram_py.usage.log import Usage, is_on

if TYPE_CHECKING:
    from engram_py.project import Project

# Hosts cut or drop longer context.
MOST_CHARACTERS = 6000
_PATIENCE_SECONDS = 0.3


class Call:
    def __init__(self, host: Host, repository: Repository, cwd: str) -> None:
        self.host = host
        self.repository = repository
        self.cwd = cwd
        self.usage = Usage()
        # The main agent's log, which also holds what the person has said and been asked.
        self.conversation = Session(repository, host.session_id())
        self.subagent_id = host.subagent_id()
        if host.may_be_unnamed_subagent() and (running := self.conversation.latest("subagents")):
            self.subagent_id = running[-1]
        # What this agent has been told. A subagent starts with an empty context.
        self.session = self.conversation
        if self.subagent_id:
            self.session = Session(repository, host.session_id(), self.subagent_id)

    @cached_property
    def project(self) -> "Project":
        from engram_py.project import Project

        is_inside = self.repository.relative(self.cwd) is not None
        project = Project(self.repository, self.cwd if is_inside else None)
        project.patience = _PATIENCE_SECONDS
        return project

    def tell(self, *texts: str, briefing: str = "") -> Reply:
        """Send `texts` to the model, with any that an earlier event could not deliver."""
        fresh = list(filter(None, texts))
        self.usage.count_tokens(*fresh)
        waiting = self.session.values("waiting", since="delivered")
        told = list(dict.fromkeys([*fresh, *reversed(waiting)]))
        while len(told) > 1 and len("\n\n".join(told)) > MOST_CHARACTERS:
            told.pop()
        text = "\n\n".join(filter(None, [briefing, *told]))
        reply = self.host.context(text) if text else {}
        if reply is None:
            self.session.note("waiting", *fresh, *filter(None, [briefing]))
        elif waiting:
            self.session.note("delivered", True)
        return reply or {}

    def name_action(self, key: str) -> None:
        """Identify the action in the usage log, by a key unique to this agent and session."""
        self.usage.name_action(key_of(repr((self.host.session_id(), self.subagent_id, key))))

    def log_usage(self) -> None:
        # Reading the settings would slow a hook that needed nothing else from the library, so
        # such a hook goes by what the last one found.
        if "project" in vars(self):
            is_counted = is_on(self.project.config)
            if is_counted != bool(self.conversation.latest("counted")):
                self.conversation.note("counted", is_counted)
        if self.conversation.latest("counted"):
            self.usage.save(self.repository)


def calls_in_workspace(host: Host, folder: str | None) -> list[Call]:
    """Return a Call for each repository that the host has open; usually there is just one."""
    calls: dict[str, Call] = {}
    problems = []
    for path in _folders(host, folder):
        try:
            repository = discover(path)
        except EngramError as problem:
            problems.append(problem)
            continue
        if repository.root not in calls:
            calls[repository.root] = Call(host, repository, path)
    if not calls:
        raise problems[0]
    return list(calls.values())


def call_for_tool(host: Host, folder: str | None) -> Call:
    """Return the Call for the repository that holds the tool's file or working folder."""
    calls = calls_in_workspace(host, folder)
    if len(calls) == 1:
        return calls[0]
    cwd, arguments = calls[0].cwd, tool_call(host).arguments
    place = str(arguments.get("path") or arguments.get("folder") or "")
    holding = [call for call in calls if call.repository.relative(place, cwd) is not None]
    innermost = max(holding, key=lambda call: len(call.repository.root), default=calls[0])
    return Call(host, innermost.repository, cwd)


def _folders(host: Host, chosen: str | None) -> list[str]:
    if chosen:
        return [os.path.realpath(chosen)]
    folders = map(native_path, host.folders())
    found = [path for path in folders if isinstance(path, str) and os.path.isdir(path)]
    if not found and os.path.isdir(announced := announced_folder()):
        found = [announced]
    return [os.path.realpath(path) for path in found or [os.curdir]]
