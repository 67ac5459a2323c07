import json
import re
from pathlib import Path

import pytest

from engram_py.learn.sources import past_messages
from tests.support.rules_files import brief

SAID, NOT_SAID = "No, we use pnpm here", "Never edit tests"


def claude(cwd, *more):
    def line(content, **marks):
        return {"type": "user", "cwd": cwd, "message": {"content": content}, **marks}

    lines = [line(SAID), line(NOT_SAID, isSidechain=True), line(f"<note>{NOT_SAID}</note>")]
    lines.append(line([{"type": "tool_result", "content": NOT_SAID}]))
    return f".claude/projects/{re.sub(r'[^A-Za-z0-9]', '-', cwd)}/s.jsonl", [*lines, *more]


def rollout(cwd, payload):
    lines = [{"type": "session_meta", "payload": {"cwd": cwd}}, {"payload": payload}]
    return ".codex/sessions/2026/01/02/rollout-1.jsonl", lines


def codex(cwd):
    item = {"type": "UserMessage", "content": [{"text": SAID}]}
    return rollout(cwd, {"type": "item_completed", "item": item})


def older_codex(cwd):
    return rollout(cwd, {"type": "user_message", "message": SAID})


def gemini(cwd):
    marker = Path.home() / ".gemini/tmp/shop/.project_root"
    marker.parent.mkdir(parents=True, exist_ok=True)
    marker.write_text(cwd)
    said = f"<hook_context>{NOT_SAID}</hook_context>\n\n{SAID}"
    lines = [{"kind": "main"}, {"id": "u", "type": "user", "content": [{"text": said}]}]
    return ".gemini/tmp/shop/chats/session-1.jsonl", lines


def copilot(cwd):
    return ".copilot/session-state/s/events.jsonl", [
        {"type": "session.start", "data": {"context": {"cwd": cwd}}},
        {"type": "user.message", "data": {"content": SAID}},
        {"type": "user.message", "agentId": "a", "data": {"content": NOT_SAID}},
    ]


HOSTS = [claude, codex, older_codex, gemini, copilot]


def messages(repo, name, lines):
    path = Path.home() / name
    path.parent.mkdir(parents=True, exist_ok=True)
    odd = ["[]", '{"type": "user", "message": 7, "payload": [], "data": null}', '{"type": "us']
    path.write_text("\n".join([*map(json.dumps, lines), *odd]))
    return list(past_messages(repo.project.repository))


@pytest.mark.parametrize("host", HOSTS)
def test_only_what_the_person_typed_is_read(repo, host):
    assert messages(repo, *host(str(repo.root))) == [SAID]


@pytest.mark.parametrize("host", HOSTS)
def test_another_projects_transcripts_give_nothing(repo, host):
    repo.git("init", "-q", "nested")
    assert messages(repo, *host(str(repo.root / "nested"))) == []
    assert messages(repo, *host(f"{repo.root}-old")) == []


def test_a_queued_message_and_the_reason_for_a_refusal_are_the_persons(repo):
    queued = {"type": "queued_command", "prompt": "Log in with password=hunter2"}
    reason = "The user doesn't want to proceed. To tell you how, the user said:\nUse make"
    refusal = {"type": "tool_result", "is_error": True, "content": reason}
    more = [{"attachment": queued}, {"type": "user", "message": {"content": [refusal]}}]
    found = messages(repo, *claude(str(repo.root), *more))
    assert found == ["Use make", "Log in with password=[hidden]", SAID]


def test_the_brief_has_them_only_when_asked_and_a_memory_does_not_quote_them(repo):
    messages(repo, *claude(str(repo.root)))
    assert SAID not in brief(repo) and SAID in brief(repo, sessions=True)
    [draft] = repo.project.answer([{"source": "sessions:", "quote": SAID, "title": "pnpm"}]).drafts
    assert SAID not in json.dumps(draft.to_json())
