"""Starting the MCP server once, to see that it answers."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from typing import IO, Any

from engram_py.git.repository import Repository
from engram_py.model.errors import EnvironmentProblem
from engram_py.version import __version__

PATIENCE_SECONDS = 30.0
_GREETING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "engram-doctor", "version": __version__},
}


def server_command(repository: Repository) -> list[str]:
    """Our own interpreter: a command from the settings would be the checked-out branch's choice."""
    return [sys.executable, "-P", "-m", "engram_py", "-C", repository.root, "mcp"]


def count_tools(repository: Repository) -> int:
    with (
        # Away from the project, so that a relative PYTHONPATH cannot import the branch's modules.
        tempfile.TemporaryDirectory() as elsewhere,
        open(os.path.join(elsewhere, "stderr"), "w+b") as complaints,
    ):
        with (
            suppress(OSError, ValueError, LookupError, TypeError),
            subprocess.Popen(
                server_command(repository),
                cwd=elsewhere,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=complaints,
            ) as server,
        ):
            deadline = threading.Timer(PATIENCE_SECONDS, server.kill)
            deadline.start()
            try:
                assert server.stdin and server.stdout
                return len(_list_tools(server.stdin, server.stdout))
            finally:
                deadline.cancel()
                server.kill()
        complaints.seek(0)
        said = complaints.read().decode(errors="replace").strip().splitlines()
    reason = f": {said[-1][:200]}" if said else f" within {PATIENCE_SECONDS:g} seconds"
    raise EnvironmentProblem(
        f"the MCP server did not answer{reason}",
        hint="Run `engram mcp` to see why; reinstalling engram restores its dependencies.",
    )


def _list_tools(requests: IO[bytes], replies: IO[bytes]) -> Any:
    def send(**message: object) -> None:
        requests.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        requests.flush()

    def ask(number: int, method: str, params: object) -> Any:
        send(id=number, method=method, params=params)
        # Notifications may come first. At the end of the output, `loads` raises.
        while "id" not in (reply := json.loads(replies.readline())):
            continue
        return reply["result"]

    ask(1, "initialize", _GREETING)
    send(method="notifications/initialized")
    return ask(2, "tools/list", {})["tools"]
