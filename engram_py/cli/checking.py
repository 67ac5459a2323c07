"""Commands that check the store."""

import click

from engram_py.cli.annotations import annotation
from engram_py.cli.common import emit_json, finish, json_option, open_project, pass_project, say
from engram_py.cli.entries import headline
from engram_py.model.finding import ERROR
from engram_py.model.prose import gist
from engram_py.model.text import counted
from engram_py.project import Project
from engram_py.review.report import Report


def print_report(report: Report, as_json: bool, all_clear: str) -> None:
    if as_json:
        emit_json(report.to_json())
    elif not report.findings:
        say(all_clear)
    else:
        for finding in report.findings:
            say(f"{finding.severity}: {finding}".replace("\n", " "))
        errors = sum(finding.severity == ERROR for finding in report.findings)
        say(f"{counted(errors, 'error')}, {counted(len(report.findings) - errors, 'warning')}.")
    finish(0 if report.ok else 1)


@click.command()
@json_option
def validate(as_json: bool) -> None:
    """Check the files' structure and their agreement. Exits 1 on an error."""
    print_report(open_project().validate(), as_json, "The store is valid.")


@click.command("scan-secrets")
@json_option
def scan_secrets(as_json: bool) -> None:
    """Look for credentials in memory files. Exits 1 on one."""
    print_report(open_project().scan_secrets(), as_json, "No secrets found.")


@click.command()
@click.option("--accept", is_flag=True, help="Mark all this as reviewed, in this clone.")
@json_option
@pass_project
def review(project: Project, accept: bool, as_json: bool) -> None:
    """Show what appeared, changed or was edited since the last review."""
    found = project.review(accept=accept)
    if as_json:
        emit_json(found.to_json())
        return
    for entry in found.added:
        click.echo(f"new      {headline(entry)}")
        if reason := gist(entry.memory.body, 160):
            say(f"         {reason}")
    for change in found.changed:
        click.echo(f"changed  {headline(change.entry)}")
        say(f"         {change.was} -> {change.entry.status}. {change.reason}".rstrip())
    for entry in found.edited:
        click.echo(f"edited   {headline(entry)}")
        say(f"         See what changed: git log -p -1 -- {entry.file_path}, or git diff.")
    for gone in found.removed:
        say(f"removed  #{gone.id}  {gone.title}")
    if accept:
        say(f"Accepted {counted(found.total, 'change')}.")
    else:
        say("Accept these with `engram review --accept`." if found.total else "Nothing to review.")


@click.command()
@click.option("--staged", is_flag=True, help="Check what is staged, for pre-commit. The default.")
@click.option("--base", metavar="REV", help="Check the commits since REV, for CI.")
@click.option(
    "--pre-commit", is_flag=True, help="Check what the pre-commit tool asks about, given its FILES."
)
@click.argument("files", nargs=-1)
@click.option(
    "--format",
    "layout",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    help="github prints annotations for GitHub Actions.",
)
@json_option
def check(
    staged: bool,
    base: str | None,
    pre_commit: bool,
    files: tuple[str, ...],
    layout: str,
    as_json: bool,
) -> None:
    """Check a diff against frozen rules. Exits 1 when it breaks one."""
    if staged and base is not None:
        raise click.UsageError("give --staged or --base, not both")
    if pre_commit and base is not None:
        raise click.UsageError("give --pre-commit or --base, not both")
    if files and not pre_commit:
        raise click.UsageError("give FILES only with --pre-commit")
    if pre_commit:
        checked, report = open_project().check_for_pre_commit(files)
    else:
        checked = "What is staged" if base is None else f"What is committed since {base}"
        report = open_project().check(base=base)
    if layout == "github" and not as_json:
        for finding in report.findings:
            say(annotation(finding))
        finish(0 if report.ok else 1)
    print_report(report, as_json or layout == "json", f"{checked} breaks no rule.")
