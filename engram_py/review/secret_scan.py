"""Looking for credentials in files that are already in the store."""

from collections.abc import Iterable, Iterator, Sequence

from engram_py.cache.source import Source
from engram_py.model.errors import UnreadableFile
from engram_py.model.finding import WARNING, Finding
from engram_py.store.decoding import decode
from engram_py.store.secrets import find_secrets


def scan(source: Source, file_paths: Iterable[str], allowed: Sequence[str]) -> Iterator[Finding]:
    """Reads the raw text, so unknown fields and files that do not parse are covered too."""
    for path in file_paths:
        try:
            text = decode(source.read(path))[0]
        except UnreadableFile as error:
            yield Finding(error.code, WARNING, f"not scanned: {error.message}", error.hint, path, 1)
        except FileNotFoundError:
            continue
        else:
            yield from (secret.finding(path) for secret in find_secrets(text, allowed))
