"""Run what needs no git under Windows CPython, and the hook lines under cmd, both in Wine."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from engram_py.hosts.base import Hook
from engram_py.hosts.codex import Codex
from engram_py.install.json_parts import hook_command

PYTHON = Path(sys.argv[1]).absolute()
RULE = ("No floats", "--kind", "constraint", "--status", "frozen", "--trigger", "text:FloatField")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def checks(scratch):
    project, tools = scratch / "project", scratch / "tools"
    project.mkdir()
    tools.mkdir()
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(scratch),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "WINEPATH": f"{windows_path(tools)};{windows_path(PYTHON.parent / 'Library/bin')}",
        "PYTHONPATH": windows_path(Path(__file__).parents[2]),
    }

    def wine(*words, stdin=""):
        options = {"cwd": project, "env": environment, "capture_output": True, "text": True}
        return subprocess.run(["wine", *words], input=stdin, timeout=300, **options)

    def engram(*words, stdin=""):
        return wine(str(PYTHON), "-B", "-m", "engram_py", *words, stdin=stdin).stdout

    def payload(root, **host):
        given = {"file_path": f"{root}/m.py", "content": "x = FloatField()"}
        return json.dumps({"tool_name": "Write", "tool_input": given, **host})

    yield "init", "ready" in engram("init", "--no-git")
    yield "new", "no-floats.md" in engram("new", *RULE)
    yield "search", "No floats" in engram("search", "floats")
    yield "resume", "No floats" in engram("resume")
    yield "guard", "ASK_HUMAN" in engram("guard", "--files", "src\\m.py", "--edit", "FloatField()")
    yield "validate", json.loads(engram("validate", "--json"))["ok"]
    yield "setup", "Set up" in engram("setup", "codex")
    line = hook_command(Codex, Hook("PreToolUse", "pre-tool"))
    written = json.loads((project / ".codex/hooks.json").read_text())["hooks"]["PreToolUse"]
    yield "setup writes what it does elsewhere", written[0]["hooks"][0]["command"] == line
    root = f"/z:{project}"
    cursor = payload(root, cursor_version="3", workspace_roots=[root])
    yield "Cursor's paths", "ASK_HUMAN" in engram("agent-hook", "pre-tool", stdin=cursor)

    sent = payload(windows_path(project), turn_id="t", cwd=windows_path(project))
    yield "cmd, without engram, does not block", wine("cmd", "/c", line, stdin=sent).returncode != 2
    (tools / "engram.bat").write_text(f'@"{windows_path(PYTHON)}" -B -m engram_py %1 %2\r\n')
    yield "cmd passes on a refusal", "ASK_HUMAN" in wine("cmd", "/c", line, stdin=sent).stdout
    subprocess.run(["wineserver", "--wait"], env=environment)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        results = dict(checks(Path(scratch)))
    for name, passed in results.items():
        print("ok  " if passed else "FAIL", name)
    return int(not all(results.values()))


if __name__ == "__main__":
    sys.exit(main())
