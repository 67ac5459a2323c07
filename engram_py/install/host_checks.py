"""Doctor's checks of the agent hosts' wiring, and of the MCP server."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from engram_py.git import failure_log
from engram_py.git.repository import Repository
from engram_py.install.diagnosis import OK, Observation
from engram_py.install.hosts import HOOKED_HOSTS, Wiring, wired_hosts
from engram_py.install.setup import NOT_ON_PATH, PATH_HINT, unmet_parts
from engram_py.model.errors import EngramError, EnvironmentProblem
from engram_py.model.finding import ERROR, WARNING
from engram_py.text.lines import counted
from engram_py.version import __version__

_RECENT_SECONDS = 7 * 24 * 3600
_MOST_FAILURES = 3

PATIENCE_SECONDS = 30.0
_GREETING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "engram-doctor", "version": __version__},
}


def check_hosts(repository: Repository) -> Iterator[Observation]:
    wired = wired_hosts(repository)
    for host in wired:
        yield _wiring_of(repository, host)
    if others := [host.name for host in HOOKED_HOSTS if host not in wired]:
        yield Observation(OK, f"not wired: {', '.join(others)} (see `engram setup`)")


def check_path(repository: Repository) -> Iterator[Observation]:
    found = shutil.which("engram")
    if found and wired_hosts(repository) and not _answers_hooks(found):
        yield Observation(
            WARNING,
            f"`engram` is {found}, which is another program or a broken one, "
            "so agent hosts get no memory",
            "Put this engram's folder before it on PATH, or uninstall the other.",
        )
    elif found:
        yield Observation(OK, f"`engram` is {found}")
    elif wired_hosts(repository):
        yield Observation(WARNING, NOT_ON_PATH, PATH_HINT)
    else:
        yield Observation(OK, "`engram` is not on PATH, and no wired host needs it")


def _answers_hooks(program: str) -> bool:
    """Whether the program is this engram. Another tool has the same name, `mcp` and `--version`."""
    # Away from the project, so that a relative PYTHONPATH cannot import the branch's modules.
    with tempfile.TemporaryDirectory() as elsewhere:
        try:
            answer = subprocess.run(
                [program, "agent-hook", "pre-tool"],
                input=b"{}",
                cwd=elsewhere,
                capture_output=True,
                timeout=PATIENCE_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired):
            return False
    return answer.stdout.strip() == b"{}"


def check_server(repository: Repository) -> Iterator[Observation]:
    if wired_hosts(repository):
        yield Observation(OK, f"it starts and offers {counted(count_tools(repository), 'tool')}")


def check_hook_failures(repository: Repository) -> Iterator[Observation]:
    # Each line begins with its time, so comparing text compares times.
    cutoff = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - _RECENT_SECONDS))
    recent = [line for line in failure_log.failures(repository) if line >= cutoff]
    hint = f"Once the cause is mended, delete {failure_log.log_path(repository)}."
    for line in recent[-_MOST_FAILURES:]:
        yield Observation(WARNING, line, hint)
    if not recent:
        yield Observation(OK, "no failures in the last week")


def _wiring_of(repository: Repository, host: Wiring) -> Observation:
    try:
        unmet = list(unmet_parts(repository, host))
    except EngramError as error:
        return Observation(ERROR, f"{host.name}: {error.message}", error.hint)
    if unmet:
        parts = ", ".join(f"{part.role} in {part.file}" for part in unmet)
        message = f"{host.name}: missing or out of date: {parts}"
        return Observation(WARNING, message, f"Run `engram setup {host.name}`.")
    return Observation(OK, f"{host.name}: MCP server, hooks, signpost and skill")


def server_command(repository: Repository) -> list[str]:
    """Return a command that uses our own interpreter, since a branch controls the settings."""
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
