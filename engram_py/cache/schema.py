"""The cache's tables."""

import sqlite3
from contextlib import closing

from engram_py.model.errors import EnvironmentProblem
from engram_py.model.memory import Memory
from engram_py.version import __version__

# Raise this when the tables, or what is derived into them, change within a version.
_REVISION = 15
# Rows hold a memory's fields by position, so a new field makes a new version.
_LAYOUT = f"{__version__}/{_REVISION}/{len(Memory._fields)}"
VERSION = int.from_bytes(_LAYOUT.encode()) % (2**31 - 1)
# The first version with iif().
MINIMUM_SQLITE = (3, 32)
SQLITE_HINT = "Install engram under a Python with a current SQLite, such as python.org's or uv's."
_EXTENSIONS = {
    "FTS5": "create virtual table probe using fts5(text)",
    "JSON1": "select * from json_each('[]')",
}
TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
TEXT_COLUMNS = ("title", "topics", "body", "terms")


def create(connection: sqlite3.Connection) -> None:
    """Call inside a transaction."""
    require_sqlite()
    import sqlite_utils

    db = sqlite_utils.Database(connection, execute_plugins=False)
    db.create_table("meta", {"key": str, "value": bytes}, pk="key")
    # Every file, readable or not.
    db.create_table("files", {"file_path": str, "digest": bytes, "findings": str}, pk="file_path")
    db.execute("create index faulty on files(file_path) where findings is not null")
    # Kept narrow, since filters scan it; `row` is also the key of `texts`.
    entries = db.create_table(
        "entries",
        {
            "row": int,
            "id": int,
            "kind": str,
            "status": str,
            "expires": str,
            "private": int,
            "length": int,
            "file_path": str,
            "topics": str,
            "source_id": str,
            "outcome": str,
            "personal": int,
            "standing": str,
        },
        pk="row",
    )
    entries.create_index(["id"])
    entries.create_index(["file_path"])
    # All that the usual filters and their order need, so that they never read the table.
    entries.create_index(["kind", "status", "expires", "private", "id", "file_path"])
    # No triggers: they make FTS5 flush after every row. cache/rows.py keeps the index in step.
    texts = db.create_table(
        "texts", {"row": int, "fields": str} | dict.fromkeys(TEXT_COLUMNS, str), pk="row"
    )
    texts.enable_fts(TEXT_COLUMNS, tokenize=TOKENIZER)
    db.execute("create virtual table vocabulary using fts5vocab(texts_fts, row)")
    # What a memory points at: `link` (an id), `path`, `left-out`, `cited`, `trigger:TYPE`,
    # an `error` that it quotes, a key of what would `repeat` it, or the command of an `after`.
    # A pinned memory has one of the type `pin`, and one with conditions of the type `retry`.
    anchors = db.create_table("anchors", {"row": int, "type": str, "key": str, "value": str})
    anchors.create_index(["type", "key"])
    anchors.create_index(["row"])
    db.execute(f"pragma user_version = {VERSION}")


def sqlite_shortfall() -> str | None:
    """Why this Python's SQLite cannot hold the cache, if it cannot."""
    name = f"SQLite {sqlite3.sqlite_version}"
    if sqlite3.sqlite_version_info < MINIMUM_SQLITE:
        return f"{name} is too old: engram needs {'.'.join(map(str, MINIMUM_SQLITE))} or later"
    with closing(sqlite3.connect(":memory:")) as probe:
        for extension, statement in _EXTENSIONS.items():
            try:
                probe.execute(statement)
            except sqlite3.OperationalError:
                return f"{name} lacks {extension}"
    return None


def require_sqlite() -> None:
    if shortfall := sqlite_shortfall():
        raise EnvironmentProblem(f"this Python's {shortfall}", hint=SQLITE_HINT)


def stem_of(word: str) -> str:
    """The word as the index would hold it."""
    probe = sqlite3.connect(":memory:")
    try:
        probe.execute(f'create virtual table probe using fts5(text, tokenize="{TOKENIZER}")')
        probe.execute("create virtual table stems using fts5vocab(probe, row)")
        probe.execute("insert into probe values (?)", (word,))
        return str(next(probe.execute("select term from stems"), (word,))[0])
    finally:
        probe.close()
