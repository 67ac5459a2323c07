"""The manual's examples run, and what it says of the commands is so."""

import json
import os
import re
import sys
from pathlib import Path

import click
import pytest

from engram_py.cli.main import cli
from engram_py.model.fields import FIELDS
from engram_py.store.config import Config, parse_config
from engram_py.store.parse import parse_memory
from tests.compatibility.surface import commands
from tests.support.repo import ENGRAM

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGES[page])


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def without_ids(text):
    return re.sub(r"\d{14}|(?<= at )[0-9a-f]{7}", "ID", text)


@pytest.mark.skipif(os.name == "nt", reason="the transcripts are POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_a_transcript_is_what_really_happens(repo, page):
    path = {"PATH": f"{Path(ENGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
    for step in (
        "".join(blocks(page, "console")).replace("\\\n", "").removeprefix("$ ").split("\n$ ")
    ):
        command, _, expected = step.partition("\n")
        said = repo.run("sh", "-c", f"exec 2>&1; {command}", env=path).stdout
        assert without_ids(said).strip() == without_ids(expected).strip(), command


def test_the_python_example_runs(repo):
    [example] = blocks("docs/commands.md", "python")
    assert "Redis as the job queue" in repo.run(sys.executable, "-c", example).stdout


def test_the_example_file_and_settings_are_valid():
    [example] = blocks("docs/file-format.md", "markdown")
    assert parse_memory(".agents/memories/20261225093000_x.md", example.encode())[1] == []
    for settings in blocks("docs/setup.md", "yaml") + blocks("docs/recall.md", "yaml"):
        config = parse_config(settings.encode())
        assert config != Config() and config.findings == ()


def test_every_field_and_setting_is_described():
    assert [name for name in FIELDS if f"`{name}`" not in PAGES["docs/file-format.md"]] == []
    described = PAGES["docs/setup.md"].replace(".", "_")
    assert [name for name in Config._fields if f"`{name}`" not in described] == ["findings"]


def test_the_commands_page_lists_exactly_the_commands_and_their_flags():
    page = PAGES["docs/commands.md"].partition("## JSON")[0]
    rows = re.findall(r"(?m)^\| `([a-z-]+(?: [a-z]+(?=[ `]))?)[ `].*\| (.*)\|$", page)
    assert {name: re.findall(r"--[a-z-]+", flags) for name, flags in rows} == {
        name: [p.opts[0] for p in command.params if isinstance(p, click.Option)]
        for name, command in commands().items()
        if not command.hidden
    }


@pytest.mark.parametrize("page", PAGES)
def test_every_command_line_and_link_on_a_page_exists(page):
    for name, rest in re.findall(
        r"(?m)(?:`|^|\$ )engram ([a-z][a-z-]+)\b([^`#\n]*)(?=`|$)",
        "\n".join([*re.findall(r"`engram [^`\n]*`", PAGES[page]), *blocks(page, "(?:sh|text)")]),
    ):
        command = cli.get_command(None, name)
        assert command, name
        command = commands().get(" ".join([name, *rest.split()[:1]]), command)
        known = {"--help", *(flag for parameter in command.params for flag in parameter.opts)}
        assert set(re.findall(r"(?<= )--[a-z-]+", re.sub(r'"[^"]*"', "", rest))) <= known, (
            name,
            rest,
        )
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8")) if anchor else []
        assert not anchor or anchor in map(anchor_of, headings), anchor


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES if f"({page})" not in PAGES["README.md"]] == ["README.md"]


def test_the_readmes_rates_are_those_of_the_benchmarks():
    figures = PAGES["README.md"].partition("**Guard**")[2].partition("## Manual")[0]
    rate = r"\d+(?:\.\d)?%|\b0\.\d\d"
    quoted = set(re.findall(rate, figures))
    assert quoted and quoted <= set(re.findall(rate, PAGES["docs/benchmarks.md"]))


def test_other_tools_are_named_only_for_imports_and_figures():
    names = r"Crystal|Breadcrumbs|crumb-kit|continuity|Memory Trail"
    naming = {page for page, text in PAGES.items() if re.search(names, text)}
    assert naming == {"docs/importing.md", "docs/benchmarks.md"}


def test_the_hosts_said_to_have_been_run_are_the_pinned_ones():
    pins = json.loads((ROOT / "tests/real_hosts/package.json").read_text())["dependencies"]
    listed = re.findall(r"(?m)^\| [\w ]+ \| (\d[\d.]+) \|$", PAGES["docs/agents.md"])
    assert sorted(listed) == sorted(pins.values())
