"""Checking an installation. To add a check, write a generator and list it in `_checks`."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from functools import partial

from engram_py.cache.access import read
from engram_py.cache.health import cache_damage
from engram_py.cache.schema import SQLITE_HINT, sqlite_shortfall
from engram_py.git.command import MINIMUM_GIT, run_git
from engram_py.git.repository import Repository
from engram_py.install.diagnosis import FAILED, OK, Diagnosis, Observation
from engram_py.install.embedder_check import check_embedder
from engram_py.install.folder_check import FOLDER_LAPSES, check_folder
from engram_py.install.hook_checks import check_executable, check_hooks
from engram_py.install.host_checks import check_hook_failures, check_hosts, check_path, check_server
from engram_py.install.hosts import wired_hosts
from engram_py.install.lapses import find_lapses
from engram_py.install.verdict import verdict
from engram_py.model.errors import EngramError, EnvironmentProblem
from engram_py.model.finding import ERROR, WARNING
from engram_py.store.config import load_config

Check = Callable[[Repository], Iterator[Observation]]


def check_sqlite(repository: Repository) -> Iterator[Observation]:
    if shortfall := sqlite_shortfall():
        yield Observation(FAILED, shortfall, SQLITE_HINT)
    else:
        yield Observation(OK, f"SQLite {sqlite3.sqlite_version} has FTS5")


def check_git(repository: Repository) -> Iterator[Observation]:
    if not repository.is_git:
        return
    said = run_git(repository, "version")
    if tuple(map(int, re.findall(r"\d+", said)[:2])) < MINIMUM_GIT:
        message = f"{said} is too old: engram needs {'.'.join(map(str, MINIMUM_GIT))} or later"
        yield Observation(FAILED, message, "Install a newer git.")
    else:
        run_git(repository, "rev-parse", "--git-dir")  # git may refuse another user's repository
        yield Observation(OK, said)


def check_lapses(repository: Repository) -> Iterator[Observation]:
    lapses = find_lapses(repository)
    yield from (Observation.of(lapse) for lapse in lapses if lapse.code not in FOLDER_LAPSES)
    if not lapses:
        yield Observation(OK, "nothing ignores, deletes or misdates engram's files")


def check_configuration(repository: Repository) -> Iterator[Observation]:
    findings = load_config(repository).findings
    yield from map(Observation.of, findings)
    if not findings:
        yield Observation(OK, "no problems")


def check_cache(damage: str | None, repository: Repository) -> Iterator[Observation]:
    if sqlite_shortfall():
        yield Observation(WARNING, "not checked", "Mend SQLite first.")
    elif damage:
        hint = "Run `engram sync --rebuild`. Nothing is lost: the files are the truth."
        yield Observation(FAILED, f"failed its integrity check: {damage}", hint)
    else:
        yield Observation(OK, "no damage")


def check_memories(damage: str | None, repository: Repository) -> Iterator[Observation]:
    # Reading would rebuild a damaged cache, behind the report that it is damaged.
    if sqlite_shortfall() or damage:
        yield Observation(WARNING, "not checked", "Mend the failure above first.")
        return
    findings = read(repository, lambda index: index.findings())
    yield from map(Observation.of, findings)
    if not findings:
        yield Observation(OK, "no problems")


def _checks(damage: str | None) -> dict[str, Check]:
    return {
        "fts5": check_sqlite,
        "git": check_git,
        "folder": check_folder,
        "in-force": check_lapses,
        "configuration": check_configuration,
        "hooks": check_hooks,
        "executable": check_executable,
        "cache": partial(check_cache, damage),
        "memories": partial(check_memories, damage),
        "embedder": partial(check_embedder, damage),
        "hosts": check_hosts,
        "path": check_path,
        "mcp": check_server,
        "agent-hooks": check_hook_failures,
    }


def diagnose(repository: Repository) -> Diagnosis:
    """A check that cannot finish is reported, and the others still run."""
    checks = []
    for name, check in _checks(cache_damage(repository)).items():
        try:
            for observation in check(repository):
                checks.append((name, observation))
        except EngramError as error:
            status = FAILED if isinstance(error, EnvironmentProblem) else ERROR
            checks.append((name, Observation(status, error.message, error.hint)))
    hosts = [host.name for host in wired_hosts(repository)]
    return Diagnosis(tuple(checks), verdict(checks, hosts))
