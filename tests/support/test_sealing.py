def test_git_starts_no_maintenance_to_race_a_test(repo, tmp_path):
    clone = repo.clone(tmp_path / "clone")
    for words in (["commit", "--allow-empty", "-m", "Work"], ["push", "origin", "HEAD:other"]):
        trace = clone.run("git", *words, env={"GIT_TRACE": "1"}).stderr
        assert f"git {words[0]}" in trace
        assert "git maintenance" not in trace and "git gc" not in trace
