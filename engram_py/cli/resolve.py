"""`engram resolve`."""

from typing import Any

import click

from engram_py.cli.changes import report_changes
from engram_py.cli.common import json_option, open_project
from engram_py.cli.options import commit_option, reason_option, refs_argument, unfreeze_option


@click.command()
@refs_argument
@click.option("--accept", is_flag=True, help="REF stands, and its rivals are rejected.")
@click.option("--reject", is_flag=True, help="REF stays only as a guardrail.")
@click.option("--close", is_flag=True, help="REF is settled, and no longer in force.")
@click.option("--keep-both", is_flag=True, help="REF and its rivals stand side by side.")
@reason_option
@unfreeze_option
@commit_option
@json_option
def resolve(refs: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Settle conflicts, parked memories or open questions."""
    chosen = [how for how in ("accept", "reject", "close", "keep_both") if options.pop(how)]
    if len(chosen) != 1:
        raise click.UsageError("give one of --accept, --reject, --close and --keep-both")
    how = chosen[0].replace("_", "-")
    report_changes(open_project().resolve(refs, how, **options), refs, as_json)
