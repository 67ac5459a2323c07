"""What `validate`, `audit`, `scan-secrets` and `check` return."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from engram_py.model.finding import ERROR, Finding


class Report(NamedTuple):
    findings: list[Finding]
    # The faults in the store that the call worked around.
    warnings: Sequence[Finding] = ()

    @classmethod
    def of(cls, findings: Iterable[Finding]) -> "Report":
        def order(finding: Finding) -> tuple[bool, str, int]:
            return finding.severity != ERROR, finding.file_path or "", finding.line or 0

        return cls(sorted(dict.fromkeys(findings), key=order))

    @property
    def ok(self) -> bool:
        return not any(finding.severity == ERROR for finding in self.findings)

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, "findings": [finding.to_json() for finding in self.findings]}
