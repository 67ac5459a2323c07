"""Attempts drafted from reverts, in the shapes that real histories have."""

import pytest

from engram_py.learn import reverts
from engram_py.learn.draft import Draft, Skipped
from tests.support.rules_files import brief

OLD = "rows = database.fetch_prices(region)"
NEW = "rows = redis_cache.get_or_load(region, ttl_seconds=300)"
BEFORE = f"def prices(region):\n    {OLD}\n    return rows\n"
AFTER = f"import redis_cache\n\ndef prices(region):\n    {NEW}\n    return rows\n"
SUBJECT = "Cache prices in Redis"
REASON = "Customers saw stale prices for five minutes."


def change(repo, text, message, path="shop/prices.py"):
    repo.write(path, text)
    repo.commit(message)
    return repo.git("rev-parse", "HEAD")


@pytest.fixture
def original(repo):
    change(repo, BEFORE, "Start")
    repo.write("uv.lock", "redis_cache_resolved = 'a long line'\n")
    return change(repo, AFTER, f"{SUBJECT} (#12)")


def revert(repo, message):
    (repo.root / "uv.lock").unlink(missing_ok=True)
    return change(repo, BEFORE, message)


def found(repo, kind=Draft):
    return [one for one in reverts.drafts(repo.project.repository) if isinstance(one, kind)]


@pytest.mark.parametrize(
    "message",
    [
        'Revert "{subject} (#12)"\n\nThis reverts commit {hash}.\n\n{reason}\n\nSigned-off-by: A',
        'Revert "{subject}" (#13)\n\nReverts shop/api#12\n\n{reason}',
        "Undo the cache (#13)\n\nReverts shop/api#12\n\n{reason}",
        "revert: {subject}\n\n{reason}\n\nRefs: {hash}",
        'Revert "{subject}"\n\nThis reverts commit {hash}. {reason}',
        'Revert "{subject}"\n\n## Summary\n<!-- Say\nwhy -->\n{reason}\n## Tests\n- [x] Ran them',
        'Revert "{subject}"\n\nReason for revert: {reason}\n\nOriginal change\'s description:\n> x',
    ],
)
def test_a_revert_becomes_an_attempt(repo, original, message):
    undone = revert(repo, message.format(subject=SUBJECT, hash=original, reason=REASON))
    [draft] = found(repo)
    memory = draft.memory
    assert (memory.kind, memory.title) == ("attempt", f"Tried and reverted: {SUBJECT}")
    assert memory.body.split("\n")[0] == REASON
    assert memory.paths == ("shop/prices.py",)
    assert memory.against == (f"+ {NEW}", f"- {OLD}")
    assert memory.evidence == (f"commit:{original[:12]}", f"commit:{undone[:12]}")
    assert reverts.count(repo.project.repository) == 1


def test_once_accepted_it_warns_of_the_change_and_not_of_other_work(repo, original):
    repo.git("revert", "--no-edit", original)
    repo.engram("learn", "--reverts")
    repo.engram("inbox", "accept", "--all")
    guard, files = repo.project.guard, ["shop/prices.py"]
    assert guard(edit=NEW, removed=OLD, files=files).verdict.name == "PAUSE"
    assert not guard(edit="return sorted(rows)", removed="return rows", files=files).matches


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (AFTER, 'Revert "Revert "Cache prices in Redis""'),
        ("other = 1\n", 'Reapply "Cache prices in Redis"'),
        ("other = 1\n", "Reland #12 with a shorter lifetime"),
        ("other = 1\n", "Cache prices in Redis, take 2 (#15)"),
        (AFTER, "Speed up the shop"),
    ],
)
def test_what_was_landed_again_is_left_out(repo, original, text, message):
    revert(repo, f'Revert "{SUBJECT}"\n\n{REASON}')
    again = change(repo, text, message)
    change(repo, "rewritten = True\n", "Rewrite")
    assert found(repo) == []
    assert [one.reason for one in found(repo, Skipped)] == [f"it was landed again in {again[:12]}"]


def test_lines_that_are_back_in_another_file_were_landed_again(repo, original):
    repo.git("revert", "--no-edit", original)
    change(repo, AFTER, "Split the module", "shop/cached.py")
    [skipped] = found(repo, Skipped)
    assert "in HEAD" in skipped.reason


def test_a_change_that_was_reverted_twice_is_drafted_once(repo, original):
    for _ in range(3):
        repo.git("revert", "--no-edit", "HEAD")
    [draft] = found(repo)
    assert draft.key == repo.git("rev-parse", "HEAD")
    assert draft.memory.title.endswith(f": {SUBJECT}") and f"+ {NEW}" in draft.memory.against


def test_a_reverted_merge_is_named_by_what_it_brought(repo):
    change(repo, BEFORE, "Start")
    repo.git("switch", "-qc", "side")
    change(repo, AFTER, SUBJECT)
    repo.git("switch", "-q", "main")
    repo.git("merge", "--no-ff", "--no-edit", "side")
    repo.git("revert", "--no-edit", "-m1", "HEAD")
    [draft] = found(repo)
    assert draft.memory.title.endswith(SUBJECT) and f"+ {NEW}" in draft.memory.against
    assert draft.memory.body.startswith("The revert gives no reason.")


def test_one_revert_of_several_commits(repo, original):
    second = change(repo, "warm_cache_on_start(regions)\n", "Warm it", 'shop/wärm "up".py')
    repo.git("revert", "--no-commit", second, original)
    repo.commit(f"Revert the cache\n\nThis reverts commits {original} and {second}.\n\n{REASON}")
    [draft] = found(repo)
    assert len(draft.memory.evidence) == 3 and 'shop/wärm "up".py' in draft.memory.paths
    assert {f"+ {NEW}", "+ warm_cache_on_start(regions)"} <= set(draft.memory.against)


def test_an_original_that_a_shallow_clone_lacks(repo, original, tmp_path):
    repo.commit("Other work")
    repo.git("revert", "--no-edit", original)
    repo.git("clone", "-q", "--depth=2", repo.root.as_uri(), str(tmp_path / "shallow"))
    [draft] = found(type(repo)(tmp_path / "shallow"))
    assert f"+ {NEW}" in draft.memory.against and f"commit:{original[:12]}" in draft.memory.evidence


def test_a_version_of_a_file_that_the_clone_lacks_costs_only_that_file(repo, original):
    repo.write("data.txt", "a large file that was filtered out\n")
    repo.git("add", "-A")
    repo.git("commit", "-q", "--amend", "--no-edit")
    blob = repo.git("rev-parse", "HEAD:data.txt")
    repo.git("revert", "--no-edit", "HEAD")
    stored = repo.root / ".git/objects" / blob[:2] / blob[2:]
    stored.chmod(0o600)
    stored.unlink()
    [draft] = found(repo)
    assert f"+ {NEW}" in draft.memory.against


def test_reasons_come_first_and_routine_reverts_are_skipped(repo, original):
    revert(repo, f'Revert "{SUBJECT}"\n\n{REASON}')
    for subject in ("Poll the queue", "Bump httpx from 1.0 to 2.0", "Release v1.2.0", "Fix tests"):
        change(repo, f"poll_forever({subject!r})\n", subject, "shop/queue.py")
        repo.git("revert", "--no-edit", "HEAD")
    titles = [draft.memory.title.partition(": ")[2] for draft in found(repo)]
    assert titles == [SUBJECT, "Poll the queue"] and len(found(repo, Skipped)) == 3


def test_a_repository_without_commits_has_no_reverts(repo):
    assert found(repo) == [] and reverts.count(repo.project.repository) == 0


def test_examples_leave_out_tests_and_linter_comments(repo):
    change(repo, BEFORE, "Start")
    repo.write("tests/test_prices.py", "assert redis_cache_statistics().hit_count == 1\n")
    change(repo, AFTER.replace(NEW, f"{NEW}  # type: ignore[attr-defined]"), SUBJECT)
    repo.git("revert", "--no-edit", "HEAD")
    [draft] = found(repo)
    assert draft.memory.against == (f"+ {NEW}", f"- {OLD}")


def test_a_revert_that_is_one_step_of_a_squash_merge_is_no_attempt(repo, original):
    steps = f'* Revert "{SUBJECT}"\n\nThis reverts commit {original}.\n\n* Add an index'
    revert(repo, f"Speed up prices (#14)\n\n{steps}")
    assert found(repo) == []


@pytest.mark.parametrize(("reason", "drafted"), [("", 0), (REASON, 1)])
def test_only_a_reason_keeps_an_old_revert_worth_drafting(repo, original, reason, drafted):
    repo.write("shop/prices.py", BEFORE)
    repo.git("commit", "-qam", f'Revert "{SUBJECT}"\n\n{reason}', "--date=2010-01-01T12:00")
    repo.git("commit", "-q", "--allow-empty", "-m", "Later", "--date=2020-01-01T12:00")
    assert len(found(repo)) == drafted


@pytest.mark.parametrize(
    ("subject", "reason", "tried"),
    [
        ("Temporarily disable the deploy", REASON, None),
        ("Work around the parser", "It is no longer needed.", None),
        ("HOTFIX: 20260131 banner", "", None),
        ("[Issue 591 healthcheck", "", None),
        ("Use a temporary file for uploads", "", "Use a temporary file for uploads"),
        ("Issue #12 Poll the queue", "", "Poll the queue"),
        ("Fix tests", REASON, "a change to prices.py"),
    ],
)
def test_a_title_says_what_was_tried(repo, subject, reason, tried):
    change(repo, BEFORE, "Start")
    change(repo, AFTER, subject)
    revert(repo, f'Revert "{subject}"\n\n{reason}')
    expected = [f"Tried and reverted: {tried}"] if tried else []
    assert [draft.memory.title for draft in found(repo)] == expected


def test_of_an_edit_it_speaks_by_its_lines_and_not_by_its_title(repo):
    change(repo, BEFORE, "Start")
    change(repo, AFTER, "Reconnect to OpenOffice")
    revert(repo, 'Revert "Reconnect to OpenOffice"\n\nIt killed the OpenOffice connection.')
    repo.project.learn()
    repo.project.accept_drafts(None)
    guard, files = repo.project.guard, ["shop/prices.py"]
    assert not guard(edit="connection = OpenOffice.reconnect()", files=files).matches
    assert guard(edit=NEW.replace("300", "60"), files=files).matches


@pytest.mark.parametrize(
    ("subject", "restatements", "other_work"),
    [
        (
            "Reconnect to OpenOffice",
            ["reconnect to OpenOffice", "let's reconnect to openoffice after a timeout"],
            ["add an OpenOffice export", "revert the last commit", "stop reconnecting the socket"],
        ),
        (
            "perf(shop): cache prices in Redis",
            ["add a Redis cache for prices"],
            ["remove the Redis cache for prices", "round the prices"],
        ),
        ("Remove the retry loop", ["remove the retry loop"], ["add a retry loop"]),
        ("Fix tests", [], ["make a change to prices.py"]),
    ],
)
def test_a_proposal_that_restates_it_warns(repo, subject, restatements, other_work):
    change(repo, BEFORE, "Start")
    change(repo, AFTER, subject)
    revert(repo, f'Revert "{subject}"\n\nIt hung the nightly job.')
    repo.project.learn()
    assert repo.project.accept_drafts(None).written
    warned = [text for text in (*restatements, *other_work) if repo.project.guard(text).matches]
    assert warned == restatements


def test_a_file_that_was_renamed_since_is_given_its_present_name(repo, original):
    revert(repo, f'Revert "{SUBJECT}"\n\nThis reverts commit {original}.\n\n{REASON}')
    repo.git("mv", "shop/prices.py", "shop/tariffs.py")
    repo.commit("Rename")
    (draft,) = found(repo)
    assert draft.memory.paths == ("shop/tariffs.py",)


@pytest.mark.parametrize(
    ("manifest", "before", "after", "install"),
    [
        ("Cargo.toml", "[dependencies]\n", '[dependencies]\nmimalloc = "0.1"\n', "cargo add"),
        ("requirements.txt", "flask\n", "flask\nmimalloc==0.1\n", "pip install"),
        ("package.json", "{\n}\n", '{"dependencies": {\n"mimalloc": "^0.1"\n}}\n', "npm i"),
    ],
)
def test_it_pauses_only_a_command_that_adds_its_package(repo, manifest, before, after, install):
    repo.write(manifest, before)
    change(repo, BEFORE, "Start")
    repo.write(manifest, after)
    change(repo, AFTER.replace("redis_cache", "kdl"), "Speed up kdl with mimalloc")
    repo.write(manifest, before)
    revert(repo, 'Revert "Speed up kdl with mimalloc"\n\nIt crashed kdl on musl.')
    repo.project.learn()
    assert repo.project.accept_drafts(None).written
    guard = repo.project.guard
    assert guard(command=f"{install} mimalloc").verdict.name == "PAUSE"
    others = ["cargo update -p kdl", "cargo update -p mimalloc", f"{install} kdl", "make mimalloc"]
    assert [command for command in others if guard(command=command).matches] == []


def test_its_memory_has_the_date_of_the_revert(repo, original):
    repo.write("shop/prices.py", BEFORE)
    repo.git("commit", "-qam", f'Revert "{SUBJECT}"\n\n{REASON}', "--date=2021-03-04T12:00Z")
    repo.project.learn()
    [(_, recorded)] = repo.project.accept_drafts(None).written
    assert str(recorded.id).startswith("20210304") and recorded.entry.memory.body == REASON


@pytest.mark.parametrize("is_accepted", [False, True])
def test_an_agents_account_replaces_the_plain_one(repo, original, is_accepted):
    undone = revert(repo, f'Revert "{SUBJECT}"\n\n{REASON}')
    project = repo.project
    project.learn()
    if is_accepted:
        project.accept_drafts(None)
    told = {"source": f"commit:{undone[:12]}", "quote": "stale prices", "title": "Cached prices"}
    assert project.answer([told | {"against": ["put prices in a cache"]}]).skipped == []
    [(_, recorded)] = project.accept_drafts(None).written
    assert recorded.entry.kind == "attempt" and f"+ {NEW}" in recorded.entry.memory.against
    assert [e.title for e in project.list() if e.status == "active"] == ["Cached prices"]
    assert project.learn().drafts == project.answer([told]).drafts == []


def test_one_that_a_teammate_dismissed_is_neither_drafted_nor_briefed(repo, original, tmp_path):
    revert(repo, f'Revert "{SUBJECT}"\n\n{REASON}')
    assert REASON in brief(repo, reverts=True)
    repo.project.learn()
    repo.project.dismiss_drafts(None)
    repo.commit()
    other = repo.clone(tmp_path / "other")
    assert other.project.learn().drafts == [] and brief(other, reverts=True) == ""
