"""From a host's tool call to an action that guard can judge."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from engram_py.git.repository import Repository
from engram_py.guard.facts.action import Action, Edit, clean
from engram_py.model import limits
from engram_py.model.errors import UnreadableFile
from engram_py.store.folder import read_regular_file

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
_PATCH_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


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
    edits = list(_patch_edits(script)) if "*** Begin Patch" in script else []
    if name in _EDITORS:
        edits += _file_edits(given, name == "delete", repository, cwd)
    placed = [edit._replace(path=_placed(edit.path, repository, cwd)) for edit in edits]
    command = script if name in _SHELLS else _removal_outside(placed)
    return Action(command=command, edits=placed, cwd=os.path.normpath(cwd))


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
    parts = given.get("replacements") or given.get("edits") or given.get("files") or [given]
    for part in parts:
        part = part if isinstance(part, dict) else {"path": part}
        path = _text(part, _PATH_KEYS) or _text(given, _PATH_KEYS)
        content, new = _text(part, _CONTENT_KEYS), _text(part, _NEW_KEYS)
        if path and content is not None:
            yield Edit.between(path, _present_text(path, repository, cwd), content)
        elif path and new is not None:
            yield Edit.between(path, _text(part, _OLD_KEYS) or "", new)
        elif path:
            yield Edit(path, deletes=deletes)


def _present_text(path: str, repository: Repository, cwd: str) -> str:
    """Writing a file whole adds only the lines that it lacks."""
    real = os.path.realpath(os.path.join(cwd, path))
    with suppress(UnreadableFile, OSError):
        if repository.relative(real):
            return read_regular_file(real, limits.PAYLOAD_BYTES).decode(errors="replace")
    return ""


def _patch_edits(patch: str) -> Iterator[Edit]:
    files: list[tuple[str, str, list[str]]] = []
    for line in patch.splitlines():
        if line.startswith(_PATCH_HEADERS):
            verb, _, path = line[4:].partition(": ")
            if verb == "Move to" and files:
                files[-1] = ("Delete File", *files[-1][1:])
            files.append((verb, path.strip(), []))
        elif files:
            files[-1][2].append(line)
    for verb, path, lines in files:
        old, new = ("\n".join(s[1:] for s in lines if s.startswith(sign)) for sign in "-+")
        yield Edit(path, deletes=True) if verb == "Delete File" else Edit.between(path, old, new)
