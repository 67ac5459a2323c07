"""A scratch repository, driven as a user would drive it."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

MEMORIES = ".agents/memories"
ENGRAM = str(Path(sysconfig.get_path("scripts"), "engram"))


def git_version():
    said = subprocess.run(["git", "version"], capture_output=True, text=True, check=True).stdout
    return tuple(int(part) for part in said.split()[2].split(".")[:2])


class Repo:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root, *init_options):
        Path(root).mkdir(parents=True, exist_ok=True)
        repo = cls(root)
        repo.git("init", "-q", "-b", "main", *init_options)
        return repo

    def clone(self, root):
        self.git("clone", "-q", str(self.root), str(root))
        return Repo(root)

    @property
    def project(self):
        from engram_py import Project

        return Project.open(self.root)

    def run(self, *argv, stdin="", code=0, env=None, cwd="."):
        """Run a real process. `code` is the exit code expected, or None for any."""
        done = subprocess.run(
            [str(word) for word in argv],
            cwd=self.root / cwd,
            env=_environment(argv, env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        return _checked(done, code)

    def git(self, *words, **options):
        return self.run("git", *words, **options).stdout.strip()

    def engram(self, *words, **options):
        return self.run(ENGRAM, *words, **options)

    def json(self, command, *words, **options):
        return json.loads(self.engram(command, "--json", *words, **options).stdout)

    def titles(self, command, *words):
        return [item["title"] for item in self.json(command, *words)]

    def search(self, query, *words):
        return self.titles("search", *words, "--", query)

    def new(self, title, *words):
        return self.json("new", *words, "--", title)["id"]

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def memory(self, memory_id, title, body="", slug="memory", **fields):
        """Write a memory file directly, as a person with an editor would."""
        given = {"id": memory_id, "title": title} | fields
        head = "".join(f"{k}: {json.dumps(v, ensure_ascii=False)}\n" for k, v in given.items())
        return self.write(f"{MEMORIES}/{memory_id}_{slug}.md", f"---\n{head}---\n\n{body}\n")

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def files(self):
        """The memory files' bytes by name."""
        return {path.name: path.read_bytes() for path in (self.root / MEMORIES).glob("*.md")}

    def is_clean(self):
        return self.git("status", "--porcelain") == ""


def _environment(argv, given):
    environment = os.environ | given
    # Coverage loads sqlite3 and much else, so a process whose imports are listed goes unmeasured.
    words = " ".join(map(str, [*argv, *given])).lower()
    if "importtime" in words or "sys.modules" in words:
        environment.pop("COVERAGE_PROCESS_CONFIG", None)
    return environment


def _checked(done, code):
    assert "Traceback" not in done.stderr, done.stderr
    assert code is None or done.returncode == code, (done.args, done.stdout, done.stderr)
    return done
