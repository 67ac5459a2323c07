"""`engram import`."""

from datetime import date

import click

from engram_py.cli.common import (
    emit_json,
    json_option,
    location,
    pass_project,
    progress_bar,
    say,
    user_path,
    warn,
    warn_at_end,
)
from engram_py.git.remote import is_url
from engram_py.importers.draft import ImportReport
from engram_py.importers.formats import IMPORT_FORMATS
from engram_py.model.errors import EngramError
from engram_py.model.fields import coerce
from engram_py.model.memory import Memory
from engram_py.model.remedy import engram
from engram_py.project import Project
from engram_py.record.fetching import Fetched
from engram_py.text.lines import clip


@click.command("import")
@click.argument("sources", nargs=-1, metavar="PATH | URL | --update | --ref REV [REF...]")
@click.option("--topic", "topics", multiple=True, help="Of a repository, take only this topic.")
@click.option("--update", is_flag=True, help="Bring what came from other repositories level.")
@click.option("--ref", "revision", metavar="REV", help="Copy memories from another branch.")
@click.option(
    "--as",
    "format",
    type=click.Choice(IMPORT_FORMATS),
    metavar="FORMAT",
    help=f"Read PATH as one of: {', '.join(IMPORT_FORMATS)}.",
)
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and write nothing.")
@json_option
@pass_project
def import_(
    project: Project,
    sources: tuple[str, ...],
    topics: tuple[str, ...],
    update: bool,
    revision: str | None,
    format: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Bring in decision records, another repository's memories or an export.

    PATH is a folder of ADRs, one record or log, a file from `engram export` or `bd export`, or
    the store of engram, Breadcrumbs, continuity, Memory Trail, Mulch, Serena, Cline or Claude
    Code. With `--as markdown`, each Markdown file is one record, whatever tool wrote it.

    The originals are left as they are. Run it again to pick up what has changed in them.

    Of another git repository, the memories in force are copied, and --update keeps them level.
    With --ref, the memories named are copied from that branch; all of its own, if none is.
    """
    if update and (sources or topics or format or revision is not None):
        raise click.UsageError("--update takes no source: it reads them from the memories")
    if revision is not None and topics:
        raise click.UsageError("--topic is for another repository, and does not go with --ref")
    if revision is not None and format:
        raise click.UsageError("--as is for a PATH, and does not go with --ref")
    if revision is not None:
        _describe_fetched(project.import_from(revision, sources, dry_run=dry_run), dry_run, as_json)
        return
    if len(sources) != 1 and not update:
        found = [] if sources else project.importable()
        offers = (f"Found {name}; {engram('import', path)} brings them in." for name, path in found)
        raise EngramError("give one PATH", hint=" ".join(offers) or "See `engram import --help`.")
    if update:
        report = project.update_imports(dry_run=dry_run)
    else:
        report = project.import_path(
            sources[0]
            if is_url(sources[0]) or not location().project_name
            else user_path(sources[0]),
            format=format,
            dry_run=dry_run,
            progress=progress_bar("Reading", "files"),
            topics=[topic for given in topics for topic in coerce("topics", given)],
        )
    warn_at_end(report.faults)
    if as_json:
        emit_json(report.to_json())
    else:
        _describe(report)


def _describe_fetched(fetched: Fetched, dry_run: bool, as_json: bool) -> None:
    if as_json:
        emit_json(fetched.to_json() | {"dry_run": dry_run})
        return
    for entry in fetched.added:
        say(f"{'would add' if dry_run else 'added'} #{entry.id} {clip(entry.title, 80)}")
    say(f"{len(fetched.added)} new, {len(fetched.unchanged)} already here.")
    for warning in fetched.warnings:
        warn(warning)


def _describe(report: ImportReport) -> None:
    add, update = ("would add", "would update") if report.dry_run else ("added", "updated")
    for verb, memories in ((add, report.added), (update, report.updated)):
        for memory in memories:
            say(f"{verb} #{memory.id} {clip(memory.title, 80)}{_labels(memory)}")
    for skipped in report.skipped:
        advice = f". {skipped.hint}" if skipped.hint else ""
        say(f"skipped {skipped.source}: {skipped.reason}{advice}")
    for warning in report.warnings():
        warn(warning)
    counts = (
        f"{len(report.added)} added, {len(report.updated)} updated, "
        f"{len(report.unchanged)} unchanged, {len(report.skipped)} skipped."
    )
    say(f"Dry run, nothing written: {counts}" if report.dry_run else counts)


def _labels(memory: Memory) -> str:
    labels = [memory.status] if memory.status else []
    if memory.expires and memory.expires < date.today().isoformat():
        labels.append("expired")
    if memory.private:
        labels.append("private")
    return "".join(f" [{label}]" for label in labels)
