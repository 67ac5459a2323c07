"""`check`, `validate` and `scan-secrets`."""

import os

import click

from engram_py.cli.common import aside, emit_json, finish, json_option, open_project, say
from engram_py.cli.reports import annotation, print_report, sarif
from engram_py.git.changes import is_anything_staged


@click.command()
@click.option("--staged", is_flag=True, help="Check what is staged, for pre-commit. The default.")
@click.option("--base", metavar="REV", help="Check the commits since REV, for CI.")
@click.option("--worktree", is_flag=True, help="Check uncommitted work, untracked files included.")
@click.option("--strict", is_flag=True, help="Fail on any trigger that is no reminder.")
@click.option(
    "--pre-commit", is_flag=True, help="Check what the pre-commit tool asks about, given its FILES."
)
@click.argument("files", nargs=-1)
@click.option(
    "--format",
    "layout",
    type=click.Choice(["text", "json", "github", "sarif"]),
    default="text",
    help="github prints annotations for GitHub Actions, and sarif suits code scanning.",
)
@json_option
def check(
    staged: bool,
    base: str | None,
    worktree: bool,
    strict: bool,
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
    if worktree and (staged or pre_commit):
        raise click.UsageError("--worktree goes only with --base")
    if files and not pre_commit:
        raise click.UsageError(
            "to check a branch, give --base REV; FILES go only with --pre-commit"
        )
    project = open_project()
    if pre_commit:
        checked, report = project.check_for_pre_commit(files, strict=strict)
    else:
        checked = "What is staged" if base is None else f"What is committed since {base}"
        if worktree:
            checked = "Uncommitted work" if base is None else f"The work since {base}"
        report = project.check(base=base, worktree=worktree, strict=strict)
        if (
            base is None
            and not worktree
            and not as_json
            and not is_anything_staged(project.repository)
        ):
            aside(
                "hint",
                "Nothing is staged. Use --worktree for uncommitted work, or --base for a branch.",
            )
    if layout == "github" and not as_json:
        findings = report.findings
        # Any other event is annotated at HEAD's own lines, though HEAD be a merge.
        event = os.environ.get("GITHUB_EVENT_NAME", "pull_request")
        if base is not None and not worktree and event.startswith("pull_request"):
            findings = project.as_in_pull_request(findings, base)
        for finding in findings:
            say(annotation(finding))
        finish(0 if report.ok else 1)
    if layout == "sarif" and not as_json:
        emit_json(sarif(project.repository, report.findings))
        finish(0 if report.ok else 1)
    print_report(report, as_json or layout == "json", f"{checked} breaks no rule.")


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
