"""Ids under wrong clocks, and files that another program holds open."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from engram_py import EngramError
from engram_py.model.ids import id_at
from tests.support.clock import clock_ahead
from tests.support.repo import Repo


def now():
    return id_at(datetime.now(UTC))


@pytest.mark.parametrize("ahead", [timedelta(hours=1), timedelta(days=3650)])
def test_one_write_under_a_fast_clock_spoils_no_later_id(repo, ahead):
    with clock_ahead(ahead):
        assert repo.project.new("Fast").id > now()
    assert now() <= repo.project.new("Right").id <= now()


@pytest.mark.parametrize("counter", ["29991231235959\n", "", "\0\0\0"])
def test_a_counter_that_cannot_be_right_is_passed_over(repo, counter):
    repo.write(".git/engram/last-id", counter)
    assert now() <= repo.project.new("Right").id <= now()


def test_worktrees_share_no_id_after_a_batch_that_outran_the_clock(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", tmp_path / "two")
    repo.project.capture([{"title": "Same"}] * 1000)
    later = Repo(tmp_path / "two").project.new("Two")
    assert later.id > id_at(datetime.now(UTC) + timedelta(minutes=10))


def hold_open(monkeypatch, name, refusals):
    """Refuse as Windows does while another program has a memory file open."""
    real, left = getattr(os, name), iter(range(refusals))

    def refusing(*paths):
        if str(paths[-1]).endswith(".md") and next(left, None) is not None:
            raise PermissionError(13, "Access is denied", paths[-1])
        real(*paths)

    monkeypatch.setattr(os, name, refusing)


def test_a_write_waits_for_a_reader_to_close_the_file(repo, monkeypatch):
    repo.project.new("Held")
    hold_open(monkeypatch, "replace", 3)
    repo.project.edit_rules(repo.project.open_for_edit("Held"), triggers=["text:q"])
    assert repo.project.show("Held").memory.triggers == ("text:q",)
    hold_open(monkeypatch, "unlink", 3)
    repo.project.forget("Held")
    assert repo.files() == {}


def test_a_file_that_stays_open_is_named_and_kept(repo, monkeypatch):
    path = repo.project.new("Held").file_path
    before = repo.files()
    hold_open(monkeypatch, "replace", 1000)
    with pytest.raises(EngramError, match=path) as refused:
        repo.project.edit_rules(repo.project.open_for_edit("Held"), triggers=["text:q"])
    assert "has it open" in refused.value.hint and repo.files() == before
