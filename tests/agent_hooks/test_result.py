import io
import json
import sys
from contextlib import redirect_stdout
from unittest import mock

import pytest

from engram_py.agent_hooks.main import run
from engram_py.git.failure_log import failures
from tests.agent_hooks.test_hooks import A, hook, nested, shape
from tests.support.payloads import payload

BLOCKS = {"decision": "block", "reason": "..."}
# The names of a host's payloads for a start and a stop, and how it keeps an agent going.
HOSTS = {
    "claude-code": ("SessionStart", "Stop", BLOCKS),
    "codex": ("SessionStart", "Stop", BLOCKS),
    "copilot-cli": ("SessionStart", "Stop", BLOCKS),
    "copilot-cli-camel": ("sessionStart", "agentStop", BLOCKS),
    "cursor": ("sessionStart", "stop", {"followup_message": "..."}),
    "gemini-cli": ("SessionStart", "AfterAgent", {"decision": "deny", "reason": "..."}),
    "vscode-local": ("SessionStart", "Stop", nested("Stop", **BLOCKS)),
}
COMMIT = "git commit -am Work"
AFTER = {"command": "git commit", "after": "make test"}
ALLOW = f"engram-allow {A}: a weight"
PATCH = "--- /dev/null\n+++ b/b.py\n@@ -0,0 +1,2 @@\n+x = 1\n+y = Real()\n"


class Agent:
    """A session under one rule. Its hooks run in this process, since each test fires many."""

    def __init__(self, repo, trigger="text:Real(", host="claude-code", **fields):
        self.repo, self.host = repo, host
        repo.memory(A, "Money is whole cents", triggers=[trigger], instead="Use Cents", **fields)
        repo.git("add", ".agents")
        repo.git("commit", "-qm", "Record a rule", ".agents")
        self.send("start", "SessionStart")

    def send(self, event, name, **overrides):
        sent = json.dumps(payload(self.host, name, self.repo, **overrides)).encode()
        stdin = io.TextIOWrapper(io.BytesIO(sent))
        with mock.patch("sys.stdin", stdin), redirect_stdout(io.StringIO()) as printed:
            run([event])
        assert not failures(self.repo.project.repository)
        return json.loads(printed.getvalue())

    def prompt(self, text="Go on"):
        self.send("prompt", "UserPromptSubmit", prompt=text)

    def stop(self, name="Stop", **overrides):
        return self.send("stop", name, **overrides)

    def blamed_for(self, **overrides):
        """The places that it is told of when it stops."""
        lines = self.stop(**overrides).get("reason", "").splitlines()
        return [line.split()[1] for line in lines if line.startswith("- ")]

    def before(self, command):
        reply = self.send("pre-tool", "PreToolUse.shell", tool_input={"command": command})
        return reply.get("hookSpecificOutput", {})

    def decision(self, command=COMMIT):
        return self.before(command).get("permissionDecision")

    def ran(self, command, **outcome):
        event = "PostToolUseFailure" if "error" in outcome else "PostToolUse"
        sent = {"hook_event_name": event, "tool_input": {"command": command}}
        self.send("post-tool", "PreToolUse.shell", **sent, **outcome)


@pytest.mark.parametrize("host", HOSTS)
def test_every_host_is_told_once_what_a_script_wrote(repo, host):
    start, stop, keeps_going = HOSTS[host]
    repo.memory(A, "Money is whole cents", triggers=["text:Real("], instead="Use Cents")
    hook(repo, "start", host, start)
    repo.run(sys.executable, "-c", "print('x = 1', 'y = Real()', sep='\\n', file=open('a.py','w'))")
    reply = hook(repo, "stop", host, stop)
    assert shape(reply) == keeps_going
    assert all(part in str(reply) for part in ("a.py:2", "Money is whole cents", "Use Cents"))
    assert hook(repo, "stop", host, stop) == {}


def test_each_violation_is_told_once_wherever_it_moves(repo):
    agent = Agent(repo)
    repo.git("apply", stdin=PATCH)
    assert agent.blamed_for() == ["b.py:2"]
    repo.write("b.py", "\n\nx = 1\ny = Real()\n")
    assert agent.blamed_for() == []
    agent.prompt()
    repo.write("b.py", "\n\nx = 1\ny = Real()\ny = Real()\n")
    assert agent.blamed_for() == ["b.py:5"]


def test_a_turn_that_a_hook_prolonged_ends_and_the_next_hears_of_it(repo):
    agent = Agent(repo)
    repo.write("a.py", "Real()\n")
    assert agent.stop("Stop.repeat") == {}
    agent.prompt()
    assert agent.blamed_for() == ["a.py:1"]


def test_many_violations_are_counted_and_do_not_come_in_instalments(repo):
    agent = Agent(repo)
    repo.write("a.py", "".join(f"Real({n})\n" for n in range(13)))
    assert "3 more; `engram check --worktree`" in agent.stop()["reason"]
    assert agent.stop() == {}


def test_an_edit_that_was_paused_and_tried_again_is_not_told_again(repo):
    agent = Agent(repo)
    assert [agent.decision("echo 'Real()' > a.py") for _ in range(2)] == ["deny", None]
    repo.write("a.py", "Real()\n")
    assert agent.stop() == {}


def test_a_subagent_answers_for_what_came_after_it_started(repo):
    agent = Agent(repo)
    repo.write("a.py", "Real(1)\n")
    agent.send("start", "SessionStart", hook_event_name="SubagentStart", agent_id="a1")
    repo.write("b.py", "Real(2)\n")
    assert agent.blamed_for(hook_event_name="SubagentStop", agent_id="a1") == ["b.py:1"]
    assert agent.blamed_for() == ["a.py:1"]


@pytest.mark.parametrize("commits", [False, True])
def test_what_was_there_at_the_start_is_the_persons(repo, commits):
    repo.write("a.py", "Real(1)\n")
    repo.write("b.py", "Real(2)\n")
    agent = Agent(repo)
    repo.write("a.py", "Real(1)\nReal(3)\n")
    if commits:
        repo.commit()
    assert agent.blamed_for() == ["a.py:2"]


@pytest.mark.parametrize("commits", [False, True])
def test_what_changed_between_turns_is_the_persons(repo, commits):
    agent = Agent(repo, status="frozen")
    assert agent.stop() == {}
    repo.write("a.py", "Real(1)\n")
    if commits:
        repo.commit()
    agent.prompt()
    repo.write("a.py", "Real(1)\nReal(2)\n")
    assert agent.blamed_for() == ["a.py:2"]


def test_a_file_that_the_person_deleted_is_not_the_agents_doing(repo):
    repo.write("a.go", "Lock(a)\n")
    repo.write("b.go", "Lock(b)\n")
    repo.commit()
    (repo.root / "a.go").unlink()
    agent = Agent(repo, "removes:Lock(")
    (repo.root / "b.go").unlink()
    assert agent.blamed_for() == ["b.go:1"]


def test_taking_away_a_line_that_was_committed_between_turns_is_told(repo):
    agent = Agent(repo, "removes:Lock()")
    agent.stop()
    repo.write("a.go", "Lock()\nx++\n")
    repo.commit()
    agent.prompt()
    repo.write("a.go", "x++\n")
    assert agent.blamed_for() == ["a.go:1"]


def test_writing_again_what_the_person_threw_away_is_told(repo):
    path = repo.write("a.py", "Real()\n")
    agent = Agent(repo)
    agent.stop()
    path.unlink()
    agent.prompt()
    repo.write("a.py", "Real()\n")
    assert agent.blamed_for() == ["a.py:1"]


def test_the_work_of_an_interrupted_turn_is_still_checked(repo):
    agent = Agent(repo)
    repo.write("a.py", "Real()\n")
    agent.prompt()
    assert agent.blamed_for() == ["a.py:1"]


def test_a_session_whose_start_was_not_seen_is_blamed_for_nothing(repo):
    agent = Agent(repo)
    repo.write("a.py", "Real()\n")
    assert agent.stop(session_id="another") == {}


@pytest.mark.parametrize(
    "move",
    [
        "switch -q other",
        "merge -q other",
        "merge -q --no-ff --no-edit other",
        "merge -q --no-ff --no-commit other",
        "merge -q --squash other",
        "pull -q --ff-only . other",
        "rebase -q other",
    ],
)
def test_what_another_branch_brought_is_left_out(repo, move):
    agent = Agent(repo)
    agent.stop()
    repo.git("switch", "-qc", "other")
    repo.write("a.py", "Real(1)\n")
    repo.commit()
    repo.git("switch", "-q", "main")
    agent.prompt()
    repo.git(*move.split())
    repo.write("a.py", "Real(1)\nReal(2)\n")
    assert agent.blamed_for() == ["a.py:2"]


def test_its_own_commits_are_checked_as_they_stand_at_the_end(repo):
    agent = Agent(repo)
    repo.write("a.py", "Real(1)\n")
    repo.write("b.py", "Real(2)\n")
    repo.commit()
    repo.write("a.py", "Cents(1)\n")
    repo.commit()
    assert agent.blamed_for() == ["b.py:1"]


def test_a_commit_on_a_branch_that_it_made_is_its_own(repo):
    agent = Agent(repo)
    repo.git("switch", "-qc", "work")
    repo.write("a.py", "Real()\n")
    repo.commit()
    assert agent.blamed_for() == ["a.py:1"]


@pytest.mark.parametrize("commits", [False, True])
@pytest.mark.parametrize("trigger", ["text:Real(", "removes:Real("])
def test_renaming_a_file_neither_adds_nor_removes_its_lines(repo, trigger, commits):
    repo.write("a.py", "Real()\n")
    repo.commit()
    agent = Agent(repo, trigger)
    repo.git("mv", "a.py", "b.py")
    if commits:
        repo.commit()
    assert agent.stop() == {}


@pytest.mark.parametrize("is_mended", [False, True])
def test_a_frozen_rule_that_is_still_broken_is_shown_to_the_person_once(repo, is_mended):
    agent = Agent(repo, status="frozen")
    repo.write("a.py", "Real()\n")
    assert "Only a person" in agent.stop()["reason"]
    if is_mended:
        repo.write("a.py", "Cents()\n")
    reply = agent.stop("Stop.repeat")
    assert reply == {} if is_mended else "a.py:1" in reply["systemMessage"]
    agent.prompt()
    assert agent.stop() == {}


def test_a_commit_is_paused_once_and_other_commands_never(repo):
    agent = Agent(repo)
    repo.git("apply", stdin=PATCH)
    assert agent.decision("git log --grep commit") is None
    assert "b.py:2" in agent.before(f"git add -A && {COMMIT}")["permissionDecisionReason"]
    assert agent.decision(f"git add -A && {COMMIT}") is None
    repo.commit()
    assert agent.stop() == {}


def test_a_commit_that_breaks_a_frozen_rule_asks_every_time(repo):
    agent = Agent(repo, status="frozen")
    repo.git("apply", "--index", stdin=PATCH)
    assert [agent.decision(), agent.decision("git -C . commit -m Work")] == ["ask", "ask"]
    repo.commit()
    assert agent.decision() is None


def test_where_a_host_cannot_ask_such_a_commit_waits_for_a_yes(repo):
    agent = Agent(repo, host="codex", status="frozen")
    repo.git("apply", "--index", stdin=PATCH)
    assert [agent.decision(), agent.decision()] == ["deny", "deny"]
    agent.prompt("yes")
    assert agent.decision() is None


@pytest.mark.parametrize(("status", "decision"), [("active", None), ("frozen", "ask")])
def test_an_exception_to_a_frozen_rule_needs_a_person(repo, status, decision):
    agent = Agent(repo, status=status)
    assert agent.decision(f"echo 'Real()  # {ALLOW}' > a.py") == decision
    repo.write("a.py", f"Real()  # {ALLOW}\n")
    reply = agent.stop()
    assert "a weight" in reply["systemMessage"] if decision else reply == {}


def test_committing_an_exception_that_a_script_made_to_a_frozen_rule_needs_a_person(repo):
    agent = Agent(repo, status="frozen")
    repo.git("apply", "--index", stdin=PATCH.replace("Real()", f"Real()  # {ALLOW}"))
    assert agent.decision() == "ask"


@pytest.mark.parametrize(("status", "decision"), [("active", None), ("frozen", "ask")])
def test_a_trailer_lets_a_commit_through_unless_the_rule_is_frozen(repo, status, decision):
    agent = Agent(repo, "edit:api/**", status=status)
    repo.write("api/a", "1\n")
    assert agent.decision(f"{COMMIT} -m 'Engram-Allow: {A} it is unreleased'") == decision
    repo.commit(f"Work\n\nEngram-Allow: {A} it is unreleased")
    assert agent.blamed_for() == []


@pytest.mark.parametrize("listed_by", ["nobody", "agent", "person"])
def test_with_is_judged_on_the_whole_change(repo, listed_by):
    if listed_by == "person":
        repo.write("docs/docs.json", "[]\n")
    agent = Agent(repo, {"edit": "docs/*.mdx", "with": "docs/docs.json"})
    assert agent.decision("echo A > docs/a.mdx") is None
    repo.write("docs/a.mdx", "A\n")
    if listed_by == "agent":
        repo.write("docs/docs.json", "[]\n")
    assert agent.blamed_for() == ["docs/a.mdx:1"] * (listed_by == "nobody")


def test_after_waits_for_a_success_since_the_files_last_changed(repo):
    agent = Agent(repo, AFTER, status="frozen")
    repo.write("a.py", "x = 1\n")
    assert agent.decision() == "ask"
    assert agent.decision(f"make test && {COMMIT}") is None
    agent.ran("make test")
    repo.git("add", "-A")
    repo.memory(A + 1, "A memory is no change to the code")
    assert agent.decision() is None
    repo.write("a.py", "x = 22\n")
    assert agent.decision() == "ask"


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("make lint", {}),
        ("echo make test", {}),
        ("make test", {"error": "Exit code 2"}),
        ("make test", {"tool_response": {"interrupted": True}}),
        ("make test | tail", {"tool_response": {"stdout": "make: *** [test] Error 1"}}),
    ],
)
def test_after_is_not_met_by_anything_but_that_commands_success(repo, command, outcome):
    agent = Agent(repo, AFTER)
    agent.before(command)
    agent.ran(command, **outcome)
    assert agent.decision() == "deny"


@pytest.mark.parametrize(
    "command", [f"make test || {COMMIT}", f"make test && echo x >> a.py && {COMMIT}"]
)
def test_after_is_not_met_in_a_line_where_it_failed_or_files_changed_since(repo, command):
    assert Agent(repo, AFTER).decision(command) == "deny"


def test_running_the_command_settles_an_after_on_files(repo):
    agent = Agent(repo, {"edit": "*.proto", "after": "make stubs"}, status="frozen")
    agent.before("ls")
    repo.write("a.proto", "1\n")
    assert agent.blamed_for() == ["a.proto:1"]
    agent.ran("make stubs")
    assert agent.stop("Stop.repeat") == {}


@pytest.mark.parametrize("moment", ["edit", "commit", "stop"])
def test_a_reminder_comes_once_a_session_and_needs_no_person(repo, moment):
    agent = Agent(repo, {"regex": "Real", "remind": True}, status="frozen")
    repo.write("a.py", "Real(1)\nReal(2)\n")
    command = "echo 'Real(3)' > b.py" if moment == "edit" else COMMIT
    reply = agent.stop() if moment == "stop" else agent.before(command)
    assert str(reply).count("Money is whole cents") == 1 and "permissionDecision" not in reply
    repo.write("c.py", "Real(4)\n")
    assert agent.before(COMMIT) == agent.stop() == {}


def test_a_file_that_could_not_be_judged_is_called_unchecked(repo):
    agent = Agent(repo, "code:eval($A)")
    repo.write("a.pl", "eval($x);\n")
    assert "a.pl is unchecked" in agent.stop()["reason"]
