"""Any other host that speaks MCP. It gets no hooks, and keeps its servers where we cannot know."""

import json

from engram_py.hosts.base import SERVER, Host, Settings


class GenericSettings(Settings):
    next_step = (
        "add this to your host's MCP settings. If it does not start servers in the project's "
        'folder, put "-C" and that folder before "mcp":\n'
        + json.dumps({"mcpServers": {"engram": SERVER}})
    )


class Generic(Host):
    name = "generic"
    settings = GenericSettings


HOST = Generic
