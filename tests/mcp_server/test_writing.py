import json

from engram_py.model.memory import KINDS
from tests.support.repo import Repo


def test_recording(repo, connect, tmp_path):
    server = connect(repo.root, name="Human")
    for topics in (["db", "auth"], "db, auth", '["db", "auth"]'):
        memory = server.data("get_memory", id=server.remember("Tagged", topics=topics))
        assert (memory["topics"], memory["agent"]) == (["db", "auth"], "unknown")
    for kind in set(KINDS) - {"change"}:
        assert repo.project.show(server.remember(f"A {kind}", kind=kind)).kind == kind
    fields = {
        "paths": ["src/"],
        "triggers": ["command:make a,b"],
        "instead": "Wait",
        "retry_unless": "it rains",
        "evidence": ["url:https://example.com"],
        "confidence": "tentative",
        "status": "proposed",
        "outcome": "fixed",
        "method": "test",
        "next": "Go on",
        "expires": "2999-01-01",
        "depends_on": [memory["id"]],
        "conflicts_with": [memory["id"]],
        "author": "Ada",
    }
    assert fields.items() <= server.data("get_memory", id=server.remember("All", **fields)).items()

    notes = {"private": "Private", "personal": "Personal", "commit": "Committed"}
    for option, note in notes.items():
        text, _ = server.call("remember", title=f"Saved with {option}", body="", **{option: True})
        assert note in text and "committing" not in text
    assert repo.git("log", "-1", "--format=%s") == "memory: Saved with commit"

    before = repo.files()
    server.refusal("remember", title="Mine", body="", agent="human")
    batch = [{"title": "Fine"}, {"title": "Mine", "agent": "human"}]
    assert "item 2" in server.refusal("capture", memories=batch)
    assert repo.files() == before
    captured = server.data("capture", memories=json.dumps([{"title": "Twice", "tags": "a"}] * 2))
    assert (len(captured["written"]), len(captured["duplicates"])) == (1, 1)

    repo.git("worktree", "add", "-b", "side", tmp_path / "side")
    side = Repo(tmp_path / "side")
    text, saved = server.call("remember", title="Zebras", body="", worktree=str(side.root))
    assert (side.root / saved["file_path"]).is_file()
    assert str(side.root.resolve()) in text and "branch side" in text
    assert (server.search("zebras"), server.search("zebras", worktree="side")) == ([], ["Zebras"])
    stranger = Repo.create(tmp_path / "stranger")
    assert "not a worktree" in server.refusal("resume", worktree=str(stranger.root))


def test_statuses_change_but_nothing_is_unfrozen(repo, connect):
    server = connect(repo.root)

    def change(memory_id, **how):
        return server.data("change_status", id=memory_id, reason="So.", **how)["target"]

    origin = server.remember("Money is a float")
    rule, rival = (server.remember(t, supersedes=[origin]) for t in ("Cents", "Decimals"))
    assert change(rule, status="frozen")["status"] == "frozen"
    text, parked = server.call("remember", title="Strings", body="", supersedes=[rule])
    assert parked["status"] == "needs_review" and "Parked" in text

    before = repo.files()
    for memory_id, how in (
        (rule, {"status": "active"}),
        (rule, {"status": "stale", "unfreeze": True}),
        (rule, {"resolve": "close"}),
        (rule, {"resolve": "reject"}),
        (rival, {"resolve": "accept"}),
        (parked["id"], {"resolve": "accept"}),
        (parked["id"], {"status": "accepted"}),
    ):
        assert "Ask the user" in server.refusal("change_status", id=memory_id, reason="So.", **how)
    forged = {"title": "Thaw", "body": "", "kind": "change", "status": "active"}
    for item in (forged, forged | {"target": rule, "unfreeze": True}):
        server.refusal("remember", **item)
        server.refusal("capture", memories=[item])
    assert repo.files() == before

    assert change(parked["id"], resolve="reject")["status"] == "rejected"
    assert change(parked["id"], status="active")["status"] == "needs_review"
    assert change(rule, expires="2001-01-01")["status"] == "frozen"
    assert not change(rival, resolve="keep-both")["conflict"]
    assert change(rival, status="stale")["status"] == "stale"
    assert repo.project.show(rule).status == "frozen"


def test_a_write_takes_examples_tests_them_and_asks_for_missing_rules(repo, connect):
    server = connect(repo.root)
    text, saved = server.call("remember", title="Money is whole cents", body="Floats lost some.")
    assert f"engram edit {saved['id']} --trigger RULE" in saved["hint"] in text
    rules = {"triggers": ["text:Float"], "against": "Use floats, for speed", "fine": ["+ Floaty()"]}
    text, saved = server.call("remember", title="No floats", body="They drift.", **rules)
    assert '"+ Floaty()" fires the trigger text:Float' in text and saved["hint"] is None
    assert server.data("get_memory", id=saved["id"])["against"] == ["Use floats, for speed"]
    text, verdict = server.call("guard", edit="x = Float()", files=["a.py"])
    assert verdict["matches"][0]["basis"] == "rule" and "Basis: rule." in text
