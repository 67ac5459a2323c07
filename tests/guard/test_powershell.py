"""Every command here is text. None is run."""

import json

import pytest

from engram_py.actions.action import Edit
from engram_py.actions.effects import edits_made
from engram_py.actions.steps import steps_of
from engram_py.git.repository import plain_folder
from engram_py.model.verdict import Verdict
from tests.support.payloads import payload


@pytest.mark.parametrize(
    "command",
    [
        r"Remove-Item -Recurse -Force C:\Users\sam\Pictures",
        r"Remove-Item -Recurse -Force $env:USERPROFILE\Pictures",
        r'Remove-Item -Rec -Fo -LiteralPath "${env:APPDATA}\App Data\" -ErrorAction Stop',
        "ri -r `\n  -Path:D:\\data",
        r"rm -r -fo ..\sibling",
        r"Remove-Item build, D:\data -Recurse",
        r"$old = 'D:\data'; if (Test-Path $old) { Remove-Item $old -Recurse }",
        r"Set-Location D:\data; Remove-Item *",
        r"Get-ChildItem D:\data -Recurse | Where-Object { $_.Length } | Remove-Item",
        r"Remove-Item \\server\share\data -Recurse -WhatIf:$false",
        r"rd /s /q %USERPROFILE%\Pictures",
        r'cmd /c "del /f /s /q D:\data\*"',
        r"cmd.exe /c rmdir /s /q .git",
        r'pwsh -NoProfile -Command "Remove-Item -Recurse D:\data"',
        r"robocopy site D:\www /MIR",
        r'& "C:\Program Files\Git\bin\git.exe" reset --hard; Get-Date',
        "Remove-AzResourceGroup -Name shop",
        'Invoke-Sqlcmd -Query "DROP TABLE users"',
    ],
)
def test_a_destructive_command_needs_a_person(repo, command):
    assert repo.project.guard(command=command).verdict == Verdict.ASK_HUMAN


@pytest.mark.parametrize(
    "command",
    [
        r"Remove-Item -Recurse -Force .\build, node_modules -ErrorAction SilentlyContinue",
        r"Remove-Item -Recurse C:\Users\sam\Pictures -WhatIf",
        r"Remove-Item -Recurse $env:TEMP\scratch",
        r"Remove-Item Env:\DEBUG",
        r"Get-ChildItem -Recurse -Filter *.pyc | Remove-Item",
        r"Remove-Item * -Include *.log",
        r"rd /s /q build\out",
        r"Get-Content C:\Users\sam\notes.txt | Select-String delete",
        "Set-Content notes.md @'\nrm -rf /srv\nit's text\n'@",
        "Set-Content notes.md delete",
    ],
)
def test_routine_commands_are_silent(repo, command):
    assert repo.project.guard(command=command).verdict == Verdict.PROCEED


@pytest.mark.parametrize("powershell", [True, False])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Set-Content src/Auth/x.py foo", [Edit("src/Auth/x.py", "foo")]),
        (r"Add-Content -Val 'it''s' -Path src\a -Enc utf8", [Edit("src/a", "it's")]),
        (r'"a`nb`n" | Out-File -Append .\a', [Edit("a", "a\nb\n")]),
        ("@'\none\n'@ | Set-Content a", [Edit("a", "one")]),
        ("New-Item -Path src -Name a -ItemType File -Value x", [Edit("src/a", "x")]),
        ("New-Item -ItemType Directory src", []),
        (r"Move-Item -Destination b -Path src\a", [Edit("b"), Edit("src/a", deletes=True)]),
        (r"Rename-Item src\a b", [Edit("src/b"), Edit("src/a", deletes=True)]),
        (r"Copy-Item a src\b", [Edit("src/b")]),
    ],
)
def test_files_written(tmp_path, text, expected, powershell):
    folder = plain_folder(tmp_path)
    steps = steps_of(text, folder.root, powershell=powershell)
    assert [edit for step in steps for edit in edits_made(step, folder)] == expected


@pytest.mark.parametrize(("powershell", "path"), [(True, "src/a"), (False, "srca")])
def test_the_host_decides_what_either_shell_could_mean(powershell, path):
    [step] = steps_of(r"echo x > src\a", "/repo", powershell=powershell)
    assert step.outputs[0][0].replace("\\", "/") == path


def test_a_wrong_guess_at_the_shell_hides_no_program():
    assert "pip" in [step.program for step in steps_of(r"echo a\b `pip install x`", "/repo")]


@pytest.mark.parametrize("folder", [r"C:\Users\sam", "$env:USERPROFILE"])
def test_the_hook_asks_before_the_powershell_tool_deletes(repo, folder):
    call = {"command": rf"Remove-Item -Recurse -Force {folder}\Pictures"}
    sent = payload("claude-code", "PreToolUse.shell", repo, tool_name="PowerShell", tool_input=call)
    reply = json.loads(repo.engram("agent-hook", "pre-tool", stdin=json.dumps(sent)).stdout)
    assert reply["hookSpecificOutput"]["permissionDecision"] == "ask"
