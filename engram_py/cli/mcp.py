"""`engram mcp`."""

import os

import click

from engram_py.cli.common import location
from engram_py.hosts import announced_folder


@click.command()
@click.option("--read-only", is_flag=True, help="Leave out the tools that write.")
def mcp(read_only: bool) -> None:
    """Serve memory to an agent over MCP, on stdin and stdout.

    The project is the one given by -C or --project, else the one that the host announces, else
    the working directory.
    """
    # `engram --help` loads this module, and needs none of the tools.
    from engram_py.mcp.home import Home
    from engram_py.mcp.opening import serve

    folder, project_name = location()
    folder = folder or announced_folder() or os.curdir
    serve(Home(os.path.abspath(folder), project_name), read_only=read_only)
