import json
import re

from engram_py.mcp.call import Home
from engram_py.mcp.reading import GET_MEMORY, RESUME
from engram_py.mcp.tools import offered_tools
from engram_py.model.quoting import OPENING
from tests.recall.test_resume_order import busy_store


def test_the_structure_keeps_to_the_budget_and_to_the_released_keys(repo):
    busy_store(repo)
    keys = repo.json("resume")["sections"][0]["items"][0].keys()
    for budget, shown in ((300, 6), (400, 6), (1500, 35), (5000, 35)):
        data = RESUME.run(Home(str(repo.root)), {"budget": budget}).structure()
        seen = json.dumps(data)
        assert len(seen) <= budget * 4 and data["notice"] == OPENING
        assert set(range(shown)) <= set(map(int, re.findall(r"Fact number (\d+)", seen)))
        items = [item for section in data["sections"] for item in section["items"]]
        assert all(item.keys() == keys for item in items) and (items or budget < 1500)
        assert len(items) + sum(section["omitted"] for section in data["sections"]) == 35


def test_a_pin_is_recorded_and_a_stale_handoff_is_told_to_guard(repo):
    home, tools = Home(str(repo.root)), offered_tools(read_only=False)
    saved = tools["remember"].run(home, {"title": "Tea", "body": "Hot.", "pin": True}).structure()
    assert GET_MEMORY.run(home, {"id": saved["id"]}).structure()["pin"] is True
    repo.memory(20240101000000, "Old", kind="handoff", next="Go on")
    reply = tools["guard"].run(home, {"text": "tidy up"})
    [stale] = reply.structure()["warnings"]
    assert stale.startswith("The handoff was written") and stale in reply.text()
