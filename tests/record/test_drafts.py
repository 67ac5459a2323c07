import re
from datetime import UTC, datetime

import pytest

from engram_py import EngramError
from engram_py.model.ids import id_at

A, B, C = 20260101120000, 20260102120000, 20260103120000


def test_every_flag_reaches_the_file(repo):
    repo.memory(A, "Earlier choice")
    memory_id = repo.new(
        "Auth: drop JWT",
        *("--kind=attempt", "--topics=a,b", "--supersedes=earlier", "--paths=src/"),
        *("--trigger=command:cut -f1,2", "--trigger=package:jwt", "--evidence=commit:4f2a91c"),
        *("--retry-unless=it is revocable", "--instead=Sessions", "--confidence=tentative"),
        *("--expires=2999-01-01", "--body=Why."),
    )
    shown = repo.json("show", memory_id)
    expected = {
        "title": "Auth: drop JWT",
        "kind": "attempt",
        "topics": ["a", "b"],
        "supersedes": [A],
        "paths": ["src/"],
        "triggers": ["command:cut -f1,2", "package:jwt"],
        "evidence": ["commit:4f2a91c"],
        "retry_unless": "it is revocable",
        "instead": "Sessions",
        "confidence": "tentative",
        "expires": "2999-01-01",
        "body": "Why.",
        "agent": "unknown",
        "branch": "main",
        "commit": repo.git("rev-parse", "HEAD")[:12],
    }
    assert {key: shown[key] for key in expected} == expected


def test_the_body_can_come_from_stdin_and_the_host_is_detected(repo):
    options = {"stdin": "Đ → 缓存\r\n", "env": {"CLAUDECODE": "1", "PYTHONIOENCODING": "cp1252"}}
    repo.engram("new", "Piped", "--body", "-", **options)
    memory = repo.project.show("Piped").memory
    assert (memory.body, memory.agent) == ("Đ → 缓存", "claude-code")


@pytest.mark.parametrize("topics", [["db", "auth"], "db, auth", '["db", "auth"]'])
def test_topics_in_any_form(repo, topics):
    assert repo.project.new("T", topics=topics).entry.topics == ["db", "auth"]


def test_awkward_titles_get_distinct_names_inside_the_store(repo):
    titles = [
        "缓存",
        "数据库",
        "Twice",
        "Twice",
        "🎉",
        "CON",
        "x" * 400,
        "/etc/x",
        "../x",
        "#12 fix",
    ]
    for title in titles:
        repo.project.new(title)
    assert [entry.title for entry in repo.project.list()] == titles[::-1]
    assert all(re.fullmatch(r"\d{14}_[a-z0-9-]{1,60}\.md", name) for name in repo.files())


def test_an_id_is_the_time_now(repo):
    before = id_at(datetime.now(UTC))
    assert before <= repo.project.new("Now").id <= id_at(datetime.now(UTC))


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"title": "  "}, "needs a title"),
        ({"title": "a\x1b[2J"}, "control character"),
        ({"kind": "wish"}, "not a known kind"),
        ({"kind": "change"}, "not recorded by hand"),
        ({"supersedes": [A]}, "no memory"),
        ({"triggers": ["celery"]}, "no type"),
        ({"evidence": ["hearsay"]}, "no type"),
        ({"paths": ["../outside"]}, "outside the repository"),
        ({"expires": "01/02/2027"}, "expires cannot be"),
        ({"colour": "red"}, "not a field"),
        ({"body": "x" * 2**20}, "1 MB"),
        ({"body": "<<<<<<< HEAD"}, "conflict markers"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(repo, fields, complaint):
    with pytest.raises(EngramError, match=complaint):
        repo.project.new(**{"title": "T"} | fields)
    assert repo.is_clean()


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"supersedes": [A]}, "had triggers, and this has none"),
        ({"triggers": ["text:eval\\(.*"]}, "regular expression"),
        ({"expires": "2020-01-01"}, "hidden already"),
    ],
)
def test_a_memory_that_will_not_do_what_is_expected_is_saved_with_a_warning(repo, fields, said):
    repo.memory(A, "Rule", triggers=["text:eval("])
    [warning] = repo.project.new("Other", **fields).warnings
    assert said in warning


def test_paths_typed_in_a_subfolder_are_stored_from_the_root(repo):
    repo.write("src/app.py", "")
    repo.engram("new", "T", "--paths=app.py,docs/guide.md", cwd="src")
    assert repo.project.show("T").memory.paths == ("src/app.py", "docs/guide.md")


def test_a_write_warns_when_the_configuration_is_not_in_force(repo):
    repo.write(".agents/engram.yml", "require_evidence: [\n")
    assert "default settings are used" in repo.engram("new", "T").stderr


def test_a_package_trigger_with_a_version_is_said_to_cover_all(repo):
    assert "every version" in repo.engram("new", "A", "--trigger=package:left<4").stderr
    assert "every version" not in repo.engram("new", "B", "--trigger=package:7zip").stderr
