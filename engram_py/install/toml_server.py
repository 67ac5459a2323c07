"""Our MCP server in a host's TOML settings."""

import tomllib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from engram_py.install.part import Part, newline_of
from engram_py.model.errors import EngramError

_TABLE = '[mcp_servers.engram]\ncommand = "engram"\nargs = ["mcp"]\n'
_ENTRY = tomllib.loads(_TABLE)["mcp_servers"]["engram"]
_BOM = "\ufeff"


@dataclass(frozen=True)
class TomlServer(Part):
    """Edited as plain text where possible: tomlkit deletes the comments that follow a table."""

    role = "MCP server"

    def added(self, text: str) -> str:
        if "engram" in _servers(text):
            return text
        appended = text + (f"\n{_TABLE}" if text else _TABLE).replace("\n", newline_of(text))
        with suppress(EngramError):
            if "engram" in _servers(appended):
                return appended
        # `mcp_servers` is an inline table, which no heading can extend.
        return _through_tomlkit(text, _ENTRY)

    def removed(self, text: str) -> str:
        others = _servers(text)
        ours = others.pop("engram", None)
        if not isinstance(ours, dict) or ours.get("command") != "engram":
            return text
        if ours == _ENTRY:
            for table in (f"\n{_TABLE}", _TABLE):
                head, found, tail = text.partition(table.replace("\n", newline_of(text)))
                parted = head and tail and not head.endswith("\n")
                cut = head + (newline_of(text) if parted else "") + tail
                if found and _servers(cut) == others:
                    return cut
        return _through_tomlkit(text, None)


def _servers(text: str) -> dict[str, Any]:
    try:
        servers = tomllib.loads(text.removeprefix(_BOM)).get("mcp_servers", {})
    except (ValueError, RecursionError) as error:
        raise EngramError(f"not valid TOML: {error}", hint="Mend it, then try again.") from None
    if not isinstance(servers, dict):
        raise EngramError("`mcp_servers` is not a table", hint="Mend it, then try again.")
    return servers


def _through_tomlkit(text: str, entry: dict[str, Any] | None) -> str:
    import tomlkit

    body = text.removeprefix(_BOM)
    try:
        document: Any = tomlkit.parse(body)
    except ValueError as error:
        raise EngramError(f"not valid TOML: {error}", hint="Mend it, then try again.") from None
    if entry is None:
        del document["mcp_servers"]["engram"]
    else:
        document["mcp_servers"]["engram"] = entry
    return text.removesuffix(body) + tomlkit.dumps(document)
