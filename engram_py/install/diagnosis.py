"""What `doctor` reports."""

from typing import Any, NamedTuple

from engram_py.model.finding import ERROR, WARNING, Finding

OK = "ok"
# The machine is at fault, where ERROR blames the project's files.
FAILED = "failed"
_EXIT_CODES = {OK: 0, WARNING: 0, ERROR: 1, FAILED: 2}


class Observation(NamedTuple):
    status: str
    message: str
    hint: str | None = None

    @classmethod
    def of(cls, finding: Finding) -> "Observation":
        place = ":".join(str(part) for part in (finding.file_path, finding.line) if part)
        message = f"{place}: {finding.message}" if place else finding.message
        return cls(finding.severity, message, finding.hint)


class Diagnosis(NamedTuple):
    """Each observation with the name of the check that made it."""

    checks: tuple[tuple[str, Observation], ...]
    # One sentence on whether agents here get memory.
    verdict: str = ""

    @property
    def exit_code(self) -> int:
        return max((_EXIT_CODES[seen.status] for _, seen in self.checks), default=0)

    def to_json(self) -> dict[str, Any]:
        checks = [{"name": name} | seen._asdict() for name, seen in self.checks]
        return {"ok": self.exit_code == 0, "checks": checks, "verdict": self.verdict}
