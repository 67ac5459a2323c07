"""Checking an installation. To add a check, write a generator and list it in `_checks`."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from engram_py.cache.access import read
from engram_py.cache.report import cache_damage
from engram_py.cache.schema import SQLITE_HINT, sqlite_shortfall
from engram_py.git.command import MINIMUM_GIT, run_git
from engram_py.git.repository import Repository
from engram_py.install.diagnosis import FAILED, OK, Diagnosis, Observation
from engram_py.install.hook_checks import check_executable, check_hooks
from engram_py.install.host_checks import check_hook_failures, check_hosts, check_path, check_server
from engram_py.install.hosts import wired_hosts
from engram_py.install.lapses import BARE_CONTAINER, IGNORED_STORE, find_lapses
from engram_py.model.errors import EngramError, EnvironmentProblem
from engram_py.model.finding import ERROR, WARNING
from engram_py.model.memory import MEMORIES_DIR
from engram_py.recall.semantic.meaning import Meaning
from engram_py.recall.semantic.settings import EmbedderFailed
from engram_py.store.config import load_config
from engram_py.store.folder import Folder
from engram_py.store.sparse import left_out
from engram_py.text.lines import clip

Check = Callable[[Repository], Iterator[Observation]]

FOLDER_LAPSES = (BARE_CONTAINER, IGNORED_STORE)

# A fault in one of these checks, at one of these statuses, leaves an agent with nothing.
_BLOCKING = {
    "fts5": (FAILED,),
    "git": (FAILED,),
    "folder": (ERROR, FAILED),
    "memories": (FAILED,),
}
# Any fault in these leaves an agent with less than was recorded, or may do so later.
_WEAKENING = (
    *("in-force", "git", "folder", "configuration", "memories"),
    *("hosts", "mcp", "agent-hooks"),
)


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


def check_embedder(damage: str | None, repository: Repository) -> Iterator[Observation]:
    config = load_config(repository)
    if not config.has_embedder:
        yield Observation(OK, "none; search is by keywords")
        return
    try:
        meaning = Meaning(repository, config)
        dimensions = meaning.probe()
        # Reading a damaged cache would replace it, and doctor only reports.
        coverage = None if damage or sqlite_shortfall() else meaning.coverage(dimensions)
    except EmbedderFailed as error:
        yield Observation(WARNING, error.message, error.hint)
        return
    message = f"{meaning.settings.model} answers with {dimensions} dimensions"
    if coverage:
        message += f"; memories embedded so far: {coverage.embedded} of {coverage.memories}"
    yield Observation(OK, message)
    if coverage and coverage.refused:
        yield Observation(
            WARNING,
            f"the embedder refused a passage of {clip(', '.join(coverage.refused), 300)}",
            "Keywords still find it. It is sent again when the file changes.",
        )


def check_folder(repository: Repository) -> Iterator[Observation]:
    path = repository.path(MEMORIES_DIR)
    lapses = {lapse.code: lapse for lapse in find_lapses(repository)}
    if BARE_CONTAINER in lapses:
        yield Observation.of(lapses[BARE_CONTAINER]._replace(severity=ERROR))
    elif link := Folder(repository).linked_parent():
        yield Observation(ERROR, f"{link} is a symlink", "Put a real folder in its place.")
    elif IGNORED_STORE in lapses:
        yield Observation.of(lapses[IGNORED_STORE])
    elif any(name.startswith(f"{MEMORIES_DIR}/") for name in left_out(repository)):
        yield Observation(OK, f"{MEMORIES_DIR} is read from the index of this sparse checkout")
    elif not os.path.lexists(path):
        hint = "Run `engram init`, or record a memory with `engram new`."
        yield Observation(WARNING, f"{MEMORIES_DIR} does not exist on this branch", hint)
    elif not os.path.isdir(path):
        yield Observation(ERROR, f"{MEMORIES_DIR} is not a folder", "Move it out of the way.")
    elif not os.access(path, os.W_OK):
        hint = "Check its permissions; until then nothing can be recorded."
        yield Observation(WARNING, f"{MEMORIES_DIR} is read-only", hint)
    else:
        yield Observation(OK, f"{MEMORIES_DIR} exists")


def verdict(checks: Sequence[tuple[str, Observation]], hosts: Sequence[str]) -> str:
    """Say in one sentence whether agents here get memory. `hosts` are the wired ones."""
    faults = [(name, seen) for name, seen in checks if seen.status != OK]
    for name, seen in faults:
        if name == "path" or seen.status in _BLOCKING.get(name, ()):
            return f"Agents here do not get memory: {seen.message}."
    if not hosts:
        return (
            "Agents here do not get memory unless you use the plugin or wired them by hand: "
            "run `engram setup`."
        )
    good_news = f"Agents here get memory ({', '.join(hosts)})"
    if doubts := list(dict.fromkeys(name for name, _ in faults if name in _WEAKENING)):
        return f"{good_news}, but not reliably: see {', '.join(doubts)} above."
    return f"{good_news}."
