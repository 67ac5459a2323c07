"""From a host's tool call to an action that guard can judge."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from engram_py.git.repository import Repository
from engram_py.guard.facts.action import Action, Edit, clean
from engram_py.guard.facts.gather import deletion, present_text

_SHELLS = ("bash", "powershell", "shell", "run_shell_command", "run_in_terminal")
_EDITORS = (
    *("edit", "multiedit", "notebookedit", "write", "create", "delete", "apply_patch"),
    *("replace", "write_file", "create_file", "insert_edit_into_file", "editfiles"),
    *("replace_string_in_file", "multi_replace_string_in_file"),
)
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path")
_OLD_KEYS = ("old_string", "oldString", "old_str")
_NEW_KEYS = ("new_string", "newString", "new_str", "new_source", "code")
_CONTENT_KEYS = ("content", "file_text")
_PATCH_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ")


def tool_name(payload: dict[str, Any]) -> str:
    if payload.get("hook_event_name") == "beforeShellExecution":
        return "shell"
    return str(payload.get("tool_name") or payload.get("toolName") or "").lower()


def is_guarded(payload: dict[str, Any]) -> bool:
    """VS Code ignores matchers, so every tool arrives here."""
    return tool_name(payload) in _SHELLS + _EDITORS and not payload.get("review_only")


def action_of(payload: dict[str, Any], repository: Repository, cwd: str) -> Action:
    given = payload.get("tool_input", payload.get("toolArgs", payload))
    if isinstance(given, str):
        with suppress(ValueError):
            given = json.loads(given)
    given = given if isinstance(given, dict) else {"input": given}
    name = tool_name(payload)
    script = given.get("command") or given.get("input") or given.get("patch") or ""
    if isinstance(script, list):
        import shlex

        script = shlex.join(map(str, script))
    script = clean(str(script))
    if name in _SHELLS:
        cwd = os.path.join(cwd, _text(given, ("dir_path", "cwd", "workdir")) or "")
    edits = list(_patch_edits(script, repository, cwd)) if "*** Begin Patch" in script else []
    if name in _EDITORS:
        edits += _file_edits(given, name == "delete", repository, cwd)
    command = script if name in _SHELLS else _removal_outside(edits)
    cwd = os.path.normpath(cwd)
    return Action(command=command, edits=edits, cwd=cwd, powershell=name == "powershell")


def _removal_outside(edits: list[Edit]) -> str:
    """Deleting a file outside the repository is judged as the same command would be."""
    paths = [e.path.replace("'", "") for e in edits if e.deletes and os.path.isabs(e.path)]
    return "; ".join(f"rm '{path}'" for path in paths)


def _text(given: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    return next((clean(given[key]) for key in keys if isinstance(given.get(key), str)), None)


def _placed(path: str, repository: Repository, cwd: str) -> str:
    return repository.relative(path, cwd) or os.path.normpath(os.path.join(cwd, path))


def _file_edits(
    given: dict[str, Any], deletes: bool, repository: Repository, cwd: str
) -> Iterator[Edit]:
    by_path: dict[str, list[dict[str, Any]]] = {}
    for part in given.get("replacements") or given.get("edits") or given.get("files") or [given]:
        part = part if isinstance(part, dict) else {"path": part}
        if path := _text(part, _PATH_KEYS) or _text(given, _PATH_KEYS):
            by_path.setdefault(_placed(path, repository, cwd), []).append(part)
    for path, parts in by_path.items():
        content = _text(parts[-1], _CONTENT_KEYS)
        replacements = [
            (_text(part, _OLD_KEYS) or "", new, bool(part.get("replace_all")))
            for part in parts
            if (new := _text(part, _NEW_KEYS)) is not None
        ]
        if content is not None:
            yield Edit.between(path, present_text(repository, path), content)
        elif replacements:
            yield Edit.replacing(path, present_text(repository, path), replacements)
        else:
            yield deletion(repository, path) if deletes else Edit(path)


def _patch_edits(patch: str, repository: Repository, cwd: str) -> Iterator[Edit]:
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
        edit = Edit.replacing(path, present_text(repository, path), replacements)
        if moved_to:
            yield Edit(path, deletes=True)
        yield edit._replace(path=moved_to[-1]) if moved_to else edit


def _side(hunk: list[str], sign: str) -> str:
    return "\n".join(line[1:] for line in hunk if line[0] in (" ", sign))
