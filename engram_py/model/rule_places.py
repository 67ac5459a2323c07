"""Where projects keep rules for agents, and which hosts load each place by themselves."""

import re
from typing import NamedTuple

from engram_py.model.memory import Memory
from engram_py.text.markdown import fenced_lines

# The name of the draft source for rules files, and the prefix of a learned rule's `source_id`.
RULES_SOURCE = "rules"
REVERTS_SOURCE = "reverts"
# A learned revert's title is this label, a colon, and the subject of the change or else "a change".
REVERT_LABEL, UNNAMED_CHANGE = "Tried and reverted", "a change"
NO_REASON = "The revert gives no reason."


class Place(NamedTuple):
    # A regular expression for the path, from the folder that the rules are about.
    pattern: str
    # The hosts that load it, named as in `hosts/` if there. Empty for files meant for people.
    hosts: tuple[str, ...]
    # Whether `*.md` means the files of that folder alone.
    anchors_globs: bool = False
    private: bool = False


# A rule that is in several files is credited to the first of these.
PLACES = (
    Place(r"AGENTS?\.md", ("codex", "copilot", "cursor", "opencode", "vscode")),
    Place(r"(?:\.claude/)?CLAUDE\.md", ("claude", "copilot")),
    Place(r"(?:\.gemini/)?GEMINI\.md", ("gemini",)),
    Place(r"\.claude/rules/.+\.md", ("claude",), anchors_globs=True),
    Place(r"\.cursor/rules(?:/.+\.mdc?|\.mdc)?|\.cursorrules", ("cursor",)),
    Place(r"\.github/copilot-instructions\.md", ("copilot", "vscode")),
    Place(r"\.github/instructions/.+\.instructions\.md", ("copilot", "vscode")),
    Place(r"\.(?:windsurf|devin)/rules/.+\.md|\.windsurfrules", ("windsurf",)),
    Place(r"\.clinerules(?:/(?!workflows/).+\.(?:md|txt))?", ("cline",)),
    Place(r"\.kiro/steering/.+\.md", ("kiro",)),
    Place(r"(?:\.github/|docs?/)?(?i:CONTRIBUTING(?:\.(?:md|markdown|rst|txt))?)", ()),
    Place(r"CLAUDE\.local\.md", ("claude",), private=True),
    Place(r"AGENTS\.override\.md", ("codex",), private=True),
)


def place_of(path: str) -> tuple[Place, str] | None:
    """Return a rules file's Place and the folder that its rules cover ('' for the root)."""
    for place in PLACES:
        if found := re.fullmatch(rf"(?:(.*?)/)??(?:{place.pattern})", path):
            return place, found[1] or ""
    return None


def imported_paths(text: str) -> list[str]:
    """What `@path` brings into a rules file. Inside code or a comment it is only text."""
    prose = "\n".join(line for line, is_fenced in fenced_lines(text) if not is_fenced)
    prose = re.sub(r"(?s)<!--.*?(?:-->|\Z)|`[^`\n]*`", " ", prose)
    return [path.rstrip(".") for path in re.findall(r"(?<!\S)@([\w./-]+)", prose)]


def is_learned_revert(memory: Memory) -> bool:
    return memory.source_id.startswith(f"{REVERTS_SOURCE}-")


def is_learned_rule(memory: Memory) -> bool:
    return bool(memory.source) and memory.source_id.startswith(f"{RULES_SOURCE}-")


def is_unexplained_revert(memory: Memory) -> bool:
    """Whether it is a learned revert with no reason, or one that an agent judged not to last."""
    is_unexplained = memory.body.startswith(NO_REASON) or memory.confidence == "unverified"
    return is_learned_revert(memory) and is_unexplained and not (memory.pin or memory.triggers)


def is_on_request(path: str, text: str) -> bool:
    """Whether its host reads this rules file only when asked to."""
    header = found[0] if (found := re.match(r"(?s)\s*+---.*?\n---", text)) else ""

    def says(field: str) -> bool:
        return bool(re.search(rf"(?im)^{field}", header))

    if re.search(r"(?:^|/)\.cursor/rules/", path):
        has_globs = says(r"""globs:(?:[ \t"'\[]*+[^\s"'\]]|\s*+- )""")
        return not path.endswith(".mdc") or not (has_globs or says("alwaysApply: *true"))
    if path.endswith(".instructions.md"):
        return not says("applyTo:")
    return says("(?:trigger|inclusion): *[\"']?manual")
