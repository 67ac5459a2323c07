import pytest

from engram_py.git.repository import discover
from engram_py.importers.run import import_path
from engram_py.model.status import assess
from engram_py.store.parse import parse_memory
from tests.support.repo import MEMORIES


class Importer:
    """Imports through the library, and reads the results back from the files."""

    def __init__(self, repo):
        self.repo = repo

    def __call__(self, path="adr", **options):
        repository = discover(self.repo.root)
        return import_path(repository, repository.path(str(path)), self.memories(), **options)

    def memories(self):
        files = sorted(self.repo.files().items())
        return [parse_memory(f"{MEMORIES}/{name}", data)[0] for name, data in files]

    def by_title(self):
        return {memory.title: memory for memory in self.memories()}

    def statuses(self):
        memories = self.memories()
        standings = assess(memories).standings
        return {memory.title: standings[memory.file_path].status for memory in memories}

    def one(self, text, name="0001-record.md"):
        self.repo.write(f"adr/{name}", text)
        (memory,) = self(f"adr/{name}").added
        return memory


@pytest.fixture
def importer(repo):
    return Importer(repo)


@pytest.fixture
def importer_for():
    return Importer
