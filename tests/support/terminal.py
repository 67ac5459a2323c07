"""Running engram on a pseudo-terminal."""

import os
import subprocess

import pytest

from tests.support.repo import ENGRAM


def on_terminal(repo, *words, typed="", env=None):
    pty = pytest.importorskip("pty", reason="needs a POSIX terminal")
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | (env or {})
    process = subprocess.Popen([ENGRAM, *words], cwd=repo.root, env=environment, **streams)
    os.close(theirs)
    os.write(ours, typed.encode())
    screen = b""
    try:
        while chunk := os.read(ours, 4096):
            screen += chunk
    except OSError:
        pass  # Linux reports the other end's closing as an error
    os.close(ours)
    return process.wait(), screen.decode()
