"""`engram why`."""

import click

from engram_py.cli.common import emit_json, json_option, pass_project, say, warn_at_end
from engram_py.cli.log import print_event
from engram_py.model.fields import label_of
from engram_py.model.memory import advice_of
from engram_py.project import Project


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="REF|PATH")
@json_option
@pass_project
def why(project: Project, words: tuple[str, ...], as_json: bool) -> None:
    """Tell a memory's lineage, or what is known about a file."""
    subject = " ".join(words)
    events = project.why(subject)
    warn_at_end(events.warnings)
    if as_json:
        emit_json([event.to_json() for event in events])
        return
    titles = {event.entry.id: event.entry.title for event in events}
    for event in events:
        memory = event.entry.memory
        replaced = [f'"{titles[i]}"' if i in titles else f"#{i}" for i in memory.supersedes]
        in_force = event.entry.status not in ("needs_review", "proposed", "rejected")
        print_event(event)
        for label, text in (
            ("Replaced" if in_force else "Would replace", ", ".join(replaced)),
            ("Rejected", event.rejected),
            *[(label_of(name), text) for name, text in advice_of(memory).items()],
            ("Retry when", " and ".join(memory.retry_when)),
            ("A retry is due", event.entry.retry_due),
        ):
            if text and memory.kind != "change":
                say(f"    {label}: {text}")
    if not events:
        say(f"Nothing is recorded about {subject}.")
