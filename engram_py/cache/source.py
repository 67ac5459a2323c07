"""What a cache is filled from, and what a sync did."""

from typing import NamedTuple, Protocol


class Source(Protocol):
    """The working tree's folder, or the memories of a commit."""

    def listing(self) -> list[str]:
        """`PATH|STAMP` for every file."""

    def read(self, file_path: str) -> bytes: ...


class Delta(NamedTuple):
    applied: tuple[int, ...] = ()
    rolled_back: tuple[int, ...] = ()
    updated: tuple[int, ...] = ()


def as_blob(listing: list[str]) -> bytes:
    """Stored whole, so that a fresh cache is recognised by one comparison."""
    return "\0".join(listing).encode(errors="surrogatepass")


def from_blob(blob: bytes) -> list[str]:
    return blob.decode(errors="surrogatepass").split("\0")


def path_of(line: str) -> str:
    return line.rpartition("|")[0]
