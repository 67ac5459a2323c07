"""What the docs promise to programs, a line for each thing: python -m tests.compatibility.surface

Running it adds what is new to surface.json. It never takes a line out.
"""

import inspect
import json
import re
import tempfile
from functools import partial
from pathlib import Path

import click

import engram_py
from engram_py.cli.main import cli
from engram_py.mcp.call import Home
from engram_py.mcp.tools import offered_tools
from tests.support.repo import Repo
from tests.support.sealing import seal

RECORD = Path(__file__).with_name("surface.json")
DOCS = Path(__file__).parents[2] / "docs"
A, B, C, D = (20260101120000 + n for n in range(4))
# In this order, each with its exit code.
RUNS = [
    (0, "init", "--no-hooks"),
    (0, "new", "Use a queue", "--kind=trap", "--trigger=command:make", "--evidence=file:a.py:1"),
    (0, "new", "Use a queue"),
    (0, "verify", "Queue depth", "--outcome=open"),
    (0, "handoff", "--next=Go on"),
    (0, "capture"),
    (0, "import", "adr"),
    (0, "learn"),
    (0, "learn", "--brief"),
    (0, "learn", "--answer=answer.json"),
    (0, "inbox"),
    (0, "freeze", "Queue depth"),
    (0, "mark", "Old", "disputed", "--reason=Hm"),
    *((0, *words.split()) for words in ("search queue --explain", "recent", "list", "log")),
    *((0, *words.split()) for words in ("show Left", "why Left", "resume", "diff", "review")),
    (20, "guard", "--command=make; git push -f", "--confidence=50", "--exit-code"),
    (1, "validate"),
    (1, "check", "--base=main"),
    (0, "resolve", "Left", "--accept", "--reason=So"),
    (0, "forget", "Right"),
    (0, "renumber", f"{D}_memory.md"),
    *((0, name) for name in ("audit", "scan-secrets", "sync", "export", "schema", "version")),
    (0, "projects", "--create=named"),
    (0, "view"),
    (0, "doctor"),
    (0, "setup", "claude", "--dry-run"),
    (0, "trust", "--revoke"),
]
# After those, in this order.
CALLS = [
    ("remember", {"title": "Use a queue", "body": "So", "evidence": ["file:a.py:1"]}),
    ("capture", {"memories": [{"title": "Two"}, {"title": "Two"}]}),
    ("handoff", {"next": "Go on"}),
    ("change_status", {"id": A, "status": "active"}),
    ("learn", {}),
    ("inbox", {}),
    ("edit_rules", {"id": A, "triggers": ["command:make old"]}),
    ("backtest", {"id": A}),
    ("search_memories", {"query": "queue"}),
    ("get_memory", {"id": A}),
    ("guard", {"command": "make; git push -f", "confidence": 50}),
    ("why", {"subject": "Left"}),
    *((name, {}) for name in ("recent_memories", "resume", "memory_status", "projects")),
]


def commands():
    found = {}
    for name in cli.list_commands(None):
        command = cli.get_command(None, name)
        is_group = isinstance(command, click.Group)
        if not is_group or command.invoke_without_command:
            found[name] = command
        if is_group:
            found |= {f"{name} {part}": each for part, each in command.commands.items()}
    return found


def command_lines():
    for name, command in {"": cli, **commands()}.items():
        yield f"engram {name}"
        for option in (p for p in command.params if isinstance(p, click.Option)):
            takes = "" if option.is_flag else " VALUE"
            yield from (f"engram {name} {flag}{takes}" for flag in option.opts)


def mcp_lines():
    for name, tool in offered_tools(read_only=False).items():
        yield f"mcp {name}"
        for argument, parameter in tool.parameters.items():
            yield f"mcp {name} {argument}{' (required)' * parameter.required}"


def python_lines():
    for name in engram_py.__all__:
        value = getattr(engram_py, name)
        yield f"python {name}"
        for member in filter(
            partial(_is_documented, name), vars(value) if inspect.isclass(value) else ()
        ):
            yield f"python {name}.{member}"
            method = getattr(value, member)
            parameters = inspect.signature(method).parameters if callable(method) else {}
            for place, parameter in enumerate(parameters.values()):
                where = "keyword" if parameter.kind >= parameter.KEYWORD_ONLY else place
                yield f"python {name}.{member}({parameter.name}: {where})"


def _is_documented(owner, member):
    pages = {"Project": "commands.md", "Entry": "commands.md", "Memory": "file-format.md"}
    text = (DOCS / pages.get(owner, "commands.md")).read_text("utf-8")
    part = text.partition("## Python" if owner == "Project" else "## ")[2]
    return member[0] != "_" and re.search(rf"[`.{{]{member}[`(,]|, {member}[,}}]", part)


def json_lines(repo):
    repo.write("a.py", "pass\n")
    repo.write("AGENTS.md", "- Never commit generated files to the repository.\n")
    answer = {
        "source": "AGENTS.md",
        "quote": "Never commit",
        "title": "Old files",
        "paths": ["a.py"],
    }
    repo.write("answer.json", json.dumps([answer | {"triggers": ["edit:gen/"], "body": "So"}]))
    repo.write("adr/0001-a.md", "# Imported")
    repo.memory(A, "Old", paths=["a.py"])
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.memory(B, "Base")
    repo.memory(C, "Right", supersedes=[B])
    repo.memory(D, "Left", supersedes=[B])
    repo.write("a.py", "pass  # changed\n")
    repo.commit()
    for code, *words in RUNS:
        answer = repo.json(*words, code=code, stdin='[{"title": "One"}, {"title": "One"}]')
        yield from _keys(f"json {words[0]} ", answer)


def mcp_result_lines(repo):
    tools = offered_tools(read_only=False)
    assert {name for name, _ in CALLS} == tools.keys()
    for name, arguments in CALLS:
        reply = tools[name].run(Home(str(repo.root)), arguments)
        yield from _keys(f"mcp {name} gives ", reply.structure())


def _keys(path, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from (
                ()
                if key in ("explain", "adjustments", "properties")
                else _keys(f"{path}.{key}", inner)
            )
    elif isinstance(value, list):
        yield from (line for item in value for line in _keys(f"{path}[]", item))


def surface(repo):
    return {
        *command_lines(),
        *mcp_lines(),
        *python_lines(),
        *json_lines(repo),
        *mcp_result_lines(repo),
    }


def recorded():
    return set(json.loads(RECORD.read_text("utf-8")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        seal(Path(folder))
        lines = sorted(surface(Repo.create(Path(folder, "repo"))) | recorded())
    RECORD.write_text(json.dumps(lines, indent=0) + "\n", "utf-8")
