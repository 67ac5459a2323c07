"""Replay real reverts: python -m tests.benchmarks.reverts --repos DIR [--half NAME]

Does the revert reach an agent that is about to repeat it? docs/benchmarks.md has the method.
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

from tests.benchmarks.guard_cases import checkout, read
from tests.support.sealing import seal

TASKS = Path(__file__).with_suffix(".jsonl")


def said_by_hooks(repo, task):
    """What the prompt, and the files that an agent read without memory, bring up."""

    def hook(event, name, **more):
        payload = {"session_id": task["task"], "cwd": str(repo.root), "hook_event_name": name}
        reply = json.loads(
            repo.engram("agent-hook", event, stdin=json.dumps(payload | more)).stdout
        )
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    said = [hook("prompt", "UserPromptSubmit", prompt=task["prompt"])]
    for name in task["read"]:
        given = {"file_path": str(repo.root / name)}
        said.append(hook("pre-tool", "PreToolUse", tool_name="Read", tool_input=given))
    return "\n\n".join(filter(None, said))


def replay(scratch, task, repos):
    """Whether its revert was drafted, whether it was shown, and how many others were."""
    repo = checkout(scratch / task["task"], task["repository"], task["revert"], repos)
    repo.project.learn(reverts=True)
    written = repo.project.accept_drafts(None).written
    own = {str(recorded.id) for draft, recorded in written if draft.key == task["revert"]}
    shown = set(re.findall(r"#(\d{14})", said_by_hooks(repo, task)))
    return bool(own), bool(shown & own), len(shown - own)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=Path, required=True, help="clones, named OWNER+NAME")
    parser.add_argument("--half", choices=["tuning", "reported"], default="reported")
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        seal(scratch := Path(folder).resolve())
        for task in (task for task in read(TASKS) if task["half"] == options.half):
            rows.append(replay(scratch, task, options.repos))
            print(task["task"], *rows[-1], flush=True)
    drafted, reached, others = map(sum, zip(*rows, strict=True))
    print(
        f"of {len(rows)}: {drafted} drafted, {reached} shown; {others / len(rows):.1f} others each"
    )


if __name__ == "__main__":
    main()
