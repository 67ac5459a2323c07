import hashlib

import pytest

from engram_py import EngramError

A = 20260101120000
CODE = "import os\n\ndef pool():  \n    return 5\n\nprint(pool())\n"


@pytest.fixture
def cited(repo):
    repo.write("src/db.py", CODE)
    repo.commit()
    repo.project.new(
        "Small pool", kind="trap", evidence=["file:src/db.py:3-4"], triggers=["command:grow"]
    )
    repo.commit()
    return repo


def state(repo):
    [citation] = repo.project.show("Small pool").citations
    return citation.state, citation.now


def test_the_fingerprint_is_the_formats(cited):
    digest = hashlib.sha256(b"def pool():\n    return 5").hexdigest()[:12]
    assert cited.project.show("Small pool").evidence == (f"file:src/db.py:3-4@{digest}",)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CODE.replace("\n", "\r\n"), ("intact", "src/db.py:3-4")),
        (CODE.replace("os", "sys"), ("intact", "src/db.py:3-4")),
        ("# New\n# lines\n" + CODE, ("moved", "src/db.py:5-6")),
        (CODE.replace("5", "50"), ("changed", "src/db.py:3-4")),
        ("", ("changed", "src/db.py:3-4")),
    ],
)
def test_an_edit(cited, text, expected):
    cited.write("src/db.py", text)
    assert state(cited) == expected


@pytest.mark.parametrize("how", ["plain mv", "staged", "committed twice"])
def test_a_rename(cited, how):
    if how == "plain mv":
        (cited.root / "src/db.py").rename(cited.root / "store.py")
    else:
        cited.git("mv", "src/db.py", "middle.py")
        if how == "committed twice":
            cited.commit()
        cited.git("mv", "middle.py", "store.py")
        if how == "committed twice":
            cited.commit()
    assert state(cited) == ("moved", "store.py:3-4")


def test_a_squash_merge_of_a_branch_that_made_and_renamed_the_file(repo):
    repo.git("switch", "-qc", "work")
    repo.write("first.py", CODE)
    repo.project.new("Small pool", evidence=["file:first.py:3-4"])
    repo.commit()
    repo.git("mv", "first.py", "second.py")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "work")
    repo.commit()
    repo.git("branch", "-D", "work")
    assert state(repo) == ("moved", "second.py:3-4")


def test_a_rebase(cited):
    cited.git("switch", "-qc", "work")
    cited.git("switch", "-qC", "main", "HEAD~")
    cited.write("src/db.py", "# Header\n" + CODE)
    cited.commit()
    cited.git("rebase", "-q", "main", "work")
    assert state(cited) == ("moved", "src/db.py:4-5")


def test_every_read_flags_drift_until_the_memory_is_reconfirmed(cited):
    def flagged():
        reads = (
            ["show", "pool"],
            ["search", "pool"],
            ["guard", "--command=grow"],
            ["resume"],
            ["audit"],
        )
        return ["cited src/db.py:3-4 has changed" in cited.engram(*words).stdout for words in reads]

    before = cited.files()
    cited.write("src/db.py", CODE.replace("5", "6"))
    assert flagged() == [True] * 5
    cited.engram("mark", "pool", "--reason=Still small.")
    assert flagged() == [False] * 5
    assert cited.files().items() > before.items()
    with pytest.raises(EngramError, match="change nothing"):
        cited.project.mark("pool")


def test_a_citation_that_is_gone_needs_new_evidence(cited):
    cited.git("rm", "-q", "src/db.py")
    assert state(cited) == ("gone", None)
    with pytest.raises(EngramError, match="is gone"):
        cited.project.mark("pool")
    cited.write("other.py", "size = 5\n")
    cited.project.mark("pool", evidence=["file:other.py:1"])
    assert state(cited) == ("intact", "other.py:1")
    assert [entry.title for entry in cited.project.list(file="other.py")] == ["Small pool"]


def test_citing_what_cannot_be_read_warns(repo):
    assert "without a fingerprint" in repo.engram("new", "T", "--evidence=file:absent.py:9").stderr


def test_paths_outside_the_repository_are_never_read(repo, tmp_path):
    (tmp_path / "outside.txt").write_text("text")
    (repo.root / "link").symlink_to(tmp_path)
    digest = hashlib.sha256(b"text").hexdigest()[:12]
    paths = ["../outside.txt", str(tmp_path / "outside.txt"), "link/outside.txt"]
    repo.memory(
        A, "Prying", evidence=[f"file:{path}:1@{digest}" for path in paths] + ["file:.git/HEAD"]
    )
    assert [cited.state for cited in repo.project.show(A).citations] == ["gone"] * 4


@pytest.mark.parametrize("committed", [False, True])
def test_reconfirming_follows_lines_that_both_changed_and_moved(repo, committed):
    repo.write("c.sh", "a\nb\nTIMEOUT=60\nc\n")
    repo.project.new("Small pool", evidence=["file:c.sh:3"])
    repo.commit()
    repo.write("c.sh", "x\n\n\na\nb\nTIMEOUT=90\nc\n")
    if committed:
        repo.commit()
    assert repo.project.mark("pool").warnings == []
    assert state(repo) == ("intact", "c.sh:6")
    repo.commit()
    repo.write("c.sh", "x\n\n\na\nb\nc\n")
    with pytest.raises(EngramError, match="is gone"):
        repo.project.mark("pool")


def test_reconfirming_lines_that_git_never_held_says_that_it_guesses(repo):
    repo.write("c.sh", "a\nTIMEOUT=60\n")
    repo.project.new("Small pool", evidence=["file:c.sh:2"])
    repo.write("c.sh", "a\n\nTIMEOUT=90\n")
    with pytest.raises(EngramError, match="is gone"):
        repo.project.mark("pool")
    repo.write("c.sh", "a\nTIMEOUT=90\n")
    assert "the same numbers are kept" in repo.project.mark("pool").warnings[0]


def test_a_commit_cited_by_a_moving_name_is_pinned(repo):
    made = repo.project.new("Broke here", evidence=["commit:HEAD", "commit:elsewhere"])
    head = repo.git("rev-parse", "HEAD")[:12]
    assert made.entry.evidence == (f"commit:{head}", "commit:elsewhere")


def test_reconfirming_does_not_cite_an_unrelated_line(repo):
    repo.write("c.py", "a\nPOOL_SIZE = 5\nb\n")
    repo.project.new("Small pool", evidence=["file:c.py:2"])
    repo.commit()
    repo.write("c.py", "a\nLOG_LEVEL = 'info'\nb\n")
    with pytest.raises(EngramError, match="is gone"):
        repo.project.mark("pool")


def test_why_takes_a_path_with_its_lines(cited):
    assert cited.titles("why", "src/db.py:3") == cited.titles("why", "src/db.py") != []
