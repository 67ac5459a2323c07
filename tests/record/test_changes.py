import sys

import pytest

from engram_py import EngramError
from tests.support.repo import MEMORIES

A, B, C, D = (20260101120000 + n * 1_000_000 for n in range(4))


def statuses(repo):
    return {entry.id: entry.status for entry in repo.project.list(include_hidden=True)}


@pytest.fixture
def rivals(repo):
    repo.memory(A, "Redirect with 301", "**Why:** Cacheable.")
    repo.memory(
        B, "Redirect with 302", "**Why:** Counts clicks.\n\n**Rejected:** 307.", supersedes=[A]
    )
    repo.memory(C, "Redirect with 308", supersedes=[A])
    return repo


def test_a_status_change_leaves_the_files_bytes_alone(repo):
    original = b"---\r\n# mine\r\ntitle: Old way\r\nodd_key: 1\r\n---\r\nBody"
    path = repo.write(f"{MEMORIES}/{A}_old.md", original)
    changed = repo.json("mark", "old way", "stale", "--reason", "The API moved.")
    assert changed["target"]["status"] == "stale"
    assert path.read_bytes() == original
    assert repo.titles("list") == repo.search("API moved", "--all") == []
    assert "The API moved." in repo.engram("show", A).stdout
    assert [event["reason"] for event in repo.json("log")] == ["The API moved.", "Body"]


def test_a_change_of_mind_rolls_back_with_its_branch(repo):
    repo.memory(A, "Rule")
    repo.commit()
    repo.git("switch", "-qc", "doubt")
    repo.project.mark(A, "disputed", reason="Unsure.")
    repo.project.mark(A, "deprecated", reason="Sure now.", commit=False)
    repo.commit()
    assert (statuses(repo), repo.project.validate().findings) == ({A: "deprecated"}, [])
    repo.git("switch", "-q", "main")
    assert statuses(repo) == {A: "active"}


@pytest.mark.parametrize(
    ("ref", "status", "options", "complaint"),
    [
        (B, "stale", {}, "needs a reason"),
        (B, "active", {}, "change nothing"),
        (A, "stale", {"reason": "x"}, "change nothing"),
        (A, "frozen", {}, "change nothing"),
        (B, "expired", {"reason": "x"}, "not a known status"),
        (B, "", {"unfreeze": True, "expires": "2999-01-01"}, "needs a status"),
        (B, "", {}, "nothing to change"),
    ],
)
def test_a_mark_that_cannot_work_is_refused(rivals, ref, status, options, complaint):
    with pytest.raises(EngramError, match=complaint):
        rivals.project.mark(ref, status, **options)
    assert len(rivals.files()) == 3


def test_an_expired_memory_is_renewed_by_a_change(repo):
    repo.memory(A, "Pin it", expires="2020-01-01")
    assert statuses(repo) == {A: "expired"}
    assert repo.json("mark", A, "--expires=2999-01-01")["target"]["status"] == "active"


def test_overriding_a_freeze_takes_a_second_deliberate_step(repo):
    repo.memory(A, "Codes are 7 characters")
    repo.engram("freeze", "7 characters")
    parked = repo.engram("new", "Codes are 8 characters", "--supersedes", A)
    assert "is parked" in parked.stderr
    for words in (
        ["mark", A, "stale", "--reason=x"],
        ["resolve", A, "--close", "--reason=x"],
        ["resolve", "8 characters", "--accept", "--reason=x"],
        ["forget", A],
        ["forget", repo.project.changes_to(A)[0].entry.id],
        ["edit", A],
    ):
        assert "--unfreeze" in repo.engram(*words, code=1).stderr
    repo.engram("resolve", "8 characters", "--accept", "--unfreeze", "--reason=Ran out.")
    assert list(statuses(repo).values()) == ["active", "superseded"]


def test_a_rejected_challenger_stays_as_a_guardrail(repo):
    repo.memory(A, "Rule", status="frozen")
    repo.memory(B, "Challenger", conflicts_with=[A])
    repo.project.resolve(B, "reject", reason="No.")
    assert [(e.id, e.status) for e in repo.project.list()] == [(B, "rejected"), (A, "frozen")]


def test_accepting_one_rival_rejects_the_other_and_all_that_it_replaced(rivals):
    rivals.memory(D, "Redirect with 307", supersedes=[C])
    assert not rivals.project.validate().ok
    rivals.project.resolve(B, "accept", reason="Clicks matter.")
    assert statuses(rivals) == {A: "superseded", B: "active", C: "rejected", D: "rejected"}
    assert rivals.project.validate().findings == []


def test_opposite_resolutions_on_two_branches_are_reported(rivals):
    rivals.commit()
    for branch, winner in (("other", B), ("main", C)):
        rivals.git("checkout", "-qB", branch, "main")
        rivals.project.resolve(winner, "accept", reason=f"Chosen on {branch}.", commit=True)
    assert "302. Rejected: Chosen on main." in str(rivals.project.resume())
    rivals.git("merge", "-q", "--no-edit", "other")
    assert statuses(rivals) == {A: "superseded", B: "disputed", C: "disputed"}
    rivals.project.resolve(B, "accept", reason="Settled.")
    assert rivals.project.validate().findings == []


def test_freezing_the_loser_does_not_bring_it_back(rivals):
    assert (
        "(Rejected: Redirect with 308)"
        in rivals.engram("resolve", B, "--accept", "--reason=x").stdout
    )
    assert "back in force" in rivals.engram("freeze", C, code=1).stderr
    assert "no trigger" in rivals.engram("freeze", B).stderr


def test_keep_both(rivals):
    rivals.engram("resolve", B, "--keep-both", "--reason=One for each API.")
    assert [(e.status, e.in_conflict) for e in rivals.project.list()] == [("active", False)] * 2
    assert "no rival" in rivals.engram("resolve", B, "--keep-both", "--reason=x", code=1).stderr


def test_a_mark_settles_changes_that_disagree(repo):
    repo.memory(A, "Rule")
    repo.memory(B, "Stale", kind="change", target=A, status="stale")
    repo.memory(C, "Rejected", kind="change", target=A, status="rejected")
    assert "disagree on its status" in str(repo.project.resume())
    repo.project.mark(A, "active")
    assert (statuses(repo), repo.project.validate().findings) == ({A: "active"}, [])


def test_why_tells_the_lineage(rivals):
    rivals.project.resolve(B, "accept", reason="Clicks matter.")
    events = rivals.json("why", "302")
    assert [e["reason"] for e in events] == [
        "Cacheable.",
        "Counts clicks.",
        "",
        *["Clicks matter."] * 2,
    ]
    told = rivals.engram("why", "302").stdout
    assert 'Replaced: "Redirect with 301"' in told and "Rejected: 307." in told


def test_why_lists_what_is_known_about_a_file(repo):
    repo.write("src/pool.py", "")
    repo.memory(A, "Small pool", paths=["src/"])
    repo.memory(B, "Elsewhere, see pool.py", paths=["lib/pool.py"])
    assert [event["id"] for event in repo.json("why", "pool.py", cwd="src")] == [A]
    assert repo.json("why", "other/file.py") == []


def test_log_recap_groups_by_day(rivals):
    lines = rivals.engram("log", "--recap", "-n2").stdout.splitlines()
    assert lines[::2] == ["2026-01-03", "2026-01-02"] and "308" in lines[1]


def test_forget_takes_the_changes_and_names_what_revives_and_what_git_keeps(repo):
    repo.memory(A, "Old")
    repo.memory(B, "New", supersedes=[A])
    repo.project.mark(B, "disputed", reason="Hm.")
    repo.commit()
    said = repo.engram("forget", B).stdout
    assert list(repo.files()) == [f"{A}_memory.md"]
    assert '"Old" is active again' in said
    assert "New" in repo.git(*said.rpartition(": git ")[2].split())


@pytest.mark.parametrize(("new_text", "code", "title"), [("After", 0, "After"), ("", 1, "Before")])
def test_edit_saves_only_what_is_valid(repo, tmp_path, new_text, code, title):
    repo.memory(A, "Before")
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import pathlib, sys; p = pathlib.Path(sys.argv[1]);"
        f"p.write_text(p.read_text().replace('Before', {new_text!r}))"
    )
    env = {"EDITOR": f"{sys.executable} {editor}", "TMPDIR": str(tmp_path)}
    repo.engram("edit", A, env=env, code=code)
    assert len(list(tmp_path.glob("engram-*.md"))) == code
    assert repo.titles("list") == [title]


def test_an_edit_that_cannot_be_written_exits_2_and_keeps_the_text(repo, tmp_path):
    repo.memory(A, "Before")
    (repo.root / ".git/engram/write.lock").mkdir(parents=True)
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'a').write('More.')")
    env = {"EDITOR": f"{sys.executable} {editor}", "TMPDIR": str(tmp_path)}
    repo.engram("edit", A, env=env, code=2)
    [kept] = tmp_path.glob("engram-*.md")
    assert kept.read_text().endswith("More.")


def test_a_write_never_rests_on_a_piece_of_a_word(repo):
    repo.memory(A, "Only trust signed webhooks")
    for words in (
        ["forget", "rust"],
        ["mark", "rust", "stale", "--reason=x"],
        ["new", "Use Go", "--supersedes=rust"],
        ["forget", "12"],
    ):
        assert f"#{A}" in repo.engram(*words, code=1).stderr
    assert (list(repo.files()), repo.json("show", "rust")["id"]) == ([f"{A}_memory.md"], A)
    repo.memory(B, "Rust for the parser")
    assert f'replaces #{B} "Rust' in repo.engram("new", "Use Go", "--supersedes=rust").stderr
    assert repo.project.mark("webhook", "stale", reason="x").target.id == A


def test_why_takes_words_that_a_whole_lineage_shares(rivals):
    assert [event["id"] for event in rivals.json("why", "redirect", "with")] == [A, B, C]
    rivals.memory(D, "Redirect with care")
    assert "matches 4" in rivals.engram("why", "redirect", code=1).stderr


def test_a_question_is_found_by_its_answer_for_as_long_as_it_is_closed(repo):
    repo.memory(A, "Do we need SSO?", "Sales asks about SSO.", kind="question")
    closing = repo.project.resolve(A, "close", reason="Yes, through Okta.").changes[0]
    for query in ("okta", "sso"):
        assert [e.snippet for e in repo.project.search(query)] == ["Answer: Yes, through Okta."]
    repo.project.forget(closing.id)
    assert (repo.search("okta"), repo.search("sso")) == ([], ["Do we need SSO?"])
    assert repo.json("doctor")["ok"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Rule\n", '---\ntriggers: ["text:b"]\n---\n\n# Rule\n'),
        (
            "---\n# mine\ntitle: Rule\n---\nBody",
            '---\n# mine\ntitle: Rule\ntriggers: ["text:b"]\n---\nBody',
        ),
        (
            "---\nTriggers:\n  - text:a\ntitle: Rule\n---\n",
            '---\ntriggers: ["text:a", "text:b"]\ntitle: Rule\n---\n',
        ),
    ],
)
def test_edit_adds_a_trigger_without_an_editor_and_keeps_the_other_lines(repo, before, after):
    path = repo.write(f"{MEMORIES}/{A}_rule.md", before)
    assert repo.json("edit", A, "--trigger=text:b")["changed"]
    assert path.read_text() == after
    assert not repo.json("edit", A, "--trigger=text:b")["changed"]
    repo.engram("edit", A, "--trigger=untyped", code=1)
    repo.engram("edit", A, "--paths=src/*.{ts,tsx},lib")
    assert repo.project.show(A).memory.paths == ("src/*.{ts,tsx}", "lib")
    assert repo.titles("list", "--file=src/a.tsx") == ["Rule"]


def test_committing_a_change_alone_names_the_memory_left_behind(repo):
    repo.memory(A, "Rule")
    assert f"{A}_memory.md, which is not" in repo.engram("freeze", A, "--commit").stderr


def test_unfreezing_says_when_it_lets_a_parked_memory_in(repo):
    repo.memory(A, "Rule", status="frozen")
    repo.memory(B, "Challenger", supersedes=[A])
    [warning] = repo.project.mark(A, "active", unfreeze=True, reason="Once.").warnings
    assert f"resolve {B} --reject" in warning
    assert "#" in repo.engram("forget", str(B)[6:10], code=1).stderr


@pytest.mark.parametrize(
    ("title", "ref", "code"),
    [("Удалить каталог", "лог", 1), ("Café menu", "caf", 1), ("不要使用缓存层", "缓存", 0)],
)
def test_words_end_where_their_script_ends_them(repo, title, ref, code):
    repo.memory(A, title)
    repo.engram("forget", ref, code=code)
    assert len(repo.files()) == code


def test_freezing_does_not_revive_a_retired_memory(repo):
    repo.memory(A, "Use Kafka", status="deprecated")
    assert "back in force" in repo.engram("freeze", "Kafka", code=1).stderr


def test_a_conflict_with_a_private_memory_gives_a_remedy_that_works(repo):
    repo.memory(A, "Old")
    repo.project.new("Shared", supersedes=[A])
    mine = repo.project.new("Mine", supersedes=[A], private=True)
    assert f"resolve {mine.id} --reject" in repo.engram("validate", code=1).stdout
    repo.project.resolve(mine.id, "reject", reason="No")
    repo.engram("validate")
