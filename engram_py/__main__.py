"""The `engram` command."""

import sys


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        # Whatever the console's code page, output is UTF-8 and never fails on a character.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from engram_py.cli.main import run

    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
