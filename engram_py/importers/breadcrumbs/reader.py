"""Going through the whole store."""

import os
import re

from engram_py.importers.breadcrumbs.records import TYPES, read_record
from engram_py.importers.breadcrumbs.shared_files import read_blocks, read_handoff
from engram_py.importers.collector import Collector
from engram_py.importers.sources import markdown_in

_DERIVED = ("generated", "index")


def is_store(folder: str) -> bool:
    def has(name: str) -> bool:
        return os.path.exists(os.path.join(folder, name))

    named = os.path.basename(folder) == ".project-memory" and os.path.isdir(folder)
    return named or (has("manifest.yml") and has("known-traps.md"))


def read_store(collector: Collector, folder: str) -> None:
    texts: dict[str, str] = {}
    wanted = [os.path.join(folder, name) for name in ("manifest.yml", "current.md")]
    collector.read_each(filter(os.path.lexists, wanted), texts.__setitem__)
    manifest, current = (texts.get(path, "") for path in wanted)
    # Under this policy git ignores the sessions.
    sessions_are_local = bool(re.search(r"(?m)^session_tracking: *[\"']?distillate", manifest))
    handoffs: dict[str, str] = {}

    def read(path: str, text: str) -> None:
        top, *below = os.path.relpath(path, folder).split(os.sep)
        if top == "private" or (top in TYPES and below):
            is_draft = below[:-1] == ["drafts"]
            local = top == "private" or is_draft or (top == "sessions" and sessions_are_local)
            read_record(collector, path, text, local=local)
        elif top in ("known-traps.md", "open-questions.md"):
            read_blocks(collector, path, text)
        elif top in ("handoff.md", "handoffs"):
            handoffs[path] = text
        elif top not in ("current.md", *_DERIVED):
            collector.skip(path, "not a record", "Import it alone, from a copy outside the store.")

    collector.read_each(markdown_in(folder), read)
    default = os.path.join(folder, "handoff.md")
    # After the sessions, so that a handoff follows the session that wrote it.
    for path, text in ({default: ""} | handoffs).items():
        read_handoff(collector, path, text, current if path == default else "")
    for name, setting in (("aliases.txt", "synonyms"), (".crumbignore", "secrets: allow")):
        if os.path.lexists(os.path.join(folder, name)):
            hint = f"Its place here is `{setting}` in .agents/engram.yml."
            collector.skip(os.path.join(folder, name), "settings are not imported", hint)
    collector.chain_handoffs()
