"""The `engram` command."""

import gc
import os
import sys

# Objects made between collections; the default of 700 is reached many times by imports alone.
_COLLECT_AFTER = 100_000


def main() -> int:
    gc.set_threshold(_COLLECT_AFTER)
    try:
        return _run(sys.argv[1:])
    finally:
        # Spares the interpreter a last collection, which costs a tenth of a query.
        gc.freeze()


def _run(arguments: list[str]) -> int:
    if arguments[:1] == ["agent-hook"] and "--help" not in arguments:
        # It runs before every tool call, and importing click would double its time.
        from engram_py.agent_hooks.main import run as run_hook

        # Its reply is flushed and its files are closed, so the host need not wait for teardown.
        os._exit(run_hook(arguments[1:]))
    for stream in (sys.stdout, sys.stderr):
        # Whatever the console's code page, output is UTF-8 and never fails on a character.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from engram_py.cli.main import run

    exit_code = run(arguments)
    if arguments[:1] in (["search"], ["guard"], ["resume"]):
        # These too have flushed and closed everything, and an agent is waiting for them.
        os._exit(exit_code)
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
