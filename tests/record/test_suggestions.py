import pytest


@pytest.mark.parametrize(
    ("kind", "title", "body", "suggested"),
    [
        (
            "attempt",
            "Parallel tests",
            "`pytest -n 16` died. Run `pytest -x`.",
            ["command:pytest -n 16"],
        ),
        ("attempt", "`make ship` with FAST_MODE", "", ["command:make ship", "text:FAST_MODE"]),
        ("attempt", "WAL for SQLite", "journal_mode broke on macOS.", ["text:journal_mode"]),
        ("attempt", "Mapping files", "It was slower than read_bytes.", []),
        ("attempt", "Removing `mu.Lock()`", "", []),
        ("attempt", "Reading `rows[0]` from `app/db.py`", "", ["text:rows[[]0]"]),
        ("rejection", "Jobs", "**Proposed:** `pip install celery`", ["package:celery"]),
        ("trap", "`pytest -n` corrupts the database", "", ["command:pytest -n"]),
        ("trap", "Stale types", "Fix: `rm -rf .mypy_cache`", []),
        ("trap", "Tests need `DB_URL`", "", []),
        ("constraint", "Run `make lint` first", "", []),
        ("constraint", "Never `make ship`; use `make stage`", "", ["command:make ship"]),
        ("constraint", "Never commit without `make lint`", "", []),
        ("constraint", "Do not skip `make lint`", "", []),
        ("constraint", "Never run `go test ./...`, use `go test ./... -short`", "", []),
        ("decision", "Use `clock.now()` instead of `time.Now()`", "", ["text:time.Now("]),
        ("attempt", "`map_file` instead of `read_bytes`", "", ["text:map_file"]),
        ("trap", "Workers never see `APP_ENV`", "", []),
        ("idea", "Never `make ship`", "", []),
    ],
)
def test_only_what_is_forbidden_is_suggested(repo, kind, title, body, suggested):
    assert repo.project.new(title, kind=kind, body=body).suggested_triggers == suggested


def test_nothing_is_suggested_that_fails_a_backtest_or_forbids_the_remedy(repo):
    for number in range(12):
        repo.write(f"app/m{number}.py", "import openai\nrun(message_history=past)\n")
    made = repo.json(
        *("new", "Trimming OpenAI chat history", "--kind=attempt"),
        "--body=`pip install openai`, `message_history`, `trim_oldest` and `keep_pairs` failed.",
        "--instead=Call keep_pairs_whole()",
    )
    assert made["suggested_triggers"] == ["text:trim_oldest"]
    assert f"engram edit {made['id']} --trigger text:trim_oldest --against" in made["hint"]


def test_a_write_without_rules_is_asked_for_them_in_one_line(repo):
    [hint] = repo.engram("new", "Money is whole cents", "--kind=constraint").stderr.splitlines()
    assert "engram edit 2" in hint and "--trigger RULE --against EXAMPLE --fine EXAMPLE" in hint
    assert repo.engram("new", "Who owns billing?", "--kind=question").stderr == ""
    assert repo.engram("new", "One queue", "--against=Add a second broker").stderr == ""
