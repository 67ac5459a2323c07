"""A field's declaration is enough to put it everywhere."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import engram_py
from engram_py.cli.edit import edit
from engram_py.cli.new import new
from engram_py.mcp.tools import offered_tools
from engram_py.model.fields import EDITABLE_FIELDS, FIELDS, GIVEN_FIELDS, coerce
from engram_py.model.memory import Memory
from engram_py.model.schema import json_schema

REMEMBER = """
from engram_py.mcp.call import Home
from engram_py.mcp.tools import offered_tools
remember = offered_tools(read_only=False)["remember"]
remember.run(Home("."), {"title": "From an agent", "body": "Because.", "ticket": "heron"})
"""


def test_memory_holds_the_declared_fields_and_no_others():
    assert set(Memory._fields) == {*FIELDS, "body", "file_path", "private", "personal"}
    assert json_schema()["properties"].keys() == {*FIELDS, "format"}


@pytest.mark.parametrize("name", GIVEN_FIELDS)
def test_a_given_field_is_a_flag_and_an_mcp_argument(name):
    assert name in [option.name for option in new.params]
    assert (name in [option.name for option in edit.params]) == (name in EDITABLE_FIELDS)
    # An MCP client's own name is its `agent`.
    assert (name in offered_tools(read_only=False)["remember"].parameters) == (name != "agent")


@pytest.mark.parametrize("name", [name for name in GIVEN_FIELDS if FIELDS[name].is_list])
def test_a_list_may_be_given_as_json(name):
    assert len(coerce(name, '["20260101120000", "20260102120000"]')) == 2


def add_after(path, anchor, line):
    text = path.read_text("utf-8")
    assert text.count(anchor) == 1
    path.write_text(text.replace(anchor, anchor + line), "utf-8")


@pytest.fixture
def python_with_ticket(repo, tmp_path):
    """Runs Python on a copy of the package to which two lines have added a field."""
    package = tmp_path / "copy/engram_py"
    shutil.copytree(Path(engram_py.__file__).parent, package)
    last = f"    {Memory._fields[-1]}: "
    memory = package / "model/memory.py"
    [anchor] = [line for line in memory.read_text("utf-8").split("\n") if line.startswith(last)]
    add_after(memory, anchor, '\n    ticket: str = ""')
    add_after(package / "model/fields.py", "\nFIELDS = {", '"ticket": Field("text", "its ticket"),')

    def run(*words, **options):
        env = {"PYTHONPATH": str(package.parent)}
        return repo.run(sys.executable, *words, env=env, **options).stdout

    return run


def test_two_lines_add_a_field_everywhere(repo, python_with_ticket, tmp_path):
    def engram(*words, **options):
        return python_with_ticket("-m", "engram_py", *words, **options)

    def ticket_of(title):
        return json.loads(engram("show", title, "--json"))["ticket"]

    engram("new", "From a flag", "--ticket", "osprey")
    assert "ticket: osprey" in engram("show", "From a flag")
    assert "From a flag" in engram("search", "osprey")
    engram("capture", stdin='[{"title": "From a batch", "ticket": "plover"}]')
    assert ticket_of("From a batch") == "plover"
    python_with_ticket("-c", REMEMBER)
    assert ticket_of("From an agent") == "heron"
    assert "ticket" in json.loads(engram("schema", "--json"))["properties"]

    repo.write("adr/0001-queue.md", "# Use a queue\n\nIt is simple.\n")
    engram("import", "adr")
    engram("edit", "Use a queue", "--ticket", "curlew")
    repo.write("adr/0001-queue.md", "# Use a queue\n\nIt is durable.\n")
    assert "1 updated" in engram("import", "adr")
    assert ticket_of("Use a queue") == "curlew"

    engram("view", "--out", str(tmp_path / "page.html"))
    assert '["Ticket","curlew"]' in (tmp_path / "page.html").read_text("utf-8").replace(", ", ",")
