import json

from engram_py.mcp.reply import DATA_BYTES, TEXT_BYTES
from tests.support.rules_files import QUOTE, RULE, TITLE, item


def test_an_agent_reads_the_brief_and_answers_it(repo, connect):
    repo.write("AGENTS.md", RULE)
    outside = repo.write("../outside.md", RULE)
    server = connect(repo.root)
    assert "learn tool" in server.ask("get_prompt", "learn", {}).messages[0].content.text
    text, data = server.call("learn")
    assert QUOTE in text and QUOTE in data["brief"] and data["parts"] == 1
    assert "outside" in server.refusal("learn", paths=[str(outside)])
    assert server.data("learn", reverts=True)["parts"] == 0

    text, data = server.call("learn", answer=[item(), item(quote="Invented")])
    assert "1 refused" in text and "not in AGENTS.md" in data["skipped"][0]["reason"]
    assert [draft["title"] for draft in data["drafts"]] == [TITLE]
    assert server.search("unpickled") == [] and len(repo.project.inbox()) == 1


def test_a_long_brief_comes_whole_in_parts_that_a_host_takes(repo, connect):
    lines = [f'- Règle "{number}" ici.' for number in range(1500)]
    repo.write("AGENTS.md", "\n".join(lines))
    server, seen = connect(repo.root), []
    parts = server.data("learn")["parts"]
    for part in range(1, parts + 1):
        text, data = server.call("learn", part=part)
        assert len(text.encode()) < TEXT_BYTES
        assert len(json.dumps(data, ensure_ascii=False).encode()) < DATA_BYTES
        seen += [line for line in text.split("\n") if line.startswith("- Règle")]
    assert parts > 1 and seen == lines
    assert "nothing more" in server.call("learn", part=parts + 1)[0]
