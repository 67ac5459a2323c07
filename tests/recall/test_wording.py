"""What is told of a failed attempt, when, and how a question finds its record."""

import pytest

from engram_py.learn.revert_messages import reason_in
from tests.agent_hooks.test_hooks import A, B, context, edit, hook
from tests.agent_hooks.test_moments import read

HASH, LINK = "0123456789abcdef0123456789abcdef01234567", "https://example.com/issues/9"
OLD, NEW = "rows = database.fetch_prices(region)", "rows = redis_cache.load(region, ttl=300)"
FILE, TASK = "shop/prices.py", "Cache prices in Redis"
REASON = (
    "Customers saw stale prices for five minutes after each change in the catalogue. "
    "The workers keep their own copies, and nothing tells them when a price has been edited. "
    "Support had to refund the difference on several hundred orders during the spring sale. "
    f"Invalidation needs an event from the catalogue first, see {LINK}"
)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (
            f"This reverts commit {HASH},\nwhich appears to cause hangs (see\n{LINK}).",
            f"This reverts commit {HASH}, which appears to cause hangs (see {LINK}).",
        ),
        (f"Doesn't work. See:\n\n{LINK}\n\nUpdates #409", f"Doesn't work. See: {LINK}."),
        (f"This reverts commit {HASH}.\n\nIt hangs on\nWindows", "It hangs on Windows."),
        (
            "It leaks memory\n\nIt is slow too\n\nSigned-off-by: A",
            "It leaks memory. It is slow too.",
        ),
        (f"This reverts commit {HASH}.\n\n{LINK}", ""),
        (f"This reverts commit {HASH}.", ""),
    ],
)
def test_a_reason_is_whole_sentences_with_their_links(body, reason):
    assert reason_in(body, []) == reason


def reverted(repo, message):
    """A change from 2020 and its undoing. Gives both hashes."""
    dates = {f"GIT_{role}_DATE": "2020-03-01T12:00:00Z" for role in ("AUTHOR", "COMMITTER")}
    for line, said in ((OLD, "Show prices"), (NEW, TASK), (OLD, message)):
        repo.write(FILE, f"def prices(region):\n    {line}\n")
        repo.git("add", "-A")
        repo.git("commit", "-qm", said.format(repo.git("rev-parse", "HEAD")), env=dates)
    return [name[:12] for name in repo.git("rev-parse", "HEAD~", "HEAD").split()]


def learned(repo, reason):
    hashes = reverted(repo, f'Revert "{TASK}"\n\nThis reverts commit {{}}.\n\n{reason}')
    repo.engram("learn", "--reverts")
    repo.engram("inbox", "accept", "--all")
    return hashes


MOMENTS = {
    "prompt": lambda repo: hook(repo, "prompt", prompt=TASK),
    "read": lambda repo: read(repo, FILE),
    "edit": lambda repo: edit(repo, FILE, OLD, NEW),
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_hook_tells_an_attempt_whole_with_its_commits_and_its_real_age(repo, moment):
    hashes = learned(repo, REASON)
    told = str(MOMENTS[moment](repo))
    assert TASK in told and REASON in told and f"git show {' '.join(hashes)}" in told
    assert "#20200301" in told and "today" not in told


def test_a_revert_with_no_reason_is_found_by_search_and_never_speaks_unasked(repo):
    learned(repo, "")
    told = [hook(repo, "start"), MOMENTS["prompt"](repo), read(repo, FILE)]
    assert "Redis" not in str(told)
    assert repo.search("redis") == [f"Tried and reverted: {TASK}"]


def test_a_files_notes_follow_the_task(repo):
    repo.write(FILE, "")
    repo.memory(A, "Tried banker's rounding", "Totals were off.", kind="attempt", paths=[FILE])
    repo.memory(A + 1, "Amounts are cents", kind="constraint", paths=[FILE])
    for n, goal in enumerate(["lazy imports", "threads", "a plugin registry", "streaming"]):
        repo.memory(B + n, f"Tried {goal}", "It hung.", kind="attempt", paths=[FILE])
    task = "Finance wants invoices, receipts and refund emails to agree, so look at rounding there"
    assert hook(repo, "prompt", prompt=task) == {}
    notes = [line for line in context(read(repo, FILE)).splitlines() if line[:2] == "- "]
    assert len(notes) == 2 and "rounding" in notes[0] and "cents" in notes[1]


def test_narrow_memories_wait_for_their_files(repo):
    repo.write("docs/a.md", "")
    repo.memory(A, "Amounts are cents")
    repo.memory(A + 1, "Frozen for docs", status="frozen", paths=["docs/"])
    for n in range(60):
        repo.memory(B + n, f"Style rule {n}", kind="constraint", paths=["docs/"])
    repo.commit()
    briefing = repo.engram("resume").stdout
    assert "Amounts are cents" in briefing and "Frozen for docs" in briefing
    assert "Style rule" not in briefing and "60 more wait" in briefing
    assert "Style rule" in repo.engram("resume", "--file", "docs/a.md").stdout
    assert "Style rule" in context(read(repo, "docs/a.md"))
    repo.engram("resume", "--write", "saved.md")
    assert "Style rule" in (repo.root / "saved.md").read_text()


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_resume_shows_what_the_start_hook_would(repo, host):
    repo.engram("setup", host.removesuffix("-code"))
    rules = {"CLAUDE.md": "Never use floats for money.", ".cursorrules": "Never log tokens."}
    for n, (name, rule) in enumerate(rules.items()):
        repo.write(name, f"- {rule}\n")
        repo.memory(
            A + n, rule, kind="constraint", source=name, source_id=f"rules-{n:08}", quote=rule
        )
    repo.commit()
    briefing = repo.engram("resume").stdout.strip()
    assert "tokens" in briefing and ("floats" in briefing) == (host == "codex")
    assert briefing == context(hook(repo, "start", host)).strip()


def test_a_why_question_finds_the_record_that_decided_its_subject(repo):
    repo.memory(A, "Infrastructure as code", "## Decision\n\nWe will use Terraform.")
    repo.memory(B, "Hosting", "Terraform runs it. Terraform has a module.\n\n## Decision\n\nAWS.")
    for n in range(5):
        repo.memory(B + 1 + n, f"Why we choose tool {n}", "We choose what we did choose.")
    assert repo.search("why did we choose Terraform?") == ["Infrastructure as code", "Hosting"]
    assert repo.search("why did we choose Cobol") == []


def test_a_memory_is_found_by_the_proposals_that_it_is_against(repo):
    repo.memory(A, "No Redis", against=["speed up the storefront listing", "+ import walrus"])
    assert repo.search("storefront") == ["No Redis"]
    assert "No Redis" in context(hook(repo, "prompt", prompt="Speed up our storefront listing"))


@pytest.mark.parametrize("message", [f'Revert "{TASK}"', "Read from the database again"])
def test_any_commit_can_be_briefed_as_a_revert(repo, message):
    _, undone = reverted(repo, f"{message}\n\n{REASON}")
    brief = repo.engram("learn", "--brief", f"commit:{undone[:8]}").stdout
    assert f"commit:{undone[:7]}" in brief and "stale prices" in brief and NEW in brief
    for name in (undone[:4], "f" * 12):
        assert "no commit" in repo.engram("learn", "--brief", f"commit:{name}", code=1).stderr
