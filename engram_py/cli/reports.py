"""Findings as text, JSON, GitHub annotations and SARIF."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, NoReturn
from urllib.parse import quote

from engram_py.cli.common import emit_json, finish, say
from engram_py.git.repository import Repository
from engram_py.model.finding import ERROR, Finding
from engram_py.recall.drift import cited_lines
from engram_py.review.report import Report
from engram_py.text.lines import counted
from engram_py.version import __version__

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_OF_A_RULE = ("trigger", "frozen-trigger", "exception")


def print_report(report: Report, as_json: bool, all_clear: str) -> NoReturn:
    if as_json:
        emit_json(report.to_json())
    elif not report.findings:
        say(all_clear)
    else:
        for finding in report.findings:
            say(f"{finding.severity}: {finding}")
        errors = sum(finding.severity == ERROR for finding in report.findings)
        say(f"{counted(errors, 'error')}, {counted(len(report.findings) - errors, 'warning')}.")
    finish(0 if report.ok else 1)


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


def sarif(repository: Repository, findings: Sequence[Finding]) -> dict[str, Any]:
    results = []
    seen: Counter[str] = Counter()
    for finding in findings:
        rule = f"memory/{finding.ids[0]}" if finding.code in _OF_A_RULE else finding.code
        # By the line's text and not its number, so that it outlasts changes above it.
        lines = cited_lines(repository, finding.file_path) if finding.file_path else None
        text = (lines or [])[(finding.line or 1) - 1 :][:1] if finding.code != "secret" else []
        said = repr((rule, finding.ids, finding.file_path, "".join("".join(text).split())))
        seen[said] += 1
        digest = hashlib.sha256(f"{said}{seen[said]}".encode()).hexdigest()[:32]
        results.append(_result(finding, rule) | {"partialFingerprints": {"engram/v1": digest}})
    rules = [{"id": rule} for rule in dict.fromkeys(result["ruleId"] for result in results)]
    driver = {"name": "engram", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding, rule: str) -> dict[str, Any]:
    # In a SARIF message, brackets make links and braces make placeholders.
    escapes = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
    result: dict[str, Any] = {
        "ruleId": rule,
        "level": finding.severity,
        "message": {"text": f"{finding.message}. {finding.hint}".translate(escapes)},
    }
    if finding.file_path:
        file = {"uri": quote(finding.file_path, errors="replace")}
        place = {"artifactLocation": file, "region": {"startLine": finding.line or 1}}
        result["locations"] = [{"physicalLocation": place}]
    if finding.code == "exception":
        result["suppressions"] = [{"kind": "inSource", "justification": finding.message}]
    return result
