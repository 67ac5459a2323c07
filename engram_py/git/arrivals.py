"""When memory files came into history."""

from engram_py.git.command import ask_git, split_records
from engram_py.git.repository import Repository
from engram_py.model.memory import MEMORIES_DIR

_ADDITIONS = (
    *("log", "--root", "--format=", "--no-show-signature", "--name-only", "-z"),
    *("--no-renames", "--diff-filter=A"),
)


def in_order_of_arrival(repository: Repository, ref: str) -> list[str]:
    """The memory files at `ref`, oldest first. A merged file arrives with its merge."""
    listing = ("ls-tree", "-r", "--name-only", "-z", ref, "--", MEMORIES_DIR)
    present = set(split_records(ask_git(repository, *listing)))
    log = (*_ADDITIONS, "--first-parent", "-m", "--reverse", ref, "--", MEMORIES_DIR)
    added = dict.fromkeys(split_records(ask_git(repository, *log)))
    return [path for path in added if path in present]


def ever_added(repository: Repository) -> list[str]:
    """Every memory file that any branch has held."""
    log = (*_ADDITIONS, "--all", "--full-history", "--", MEMORIES_DIR)
    return split_records(ask_git(repository, *log))


def added_with(repository: Repository, path: str) -> list[str]:
    """The files of the commit that added `path`."""
    log = (*_ADDITIONS, "-1", "--full-diff", "--", path)
    return split_records(ask_git(repository, "--literal-pathspecs", *log))
