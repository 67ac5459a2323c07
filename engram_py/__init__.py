"""Project memory for coding agents: `Project.open(path).search("...")`."""

from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.project import Project
from engram_py.version import __version__

__all__ = ["EngramError", "Entry", "Memory", "Project", "__version__"]
