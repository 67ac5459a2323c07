"""One repository's rules, copied into another and kept level."""

import json
import os
import shutil

import pytest

from tests.support.repo import Repo

A, B, C = 20260101120000, 20260102120000, 20260103120000
CENTS, UTC = "Prices are cents", "Logs are in UTC"
RULE = {"kind": "constraint", "triggers": ["text:float("], "topics": ["money"]}


@pytest.fixture
def rules(tmp_path):
    source = Repo.create(tmp_path / "rules")
    source.memory(A, CENTS, **RULE)
    source.memory(B, UTC, topics=["logs"])
    source.commit()
    return source


def take(repo, source, *words):
    source.commit()
    repo.engram("import", source.root, *words)
    repo.commit("Take the rules")


def update(repo, source):
    """Also shows that the store stays valid, and that a second update does nothing."""
    source.commit()
    said = repo.engram("import", "--update").stdout
    repo.commit("Update the rules")
    again = repo.project.update_imports()
    assert not again.added and not again.updated and repo.is_clean()
    repo.engram("validate")
    return said


def listed(repo):
    return {one["title"]: one for one in repo.json("list", "--all") if one["kind"] != "change"}


def statuses(repo):
    return {title: one["status"] for title, one in listed(repo).items()}


def shown(repo, title):
    return repo.json("show", listed(repo)[title]["id"])


@pytest.mark.parametrize("form", ["{}", "../rules", "file://{}", "{}.git"])
def test_what_is_committed_and_in_force_is_copied_with_its_origin(repo, rules, form):
    rules.memory(C, "Retired", status="deprecated")
    rules.commit()
    rules.git("clone", "-q", "--bare", ".", f"{rules.root}.git")
    rules.memory(C + 1, "Not committed")
    source = form.format(rules.root.as_posix())
    repo.engram("import", source, "--dry-run")
    assert repo.is_clean()
    repo.engram("import", source)
    assert statuses(repo) == {CENTS: "active", UTC: "active"}
    copy = shown(repo, CENTS)
    assert (copy["source"], copy["commit"]) == (source, rules.git("rev-parse", "HEAD")[:12])
    assert repo.project.guard(edit="float(x)", files=["a.py"]).verdict.name == "PAUSE"
    repo.write("deep/a.py", "")
    assert "0 added, 0 updated, 2 unchanged" in repo.engram("import", "--update", cwd="deep").stdout


def test_a_source_spelled_another_way_is_the_same_source(repo, rules):
    take(repo, rules)
    for source in ("../rules/", f"file://{rules.root.as_posix()}"):
        assert "0 added, 0 updated, 2 unchanged" in repo.engram("import", source).stdout


def test_an_update_keeps_to_the_topics_that_were_chosen(repo, rules):
    take(repo, rules, "--topic", "Money")
    rules.memory(C, "Round half to even", topics=["money"])
    rules.memory(C + 1, "Logs are JSON", topics=["logs"])
    update(repo, rules)
    assert set(listed(repo)) == {CENTS, "Round half to even"}


@pytest.mark.parametrize("wider", [("--topic", "tax"), ()])
def test_a_wider_choice_is_kept_though_it_brings_nothing_yet(repo, rules, wider):
    rules.memory(A, CENTS, **RULE, status="frozen")
    rules.memory(B, UTC, topics=["money"], status="frozen")
    take(repo, rules, "--topic", "money")
    take(repo, rules, *wider)
    repo.engram("check", "--base", "HEAD~")
    rules.memory(C, "Tax is added last", topics=["tax"])
    update(repo, rules)
    assert "Tax is added last" in listed(repo)


UPSTREAM = {
    "added": (lambda r: r.memory(C, "New"), {CENTS: "active", "New": "active"}),
    "changed": (lambda r: r.memory(A, "New", **RULE), {"New": "active"}),
    "superseded": (
        lambda r: r.memory(C, "New", supersedes=[A]),
        {CENTS: "superseded", "New": "active"},
    ),
    "retired": (
        lambda r: r.engram("mark", A, "deprecated", "--reason", "No money here"),
        {CENTS: "deprecated"},
    ),
    "deleted": (lambda r: r.git("rm", "-q", f"*{A}*"), {CENTS: "deprecated"}),
    "unreadable": (lambda r: r.memory(A, "New").write_bytes(b"---\n[\n---\n"), None),
}


@pytest.mark.parametrize("name", UPSTREAM)
def test_an_update_brings_what_happened_at_the_source(repo, rules, name):
    change, expected = UPSTREAM[name]
    take(repo, rules)
    change(rules)
    said = update(repo, rules)
    assert statuses(repo) == {UTC: "active", **(expected or {CENTS: "active"})}
    assert ("1 skipped" in said) == (expected is None)


@pytest.mark.parametrize("status", ["active", "frozen"])
def test_a_copy_retired_here_stays_retired(repo, rules, status):
    rules.memory(A, CENTS, **RULE, status=status)
    take(repo, rules)
    lift = ["--unfreeze"] if status == "frozen" else []
    repo.engram("mark", listed(repo)[CENTS]["id"], "deprecated", "--reason", "No money", *lift)
    rules.memory(A, "Prices are whole cents", **RULE, status="frozen")
    update(repo, rules)
    assert statuses(repo)["Prices are whole cents"] == "deprecated"


@pytest.mark.parametrize("paths", [[], ["src/"]])
def test_a_copy_narrowed_here_stays_narrow_and_takes_the_rest(repo, rules, paths):
    rules.memory(A, CENTS, kind="constraint", triggers=["text:float(", "text:Real("], paths=paths)
    take(repo, rules)
    repo.engram("edit", listed(repo)[CENTS]["id"], "--paths", "src/pay/", "--drop", "text:Real(")
    triggers = ["text:float(", "text:Real(", "text:double("]
    rules.memory(A, CENTS, "They round.", kind="constraint", triggers=triggers, paths=["lib/"])
    update(repo, rules)
    copy = shown(repo, CENTS)
    assert (copy["paths"], copy["triggers"]) == (["src/pay/"], ["text:float(", "text:double("])
    assert copy["body"].strip() == "They round."


def test_two_sources_and_this_repository_may_use_one_id(repo, rules, tmp_path):
    other = Repo.create(tmp_path / "other")
    other.memory(A, "Theirs")
    repo.memory(A, "Ours")
    take(repo, rules)
    take(repo, other)
    other.memory(A, "Theirs, reworded")
    update(repo, other)
    assert statuses(repo) == dict.fromkeys(("Ours", "Theirs, reworded", CENTS, UTC), "active")


@pytest.mark.parametrize("name", ["reworded", "lifted", "superseded", "deleted"])
def test_a_freeze_holds_and_its_change_reaches_the_reviewer_as_an_unfreeze(repo, rules, name):
    rules.memory(A, CENTS, **RULE, status="frozen")
    take(repo, rules)
    repo.write("a.py", "float(x)\n")
    repo.engram("check", "--worktree", code=1)
    repo.write("a.py", "")
    if name == "reworded":
        rules.memory(A, CENTS, "Always.", **RULE, status="frozen")
    elif name == "lifted":
        rules.engram("mark", A, "active", "--unfreeze", "--reason", "Agreed")
    elif name == "superseded":
        rules.engram("mark", A, "active", "--unfreeze", "--reason", "Agreed")
        rules.new("Prices are decimals", "--supersedes", A)
    else:
        rules.git("rm", "-q", f"*{A}*")
    update(repo, rules)
    findings = repo.json("check", "--base", "HEAD~")["findings"]
    assert [(one["code"], one["severity"]) for one in findings] == [("unfreeze", "warning")]
    expected = {"reworded": "frozen", "lifted": "active", "deleted": "deprecated"}
    assert statuses(repo)[CENTS] == expected.get(name, name)


def test_a_frozen_rule_can_change_again_and_again(repo, rules):
    take(repo, rules)
    for n, status in enumerate(["frozen", "frozen", "frozen", "active", "frozen"]):
        rules.memory(A, CENTS, f"Version {n}.", **RULE, status=status)
        update(repo, rules)
        repo.engram("check", "--base", "HEAD~")
        assert statuses(repo)[CENTS] == status


def test_a_copy_frozen_only_here_is_not_updated(repo, rules):
    take(repo, rules)
    repo.engram("mark", listed(repo)[CENTS]["id"], "frozen", "--reason", "Agreed")
    rules.memory(A, "Prices are floats")
    assert "it was frozen here" in update(repo, rules)
    assert statuses(repo)[CENTS] == "frozen"


def test_one_failed_fetch_changes_nothing(repo, rules, tmp_path):
    other = rules.clone(tmp_path / "second")
    take(repo, rules)
    take(repo, other)
    rules.memory(C, "New")
    rules.commit()
    other.git("symbolic-ref", "HEAD", "refs/heads/gone")
    assert "Nothing was changed" in repo.engram("import", "--update", code=1).stderr
    assert repo.is_clean()


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and a shell")
@pytest.mark.parametrize(
    "source",
    [
        *("ext::touch {marker}", "helper::x", "helper://x", "--upload-pack=touch {marker}"),
        *(".", ".git", "vendor", "file://{root}/vendor", "../link", "../missing"),
    ],
)
def test_a_source_that_is_no_plain_url_or_lies_inside_is_refused(repo, rules, tmp_path, source):
    marker = tmp_path / "marker"
    rules.write("git-remote-helper", f"#!/bin/sh\ntouch '{marker}'\n").chmod(0o755)
    shutil.copytree(rules.root / ".git", repo.root / "vendor")
    (tmp_path / "link").symlink_to(repo.root / "vendor")
    repo.memory(
        C, "Copy", source=source.format(marker=marker, root=repo.root), source_id="shared-1"
    )
    before = repo.files()
    # Git would run these, and can reach no network.
    env = {"GIT_ALLOW_PROTOCOL": "file:ext:helper", "PATH": f"{rules.root}:{os.environ['PATH']}"}
    assert "is no repository" in repo.engram("import", "--update", code=1, env=env).stderr
    assert not marker.exists() and repo.files() == before


def import_export(repo, source):
    path = repo.root.parent / "export.jsonl"
    path.write_text(source.engram("export").stdout, encoding="utf-8")
    return repo.engram("import", path).stdout


@pytest.mark.parametrize("in_a_clone", [False, True])
def test_a_second_export_updates_all_but_what_was_changed_here(repo, rules, tmp_path, in_a_clone):
    import_export(repo, rules)
    repo.commit()
    repo = repo.clone(tmp_path / "clone") if in_a_clone else repo
    repo.memory(B, "Logs are in local time")
    rules.memory(A, "Prices are whole cents", **RULE)
    rules.memory(B, "Logs are in UTC, always")
    assert "1 updated, 0 unchanged, 1 skipped" in import_export(repo, rules)
    assert set(listed(repo)) == {"Prices are whole cents", "Logs are in local time"}


@pytest.mark.parametrize(("format", "titles"), [(1, {CENTS}), (2, {CENTS}), (99, set())])
def test_an_export_in_any_known_format_is_read(repo, format, titles):
    record = {"format": format, "id": A, "title": CENTS, "effective_status": "active"}
    repo.engram("import", repo.write("old.jsonl", json.dumps(record)), code=None)
    assert set(listed(repo)) == titles


def test_a_memory_is_exported_in_the_oldest_format_that_holds_it(rules):
    rules.memory(B, UTC, triggers=[{"text": "now(", "unless": "utc"}])
    records = map(json.loads, rules.engram("export").stdout.splitlines())
    assert {record["id"]: record["format"] for record in records} == {A: 1, B: 2}
