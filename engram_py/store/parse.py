"""From the bytes of a memory file to a Memory."""

import re
from typing import Any

from engram_py.model import limits
from engram_py.model.errors import EngramError, UnreadableFile
from engram_py.model.fields import FIELDS, coerce, tidy_body
from engram_py.model.finding import ERROR, WARNING, Finding
from engram_py.model.ids import DIGITS, is_id
from engram_py.model.memory import FORMAT, MEMORIES_DIR, Memory
from engram_py.store.decoding import decode
from engram_py.store.folder import personal_dir
from engram_py.store.header import Header, split_frontmatter

UNREADABLE_SUFFIX = "; the file is left out"
# Unknown keys are ignored in silence, except near misses that would lose a rule.
_MISSPELT = {
    **dict.fromkeys(("supercedes", "supersede", "superseeds"), "supersedes"),
    "trigger": "triggers",
    "path": "paths",
    "topic": "topics",
    "expire": "expires",
}


def parse_file(file_path: str, data: bytes) -> tuple[Memory | None, list[Finding]]:
    """Never raises: one bad file is named, and the rest are served."""
    try:
        return parse_memory(file_path, data)
    except UnreadableFile as error:
        return None, [unreadable(file_path, error)]


def unreadable(file_path: str, error: UnreadableFile) -> Finding:
    message = error.message + UNREADABLE_SUFFIX
    return Finding(error.code, ERROR, message, error.hint, file_path, error.line)


def parse_memory(file_path: str, data: bytes) -> tuple[Memory, list[Finding]]:
    """The memory, and whatever in it had to be guessed or ignored."""
    memory_id = id_in_name(file_path)
    if len(data) > limits.FILE_BYTES:
        raise UnreadableFile(
            "limit", "the file is over the limit of 1 MB", hint="Shorten it, or link to the detail."
        )
    text, guessed = decode(data)
    _refuse_conflict_markers(text)
    header, body = split_frontmatter(text)
    header = header or Header({}, {}, {})
    _refuse_other_format(header)
    _refuse_other_id(header, memory_id)
    values, findings = _known_fields(header, file_path)
    if not values.get("title"):
        values["title"] = _heading(body)
    if values.get("kind") == "change" and not values.get("target"):
        message, hint = "a change has no target", "Add `target: ID`."
        findings.append(Finding("bad-value", ERROR, message, hint, file_path, header.lines["kind"]))
    if guessed:
        message = "the file is not UTF-8, and was read as Windows-1252 or MacRoman"
        hint = "Save it as UTF-8."
        findings.append(Finding("encoding", WARNING, message, hint, file_path, 1))
    private = not file_path.startswith(MEMORIES_DIR + "/")
    personal = private and file_path.rpartition("/")[0] == personal_dir()
    memory = Memory(**values, id=memory_id, body=tidy_body(body), file_path=file_path)
    return memory._replace(private=private, personal=personal), findings


def id_in_name(file_path: str) -> int:
    name = file_path.rpartition("/")[2]
    if not is_id(name[:DIGITS]) or name[DIGITS : DIGITS + 1] != "_":
        raise UnreadableFile(
            "file-name",
            "the name is not <14-digit id>_<slug>.md",
            hint="Run `engram renumber FILE` to name it, or move it out of the folder.",
        )
    return int(name[:DIGITS])


def _known_fields(header: Header, file_path: str) -> tuple[dict[str, Any], list[Finding]]:
    values: dict[str, Any] = {}
    findings = []
    for key, value in header.values.items():
        name = "topics" if key == "tags" else key
        if name in _MISSPELT:
            message, hint = f"`{key}` is no field, and is ignored", f"Write `{_MISSPELT[name]}`."
            findings.append(
                Finding("misspelt", WARNING, message, hint, file_path, header.lines[key])
            )
        if not value or name == "id" or name not in FIELDS:
            continue
        try:
            coerced = _coerced(name, value, header.before_hash.get(key))
        except EngramError as error:
            message = f"{error.message}, so the field is ignored"
            line = header.lines[key]
            findings.append(Finding("bad-value", ERROR, message, error.hint, file_path, line))
            continue
        # `tags` and `topics` together add up.
        values[name] = tuple(dict.fromkeys(values[name] + coerced)) if name in values else coerced
    if "title" in header.before_hash:
        message, hint = "other readers cut this title at its #", "Put it in double quotes."
        line = header.lines["title"]
        findings.append(Finding("unquoted-title", WARNING, message, hint, file_path, line))
    return values, findings


def _coerced(name: str, value: Any, before_hash: str | None) -> Any:
    """Convert a field. ` #` starts a comment unless the value can hold it, as `Fix #12` does."""
    if not before_hash:
        return coerce(name, value)
    is_name = name == "triggers" and before_hash.startswith(("package:", "edit:"))
    if name in ("paths", "retry_when") or is_name:
        return coerce(name, before_hash)
    try:
        return coerce(name, value)
    except EngramError:
        return coerce(name, before_hash)


def _heading(body: str) -> str:
    found = re.match(r"\s*#{1,6}[ \t]+(\S.*)", body)
    if not found:
        hint = "Start the file with the lines `---`, `title: ...` and `---`."
        raise UnreadableFile("no-title", "there is no title", hint=hint)
    return " ".join(found[1].split())


def _refuse_other_format(header: Header) -> None:
    stated = header.before_hash.get("format") or header.values.get("format") or str(FORMAT)
    # Other tools use the key for words such as `markdown`; only a number is a version.
    number = re.fullmatch(r"v?(\d{1,9})(?:\.\d+)?", stated) if isinstance(stated, str) else None
    if number and int(number[1]) > FORMAT:
        raise UnreadableFile(
            "newer-format",
            f"the file is in format {stated} and this engram reads format {FORMAT}",
            hint="Upgrade engram.",
            line=header.lines["format"],
        )


def _refuse_other_id(header: Header, memory_id: int) -> None:
    stated = header.values.get("id")
    if stated and str(stated).partition(" #")[0].strip() != f"{memory_id:014d}":
        raise UnreadableFile(
            "id-mismatch",
            f"its id {str(stated)[:40]} differs from the {memory_id:014d} in its name",
            hint="Make them the same, or run `engram renumber FILE`.",
            line=header.lines["id"],
        )


def _refuse_conflict_markers(text: str) -> None:
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return
    fence = ""
    for number, line in enumerate(text.split("\n"), 1):
        # A memory may quote conflict markers in a code block.
        if line.startswith(fence or ("```", "~~~")):
            fence = "" if fence else line[:3]
        elif not fence and line[:8].rstrip() in ("<<<<<<<", ">>>>>>>"):
            raise UnreadableFile(
                "conflict-markers",
                "there are merge conflict markers",
                hint="Finish the merge in this file; to quote markers, put them in a code block.",
                line=number,
            )
