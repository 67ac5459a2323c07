"""The shell text that git runs, filled in from the templates in `hooks/git`."""

import shlex
from pathlib import Path

EVENTS = ("post-checkout", "post-merge", "post-rewrite")


def call_line(executable: str, event: str) -> str:
    """Return the line that runs engram.

    It unsets PYTHONPATH, because a relative entry would import the branch's modules.
    """
    return _template("call.sh").format(executable=shlex.quote(executable), event=event)


def config_command(executable: str, event: str) -> str:
    """Return the command as a shell function, because git appends the hook's arguments to it."""
    return _template("config-command.sh").format(call=call_line(executable, event))


def executable_in(line: str, event: str) -> str | None:
    """The program that a line of shell runs as `PROGRAM git-hook EVENT`."""
    try:
        words = shlex.split(line, comments=True)
    except ValueError:
        return None
    for index, program in enumerate(words):
        if words[index + 1 : index + 3] == ["git-hook", event]:
            return program
    return None


def _template(name: str) -> str:
    here = Path(__file__).parent
    # A wheel carries the templates in the package; an editable install runs from the checkout.
    folder = here / "templates" if (here / "templates").is_dir() else here.parents[1] / "hooks/git"
    return (folder / name).read_text(encoding="utf-8").strip()
