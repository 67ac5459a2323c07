from tests.record.helpers import statuses

A, B, C, D = (20260101120000 + n * 1_000_000 for n in range(4))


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


def test_keep_both(rivals):
    rivals.engram("resolve", B, "--keep-both", "--reason=One for each API.")
    assert [(e.status, e.in_conflict) for e in rivals.project.list()] == [("active", False)] * 2
    assert "no rival" in rivals.engram("resolve", B, "--keep-both", "--reason=x", code=1).stderr


def test_a_question_is_found_by_its_answer_for_as_long_as_it_is_closed(repo):
    repo.memory(A, "Do we need SSO?", "Sales asks about SSO.", kind="question")
    closing = repo.project.resolve(A, "close", reason="Yes, through Okta.").changes[0]
    for query in ("okta", "sso"):
        assert [e.snippet for e in repo.project.search(query)] == ["Answer: Yes, through Okta."]
    repo.project.forget(closing.id)
    assert (repo.search("okta"), repo.search("sso")) == ([], ["Do we need SSO?"])
    assert repo.json("doctor")["ok"]


def test_a_conflict_with_a_private_memory_gives_a_remedy_that_works(repo):
    repo.memory(A, "Old")
    repo.project.new("Shared", supersedes=[A])
    mine = repo.project.new("Mine", supersedes=[A], private=True)
    assert f"resolve {mine.id} --reject" in repo.engram("validate", code=1).stdout
    repo.project.resolve(mine.id, "reject", reason="No")
    repo.engram("validate")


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


def test_log_recap_groups_by_day(rivals):
    lines = rivals.engram("log", "--recap", "-n2").stdout.splitlines()
    assert lines[::2] == ["2026-01-03", "2026-01-02"] and "308" in lines[1]


def test_why_takes_words_that_a_whole_lineage_shares(rivals):
    assert [event["id"] for event in rivals.json("why", "redirect", "with")] == [A, B, C]
    rivals.memory(D, "Redirect with care")
    assert "matches 4" in rivals.engram("why", "redirect", code=1).stderr
