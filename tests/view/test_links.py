import pytest

from engram_py.model.entry import Entry, Standing
from engram_py.model.memory import Memory
from engram_py.view.links import Links

SOURCES = ["adr/queue.md", "adr/the cache.md", "rfc/tabs/README.md", "log.md", "log.md", ""]
ENTRIES = {
    str(n): Entry(
        Memory("Title", source=source, file_path=f".agents/memories/{n}_x.md"), Standing(), "active"
    )
    for n, source in enumerate(SOURCES)
}


@pytest.mark.parametrize(
    ("address", "key"),
    [
        ("./the%20cache.md#why", "1"),
        ("the%20cache.html?plain=1", "1"),
        ("/adr/the cache.md", "1"),
        ("../rfc/tabs/", "2"),
        ("5_x.md", "5"),
        ("#5", "5"),
        ("#why", None),
        ("../log.md", None),
        ("../other/queue.md", None),
    ],
)
def test_where_a_link_leads(address, key):
    assert Links(ENTRIES).key_for(ENTRIES["0"], address) == key
