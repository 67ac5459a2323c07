"""What the commands that add memories read and print."""

from collections.abc import Sequence

from engram_py.cli.common import (
    aside,
    emit_json,
    read_stdin,
    say,
    warn,
)
from engram_py.record.recorded import Recorded, hints, nearest_lines
from engram_py.record.succession import RECURRING


def body_text(body: str | None) -> str | None:
    return read_stdin() if body == "-" else body


def report_recorded(recorded: Recorded, as_json: bool) -> None:
    if as_json:
        emit_json(recorded.to_json())
    else:
        print_recorded([recorded])


def print_recorded(written: Sequence[Recorded]) -> None:
    for recorded in written:
        say(recorded.file_path)
        if recorded.entry.kind not in RECURRING:
            for entry in recorded.replaced:
                aside("note", f'it replaces #{entry.id} "{entry.title}".')
        for entry in recorded.similar:
            kept = "Both are kept; `engram forget` drops one."
            warn(f'similar to #{entry.id} "{entry.title}". {kept}')
        for warning in recorded.warnings:
            warn(warning)
    for line in nearest_lines(written):
        aside("note", line)
    for hint in hints(written):
        aside("hint", hint)
