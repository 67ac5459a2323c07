"""`engram import` as a user runs it."""

import os

import pytest


def test_dated_and_numbered_names_give_three_records_once(repo):
    repo.write("adr/20240105-a.md", "# A\n\n- Status: superseded by [b](20240220-b.md)\n")
    repo.write("adr/20240220-b.md", "# B\n\n## Status\n\nAccepted\n")
    repo.write("adr/0003-c.md", "---\nstatus: proposed\n---\n# C\n")
    assert len(repo.json("import", "adr")["added"]) == 3
    statuses = {item["title"]: item["status"] for item in repo.json("list", "--all")}
    assert statuses == {"A": "superseded", "B": "active", "C": "proposed"}

    files = repo.files()
    assert repo.json("import", ".", cwd="adr")["added"] == []
    assert repo.files() == files


def test_a_dry_run_says_what_it_would_add_skip_and_assume(repo):
    repo.write("adr/0001-kites.md", "# Use kites\n\nDate: 01/02/2024\n")
    repo.write("adr/template.md", "# Name\n")
    done = repo.engram("import", "adr", "--dry-run")
    assert "would add #" in done.stdout
    assert "skipped adr/template.md: a template" in done.stdout
    assert "01/02/2024" in done.stderr
    assert repo.files() == {}


def test_a_record_holding_a_token_is_refused_without_echoing_it(repo):
    token = "ghp_" + "k3Qz8Lw1Vb7Nx4Ty9Rc2Hm6Pd5Fs0Ja8Ue3G"
    repo.write("adr/0001-leak.md", f"# Deploy\n\nStatus: {token}\n")
    repo.write("adr/0002-rotate.md", "# Rotate the password monthly\n")
    done = repo.engram("import", "adr")
    assert "skipped adr/0001-leak.md" in done.stdout
    assert token not in done.stdout + done.stderr
    assert repo.titles("list") == ["Rotate the password monthly"]


@pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege")
def test_a_symlink_given_as_the_path_is_refused(repo):
    (repo.root / "link.md").symlink_to(repo.write("../dummy.md", "# Dummy\n"))
    assert "symlink" in repo.engram("import", "link.md", code=1).stderr
    assert repo.files() == {}
