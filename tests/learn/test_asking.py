"""`learn --with`, with a script in the place of an agent."""

import json
import os
import shlex
import sys

import pytest

from tests.support.repo import ENGRAM
from tests.support.rules_files import QUOTE, RULE, TITLE, item, teach

# It keeps each prompt, and runs the next of its turns.
SCRIPT = """\
import json, os, pathlib, signal, subprocess, sys, time
folder = pathlib.Path(__file__).parent
turn = len(list(folder.glob("prompt-*")))
(folder / f"prompt-{turn}").write_bytes(sys.stdin.buffer.read())
exec(json.loads(pathlib.Path(sys.argv[1]).read_text())[turn])
"""
INVENTED = item(quote="Invented", title="Another rule")


def says(*items):
    return f"print({json.dumps(items)!r})"


@pytest.fixture
def ask(repo):
    """Returns the process, and the prompts that the script has had in this test."""
    repo.write("AGENTS.md", f"{RULE}- Never eval.\n")
    script = repo.write("../agent/agent.py", SCRIPT)

    def run(turns, *words, code=0):
        turns_file = repo.write("../agent/turns.json", json.dumps(turns))
        command = shlex.join([sys.executable, script.as_posix(), turns_file.as_posix()])
        done = repo.engram("learn", "--with", command, *words, code=code)
        return done, [file.read_text("utf-8") for file in sorted(script.parent.glob("prompt-*"))]

    return run


def waiting(repo):
    return [draft.memory.title for draft in repo.project.inbox()]


def test_a_chatty_reply_is_taken_and_a_file_is_read_again_only_if_named(repo, ask):
    turns = [f"print('Sure! [1]'); {says(item())}; print('Anything else?')", says()]
    _, [prompt] = ask(turns)
    assert QUOTE in prompt and waiting(repo) == [TITLE]
    assert len(ask(turns)[1]) == 1
    assert len(ask(turns, "AGENTS.md")[1]) == 2


def test_what_failed_goes_back_for_another_round(repo, ask):
    turns = ["print('Hm.')", says(item(), INVENTED), says(INVENTED | {"quote": "Never eval."})]
    _, (_, second, third) = ask(turns)
    assert "no JSON array" in second and 'Refused item 2 "Another rule"' in third
    assert waiting(repo) == [TITLE, "Another rule"]


@pytest.mark.parametrize("later", [[says(INVENTED)] * 2, [says()]], ids=["repeated", "left"])
def test_a_refusal_that_is_not_mended_exits_1(repo, ask, later):
    done, prompts = ask([says(item(), INVENTED), *later], code=1)
    assert len(prompts) == 1 + len(later) and "Refused" in done.stdout and waiting(repo) == [TITLE]


@pytest.mark.parametrize(
    ("turn", "words", "reason"),
    [
        ("time.sleep(600)", ["--timeout=0.5"], "no answer in 0.5 seconds"),
        ("sys.exit('Not signed in')", [], "exited with 1: Not signed in"),
        ("print('Hm.')", [], "no JSON array"),
    ],
)
def test_a_failure_is_explained_and_the_file_still_waits(repo, ask, turn, words, reason):
    done, _ = ask([turn] * 3, *words, code=1)
    assert reason in done.stderr and repo.project.learnable().rules_files == 1


@pytest.mark.parametrize("command", ["./no-such-agent", "", "'unclosed"])
def test_a_command_that_cannot_be_run_is_an_error(repo, command):
    assert "cannot be run" in repo.engram("learn", "--with", command, code=1).stderr


@pytest.mark.skipif(os.name == "nt", reason="it needs POSIX signals")
def test_an_interrupted_run_keeps_its_drafts_and_the_next_skips_what_was_read(repo, ask):
    repo.write("web/AGENTS.md", "- Be kind.\n" * 5454)
    turns = [says(item()), "os.kill(os.getppid(), signal.SIGINT); time.sleep(600)", says()]
    done, _ = ask(turns, code=130)
    assert "Stopped" in done.stderr and waiting(repo) == [TITLE]
    _, (*_, last) = ask(turns)
    assert "Be kind" in last and QUOTE not in last


def test_the_agents_own_hooks_are_silent(repo, ask):
    teach(repo)
    hook = [ENGRAM, "agent-hook", "start", "--host", "claude"]
    payload = json.dumps({"cwd": str(repo.root), "session_id": "s", "source": "startup"})
    call = f"subprocess.check_output({hook!r}, input={payload.encode()!r})"
    ask([f"(folder / 'heard').write_bytes({call}); {says()}"], "AGENTS.md")
    assert TITLE not in (repo.root / "../agent/heard").read_text()
    assert TITLE in repo.run(*hook, stdin=payload).stdout
