from tests.support.fakes import TOKEN

A = 20260101120000


def next_actions(repo):
    return [entry.memory.next for entry in repo.project.list(kind="handoff")]


def test_git_fills_in_what_happened_since_the_last_handoff(repo):
    repo.memory(A, "Relied upon")
    repo.commit("Before")
    repo.project.handoff("First")
    repo.write("parser.py", "pass\n")
    repo.commit("Add the parser")
    repo.commit(f"Oops {TOKEN}")
    repo.write("draft.py", "")
    made = repo.json(
        *("handoff", "--next=Wire it up", "--focus=Parsing", "--relied-on=relied"),
        *("--action=Wrote it=85", "--action=Set x=y"),
    )
    memory = repo.project.show(made["id"]).memory
    for expected in ("since the last handoff", "Add the parser", "1 file changed", "- draft.py"):
        assert expected in memory.body
    assert "- Wrote it (confident, 85%)\n- Set x=y" in memory.body
    assert "Before" not in memory.body and TOKEN not in memory.body
    assert (memory.depends_on, memory.paths) == ((A,), ("draft.py", "parser.py"))
    assert next_actions(repo) == ["Wire it up"]
    assert "Next: Wire it up. Focus: Parsing." in str(repo.project.resume())


def test_the_window_is_at_most_twenty_commits_and_is_named(repo):
    for n in range(22):
        repo.git("commit", "-q", "--allow-empty", "-m", f"Step {n}")
    body = repo.project.handoff("Go").entry.memory.body
    assert "the last 20" in body and body.count("Step") == 20


def test_a_handoff_works_before_the_first_commit(repo, tmp_path):
    unborn = type(repo).create(tmp_path / "unborn")
    unborn.project.handoff("Begin")
    assert "Next: Begin." in str(unborn.project.resume())


def test_a_shared_handoff_retires_a_private_one_without_citing_it(repo):
    repo.project.handoff("Secret plan", private=True)
    assert repo.project.handoff("Open plan").entry.memory.supersedes == ()
    assert "Secret plan" not in str(repo.project.resume())
    assert len(repo.files()) == 1


def test_a_new_check_of_a_subject_replaces_the_last(repo):
    repo.engram("verify", "Login p95", "--outcome=regressed", "--evidence=command:make bench")
    assert "Check with `make bench`" in str(repo.project.resume())
    repo.project.verify("login P95", "fixed", method="runtime")
    assert "make bench" not in str(repo.project.resume())


def test_a_first_handoff_is_not_about_the_files_of_old_commits(repo):
    repo.write("old.py", "")
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.write("draft.py", "")
    assert repo.project.handoff("Go").entry.memory.paths == ("draft.py",)


def test_listing_what_is_open_leaves_out_checks_that_found_nothing(repo):
    for subject, outcome in (("Login", "fixed"), ("Logout", "open")):
        repo.project.verify(subject, outcome)
    repo.project.new("Why?", kind="question")
    assert repo.titles("list", "--status=open") == ["Why?", "Logout"]


def test_replacing_someone_elses_handoff_is_pointed_out(repo):
    repo.project.handoff("Finish the refunds", author="ana")
    assert "Finish the refunds" in repo.project.handoff("Deploy", author="ben").warnings[0]
    assert repo.project.handoff("Deploy again", author="ben").warnings == []
