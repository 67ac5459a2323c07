"""Findings as GitHub Actions annotations, escaped so that no text can start a command."""

from engram_py.model.finding import Finding


def annotation(finding: Finding) -> str:
    properties = {
        "file": finding.file_path,
        "line": finding.line,
        "title": f"engram {finding.code}",
    }
    given = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    return f"::{finding.severity} {given}::{_escaped(f'{finding.message}. {finding.hint}')}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
