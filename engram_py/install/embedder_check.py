"""Whether search by meaning works, and for how much of the store."""

from collections.abc import Iterator

from engram_py.cache.schema import sqlite_shortfall
from engram_py.git.repository import Repository
from engram_py.install.diagnosis import OK, Observation
from engram_py.model.finding import WARNING
from engram_py.model.text import clip
from engram_py.semantic.meaning import Meaning
from engram_py.semantic.settings import EmbedderFailed
from engram_py.store.config import load_config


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
