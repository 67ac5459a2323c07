"""The `engram` command."""

import sys


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["agent-hook"] and "--help" not in arguments:
        # It runs before every tool call, and importing click would double its time.
        from engram_py.agent_hooks.main import run as run_hook

        return run_hook(arguments[1:])
    for stream in (sys.stdout, sys.stderr):
        # Whatever the console's code page, output is UTF-8 and never fails on a character.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from engram_py.cli.main import run

    return run(arguments)


if __name__ == "__main__":
    sys.exit(main())
