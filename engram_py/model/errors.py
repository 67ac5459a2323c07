"""Expected failures. Each says what happened and what to do; a front end renders it once."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from engram_py.model.finding import Finding


class EngramError(Exception):
    """A usage or data error."""

    exit_code = 1
    # The faults in the store that the call had worked around.
    warnings: "Sequence[Finding]" = ()

    def __init__(self, message: str, *, hint: str) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


class EnvironmentProblem(EngramError):
    """The machine is at fault: no repository, no git, no FTS5, nowhere to write."""

    exit_code = 2


def as_problem(error: OSError) -> EnvironmentProblem:
    place = f"{error.filename}: " if error.filename else ""
    message = f"{place}{error.strerror or error}"
    return EnvironmentProblem(message, hint="Check the path, permissions and free space.")


class UnreadableFile(EngramError):
    """One file cannot be understood. The caller knows its name and carries on without it."""

    def __init__(self, code: str, message: str, *, hint: str, line: int = 1) -> None:
        super().__init__(message, hint=hint)
        self.code = code
        self.line = line
