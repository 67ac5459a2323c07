import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engram_py import EngramError

A, B, C = 20250101120000, 20260102120000, 20260103120000


def titles(repo, query, **filters):
    return [entry.title for entry in repo.project.search(query, **filters)]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        *[(text, text) for text in ("don't", "pre-edit", "GB/s", "a:b", "C++", "NOT", "ENG-204")],
        *[(t, q) for t in ("src/db/pool.py", "load_user_prefs", "3.12.1") for q in (t, f'"{t}"')],
        ("src/db/pool.py", "pool.py"),
        ("getUserToken", "token"),
        ("get user token", "getUserToken"),
        ("caching", "cache"),
        ("café", "cafe"),
        ("我们决定使用缓存来减少延迟", "缓存"),
        ("我们决定使用Redis来减少延迟", "redis"),
        ("遅延を減らすためにキャッシュを使う", "遅延"),
        ("지연을 줄이기 위해 캐시를 사용한다", "캐시"),
        ("हम कैश रखते हैं", "कैश"),
    ],
)
def test_text_that_is_present_is_found(repo, text, query):
    repo.memory(A, "Wanted", f"Some words, then {text} here.")
    repo.memory(B, "Other", "Unrelated prose.")
    assert titles(repo, query) == ["Wanted"]


def test_cplusplus_is_not_csharp(repo):
    repo.memory(A, "Write it in C++")
    repo.memory(B, "Write it in C#")
    assert titles(repo, "c++")[0] == "Write it in C++"


@settings(suppress_health_check=list(HealthCheck))
@given(st.text() | st.text(alphabet="\"'*()^:-+ \0aNOT\ud800{}"))
def test_any_query_gives_an_answer(repo, query):
    repo.memory(A, "Only one")
    assert titles(repo, query) in ([], ["Only one"])


@pytest.mark.parametrize("query", ["", "***", '"'])
def test_a_query_without_words_lists_the_newest(repo, query):
    repo.memory(A, "Old")
    repo.memory(B, "New")
    assert repo.search(query) == ["New", "Old"]


def test_a_long_query_is_refused_by_name(repo):
    with pytest.raises(EngramError, match="10,000 characters"):
        repo.project.search("x " * 5001)


def test_a_sentence_needs_only_some_of_its_words(repo):
    repo.memory(A, "Chose SQLite over Postgres", "The cache needs no server.")
    repo.memory(B, "Why we log in UTC", "We did it for the auditors.")
    assert (
        titles(repo, "why did we reject postgres for the cache")[0] == "Chose SQLite over Postgres"
    )


@pytest.mark.parametrize("others", [0, 1, 200])
def test_recency_breaks_ties_and_never_beats_a_strong_match(repo, tmp_path, others):
    for n in range(others):
        repo.memory(20240101000000 + n * 100, f"Filler {n}", "Nothing of interest.")
    repo.memory(A, "Webhook retries", "Each webhook is retried.")
    repo.memory(B, "Webhook retries", "Each webhook is retried.")
    repo.memory(C, "Office move", "Among many other chores and errands, one webhook.")
    repo.commit()
    for clone in (repo, repo.clone(tmp_path / "clone")):
        found = clone.project.search("webhook")
        assert [entry.id for entry in found] == [B, A, C]
        assert found[0].score < found[1].score < found[2].score < 0


def test_the_snippet_shows_and_marks_the_match(repo):
    repo.memory(A, "Long", "Preamble. " * 80 + "The\npool   overflowed twice. " + "After. " * 80)
    [entry] = repo.project.search("overflow pool")
    assert [entry.snippet[start:end] for start, end in entry.highlights] == ["pool", "overflowed"]
    assert "The pool overflowed twice." in entry.snippet


def test_filters(repo):
    repo.memory(A, "Old note", topics=["DB"], paths=["src/db/pool.py:40-44"])
    repo.memory(B, "New note", supersedes=[A], paths=["src/**/*.py"], kind="trap")
    repo.memory(C, "Checked note", kind="verification", outcome="open", paths=["docs/"])
    assert titles(repo, "note", topic="db") == []
    assert titles(repo, "note", topic="db", include_hidden=True) == ["Old note"]
    assert titles(repo, "note", status="superseded") == ["Old note"]
    assert titles(repo, "note", kind="trap,goal") == ["New note"]
    assert titles(repo, "note", kind="verification", status="open") == ["Checked note"]
    assert titles(repo, "", file="src/db/pool.py", include_hidden=True) == ["New note", "Old note"]
    assert titles(repo, "", file="docs/a/b.md") == ["Checked note"]
    assert titles(repo, "", file="lib/src/db/pool.py") == []
    with pytest.raises(EngramError, match="not a known kind"):
        titles(repo, "note", kind="tarp")


def test_a_ref_is_an_id_part_of_one_an_imported_id_or_part_of_a_title(repo):
    repo.memory(A, "Redirect with 302", source="old.md", source_id="d1k3")
    repo.memory(B, "Redirect with 308")
    for ref in (A, f"#{A}", "2025", "D1K3", "with 302", "302", f"{A}_memory.md"):
        assert repo.project.show(ref).id == A
    ambiguous = repo.engram("show", "redirect", code=1).stderr
    assert str(A) in ambiguous and str(B) in ambiguous
    assert "no memory" in repo.engram("show", "../x", code=1).stderr


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("postgres", ["PostgreSQL for links"]),
        ("urllib", ["Pin urllib3"]),
        ("postgersql", ["PostgreSQL for links"]),
        ("conection", ["Pin urllib3", "PostgreSQL for links"]),
        ("pins", ["Pin urllib3"]),
        ("lonks", []),
        ('"connection pool"', ["PostgreSQL for links"]),
        ('urllib "connection pool"', ["PostgreSQL for links"]),
        ('"pool connection"', []),
        ("db", ["PostgreSQL for links"]),
    ],
)
def test_prefixes_spelling_phrases_and_synonyms(repo, query, expected):
    repo.write(".agents/engram.yml", "synonyms:\n  db: [postgresql, data store]\n")
    repo.memory(A, "PostgreSQL for links", "It sits behind one small connection pool.")
    repo.memory(B, "Pin urllib3", "Its pool drops each connection.")
    assert titles(repo, query) == expected


def test_only_a_word_that_matches_nothing_is_corrected_and_that_is_said(repo):
    repo.memory(A, "Commit hooks")
    repo.memory(B, "Commits are signed", "A comit is a typo.")
    assert titles(repo, "comit") == ["Commits are signed"]
    assert "'siggned'; trying a near spelling" in repo.engram("search", "siggned").stderr


def test_words_in_one_passage_beat_the_same_words_far_apart(repo):
    filler = "filler " * 300
    repo.memory(A, "Near", f"{filler} retry the webhook {filler}")
    repo.memory(B, "Far", f"retry {filler} the {filler} webhook")
    assert titles(repo, "webhook retry") == ["Near", "Far"]


def test_explain_adds_up_to_the_score(repo):
    repo.memory(A, "Webhook retries")
    [hit] = repo.json("search", "webhook", "--explain")
    assert list(hit["explain"]) == ["webhook", "webhook*", "best passage", "recency"]
    assert sum(hit["explain"].values()) == pytest.approx(-hit["score"], abs=0.01)


def test_open_covers_every_verification_that_needs_action(repo):
    for id_, outcome in ((A, "regressed"), (B, "fixed")):
        repo.memory(id_, outcome, kind="verification", outcome=outcome)
    assert repo.titles("list", "--status=open") == ["regressed"]
