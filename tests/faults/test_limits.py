"""Input past each limit is refused by name, within a cap on memory and processor time."""

import json
import os
import subprocess
from functools import partial

import pytest

from engram_py.git.failure_log import failures
from engram_py.model import limits
from tests.faults.children import cap, needs_caps
from tests.support.repo import ENGRAM, MEMORIES

pytestmark = needs_caps
GOOD = 20250101120000
BAD_FILE = f"{MEMORIES}/20250102120000_bad.md"
CONFIG = ".agents/engram.yml"
GIGABYTES = 4 * 1024**3
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)
)
YAML_PAST_A_LIMIT = {
    "long": (f"note: {'x' * limits.FRONTMATTER_BYTES}\n", "64 KB"),
    "one level too many": (f"note: {'[' * 16}{']' * 16}\n", "16 levels"),
    "endless levels": (f"note: {'[' * 30_000}{']' * 30_000}\n", "16 levels"),
    "indented levels": ("".join(f"{' ' * n}note:\n" for n in range(300)), "16 levels"),
    "aliases": (ALIAS_BOMB, "alias"),
}


def capped(repo, *words, stdin=os.devnull):
    with open(stdin, "rb") as source:
        done = subprocess.run(
            [ENGRAM, *words],
            cwd=repo.root,
            stdin=source,
            capture_output=True,
            encoding="utf-8",
            preexec_fn=partial(cap, 10, 400 * 1024**2),
        )
    assert done.returncode >= 0, f"stopped by signal {-done.returncode}"
    assert "Traceback" not in done.stderr and "unexpected" not in done.stderr, done.stderr
    return done


def assert_refused(done, limit):
    assert done.returncode != 0
    assert limit in done.stdout + done.stderr


def sparse(repo, name, opening="", size=GIGABYTES):
    path = repo.write(name, opening)
    os.truncate(path, size)
    return path


def assert_the_rest_is_served(repo, limit):
    repo.memory(GOOD, "Keep the ledger")
    done = capped(repo, "list", "--json")
    assert [found["id"] for found in json.loads(done.stdout)] == [GOOD]
    assert limit in done.stderr


@pytest.mark.parametrize("size", [limits.FILE_BYTES + 1, GIGABYTES])
def test_a_memory_file(repo, size):
    sparse(repo, BAD_FILE, "# Too long\n", size)
    assert_the_rest_is_served(repo, "1 MB")
    assert_refused(capped(repo, "validate"), "1 MB")


def test_a_memory_file_at_the_limit_is_served(repo):
    repo.write(BAD_FILE, "# Just fits\n".ljust(limits.FILE_BYTES, "x"))
    assert "Just fits" in capped(repo, "list").stdout


@pytest.mark.parametrize("case", YAML_PAST_A_LIMIT)
def test_frontmatter(repo, case):
    text, limit = YAML_PAST_A_LIMIT[case]
    repo.write(BAD_FILE, f"---\ntitle: Too much\n{text}---\n")
    assert_the_rest_is_served(repo, limit)


@pytest.mark.parametrize("case", YAML_PAST_A_LIMIT)
def test_the_configuration(repo, case):
    text, limit = YAML_PAST_A_LIMIT[case]
    repo.write(CONFIG, text)
    assert_the_rest_is_served(repo, limit)


def test_a_configuration_of_gigabytes(repo):
    sparse(repo, CONFIG)
    assert_the_rest_is_served(repo, "64 KB")


def test_a_store(repo):
    folder = repo.memory(GOOD, "Keep the ledger").parent
    for number in range(limits.STORE_MEMORIES):
        # Links are empty files too, and far quicker to make. A file can have only so many.
        if number % 1000 == 0:
            original = repo.write(f"{MEMORIES}/{number}.md", "")
        else:
            os.link(original, f"{folder}/{number}.md")
    assert_refused(capped(repo, "search", "ledger"), "100,000 memories")


@pytest.mark.parametrize(
    "words",
    [("new", "Too long", "--body", "-"), ("capture",), ("guard", "--edit", "-", "--files", "a.py")],
)
def test_standard_input(repo, words):
    assert_refused(capped(repo, *words, stdin=sparse(repo, "input")), "10 MB")
    assert not repo.files()


def test_a_body_too_long_to_be_read_back(repo):
    body = repo.write("input", "word " * (limits.FILE_BYTES // 5 + 1))
    assert_refused(capped(repo, "new", "Too long", "--body", "-", stdin=body), "1 MB")
    assert not repo.files()


def test_a_hook_payload(repo):
    done = capped(repo, "agent-hook", "pre-tool", stdin=sparse(repo, "input"))
    assert (done.returncode, json.loads(done.stdout)) == (0, {})
    assert failures(repo.project.repository)


@pytest.mark.parametrize("command", ["search", "guard"])
def test_a_query(repo, command):
    query = "word " * (limits.QUERY_CHARACTERS // 5) + "x"
    assert_refused(capped(repo, command, query), "10,000 characters")


@pytest.mark.parametrize("name", ["0001-record.md", "export.jsonl"])
def test_an_import_of_gigabytes(repo, name):
    sparse(repo, name)
    done = capped(repo, "import", name)
    assert "over the limit of" in done.stdout + done.stderr
    assert not repo.files()
