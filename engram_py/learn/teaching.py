"""The steps of learning with an agent, as the front ends take them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from engram_py.git.repository import Repository
from engram_py.learn.answer import answer, items_in
from engram_py.learn.asking import Agent, learn_with
from engram_py.learn.brief import PART_BYTES, Part, parts_of
from engram_py.learn.draft import Skipped
from engram_py.learn.inbox import Inbox
from engram_py.learn.run import Learned, known, mark_read, unread
from engram_py.learn.sources import Source, Sources
from engram_py.record.recorder import Recorder


class Request(NamedTuple):
    """Which sources to read. With no paths, text or reverts: the rules files and what hooks saw."""

    paths: Sequence[str] = ()
    text: str | None = None
    reverts: bool = False
    sessions: bool = False


class Brief(NamedTuple):
    parts: list[str]
    skipped: list[Skipped]


def brief(repository: Repository, start: str, request: Request, size: int | None) -> Brief:
    sources = Sources(repository, start)
    parts = _parts(repository, _chosen(sources, request), size or PART_BYTES)
    return Brief([part.text for part in parts], sources.skipped)


def take_answer(repository: Repository, given: str | Sequence[Any]) -> Learned:
    items = items_in(given) if isinstance(given, str) else given
    sources = Sources(repository, repository.root)
    learned, cited = answer(Recorder(repository, repository.root), sources, items)
    mark_read(repository, cited)
    return learned


def ask(
    repository: Repository,
    start: str,
    request: Request,
    command: str,
    seconds: float,
    progress: Callable[[str], None],
) -> Learned:
    agent, sources = Agent(command, start, seconds), Sources(repository, start)
    chosen = _chosen(sources, request)
    # What is named is read again. The rest would only spend tokens.
    chosen = chosen if request.paths or request.text is not None else unread(repository, chosen)
    skipped = list(sources.skipped)
    parts = _parts(repository, chosen, PART_BYTES)
    learned = learn_with(agent, Recorder(repository, repository.root), sources, parts, progress)
    return learned._replace(skipped=[*learned.skipped, *skipped])


def _chosen(sources: Sources, request: Request) -> list[Source]:
    return sources.chosen(
        request.paths, request.text, with_reverts=request.reverts, with_sessions=request.sessions
    )


def _parts(repository: Repository, chosen: Sequence[Source], size: int) -> list[Part]:
    settled = known(repository)
    wanted = [one for one in chosen if not (one.revert and settled.is_dismissed(one.revert))]
    return parts_of(repository, wanted, settled, Inbox(repository).drafts(), size)
