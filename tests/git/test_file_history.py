import pytest

from engram_py.git.file_history import BulkWhereabouts, Whereabouts


@pytest.mark.parametrize("kind", [Whereabouts, BulkWhereabouts])
def test_files_and_folders_are_followed_through_renames(repo, kind):
    for name in ("A", "old/deep/é b.py", "staged.py", "deleted.py"):
        repo.write(name, f"the text of {name}\n")
    repo.commit()
    for words in (("mv", "A", "D"), ("mv", "D", "c"), ("mv", "old", "new"), ("rm", "deleted.py")):
        repo.git(*words)
        repo.commit()
    repo.git("mv", "staged.py", "moved.py")
    expected = {
        "A": "c",
        "old": "new",
        "old/deep": "new/deep",
        "old/deep/é b.py": "new/deep/é b.py",
        "staged.py": "moved.py",
        "deleted.py": None,
        "never.py": None,
    }
    whereabouts = kind(repo.project.repository)
    assert {path: whereabouts.renamed_to(path) for path in expected} == expected


def test_audit_runs_git_no_more_often_for_more_missing_paths(repo, tmp_path):
    def git_runs(memories):
        for n in range(memories):
            cited = [f"file:lost/{n}.py:1@0123456789ab"]
            repo.memory(20260101120000 + n, f"Rule {n}", paths=[f"gone/{n}.py"], evidence=cited)
        repo.git("add", "-A")
        repo.git("commit", "-q", "--amend", "-m", "Rules")
        trace = tmp_path / f"trace-{memories}"
        findings = repo.json("audit", env={"GIT_TRACE": str(trace)})["findings"]
        assert sum(finding["code"] == "path-missing" for finding in findings) == memories
        return trace.read_text().count("built-in: git")

    with_few = git_runs(2)
    assert 0 < git_runs(20) <= with_few
