"""Project memory for coding agents: `Project.open(path).search("...")`."""

from engram_py.version import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from engram_py.model.entry import Entry
    from engram_py.model.errors import EngramError
    from engram_py.model.memory import Memory
    from engram_py.project import Project

__all__ = ["EngramError", "Entry", "Memory", "Project", "__version__"]
_HOMES = {
    "EngramError": "model.errors",
    "Entry": "model.entry",
    "Memory": "model.memory",
    "Project": "project",
}


def __getattr__(name: str) -> object:
    """Loaded on first use, so that the command can tune the interpreter before any import."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
