import json
import os
import sys
from pathlib import Path

import pytest

from engram_py.model.errors import EngramError
from engram_py.store.folder import personal_dir
from engram_py.store.named import projects_folder
from tests.support.repo import Repo

TITLE = "Podman stands in for zebradock here"
ID = 20250101120000


@pytest.fixture
def other(tmp_path):
    return Repo.create(tmp_path / "other")


def by_hand(memory_id, title, **fields):
    path = Path(personal_dir(), f"{memory_id}_mine.md")
    path.parent.mkdir(parents=True, exist_ok=True)
    head = "".join(f"{name}: {json.dumps(value)}\n" for name, value in fields.items())
    path.write_text(f"---\ntitle: {title}\n{head}---\n")
    return path


def statuses(repo):
    return {entry.title: entry.status for entry in repo.project.list(include_hidden=True)}


def test_it_is_briefed_found_and_guarded_in_another_repository(repo, other):
    rule = ("--kind", "attempt", "--trigger", "command:zebradock *")
    mine = repo.new(TITLE, "--personal", *rule)

    for words in (["resume"], ["search", "podman"], ["list"], ["show", mine]):
        lines = other.engram(*words).stdout.replace(personal_dir(), "")
        assert TITLE in lines and "personal" in lines, words
    judged = other.project.guard(command="zebradock run web").to_json()
    assert (judged["verdict"], judged["matches"][0]["personal"]) == ("PAUSE", True)
    assert [match.entry.id for match in other.project.related("try zebradock run web")] == [mine]
    [across] = repo.project.search("podman", all_branches=True)
    assert across.labels == ["personal"]
    assert (across.memory.branch, across.memory.commit) == ("", "")
    assert repo.is_clean() and other.is_clean()


def test_it_is_changed_from_any_repository(repo, other):
    mine = repo.project.new(TITLE, personal=True).id

    project = other.project
    project.edit_rules(project.open_for_edit(mine), triggers=["command:zebradock *"])
    project.mark(mine, "disputed", reason="It may work now", commit=True)
    assert repo.project.show(mine).memory.triggers == ("command:zebradock *",)
    assert "It may work now" in repo.engram("show", mine).stdout
    heir = project.new("Use colima", personal=True, supersedes=[mine]).id
    assert statuses(repo) == {TITLE: "superseded", "Use colima": "active"}
    project.forget(mine)
    repo.project.forget(heir)

    assert list(Path(personal_dir()).glob("*.md")) == []
    assert other.is_clean() and not (other.root / ".agents").exists()


def test_nothing_shared_holds_it(repo, tmp_path):
    repo.write(".agents/engram.yml", "auto_commit: true\nrequire_evidence: true\n")
    repo.memory(ID, "Jobs run in Postgres", evidence=["url:https://example.com"])
    repo.commit()
    saved = repo.project.new(TITLE, personal=True, commit=True, status="frozen")
    assert not saved.committed and "not committed" in saved.warnings[0]
    items = [{"title": "Zebradock again", "personal": True}, {"title": "Ours", "kind": "trap"}]
    captured = repo.project.capture(items, commit=True)
    assert [one.committed for one in captured.written] == [False, True]
    Path(personal_dir(), "zebradock.md").write_text("broken")
    repo.project.handoff("Ship it")
    repo.project.write_briefing("BRIEFING.md")
    repo.engram("view", "--out", tmp_path / "page.html")

    said = [(repo.root / "BRIEFING.md").read_text(), (tmp_path / "page.html").read_text()]
    said.append(repo.git("log", "-p"))
    for command in ("export", "diff", "check", "validate", "audit", "review", "scan-secrets"):
        done = repo.engram(command)
        said += [done.stdout, done.stderr]
    assert [text for text in said if "zebradock" in text.lower()] == []
    repo.project.review(accept=True)
    assert "review" not in str(repo.project.resume())


def test_a_home_folder_that_is_a_repository_ignores_it(repo, monkeypatch):
    monkeypatch.setenv("ENGRAM_HOME", str(repo.root / "data"))
    repo.project.new(TITLE, personal=True)
    assert repo.is_clean()
    assert repo.project.show(TITLE).labels == ["personal"]


@pytest.mark.parametrize("field", ["supersedes", "conflicts_with", "depends_on"])
def test_no_link_joins_it_to_a_repository(repo, field):
    repo.memory(ID, "Jobs run in Postgres")
    mine = repo.project.new(TITLE, personal=True).id

    with pytest.raises(EngramError, match="belongs to this repository"):
        repo.project.new("Mine", personal=True, **{field: [ID]})
    for private in (False, True):
        with pytest.raises(EngramError, match="is personal"):
            repo.project.new("Ours", private=private, **{field: [mine]})
    opened = repo.project.open_for_edit(ID)
    with pytest.raises(EngramError, match="is personal"):
        repo.project.save_edit(opened, opened.text.replace("title:", f"{field}: [{mine}]\ntitle:"))


def test_a_hand_edit_cannot_override_a_repository(repo):
    repo.memory(ID, "Frozen", status="frozen")
    repo.memory(ID + 1, "Plain")
    by_hand(ID + 2, "Mine", supersedes=[ID, ID + 1])
    by_hand(ID + 3, "Thaw", kind="change", target=ID, status="active", unfreeze=True)
    assert statuses(repo) == {"Frozen": "frozen", "Plain": "active", "Mine": "active"}


def test_a_check_follows_on_only_from_its_own_store(repo):
    for place in ({}, {"private": True}, {"personal": True}):
        assert repo.project.verify("Builds", "open", **place).entry.memory.supersedes == ()


def test_an_id_may_also_be_a_repositorys(repo):
    repo.memory(ID, "Ours")
    mine = by_hand(ID, "Mine")
    project = repo.project

    assert project.show(ID).title == "Ours" and not project.show(ID).warnings
    assert (
        project.validate().to_json() == Repo.create(repo.root / "new").project.validate().to_json()
    )
    with pytest.raises(EngramError, match="matches 2 memories"):
        project.forget(ID)
    assert project.mark(mine.name, "disputed", reason="Unsure").target.title == "Mine"
    assert statuses(repo) == {"Ours": "active", "Mine": "disputed"}
    assert [event.entry.title for event in project.why(ID)] == ["Ours"]
    assert [e.title for e in project.new("Next", supersedes=[ID]).replaced] == ["Ours"]
    project.new("Heir", personal=True, supersedes=[ID])
    assert 'Next. Replaced "Ours".' in str(project.resume())
    project.forget("Heir")
    assert len(project.forget("Mine").removed) == 2
    assert statuses(repo) == {"Ours": "superseded", "Next": "active"}


def test_two_repositories_never_issue_one_personal_id(repo, other):
    batch = [{"title": f"Fact {number}", "personal": True} for number in range(5)]
    ids = [one.id for one in repo.project.capture(batch).written]
    ids += [other.project.new("More", personal=True).id, other.project.new("Ours").id]
    assert len(set(ids)) == 7


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"private": True}, "both personal and private"),
        ({"kind": "handoff"}, "belongs to a branch"),
        ({"evidence": ["commit:HEAD"]}, "cannot cite a file or a commit"),
    ],
)
def test_what_belongs_to_a_clone_is_refused(repo, fields, complaint):
    with pytest.raises(EngramError, match=complaint):
        repo.project.new(TITLE, personal=True, **fields)
    assert not os.path.exists(personal_dir())


def test_a_plain_folder_has_them_too(tmp_path):
    from engram_py import Project

    Project.plain(tmp_path).new(TITLE, personal=True)
    assert [entry.title for entry in Project.plain(tmp_path).list()] == [TITLE]


def test_an_unusable_data_folder_stops_only_personal_writes(repo, tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("ENGRAM_HOME", str(tmp_path / "file"))

    assert "ENGRAM_HOME" in repo.engram("new", TITLE, "--personal", code=None).stderr
    repo.project.new("Ours")
    assert repo.engram("list").stderr == ""
    assert statuses(repo) == {"Ours": "active"}


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere platformdirs' versions differ")
@pytest.mark.parametrize("variable", [None, "XDG_DATA_HOME", "ENGRAM_HOME"])
def test_it_is_kept_beside_the_named_stores(variable, tmp_path, monkeypatch):
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.delenv("ENGRAM_HOME", raising=False)
    if variable:
        monkeypatch.setenv(variable, str(tmp_path))
    assert Path(personal_dir()).parent == Path(projects_folder()).parent


def test_an_import_never_writes_one(repo):
    repo.write("theirs.jsonl", json.dumps({"id": ID, "title": TITLE, "personal": True}) + "\n")
    done = repo.engram("import", "theirs.jsonl", code=None)
    assert "--personal" in done.stdout + done.stderr
    assert statuses(repo) == {}
