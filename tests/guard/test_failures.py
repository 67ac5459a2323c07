"""Which memories explain a failed command. The cases are model-labelled."""

import textwrap

import pytest

A = 20260101120000
# A memory's body, and what a later run prints.
KNOWN = {
    "span": (
        "With more workers we got `FATAL: sorry, too many clients already`.",
        "psql: error: connection to server failed: FATAL:  sorry, too many clients already",
    ),
    "prefix": (
        "It dies with `sqlite3.OperationalError: database is locked`.",
        "Error: stepping, database is locked (5)",
    ),
    "numbers": (
        'The job said "Lock wait exceeded 30s for shard 12 of ledger".',
        "12:01:07 Lock wait exceeded 4500ms for shard 3 of ledger",
    ),
    "paths": (
        "```\n$ make gen\n/home/ann/app/gen/api.pb.go:14:2: stale descriptor, cannot register\n```",
        r"C:\ci\work\out\user.pb.go:220:9: stale descriptor, cannot register",
    ),
    "path within": (
        "“could not map /var/lib/a/seg.dat into the arena”",
        "could not map /tmp/pytest-of-ci/run0/other.bin into the arena",
    ),
    "hash": (
        "`layer sha256:9f86d081884c7d65 has a checksum mismatch in registry`",
        "layer sha256:abcdefabcdef0012 has a checksum mismatch in registry",
    ),
    "symptom": (
        "**Symptom:** the bundler dies with JavaScript heap out of memory after a minute.",
        "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory",
    ),
    "plain symptom": (
        "Symptom: Snapshot schema drifted behind the writer epoch\nWhy: replicas lag.",
        "sync: snapshot schema drifted behind the writer epoch 44",
    ),
    "heading": (
        "## Symptom\n\nInstalls stop on ERR_OSSL_EVP_UNSUPPORTED.",
        "  code: 'ERR_OSSL_EVP_UNSUPPORTED'",
    ),
    "name": ("Lazy loads fail with `DetachedInstanceError`.", "orm.exc.DetachedInstanceError: x"),
    "code": ("The compiler reports `error TS2589`.", "a.ts(3,1): error TS2589: Too deep."),
    "status": (
        "We hit `Request failed with status code 429`.",
        "Request failed with status code 429",
    ),
    "module": (
        "`ModuleNotFoundError: No module named 'psycopg2'` means the wrong environment.",
        "E   ModuleNotFoundError: No module named 'psycopg2'",
    ),
    "tool": ("CI prints 'protoc: command not found'.", "bash: line 1: protoc: command not found"),
    "file": (
        "`ENOENT: no such file or directory, open '/app/dist/manifest.json'`",
        "Error: ENOENT: no such file or directory, open '/srv/x/dist/manifest.json'",
    ),
    "placeholder": (
        '> prepared statement "<name>" already exists',
        'ERROR: prepared statement "s_seven" already exists',
    ),
    "wrapped in the memory": (
        "It fails with `the lockfile was written by a\nnewer resolver`.",
        "the lockfile was written by a newer resolver",
    ),
    "errno": ("The proxy drops idle sockets (`ECONNRESET`).", "Error: read ECONNRESET"),
    "exit code": ('The runner ends it: "exit code 137".', "Process completed with exit code 137."),
    "chinese": ("启动时报错「数据库连接池已耗尽」。", "错误：数据库连接池已耗尽"),
}
ORDINARY = """Tests fail with `AssertionError`, `assert 1 == 2`, `TypeError` or `exit status 1`.
We saw "No such file or directory", `command not found`, and `Permission denied`.
It failed with `npm run build`; see `scripts/error_report.py` and `docker compose up`.
Run `pytest tests/errors --no-header`. Write `raise ValidationError("bad amount")`.
Then run `uv lock` and `poetry check`, or `EXPLAIN` it.

Catch `ValidationError`. The button is called "Save your changes".

**Symptom:** the tests fail.

```
Traceback (most recent call last):
  File "app/main.py", line 3, in <module>
    total = compute_invoice(order)
TypeError: 'NoneType' object is not subscriptable
make: *** [Makefile:12: test] Error 1
npm ERR! A complete log of this run can be found in:
Process completed with exit code 1.
```

```python
log.warning("settlement failed for merchant")
```"""
NEAR_MISSES = """a.ts(3,1): error TS2322: Wrong type.
Request failed with status code 403
ModuleNotFoundError: No module named 'yaml'
bash: jq: command not found
ENOENT: no such file or directory, open '/app/package.json'
sorry, the clients are already too many"""


@pytest.fixture
def explained(repo):
    for n, (name, (body, _)) in enumerate(KNOWN.items()):
        repo.memory(A + n, name, body, kind=("trap", "decision", "attempt", "question")[n % 4])
    repo.memory(A + 99, "ordinary", ORDINARY, kind="trap")
    return lambda output, command="make": titles(repo, output, command)


def titles(repo, output, command="make"):
    return [match.entry.title for match in repo.project.explain_failure(command, output)]


@pytest.mark.parametrize(
    "shown",
    [
        str,
        lambda text: "".join(f"\x1b[1;31m{word}\x1b[0m " for word in text.split()),
        lambda text: "\r\n  ".join(textwrap.wrap(text, 24)),
        lambda text: "\n".join(text[at : at + 31] for at in range(0, len(text), 31)),
        lambda text: "\n".join(f"│ {line}" for line in textwrap.wrap(text, 30)),
        lambda text: "\n".join(f"npm ERR! {line}" for line in textwrap.wrap(text, 30)),
    ],
    ids=["plain", "coloured", "wrapped", "cut", "boxed", "prefixed"],
)
def test_a_quoted_error_is_known_again(explained, shown):
    found = {name: explained(f"ok\n{shown(output)}\ndone") for name, (_, output) in KNOWN.items()}
    assert found == {name: [name] for name in KNOWN}


def test_ordinary_failures_and_echoes_bring_nothing(explained):
    for line in [ORDINARY, *NEAR_MISSES.split("\n"), "", "\0\udcff"]:
        assert explained(line) == [], line
    assert explained("no match for 'database is locked'", "rg 'database is locked'") == []


def test_an_error_is_found_in_the_middle_of_a_long_log(explained):
    log = "".join(f"worker {n} took {n * 7}ms\n" for n in range(40_000))
    assert explained(f"{log}database is locked\n{log}") == ["prefix"]


@pytest.mark.parametrize(
    ("pattern", "output", "fires"),
    [
        ("ECONNRESET", "read \x1b[31meconnreset\x1b[0m", True),
        ("ECONN", "read ECONNRESET", True),
        ("port is already allocated", "│ port is\n│ already allo\ncated", True),
        ("pool * exhausted", "pool main-7\n  exhausted", True),
        ("pool * exhausted", "pool ready\nlater\nretries exhausted", False),
        ("[Errno 98]", "OSError: [Errno 98] in use", True),
        ("HTTP 50[23]", "HTTP 503", True),
        ("HTTP 50[23]", "HTTP 500", False),
        ("npm ERR! peer", "x\nnpm ERR! peer dep", True),
        ("remote: no", "x\nremote: no", True),
        ("remote: *", "x\nremote: declined", True),
        ("exit status 1", "exit status 1", True),
        ("EOF", "size of", False),
    ],
)
def test_an_output_trigger_is_a_glob(repo, pattern, output, fires):
    repo.memory(A, "Known", triggers=[f"output:{pattern}"])
    assert titles(repo, output) == ["Known"] * fires


def test_triggers_come_first_and_retired_memories_not_at_all(repo):
    body = "It fails with `database is locked`."
    repo.memory(A, "Old", body)
    repo.memory(A + 1, "Triggered", triggers=["output:locked"])
    repo.memory(A + 2, "Quoted", body, supersedes=[A])
    repo.memory(A + 3, "Mended", body, status="resolved")
    assert titles(repo, "database is locked") == ["Triggered", "Quoted"]


@pytest.mark.parametrize(
    ("rest", "fields"),
    [
        ("", {"instead": "Turn on WAL"}),
        ("\n\n**Why:** Two writers.\n\n**Safe approach:** Turn on WAL.", {}),
        ("\n\n## How to fix\n\n```sh\ncd db\nTurn on WAL\n```", {}),
        (f" {'Two writers meet. ' * 30}\nFix: Turn on WAL. It is cheap.", {}),
        (f" {'Two writers meet. ' * 30} Turn on WAL.", {}),
        (" Turn on WAL.", {}),
    ],
)
def test_the_match_carries_the_fix_once(repo, rest, fields):
    repo.memory(A, "Writers clash", f"**Symptom:** `database is locked`.{rest}", **fields)
    [match] = repo.project.explain_failure("make", "database is locked")
    assert str(match).count("Turn on WAL") == 1


def test_an_output_trigger_is_written_like_any_other_and_guards_nothing(repo):
    repo.engram("init")
    repo.commit()
    first = repo.new("Peers hang up", "--kind", "trap", "--trigger", "output:ECONNRESET")
    repo.engram("edit", first, "--trigger", "Output: socket hang up")
    repo.project.capture([{"title": "Ports clash", "triggers": ["output:in use, port *"]}])
    assert titles(repo, "socket hang up") == titles(repo, "ECONNRESET") == ["Peers hang up"]
    assert titles(repo, "in use, port 80") == ["Ports clash"]
    repo.engram("validate")
    assert "not tried here" in repo.engram("backtest").stdout
    repo.engram("mark", first, "frozen", "--reason", "It keeps coming back")
    repo.commit()

    repo.write("net.js", "retryOn('ECONNRESET')\n")
    repo.git("add", "-A")
    assert "ECONNRESET" not in repo.engram("check", "--staged").stdout
    for action in ({"command": "echo ECONNRESET"}, {"edit": "ECONNRESET", "files": ["net.js"]}):
        assert repo.project.guard(**action).matches == []


def test_an_output_trigger_takes_no_other_warning_away(repo):
    repo.memory(A, "Never call `listen(80)`", kind="trap", triggers=["output:EADDRINUSE"])
    [match] = repo.project.guard(edit="listen(80)", files=["net.js"]).matches
    assert match.basis == "words"


def test_a_pasted_error_recalls_its_memory(repo):
    repo.memory(A, "Writers clash", "It fails with `database is locked`.")
    paste = "\n".join(["Any idea?", *"abcdef", "sqlite: database is locked", *"ghijkl"])
    assert [match.entry.id for match in repo.project.related(paste)] == [A]
