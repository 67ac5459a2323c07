"""Every command given to guard here is text. None is run."""

import pytest

from engram_py.model.verdict import Verdict

DISCARDS = [
    "git checkout -- lib/cart.rb",
    "git checkout lib/cart.rb",
    "git checkout other lib/cart.rb",
    "git checkout -f HEAD -- lib",
    "git restore lib/",
    "git restore -s other 'lib/*.rb'",
    "git -C lib restore cart.rb",
    "cd lib && git checkout -- cart.rb",
    "git diff --name-only | xargs git checkout --",
    "git checkout-index -f lib/cart.rb",
    "cd lib && git restore .",
    "git checkout -- lib/{cart,order}.rb",
    'cd "$(git rev-parse --show-toplevel)" && git checkout -- lib/cart.rb',
    "git restore --pathspec-from-file=list",
    "Remove-Item lib\\cart.rb",
    "git rm -f lib/cart.rb",
    "git clean -fd lib",
    "git worktree remove --force ../side",
    "rm lib/cart.rb",
    "rm -rf lib",
]


@pytest.fixture
def shop(repo):
    repo.write("lib/cart.rb", "one\n")
    repo.write("lib/order.rb", "one\n")
    repo.commit()
    repo.git("worktree", "add", "-q", "-b", "other", "../side")
    return repo


def leave_unsaved_work(shop):
    shop.write("lib/cart.rb", "unsaved\n")
    shop.write("lib/draft.rb", "unsaved\n")
    shop.write("../side/draft.txt", "unsaved\n")


def dangers(shop, command):
    return [risk for risk in shop.project.guard(command=command).risks if risk.pause or risk.stop]


@pytest.mark.parametrize("command", DISCARDS)
def test_discarding_pauses_only_once_there_is_unsaved_work(shop, command):
    assert dangers(shop, command) == []

    leave_unsaved_work(shop)
    judgement = shop.project.guard(command=command)
    assert judgement.verdict == Verdict.PAUSE
    assert "git stash" in judgement.recommended_action
    [risk] = judgement.pauses
    assert "cart.rb" in risk.message or "draft" in risk.message


@pytest.mark.parametrize(
    "command",
    [
        "git checkout -- lib/order.rb",
        "git checkout other",
        "git restore --staged lib/cart.rb",
        "git rm -f --cached lib/cart.rb",
        "git rm lib/cart.rb",
        "git clean -nfd lib",
        "git worktree remove ../side",
        "rm lib/draft.rb",
        "rm -f *.rb",
    ],
)
def test_commands_that_lose_none_of_it_are_silent(shop, command):
    leave_unsaved_work(shop)
    assert dangers(shop, command) == []


def test_staged_work_is_lost_only_when_the_index_is_overwritten(shop):
    shop.write("lib/cart.rb", "staged\n")
    shop.git("add", "lib")
    assert not dangers(shop, "git checkout -- lib/cart.rb")
    assert dangers(shop, "git checkout HEAD -- lib/cart.rb")


def test_a_branch_may_share_its_name_with_a_changed_folder(shop):
    leave_unsaved_work(shop)
    shop.git("branch", "lib")
    assert not dangers(shop, "git checkout lib")
