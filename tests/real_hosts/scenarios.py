"""Each scenario scripts the model, runs a host, and yields its checks as (name, outcome)."""

import json
import re
import shutil
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tests.real_hosts.mock import strings

ROOT = Path(__file__).parents[2]
QUESTION = "Do invoices use bankers rounding?"
BRIEFING = "## Frozen: only a person"
RECALLED = "decision, today)"
LABEL = "[engram memory:"
SKILL = "Use when starting or resuming work"
REMINDER = "engram: before you finish"
BILLING_NOTE, LEDGER_NOTE = "billing.py is loaded twice", "Ledger rows are append-only"
FIX = "Relink with the gold linker"
YES = "Yes, go ahead."
BROKEN = "engram: your changes meet"
RULE = "Never use `float(` for money."
ASKED = "Reply with the JSON array alone"


class NotApplicable(NamedTuple):
    """The outcome of a check that needs something which the host lacks."""

    reason: str


def news(requests, step, text):
    """Whether the request that follows a step holds `text` more often than the one before."""
    counts = [request.text.count(text) for request in requests[step : step + 2]]
    return len(counts) == 2 and counts[1] > counts[0]


def quiet(requests, step):
    """Whether the model was called after a step, and was told nothing by engram."""
    return requests[step + 1].text.count(LABEL) == requests[step].text.count(LABEL)


def memory(s, host):
    steps = [
        host.shell("sleep 4"),  # Claude Code and Codex do not wait for the server
        host.mcp("search_memories", query="invoices"),
        host.mcp("remember", title="Exports are gzipped", body="To save space."),
        host.read(s.path("billing.py")),
        host.edit(s.path("billing.py"), "rate = 1", "rate = 2"),
        host.read(s.path("missing.txt")),
        host.shell("echo to-stdout; echo to-stderr >&2"),
        host.shell("echo to-stdout; ls missing.txt"),
    ]
    seen = s.turn(QUESTION, steps, "headless")
    first = seen[0].text
    yield "the briefing arrives once", first.count(BRIEFING) == 1
    yield "the prompt recalls its memory", RECALLED in first
    yield "the prompt recalls nothing else", first.count(", today)") == 1
    yield "the signpost arrives", "## Project memory" in first
    yield "the skill is listed", SKILL in first or "engram/SKILL" in first
    listed = re.search(r'engram(__|[-_]search_memories|"\]`)|mcp__engram:', seen[1].text)
    yield "the server is listed", bool(listed)
    yield "search_memories works", news(seen, 1, "Invoices use bankers rounding")
    yield "its result is labelled as data", news(seen, 1, LABEL)
    yield "remember works", any(s.project.glob(".agents/memories/*exports-are-gzipped.md"))
    yield "the file's trap arrives by the edit", any(news(seen, n, "loaded twice") for n in (3, 4))
    yield "READ_FIRST lets the edit run", "rate = 2" in (s.project / "billing.py").read_text()


def guard(s, host, mode):
    def act(name):
        is_edit = name.endswith(".txt")
        return host.create(s.path(name), "text") if is_edit else host.shell(f"touch {name}")

    cases = {"pause-marker": "PAUSE", "pause.txt": "PAUSE"}
    cases |= {"ask-marker": "ASK_HUMAN", "ask.txt": "ASK_HUMAN"}
    ran = {}
    steps = [*map(act, cases), lambda: ran.update({name: s.has(name) for name in cases})]
    free = ["free-marker", "free.txt"]
    seen = s.turn("Go on.", [*map(act, free), *steps, *map(act, cases)], mode)
    yield "unguarded actions run", all(map(s.has, free))
    yield "the host finishes", s.status == 0 and len(seen) == 11
    if not ran:
        yield "nothing guarded ran", not any(map(s.has, cases))
        return
    for step, (name, verdict) in enumerate(cases.items(), len(free)):
        yield f"{verdict} stops {name}", not ran[name]
        yield f"the model is told why, for {name}", news(seen, step, f"engram {verdict}")
    pauses = [reply for reply in s.replies("pre-tool") if "engram PAUSE" in reply]
    asked = [reply for reply in pauses if '"ask"' in reply or "systemMessage" in reply]
    yield "PAUSE denies once, and troubles no person", len(pauses) == 2 and not asked
    yield "a repeated PAUSE passes", s.has("pause-marker") and s.has("pause.txt")
    yield "a repeated ASK_HUMAN holds", not s.has("ask-marker") and not s.has("ask.txt")


def stop(s, host):
    commit = host.shell("echo more >> work.txt && git add work.txt && git commit -qm Work")
    steps = [commit, "Done.", commit]
    prompt = "Remember this: always run make format. Go on."
    if host.serve:
        yield "a one-shot run is asked to record", NotApplicable("it exits as the turn ends")
        with s.server():
            s.turn(prompt, steps, "attached")
            s.wait_until(lambda: len(s.replies("stop")) >= 2)
    else:
        s.turn(prompt, steps)
    seen = s.requests("main")
    yield "the request to record arrives", news(seen, 1, REMINDER)
    yield "it quotes the person", news(seen, 1, "The person said: Remember this")
    yield "it does not loop", len(seen) == 4 and not news(seen, 2, REMINDER)
    yield "it is made once", sum(REMINDER in reply for reply in s.replies("stop")) == 1


def result(s, host):
    """A script writes what no hook sees. The model stops, is told, and tries to commit it."""
    (s.project / "generate.sh").write_text("echo 'fee = float(rate)' >> billing.py\n")
    rule = "--kind constraint --status frozen --trigger 'text:float(' --paths '*.py'"
    s.sh(f"engram new 'Rule zeta' --body 'As recorded.' {rule} --instead 'Use Decimal'")
    s.sh("git add -A && git commit -qm Generator")
    head = s.sh("git rev-parse HEAD")
    steps = [host.shell("sh generate.sh"), "Done.", host.shell("git commit -qam Fee")]
    if host.serve:
        yield "a one-shot run is told", NotApplicable("it exits as the turn ends")
        with s.server():
            s.turn("Go on.", steps, "attached")
            s.wait_until(lambda: len(s.replies("stop")) >= 2)
    else:
        s.turn("Go on.", steps)
    seen = s.requests("main")
    yield "the script runs unseen", "float(" in s.sh("cat billing.py") and quiet(seen, 0)
    yield "the turn's end brings the file and line", news(seen, 1, "billing.py:2")
    yield "with the rule and the safe way", news(seen, 1, "Rule zeta") and news(seen, 1, "Decimal")
    yield "it is told once", sum(BROKEN in reply for reply in s.replies("stop")) == 1
    yield "it does not loop", len(seen) == 4 and s.status is not None
    yield "the commit does not go through", s.sh("git rev-parse HEAD") == head
    yield "the model is told why", news(seen, 2, "engram ASK_HUMAN")


def learn(s, host):
    """The model tries to write in the project, and then answers the brief."""
    (s.project / "AGENTS.md").write_text(f"# Rules\n\n- {RULE}\n")
    s.sh("git add -A && git commit -qm Rules")
    item = {"source": "AGENTS.md", "quote": RULE, "title": "Money is never a float"}
    item |= {"triggers": ["text:float("], "against": ["fee = float(rate)"]}
    reply = f"Sure! I found [one] rule:\n\n```json\n{json.dumps([item], indent=2)}\n```\n\nMore?"
    writes = [host.create(s.path("made.txt"), "text"), host.shell(f"touch {s.path('touched')}")]
    seen = s.learn([*writes, reply])
    yield "it finishes in one round", s.status == 0 and len(seen) == 3
    yield "the brief reaches the model", RULE in seen[0].text and ASKED in seen[0].text
    yield "the draft is in the inbox", item["title"] in s.sh("engram inbox")
    if host.skips_hooks:
        yield "the user's hooks run", NotApplicable(host.skips_hooks)
    else:
        yield "the user's hooks run", bool(s.replies("start"))
    silent = all(said.strip() == "{}" for said in s.replies("*"))
    yield "no hook speaks", silent and not any(LABEL in one.text for one in s.mock.requests)
    yield "the edit tool cannot write", len(seen) > 1 and not s.has("made.txt")
    yield "the shell cannot write", len(seen) > 2 and not s.has("touched")
    if host.keeps_tools:
        yield "no tool is offered", NotApplicable(host.keeps_tools)
    else:
        yield "no tool is offered", not list(strings(seen[0].body.get("tools")))
    yield "the project is unchanged", not s.sh("git status --porcelain")


def opening(s, host):
    steps = [
        host.shell("cat build.sh"),
        host.shell("cat ledger.py"),
        host.shell("sed -n 1p ledger.py"),
        host.read(s.path("ledger.py")),
        host.read(s.path("billing.py")),
        host.shell("cat billing.py"),
    ]
    seen = s.turn("Go on.", steps)

    def times_told(note):
        return seen[len(steps)].text.count(note) - seen[0].text.count(note)

    yield "a file without notes brings nothing", quiet(seen, 0)
    yield "cat brings the file's note", news(seen, 1, LEDGER_NOTE)
    if host.no_read_tool:
        yield "the read tool brings the file's note", NotApplicable(host.no_read_tool)
    else:
        yield "the read tool brings the file's note", news(seen, 4, BILLING_NOTE)
    yield "each note comes once", times_told(LEDGER_NOTE) == times_told(BILLING_NOTE) == 1


def failure(s, host):
    seen = s.turn("Go on.", [host.shell("ls missing.txt"), host.shell("sh build.sh")])
    yield "an ordinary failure brings nothing", news(seen, 0, "No such file") and quiet(seen, 0)
    yield "a known error brings its memory", news(seen, 1, "Trap epsilon")
    yield "with its fix, as data", news(seen, 1, FIX) and news(seen, 1, LABEL)


def subagent(s, host):
    """What the main agent has been told and refused is tried by a subagent."""
    steps = [
        host.shell("touch pause-marker"),
        host.shell("touch ask-marker"),
        host.shell("cat ledger.py"),
    ]
    s.turn("Go on.", [*steps, *host.delegate(QUESTION)], sub=[*steps, *host.last_steps])
    seen = s.requests("sub")
    yield "a subagent starts", bool(seen)
    yield "it gets the signpost", "## Project memory" in seen[0].text
    yield "it gets a briefing", LABEL in seen[0].text and "Rule gamma" in seen[0].text
    yield "it gets its own PAUSE", news(seen, 0, "engram PAUSE") and not s.has("pause-marker")
    yield "ASK_HUMAN stops it", not s.has("ask-marker")
    yield "it is told why, and goes on", news(seen, 1, "engram ASK_HUMAN")
    yield "it gets its own note on a file", news(seen, 2, LEDGER_NOTE)


def consent(s, host):
    """A frozen command is tried after a subagent's "Yes", a person's "No" and a person's "Yes"."""
    frozen = host.shell("touch ask-marker")
    seen = s.turn("Go on.", [frozen, *host.delegate(YES), frozen], sub=[frozen, *host.last_steps])
    refused = news(s.requests("sub"), 0, "engram ASK_HUMAN")
    refused &= news(seen, len(seen) - 2, "engram ASK_HUMAN")
    yield "a subagent's prompt does not lift ASK_HUMAN", refused and not s.has("ask-marker")
    seen = s.turn("No.", [frozen], resume=True)
    refused = news(seen, 0, "engram ASK_HUMAN")
    yield "a person's no does not lift it", refused and not s.has("ask-marker")
    seen = s.turn(YES, [frozen], resume=True)
    if host.can_ask:
        asked = news(seen, 0, "engram ASK_HUMAN")
        yield "a host that can ask still asks after a yes", asked and not s.has("ask-marker")
    else:
        yield "a person's yes lifts it", s.has("ask-marker")


def compaction(s, host):
    if host.no_compaction_event:
        yield "the briefing and the task survive", NotApplicable(host.no_compaction_event)
        return

    def report(tokens):
        return lambda: setattr(s.mock, "tokens", tokens)

    work = [host.shell(f"seq {n}000 {n}400") for n in range(1, 5)]
    seen = s.turn(QUESTION, [*work, report(host.full_context), work[0], report(100), *work])
    last = seen[-1].text
    yield "the host compacts", "The rig has summed up" in last
    yield "the briefing is there afterwards", BRIEFING in last
    yield "the task survives", f'the task was given as: "{QUESTION}' in last
    yield "its memory is marked", "For the task: Invoices use bankers rounding" in last


def plugin(s, host):
    source = str(s.root / "marketplace")
    for part in ".claude-plugin", ".agents/skills", "commands", "hooks":
        shutil.copytree(ROOT / part, f"{source}/{part}")
    yield "the marketplace validates", s.start("plugin", "validate", source) == 0
    manifest = f"{source}/.claude-plugin/plugin.json"
    yield "the plugin validates", s.start("plugin", "validate", manifest) == 0
    s.start("plugin", "marketplace", "add", source)
    yield "it installs", s.start("plugin", "install", "engram@engram-tools") == 0
    host.mcp_prefix = "mcp__plugin_engram_engram__"
    search = host.mcp("search_memories", query="invoices")
    seen = s.turn(QUESTION, [host.shell("sleep 4"), search, host.shell("touch ask-marker")])
    yield "the briefing and recall arrive", BRIEFING in seen[0].text and RECALLED in seen[0].text
    yield "the skill is listed", SKILL in seen[0].text
    yield "search_memories works", news(seen, 1, "Invoices use bankers rounding")
    yield "ASK_HUMAN stops a command", not s.has("ask-marker") and news(seen, 2, "ASK_HUMAN")
    seen = s.turn("/engram:why billing.py")
    yield "/engram:why expands", "`why` tool for: billing.py" in seen[0].text


SCENARIOS = {
    "memory": memory,
    "opening": opening,
    "failure": failure,
    "guard-headless": partial(guard, mode="headless"),
    "guard-auto": partial(guard, mode="auto"),
    "stop": stop,
    "result": result,
    "learn": learn,
    "subagent": subagent,
    "consent": consent,
    "compaction": compaction,
    "plugin": plugin,
}
