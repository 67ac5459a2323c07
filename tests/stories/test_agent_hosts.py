"""A session on each host, running the very commands that `engram setup` wrote."""

import json
import os
import re
import shutil
from typing import NamedTuple

import pytest

from tests.support.payloads import payload
from tests.support.repo import ENGRAM

SHELL = shutil.which("sh")
WITH_ENGRAM = {"PATH": os.pathsep.join([os.path.dirname(ENGRAM), os.environ["PATH"]])}
REASON = "We run no database server."


class Host(NamedTuple):
    name: str
    settings: str
    start: str = "SessionStart"
    prompt: str = "UserPromptSubmit"
    shell: tuple[str, ...] = ("PreToolUse.shell",)
    stop: str = "Stop"
    compaction: str = "PreCompact"


HOSTS = {
    "claude-code": Host("claude", ".claude/settings.json", compaction="SessionStart.compact"),
    "codex": Host("codex", ".codex/hooks.json", compaction="SessionStart.compact"),
    "cursor": Host(
        "cursor",
        ".cursor/hooks.json",
        start="sessionStart",
        prompt="beforeSubmitPrompt",
        shell=("preToolUse.shell", "beforeShellExecution"),
        stop="stop",
        compaction="preCompact",
    ),
    "gemini-cli": Host(
        "gemini",
        ".gemini/settings.json",
        prompt="BeforeAgent",
        shell=("BeforeTool.shell",),
        stop="AfterAgent",
        compaction="PreCompress",
    ),
    "copilot-cli": Host("copilot", ".github/hooks/engram.json"),
    "vscode-local": Host("copilot", ".github/hooks/engram.json"),
}


def fire(repo, samples, *names, env=WITH_ENGRAM, **overrides):
    """Do as the host does: run each event's matching commands through a shell."""
    hooks = json.loads((repo.root / HOSTS[samples].settings).read_text())["hooks"]
    replies = []
    for name in names:
        sent = payload(samples, name, repo, **overrides)
        if "trigger" in sent:
            sent["trigger"] = "manual"  # the only compaction that every host announces
        subject = sent.get("tool_name") or sent.get("trigger", "")
        for entry in hooks[sent["hook_event_name"]]:
            if re.fullmatch(entry.get("matcher", ".*"), subject):
                for handler in entry.get("hooks", [entry]):
                    done = repo.run(
                        SHELL, "-c", handler["command"], stdin=json.dumps(sent), env=env
                    )
                    replies.append(json.loads(done.stdout))
    return replies


@pytest.mark.parametrize("samples", HOSTS)
def test_a_session_is_briefed_warned_and_asked_once_to_record(repo, samples):
    host = HOSTS[samples]
    repo.engram("setup", host.name)
    repo.memory(20260101120000, "Psycopg", REASON, kind="rejection")
    repo.memory(20260102120000, "Invoices are immutable", kind="constraint")
    repo.commit()

    assert "Invoices are immutable" in str(fire(repo, samples, host.start))
    assert len(fire(repo, samples, host.prompt)) == 1

    warning = str(fire(repo, samples, *host.shell))
    assert REASON in warning
    assert "'ask'" in warning or "'deny'" in warning

    # The briefing returns with the first event that can carry it.
    after_compaction = fire(repo, samples, host.compaction, host.prompt, *host.shell)
    assert "Invoices are immutable" in str(after_compaction)

    repo.write("app.py", "print('work')\n")
    repo.commit()
    assert fire(repo, samples, host.stop) == [{}]
    fire(repo, samples, host.prompt, prompt="Remember this: always run make format")
    assert "always run make format" in str(fire(repo, samples, host.stop))
    assert fire(repo, samples, f"{host.stop}.repeat", host.stop) == [{}, {}]
    assert repo.is_clean()


@pytest.mark.parametrize("samples", HOSTS)
def test_a_teammate_without_engram_is_not_held_up(repo, samples, tmp_path):
    host = HOSTS[samples]
    repo.project.setup([host.name])
    events = (host.start, host.prompt, *host.shell, host.compaction, host.stop)
    replies = fire(repo, samples, *events, env={"PATH": str(tmp_path / "empty")})
    # Only the start of a session says anything, and nothing is refused.
    assert len(replies) == len(events) and "memory is inactive" in str(replies[0])
    for event, reply in zip(events, replies, strict=True):
        assert reply == (replies[0] if event.startswith(host.start) else {})
