"""What every piece of a host's wiring can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Part(ABC):
    """Our share of one file. An empty text stands for a missing file, in and out."""

    # Hosts whose parts have one role and one real file share that part.
    role: ClassVar[str]
    file: str

    @abstractmethod
    def added(self, text: str) -> str:
        """Unchanged if the part, or the user's own version of it, is there."""

    @abstractmethod
    def removed(self, text: str) -> str:
        """Unchanged if nothing of ours is there."""


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
