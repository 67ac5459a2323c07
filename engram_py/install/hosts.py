"""From a host's settings to the parts that wire it; and which hosts are in use."""

import os
import posixpath
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from engram_py.git.repository import Repository
from engram_py.hosts import all_hosts
from engram_py.hosts.base import Host, Settings
from engram_py.install.json_parts import JsonHooks, JsonServer
from engram_py.install.parts import BLOCK, USUAL_BRIEFING, Part, Plugin, Signpost, Skill, TomlServer
from engram_py.install.project_files import peek, real_name, to_bytes, to_text
from engram_py.model.errors import EngramError
from engram_py.model.rule_places import imported_paths
from engram_py.review.validate import saved_briefings

_SHARED_INSTRUCTIONS = "AGENTS.md"


class Wiring(NamedTuple):
    host: type[Host]
    settings: type[Settings]

    @property
    def name(self) -> str:
        return self.host.name

    def parts(self, repository: Repository) -> list[Part]:
        if self.settings.import_line:
            signposts = _importing_signposts(repository, self.settings)
        else:
            usual, *overrides = self.settings.instruction_files
            present = [name for name in overrides if peek(repository, name)]
            signposts = [Signpost(name) for name in (usual, *present)]
        # The name goes into an agent's instructions, so only a plain one will do.
        saved = (name for name, _ in saved_briefings(repository) if re.fullmatch(r"[\w./-]+", name))
        briefing = next(saved, USUAL_BRIEFING)
        return self._with(
            [replace(s, body=s.body.replace(USUAL_BRIEFING, briefing)) for s in signposts]
        )

    def possible_parts(self) -> list[Part]:
        imported = [_SHARED_INSTRUCTIONS] if self.settings.import_line else []
        return self._with([Signpost(n) for n in (*self.settings.instruction_files, *imported)])

    def _with(self, signposts: list[Signpost]) -> list[Part]:
        settings = self.settings
        parts: list[Part] = []
        if settings.server_file.endswith(".toml"):
            parts.append(TomlServer(settings.server_file))
        elif settings.server_file:
            parts.append(JsonServer(settings.server_file, settings.server_key, settings.server))
        if settings.plugin:
            parts.append(Plugin(settings.hooks_file, settings.plugin))
        elif settings.hooks:
            parts.append(JsonHooks(settings.hooks_file, self.host, settings))
        return [*parts, *signposts, Skill(f"{settings.skill_folder}/engram/SKILL.md")]

    def is_wired(self, repository: Repository) -> bool:
        """Whether the host is set up, judged by its hooks: the one part no other host shares."""
        file = self.settings.hooks_file
        return bool(file) and "engram agent-hook" in peek(repository, file)

    def is_in_use(self, repository: Repository) -> bool:
        return any(os.path.lexists(repository.path(sign)) for sign in self.settings.signs)

    def is_installed(self) -> bool:
        has_folder = os.path.isdir(os.path.expanduser(f"~/.{self.name}"))
        return bool(self.settings.signs) and (has_folder or shutil.which(self.name) is not None)


HOSTS = [Wiring(host, host.settings) for host in all_hosts() if host.settings]
HOOKED_HOSTS = [host for host in HOSTS if host.settings.hooks_file]
NAMES = ", ".join(host.name for host in HOSTS)


def named_hosts(names: Sequence[str]) -> list[Wiring]:
    wanted = {name.lower() for name in names}
    if unknown := wanted - {host.name for host in HOSTS}:
        raise EngramError(f"{min(unknown)} is not a known host", hint=f"Choose from: {NAMES}.")
    return [host for host in HOSTS if host.name in wanted]


def detected_hosts(repository: Repository) -> list[Wiring]:
    """Return the hosts that the project shows signs of, or else those on this machine."""
    found = [host for host in HOSTS if host.is_in_use(repository)]
    found = found or [host for host in HOSTS if host.is_installed()]
    if not found:
        raise EngramError("no agent host was found", hint=f"Name one or more of: {NAMES}.")
    return found


def wired_hosts(repository: Repository) -> list[Wiring]:
    return [host for host in HOSTS if host.is_wired(repository)]


def _importing_signposts(repository: Repository, settings: type[Settings]) -> list[Signpost]:
    """The host's own file hides AGENTS.md from it, so one that we create imports it."""
    own, *alternatives = settings.instruction_files
    import_line = settings.import_line.encode()
    with suppress(EngramError):
        if real_name(repository, own) == real_name(repository, _SHARED_INSTRUCTIONS):
            return [Signpost(own)]
    text = to_bytes(peek(repository, own))
    if not text and (present := [name for name in alternatives if peek(repository, name)]):
        return [Signpost(present[0])]
    # Markers that do not pair up are reported, with the file's name, when it is edited.
    with suppress(EngramError):
        if not text or BLOCK.read(text) == [import_line]:
            return [Signpost(_SHARED_INSTRUCTIONS), Signpost(own, settings.import_line)]
    imports = _SHARED_INSTRUCTIONS in map(posixpath.normpath, imported_paths(to_text(text)))
    return [Signpost(_SHARED_INSTRUCTIONS if imports else own)]
