"""Lapses: ways in which memory is not in force although every file in the store is sound.

Every command asks, so git is consulted only after a file that decides the answer has changed.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from engram_py.git.repository import Repository, bare_container_problem, is_bare_container
from engram_py.model.errors import EngramError
from engram_py.model.finding import WARNING, Finding
from engram_py.model.ids import DIGITS, id_at, is_id, moment_of
from engram_py.model.memory import MEMORIES_DIR
from engram_py.model.remedy import engram
from engram_py.store.config import CONFIG_PATH, load_config
from engram_py.store.folder import settled_stamp
from engram_py.store.remembered import recall, remember, stamps_of
from engram_py.store.sparse import left_out

BARE_CONTAINER = "bare-container"
IGNORED_STORE = "ignored-store"
IGNORED_SETUP = "ignored-setup"
RULESYNC = "rulesync"
CLOCK = "clock"

# More than any wrong time zone, or the seconds that a batch of ids borrows from the future.
_FAR_AHEAD = timedelta(days=1)
# These choose which of git's configuration files apply.
_GIT_VARIABLES = ("HOME", "XDG_CONFIG_HOME", "GIT_CONFIG")


def find_lapses(repository: Repository) -> list[Finding]:
    if is_bare_container(repository):
        problem = bare_container_problem(repository.root)
        return [Finding(BARE_CONTAINER, WARNING, problem.message, problem.hint)]
    return [*_settings_lapses(repository), *_clock_lapses(repository)]


def _settings_lapses(repository: Repository) -> list[Finding]:
    key = repr(sorted(item for item in os.environ.items() if item[0].startswith(_GIT_VARIABLES)))
    with suppress(TypeError):
        if (kept := recall(repository, "lapses.json", key)) is not None:
            return [Finding(code, WARNING, message, hint) for code, message, hint in kept]
    from engram_py.install import ignored, rulesync
    from engram_py.install.hosts import HOOKED_HOSTS, wired_hosts

    hook_files = [host.settings.hooks_file for host in HOOKED_HOSTS]
    deciding = [MEMORIES_DIR, CONFIG_PATH, *rulesync.SETTINGS, *hook_files]
    stamps = stamps_of(map(repository.path, deciding))
    wired = wired_hosts(repository)
    found = []
    # A project that does not use engram has nothing to lose.
    if wired or any(os.path.lexists(repository.path(n)) for n in (MEMORIES_DIR, CONFIG_PATH)):
        found += [Finding(RULESYNC, WARNING, *said) for said in rulesync.threats(repository)]
        try:
            config = load_config(repository)
            if repository.is_git and config.share_memories:
                exclusions = ignored.exclusions(repository, wired if config.share_setup else [])
                stamps |= exclusions.stamps
                found += [Finding(IGNORED_STORE, WARNING, *s) for s in exclusions.of_store()]
                found += [Finding(IGNORED_SETUP, WARNING, *s) for s in exclusions.of_setup()]
        except EngramError:
            return found  # git gave no answer, so it is asked again next time
    remember(repository, "lapses.json", [(f.code, f.message, f.hint) for f in found], stamps, key)
    return found


def _clock_lapses(repository: Repository) -> Iterator[Finding]:
    newest = _newest_file(repository)
    if newest > str(id_at(datetime.now(UTC) + _FAR_AHEAD)):
        day = f"{newest[:4]}-{newest[4:6]}-{newest[6:8]}"
        yield Finding(
            CLOCK,
            WARNING,
            f"#{newest[:DIGITS]} is dated {day}, far ahead of this machine's clock, "
            "so it counts as newer than anything recorded now",
            f"Correct the clock that is wrong; if it was the writer's, run "
            f"{engram('renumber', newest)}.",
        )


def _newest_file(repository: Repository) -> str:
    """The name of the memory with the latest date; empty if there is none."""
    names = []
    with suppress(OSError):
        names.append(_newest_shared(repository))
    with suppress(OSError):
        names += os.listdir(repository.clone_state("private"))
    with suppress(EngramError):  # reading the store reports it
        names += map(os.path.basename, left_out(repository))
    return _newest_among(names)


def _newest_shared(repository: Repository) -> str:
    folder = repository.path(MEMORIES_DIR)
    stamp = settled_stamp(folder)
    if stamp and isinstance(kept := recall(repository, "newest.json", stamp), str):
        return kept
    newest = _newest_among(os.listdir(folder))
    if stamp:
        remember(repository, "newest.json", newest, {}, stamp)
    return newest


def _newest_among(names: list[str]) -> str:
    return next(filter(_is_dated, sorted(names, reverse=True)), "")


def _is_dated(name: str) -> bool:
    prefix = name[:DIGITS]
    return name.endswith(".md") and is_id(prefix) and moment_of(int(prefix)) is not None
