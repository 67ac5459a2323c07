"""From a host's tool call to an action that guard can judge."""

import os
from collections.abc import Callable, Iterator
from typing import Any

from engram_py.actions.action import Action, Edit, clean
from engram_py.actions.gather import deletion, present_text
from engram_py.git.repository import Repository
from engram_py.hosts.base import DELETE, POWERSHELL, SHELLS, ToolCall

_PATCH_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ")


# Gives what a file held before the call.
TextOf = Callable[[Repository, str], str]


def action_of(
    tool: ToolCall, repository: Repository, cwd: str, text_of: TextOf = present_text
) -> Action:
    kind, given = tool
    script = given.get("command", "")
    if isinstance(script, list):
        import shlex

        script = shlex.join(map(str, script))
    script = clean(str(script))
    if kind in SHELLS:
        cwd = os.path.join(cwd, _text(given, "folder") or "")
    edits = (
        list(_patch_edits(script, repository, cwd, text_of)) if "*** Begin Patch" in script else []
    )
    if kind not in SHELLS:
        edits += _file_edits(given, kind == DELETE, repository, cwd, text_of)
    command = script if kind in SHELLS else _removal_outside(edits)
    cwd = os.path.normpath(cwd)
    return Action(command=command, edits=edits, cwd=cwd, powershell=kind == POWERSHELL)


def _removal_outside(edits: list[Edit]) -> str:
    """Deleting a file outside the repository is judged as the same command would be."""
    paths = [e.path.replace("'", "") for e in edits if e.deletes and os.path.isabs(e.path)]
    return "; ".join(f"rm '{path}'" for path in paths)


def _text(given: dict[str, Any], key: str) -> str | None:
    value = given.get(key)
    if isinstance(value, list):  # as a notebook's lines may be
        value = "\n".join(map(str, value))
    return clean(value) if isinstance(value, str) else None


def _placed(path: str, repository: Repository, cwd: str) -> str:
    return repository.relative(path, cwd) or os.path.normpath(os.path.join(cwd, path))


def _file_edits(
    given: dict[str, Any], deletes: bool, repository: Repository, cwd: str, text_of: TextOf
) -> Iterator[Edit]:
    by_path: dict[str, list[dict[str, Any]]] = {}
    for part in given.get("parts") or [given]:
        if path := _text(part, "path") or _text(given, "path"):
            by_path.setdefault(_placed(path, repository, cwd), []).append(part)
    for path, parts in by_path.items():
        content = _text(parts[-1], "content")
        replacements = [
            (_text(part, "old") or "", new, bool(part.get("everywhere")))
            for part in parts
            if (new := _text(part, "new")) is not None
        ]
        if content is not None:
            yield Edit.between(path, text_of(repository, path), content)
        elif replacements:
            yield Edit.replacing(path, text_of(repository, path), replacements)
        else:
            yield deletion(repository, path) if deletes else Edit(path)


def _patch_edits(patch: str, repository: Repository, cwd: str, text_of: TextOf) -> Iterator[Edit]:
    # Each file's verb, path, new path and hunks.
    files: list[tuple[str, str, list[str], list[list[str]]]] = []
    for line in patch.splitlines():
        verb, _, path = line[4:].partition(": ")
        if line.startswith(_PATCH_HEADERS):
            files.append((verb, _placed(path.strip(), repository, cwd), [], [[]]))
        elif files and line.startswith("*** Move to: "):
            files[-1][2].append(_placed(path.strip(), repository, cwd))
        elif files and line.startswith("@@"):
            files[-1][3].append([])
        elif files and not line.startswith("***"):
            files[-1][3][-1].append(line or " ")
    for verb, path, moved_to, hunks in files:
        if verb == "Delete File":
            yield deletion(repository, path)
            continue
        replacements = [(_side(hunk, "-"), _side(hunk, "+"), False) for hunk in hunks if hunk]
        edit = Edit.replacing(path, text_of(repository, path), replacements)
        if moved_to:
            yield Edit(path, deletes=True)
        yield edit._replace(path=moved_to[-1]) if moved_to else edit


def _side(hunk: list[str], sign: str) -> str:
    return "\n".join(line[1:] for line in hunk if line[0] in (" ", sign))
