from tests.support.repo import Repo

READING = {"search_memories", "recent_memories", "get_memory", "memory_status"}
READING |= {"guard", "resume", "why", "backtest"}


def test_without_a_repository_named_projects_still_work(tmp_path, connect):
    server = connect(tmp_path)
    assert "`projects` tool" in server.refusal("resume")
    assert len(server.ask("list_resources").resources) == 1
    assert [p["name"] for p in server.data("projects", create="notes")["results"]] == ["notes"]
    assert server.data("remember", title="Tea", body="", project="notes")["committed"]
    Repo.create(tmp_path)
    assert server.search("tea") == []
    assert connect(tmp_path, "--project", "notes", "mcp").search("tea") == ["Tea"]


def test_the_flag_outranks_the_hosts_folder_and_read_only_writes_nothing(repo, tmp_path, connect):
    other = Repo.create(tmp_path / "other")
    env = {"CLAUDE_PROJECT_DIR": str(other.root)}
    assert connect(repo.root, env=env).data("memory_status")["root"] == str(other.root.resolve())
    server = connect(tmp_path, "-C", "repo", "mcp", "--read-only", env=env)
    assert server.data("memory_status")["root"] == str(repo.root.resolve())
    tools = server.ask("list_tools").tools
    assert {tool.name for tool in tools} == READING | {"projects"}
    assert all(tool.annotations.read_only_hint for tool in tools)
    assert [prompt.name for prompt in server.ask("list_prompts").prompts] == ["resume", "why"]
    assert "read-only" in server.refusal("remember", title="No", body="")
    server.refusal("projects", create="notes")
    assert repo.is_clean() and server.data("projects") == {"results": []}
