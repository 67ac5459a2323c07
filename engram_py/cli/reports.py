"""A report of findings, printed and turned into an exit code."""

from typing import NoReturn

from engram_py.cli.common import emit_json, finish, say
from engram_py.model.finding import ERROR
from engram_py.model.text import counted
from engram_py.review.report import Report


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
