"""Doctor's checks of the agent hosts' wiring."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator

from engram_py.git import failure_log
from engram_py.git.repository import Repository
from engram_py.install.diagnosis import OK, Observation
from engram_py.install.hosts import HOOKED_HOSTS, Wiring, wired_hosts
from engram_py.install.server_probe import PATIENCE_SECONDS, count_tools
from engram_py.install.setup import NOT_ON_PATH, PATH_HINT, unmet_parts
from engram_py.model.errors import EngramError
from engram_py.model.finding import ERROR, WARNING
from engram_py.model.text import counted

_RECENT_SECONDS = 7 * 24 * 3600
_MOST_FAILURES = 3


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
    """Another memory tool has the same name, and its own `mcp` and `--version`."""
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
