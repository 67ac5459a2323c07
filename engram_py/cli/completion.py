"""`engram completion`."""

import click


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a shell completion script.

    \b
    bash, zsh:  eval "$(engram completion bash)"
    fish:       engram completion fish | source
    """
    from click.shell_completion import shell_complete

    shell_complete(context.find_root().command, {}, "engram", "_ENGRAM_COMPLETE", f"{shell}_source")
