"""`engram scan-secrets`."""

import click

from engram_py.cli.common import json_option, open_project
from engram_py.cli.reports import print_report


@click.command("scan-secrets")
@json_option
def scan_secrets(as_json: bool) -> None:
    """Look for credentials in memory files. Exits 1 on one."""
    print_report(open_project().scan_secrets(), as_json, "No secrets found.")
