"""The branch story, played through the real CLI: `python demo.py PATH/TO/engram`."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TITLE = "Redis as the job queue"
WHY = "Redis lost queued jobs on every restart."
INSTEAD = "Keep jobs in the Postgres table"
PROPOSAL = "Use Redis as the job queue"


class Terminal:
    """Shows and runs commands in a repository that knows nothing of the user's git setup."""

    def __init__(self, engram, folder):
        self.programs = {"engram": engram, "git": "git"}
        self.root = folder / "shop"
        self.root.mkdir()
        outside = ("GIT_", "XDG_", "ENGRAM_", "PYTHONPATH")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(outside)}
        self.environment |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(folder))
        self.environment["GIT_CONFIG_NOSYSTEM"] = "1"
        # Git's background maintenance would race the removal of the folder.
        (folder / ".gitconfig").write_text("[maintenance]\nauto = false\n")
        for role in ("AUTHOR", "COMMITTER"):
            self.environment[f"GIT_{role}_NAME"] = "dev"
            self.environment[f"GIT_{role}_EMAIL"] = "dev@example.com"

    def run(self, program, *words, shows=(), hides=()):
        print(f"$ {shlex.join([program, *words])}", flush=True)
        done = subprocess.run(
            [self.programs[program], *words],
            cwd=self.root,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        print(done.stdout, end="", flush=True)
        faults = [f"it exited with {done.returncode}"] if done.returncode else []
        faults += [f"{text!r} is missing" for text in shows if text not in done.stdout]
        faults += [f"{text!r} should not be there" for text in hides if text in done.stdout]
        if faults:
            sys.exit(f"The demo failed: {'; '.join(faults)}.")

    def commit(self, message):
        self.run("git", "add", ".agents")
        self.run("git", "commit", "-q", "-m", message)


def scene(caption):
    print(f"\n# {caption}")


def play(terminal):
    run = terminal.run
    scene("Set engram up in a new repository.")
    run("git", "init", "-q", "-b", "main")
    run("engram", "init", shows=["post-checkout", "0 active"], hides=["not installed"])
    terminal.commit("Set up engram")

    scene("On a branch, try something and record why it was rejected.")
    run("git", "switch", "-q", "-c", "try-redis")
    run("engram", "new", TITLE, "--kind", "rejection", "--body", WHY, "--instead", INSTEAD)
    terminal.commit("Record why Redis was rejected")

    scene("Find it.")
    run("engram", "search", "why not redis for jobs?", shows=[TITLE])
    scene("Be warned before proposing it again.")
    run("engram", "guard", PROPOSAL, shows=["PAUSE", INSTEAD])
    scene("Be briefed on it at the start of a session.")
    run("engram", "resume", shows=[TITLE])

    scene("On main it never happened.")
    run("git", "switch", "-q", "main")
    run("engram", "search", "redis", hides=[TITLE])
    run("engram", "guard", PROPOSAL, shows=["PROCEED"])

    scene("Merge the branch, and the memory comes with it.")
    run("git", "merge", "-q", "try-redis")
    run("engram", "search", "redis", shows=[TITLE])


def main():
    if len(sys.argv) != 2 or not (engram := shutil.which(sys.argv[1])):
        sys.exit("usage: demo.py PATH/TO/engram")
    with tempfile.TemporaryDirectory(prefix="engram-demo-") as folder:
        play(Terminal(os.path.abspath(engram), Path(folder)))


if __name__ == "__main__":
    main()
