"""Which project a call means."""

from typing import NamedTuple

from engram_py.model.errors import EngramError
from engram_py.project import Project


class Home(NamedTuple):
    """Opened anew for each call: a repository may appear or change under a running server."""

    folder: str
    project_name: str | None = None

    def open(self, project_name: str = "", worktree: str = "") -> Project:
        name = project_name or self.project_name
        project = Project.named(name) if name else self._open_folder()
        return project.worktree(worktree) if worktree else project

    def _open_folder(self) -> Project:
        try:
            return Project.open(self.folder)
        except EngramError as error:
            hint = f"{error.hint} Or pass `project`: the `projects` tool lists and creates them."
            raise EngramError(error.message, hint=hint) from None
