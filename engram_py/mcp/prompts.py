"""Prompts, which hosts offer to the user as slash commands."""

from collections.abc import Mapping
from typing import Any

from engram_py.mcp.home import Home
from engram_py.mcp.reading import RESUME, WHY
from engram_py.model.errors import EngramError
from engram_py.model.text import clip

_PROMPTS: tuple[dict[str, Any], ...] = (
    {
        "name": "resume",
        "description": "Pick up where the last session stopped",
        "arguments": [{"name": "task", "description": "What you are about to do"}],
    },
    {"name": "capture", "description": "Record what this session learned"},
    {
        "name": "why",
        "description": "Explain a decision, or what is known about a file",
        "arguments": [
            {
                "name": "subject",
                "description": "An id, part of a title, or a path",
                "required": True,
            }
        ],
    },
)
_RESUME = (
    "Read this briefing. Tell me in a few lines where the work stands and what comes next, "
    "citing memories by id. Check it against the code before you rely on it."
)
_WHY = (
    "From these memories, explain what stands now, why, and what was tried or rejected on the "
    "way. Cite memories by id, and say so if they do not answer the question."
)
_CAPTURE = (
    "Go over this session for what a later one needs and the code does not show: decisions and "
    "their reasons, constraints, rejected alternatives, failed attempts, traps and open "
    "questions. Leave out secrets and whatever you only recalled from memory. Record them in one "
    "call to the capture tool, with paths, triggers, against, fine and instead where they apply, "
    "and supersedes where one replaces an earlier memory. If work is unfinished, call handoff. "
    "Then tell me what you saved and what still needs committing."
)


def list_prompts(*, read_only: bool) -> dict[str, Any]:
    return {"prompts": [p for p in _PROMPTS if not (read_only and p["name"] == "capture")]}


def get_prompt(
    home: Home, name: str, arguments: Mapping[str, str], *, read_only: bool
) -> dict[str, Any]:
    names = [prompt["name"] for prompt in list_prompts(read_only=read_only)["prompts"]]
    if name not in names:
        raise EngramError(
            f"there is no prompt {clip(name, 40)!r}", hint=f"Use one of: {', '.join(names)}."
        )
    if name == "capture":
        parts = [_CAPTURE]
    else:
        request, tool = (_RESUME, RESUME) if name == "resume" else (_WHY, WHY)
        asked = [f"The {key}: {clip(value, 500)}" for key, value in arguments.items() if value]
        parts = [request, *asked, tool.run(home, arguments).text()]
    content = {"type": "text", "text": "\n\n".join(parts)}
    return {"messages": [{"role": "user", "content": content}]}
