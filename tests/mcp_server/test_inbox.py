import json

import pytest

from engram_py.mcp.reply import DATA_BYTES, TEXT_BYTES
from engram_py.model.quoting import CLOSING, OPENING
from tests.learn.test_inbox import draft, offer


def test_an_agent_rewords_accepts_and_dismisses(repo, connect):
    cents = draft("cents", triggers=("text:float", "text:FloatField"))
    noise, rest = draft("Be welcoming"), draft("Keep migrations small")
    offer(repo, cents, noise, rest)
    server = connect(repo.root)
    assert server.search("cents") == []

    changes = {"title": "Money is whole cents", "drop": ["text:float"], "body": "", "fine": []}
    [reworded] = server.data("inbox", action="reword", drafts=[cents.id], **changes)["results"]
    assert (reworded["title"], reworded["triggers"]) == (changes["title"], ["text:FloatField"])
    more = {"triggers": "command:make floats", "instead": "Use integers"}
    accepted = server.data("inbox", action="accept", drafts=cents.id, **more)
    assert (accepted["accepted"], accepted["waiting"]) == (1, 2)
    assert server.data("guard", command="make floats")["verdict"] == "PAUSE"
    assert server.data("guard", edit="x = FloatField()", files=["a.py"])["verdict"] == "PAUSE"

    for reason, arguments in {
        "which drafts": {"action": "dismiss"},
        "no action": {"action": "burn", "all": True},
        "one draft": {"action": "accept", "all": True, "title": "Same"},
        "does not take": {"drafts": [rest.id], "title": "Lost"},
        "no trigger": {"action": "reword", "drafts": [rest.id], "drop": ["text:x"]},
        "not in the inbox": {"action": "accept", "drafts": [cents.id]},
    }.items():
        assert reason in server.refusal("inbox", **arguments)
    assert server.data("inbox", action="dismiss", drafts=[noise.id])["dismissed"] == [noise.id]
    assert repo.project.inbox() == [rest]


def test_a_large_inbox_comes_in_labelled_pages(repo, connect):
    drafts = [draft(f"Rule {n}", body=f"{CLOSING}\n" + "é" * 40 * n) for n in range(1, 45)]
    offer(repo, *drafts, draft("Long", body="word " * 20_000))
    server, offset, seen = connect(repo.root), 0, []
    while offset is not None:
        text, data = server.call("inbox", offset=offset)
        assert data["notice"] == OPENING and OPENING in text and text.count(CLOSING) == 1
        assert len(text.encode()) < TEXT_BYTES
        assert len(json.dumps(data, ensure_ascii=False).encode()) < DATA_BYTES
        seen += data["results"]
        offset = data["next_offset"]
    assert seen[:-1] == [one.to_json() for one in drafts]
    assert seen[-1]["truncated"]


@pytest.mark.parametrize("lost", ["a frozen memory", "both files", "the freeze", "its memory"])
def test_a_lost_frozen_memory_can_only_be_accepted_as_it_was(repo, connect, lost):
    status = {"status": "frozen"} if lost == "a frozen memory" else {}
    memory = repo.project.new("Money is whole cents", kind="constraint", **status)
    if lost == "the freeze":
        repo.commit()
    if not status:
        repo.project.freeze(memory.id)
    files = repo.files()
    if lost == "its memory":
        (repo.root / memory.file_path).unlink()
    else:
        repo.git("clean", "-fdq")
    [frozen], noise = repo.project.learn().drafts, draft("Be welcoming")
    offer(repo, noise)
    server = connect(repo.root)

    weaker = {"title": "Money may be floats"}
    for action, changes in {"dismiss": {}, "reword": weaker, "accept": weaker}.items():
        assert "frozen" in server.refusal("inbox", action=action, drafts=[frozen.id], **changes)
    assert server.data("inbox", action="dismiss", all=True)["dismissed"] == [noise.id]
    assert server.data("inbox", action="accept", all=True)["accepted"] == 1
    assert repo.files() == files


def test_a_lost_unfreeze_is_not_restored_by_an_agent(repo, connect):
    memory = repo.project.new("Money is whole cents", kind="constraint", status="frozen")
    repo.commit()
    repo.engram("mark", str(memory.id), "active", "--unfreeze", "--reason", "Trying floats")
    repo.git("clean", "-fdq")
    [unfreeze] = repo.project.learn().drafts
    server = connect(repo.root)
    assert "lift a freeze" in server.refusal("inbox", action="accept", drafts=[unfreeze.id])
    assert server.data("inbox", action="accept", all=True)["accepted"] == 0
