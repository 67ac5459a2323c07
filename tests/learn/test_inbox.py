"""The inbox, fed by a source that the test supplies."""

import pytest

from engram_py.learn.draft import Draft
from engram_py.learn.inbox import MOST_PER_SOURCE, Inbox
from engram_py.learn.run import Learned, known
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory


def draft(title, source="rules", **fields):
    return Draft(source, title, "AGENTS.md:1", Memory(title, kind="constraint", **fields))


def offer(repo, *drafts):
    repository = repo.project.repository
    settled = known(repository)
    return Learned(*Inbox(repository).add(one for one in drafts if not settled.holds(one)))


def test_a_draft_is_not_recalled_until_it_is_accepted(repo):
    [waiting] = offer(repo, draft("Keep amounts in cents", paths=("billing/",))).drafts
    assert repo.project.inbox() == [waiting]
    assert repo.search("cents") == [] and repo.is_clean()
    [(_, recorded)] = repo.project.accept_drafts([waiting.id[:5]]).written
    assert recorded.entry.memory.paths == ("billing/",)
    assert repo.search("cents") == ["Keep amounts in cents"]
    assert repo.project.inbox() == []


def test_what_is_waiting_dismissed_or_accepted_is_not_drafted_again(repo):
    drafts = [draft("One rule"), draft("Another rule"), draft("A third rule")]
    offer(repo, *drafts)
    repo.project.dismiss_drafts([drafts[0].id])
    repo.project.accept_drafts([drafts[1].id])
    assert offer(repo, *drafts).drafts == []
    assert repo.project.inbox() == drafts[2:]


def test_another_clone_does_not_draft_what_was_accepted_in_other_words(repo, tmp_path):
    original = draft("cents only")
    offer(repo, original)
    repo.project.reword_draft(original.id, title="Keep amounts in cents")
    repo.project.accept_drafts(None)
    repo.commit()
    assert offer(repo.clone(tmp_path / "other"), original).drafts == []


def test_a_secret_never_reaches_the_inbox(repo):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"
    learned = offer(repo, draft("Log in first", against=(f"$ login {token}",)), draft("A rule"))
    assert [one.memory.title for one in learned.drafts] == ["A rule"]
    assert "secret" in learned.skipped[0].reason
    with pytest.raises(EngramError):
        repo.project.reword_draft(learned.drafts[0].id, body=token)


def test_a_full_source_leaves_room_for_the_others(repo):
    many = [draft(f"Rule {n}") for n in range(MOST_PER_SOURCE + 1)]
    learned = offer(repo, *many, draft("A revert", source="reverts"))
    assert learned.drafts == [*many[:-1], draft("A revert", source="reverts")]
    assert "full" in learned.skipped[0].reason


def test_a_draft_that_cannot_be_written_stays_and_costs_only_itself(repo):
    bad = draft("Outside", paths=("../elsewhere",))
    offer(repo, bad, draft("Inside"))
    accepted = repo.project.accept_drafts(None)
    assert [recorded.entry.title for _, recorded in accepted.written] == ["Inside"]
    assert "outside the repository" in accepted.refused[0].reason
    assert repo.project.inbox() == [bad]


def test_an_unknown_name_changes_nothing(repo):
    [waiting] = offer(repo, draft("A rule")).drafts
    with pytest.raises(EngramError, match="not in the inbox"):
        repo.project.dismiss_drafts([waiting.id, "zzzzzz"])
    assert repo.project.inbox() == [waiting]
