"""Telling what an unknown tool does, such as an MCP server's, from its arguments."""

from typing import Any

from engram_py.hosts.base import DELETE, EDIT, SHELL, ToolCall, renamed

# By a key in lower case and without its underscores. Any other that ends in "path" is a path.
_ARGUMENTS = {
    **dict.fromkeys(("command", "cmd", "commandline"), "command"),
    **dict.fromkeys(("cwd", "workdir", "workingdirectory", "workspacefolder"), "folder"),
    **dict.fromkeys(("file", "filename", "targetfile", "targetnotebook", "pathinproject"), "path"),
    **dict.fromkeys(("oldstring", "oldstr", "oldtext", "needle", "search"), "old"),
    **dict.fromkeys(("newstring", "newstr", "newtext", "newcode", "repl", "replace"), "new"),
    **dict.fromkeys(("content", "contents", "text", "filetext", "body"), "content"),
    **dict.fromkeys(("edits", "replacements", "files"), "parts"),
    "replaceall": "everywhere",
}
_PATCH = "*** Begin Patch"


def other_tool_call(name: str, given: dict[str, Any]) -> ToolCall:
    name = name.lower()
    # engram's own tools take commands and lines in order to judge them.
    if "engram" in name or name.endswith("guard") or given.get("dryRun") is True:
        return ToolCall("", {})
    if isinstance(given.get("task"), dict):
        given = given | given["task"]
    for value in given.values():
        if isinstance(value, str) and value.lstrip().startswith(_PATCH):
            return ToolCall(EDIT, {"command": value})
    if "source" in given and "destination" in given:
        paths = (
            [given["destination"]] if "copy" in name else [given["source"], given["destination"]]
        )
        return ToolCall(EDIT, {"parts": [{"path": path} for path in paths]})
    arguments = renamed(given, _names_for(given))
    if any("path" in arguments | part and _writes(part) for part in _parts(arguments)):
        return ToolCall(EDIT, arguments | {"command": ""})
    if "path" in arguments and ("delete" in name or "remove" in name):
        return ToolCall(DELETE, {"path": arguments["path"]})
    if isinstance(command := arguments.get("command"), str) and isinstance(given.get("args"), list):
        import shlex

        arguments["command"] = f"{command} {shlex.join(map(str, given['args']))}"
    return ToolCall(SHELL if command else "", arguments)


def _parts(arguments: dict[str, Any]) -> list[dict[str, Any]]:
    parts = arguments.get("parts")
    return parts if isinstance(parts, list) else [arguments]


def _writes(part: dict[str, Any]) -> bool:
    return "content" in part or "new" in part


def _names_for(given: dict[str, Any]) -> dict[str, str]:
    """Our name for each key that we know, in the arguments and in their lists of edits."""
    items = [item for value in given.values() if isinstance(value, list) for item in value]
    names = {}
    for key in (key for one in (given, *items) if isinstance(one, dict) for key in one):
        plain = key.lower().replace("_", "")
        if ours := _ARGUMENTS.get(plain, "path" if plain.endswith("path") else ""):
            names[key] = ours
    return names
