"""Every tool that runs a command or writes a file is judged, whatever it is called."""

import json

import pytest

BAD = "x = FloatField()"
CLAUDE, CURSOR = {"permission_mode": "default"}, {"cursor_version": "3"}
VSCODE = {"timestamp": "2026-01-01", "tool_use_id": "t", "hook_event_name": "PreToolUse"}
PATCH = f"*** Begin Patch\n*** Update File: m.py\n@@\n-x = 1\n+{BAD}\n*** End Patch"
EDITS = [{"oldText": "x = 1", "newText": BAD}]


@pytest.fixture
def stops(repo):
    repo.write("m.py", "x = 1\n")
    triggers = ["text:FloatField", "command:make deploy", "edit:gen/"]
    repo.memory(20260101000000, "Frozen", status="frozen", triggers=triggers)

    def stops(host, tool, given):
        payload = {"cwd": str(repo.root), "tool_name": tool, "tool_input": given, **host}
        return (
            "ASK_HUMAN" in repo.engram("agent-hook", "pre-tool", stdin=json.dumps(payload)).stdout
        )

    return stops


@pytest.mark.parametrize(
    "host, tool, given",
    [
        (CLAUDE, "Monitor", {"command": "make deploy"}),
        (CLAUDE, "mcp__fs__write_file", {"path": "m.py", "content": BAD}),
        (CLAUDE, "mcp__fs__edit_file", {"path": "m.py", "edits": EDITS}),
        (CLAUDE, "mcp__fs__move_file", {"source": "m.py", "destination": "gen/m.py"}),
        (CLAUDE, "mcp__fs__delete_file", {"path": "gen/a.py"}),
        (CLAUDE, "mcp__ide__create_text_file", {"relative_path": "m.py", "content": BAD}),
        (CLAUDE, "mcp__terminal__start", {"command": "make", "args": ["deploy"]}),
        (CURSOR, "StrReplace", {"path": "m.py", "old_string": "x = 1", "new_string": BAD}),
        (CURSOR, "ApplyPatch", PATCH),
        (VSCODE, "edit_notebook_file", {"filePath": "n.ipynb", "newCode": [BAD]}),
        (VSCODE, "create_and_run_task", {"task": {"type": "shell", "command": "make deploy"}}),
    ],
)
def test_a_tool_that_acts_meets_the_rules(stops, host, tool, given):
    assert stops(host, tool, given)


@pytest.mark.parametrize(
    "tool, given",
    [
        ("mcp__engram__guard", {"command": "make deploy"}),
        ("mcp__fs__read_file", {"path": "gen/a.py"}),
        ("mcp__fs__edit_file", {"path": "m.py", "edits": EDITS, "dryRun": True}),
        ("mcp__chat__post", {"channel": "dev", "text": BAD}),
    ],
)
def test_one_that_does_not_is_left_alone(stops, tool, given):
    assert not stops(CLAUDE, tool, given)
