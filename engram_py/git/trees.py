"""Listing a commit's memories folder, with pygit2 or with the git program."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

from engram_py.git.command import GitFailed, UnreadableContent, ask_git, run_git, split_records
from engram_py.git.repository import Repository
from engram_py.model.memory import MEMORIES_DIR

if TYPE_CHECKING:
    import pygit2


class TreeEntry(NamedTuple):
    name: str
    mode: int
    oid: str


class Trees(Protocol):
    """What cannot be read raises UnreadableContent, and never passes for an empty folder."""

    def memories_folder(self, commit: str) -> str | None:
        """The id of its tree; None if the commit has no such folder."""

    def entries(self, tree: str) -> list[TreeEntry]: ...

    def added(self, old_tree: str, new_tree: str) -> list[TreeEntry]: ...


def open_trees(repository: Repository, *, many_commits: bool) -> Trees:
    """pygit2 is faster over many commits, but importing it costs more than git takes for a few."""
    if not many_commits or _is_partial_clone(repository):
        return GitTrees(repository)
    try:
        import pygit2
    except Exception:  # without certificates it raises its own error, which we cannot import
        return GitTrees(repository)
    try:
        return Pygit2Trees(pygit2.Repository(repository.git_dir))
    except (pygit2.GitError, ValueError):  # reftable, SHA-256 and some safe.directory settings
        return GitTrees(repository)


def _is_partial_clone(repository: Repository) -> bool:
    """Only the git program can fetch what such a clone lacks."""
    settings = r"^(remote\..*\.promisor|extensions\.partialclone)$"
    return bool(ask_git(repository, "config", "--get-regexp", settings))


class GitTrees:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def memories_folder(self, commit: str) -> str | None:
        found = self._listed("-d", commit, "--", MEMORIES_DIR)
        return next((entry.oid for entry in found if entry.mode == 0o040000), None)

    def entries(self, tree: str) -> list[TreeEntry]:
        return self._listed(tree)

    def added(self, old_tree: str, new_tree: str) -> list[TreeEntry]:
        fields = self._records("diff-tree", "-z", "--diff-filter=A", old_tree, new_tree)
        found = []
        for record, name in zip(fields[::2], fields[1::2], strict=True):
            _, mode, _, oid, _ = record.split()
            found.append(TreeEntry(name, int(mode, 8), oid))
        return found

    def _listed(self, *arguments: str) -> list[TreeEntry]:
        found = []
        for record in self._records("ls-tree", "-z", "--full-tree", *arguments):
            about, _, name = record.partition("\t")
            mode, _, oid = about.split()
            found.append(TreeEntry(name, int(mode, 8), oid))
        return found

    def _records(self, *arguments: str) -> list[str]:
        try:
            return split_records(run_git(self._repository, *arguments))
        except GitFailed as error:
            raise UnreadableContent(error.message) from None


class Pygit2Trees:
    def __init__(self, library: "pygit2.Repository") -> None:
        self._library = library

    def memories_folder(self, commit: str) -> str | None:
        tree = self._tree(commit)
        # A step at a time, since a lookup by path reports a lost tree as an absent one.
        for name in MEMORIES_DIR.split("/"):
            if name not in tree or tree[name].type_str != "tree":
                return None
            tree = self._tree(str(tree[name].id))
        return str(tree.id)

    def entries(self, tree: str) -> list[TreeEntry]:
        return [TreeEntry(_text(e.raw_name), e.filemode, str(e.id)) for e in self._tree(tree)]

    def added(self, old_tree: str, new_tree: str) -> list[TreeEntry]:
        deltas = self._tree(old_tree).diff_to_tree(self._tree(new_tree)).deltas
        files = [delta.new_file for delta in deltas if delta.status_char() == "A"]
        return [TreeEntry(_text(file.raw_path), file.mode, str(file.id)) for file in files]

    def _tree(self, oid: str) -> "pygit2.Tree":
        import pygit2

        try:
            return self._library[oid].peel(pygit2.Tree)
        except (KeyError, OSError, ValueError, pygit2.GitError):
            raise UnreadableContent(f"git cannot read the folder {oid[:12]}") from None


def _text(name: bytes | None) -> str:
    """As the git program's output is decoded."""
    return (name or b"").decode(errors="replace")
