"""Evidence from where an action happens, and from what sort of action and memory they are."""

from collections.abc import Iterator

from engram_py.guard.evidence.intent import COMMENT, LOOKS, PROSE, TEST, Intent
from engram_py.guard.evidence.profile import Profile
from engram_py.guard.evidence.rarity import Rarity
from engram_py.guard.evidence.sides import PRESCRIBED, has_failed
from engram_py.guard.evidence.source import Evidence
from engram_py.model.entry import Entry
from engram_py.model.paths import bare_path, concerns, is_left_out
from engram_py.model.rule_places import is_learned_rule
from engram_py.model.triggers import PROPOSAL

_OFF_LIMITS = (
    *(" is generated", " are generated", "regenerat", "overwritten", "by hand", "vendored"),
    *("never edit", "not edit", "n't edit", "not be edited", "never edited", "off limits"),
    *("not touch", "never touch", "n't touch", "never modif", "not modif", "hand-edit"),
    *(
        f" {made} from "
        for made in ("rebuilt", "built", "produced", "exported", "pulled", "synced")
    ),
)
_ABOUT = {
    TEST: ("test", "junit", "assert", "fixture", "mock", " spec"),
    COMMENT: ("comment", "docstring", "javadoc", "todo", "`#", "`//", "`/*"),
    PROSE: (" doc", "readme", "markdown", "changelog", "translation"),
}


def applies(intent: Intent, entry: Entry) -> bool:
    """Comments and docs talk about anything, so only a memory about them applies there."""
    if not intent.edit:
        return True
    if is_left_out(entry.memory.paths, intent.edit.path):
        return False
    # A learned rule's paths are those of a whole file of rules, and what it bans outright was
    # tested as a trigger. Its other words would meet most edits in that folder.
    if is_learned_rule(entry.memory) and not entry.memory.against and entry.status != "frozen":
        return False
    return intent.medium not in (COMMENT, PROSE) or _is_about_medium(intent, entry)


def circumstances(intent: Intent, profile: Profile, rarity: Rarity) -> Iterator[Evidence]:
    entry, memory = profile.entry, profile.entry.memory
    yield Evidence("start")
    if intent.medium == TEST and not _is_about_medium(intent, entry):
        yield Evidence("about tests")
    if intent.form == PROPOSAL and intent.medium in (PROSE, LOOKS):
        yield Evidence("about docs or looks")
    yield Evidence("amid code", rarity.amid_code)
    yield Evidence("failed before", has_failed(memory, entry.status))
    yield Evidence("frozen", entry.status == "frozen")


def by_path(intent: Intent, profile: Profile) -> str:
    """The changed file, if it is reason enough to read the memory."""
    entry, memory = profile.entry, profile.entry.memory
    if not intent.edit or intent.medium == COMMENT or not concerns(memory.paths, intent.edit.path):
        return ""
    is_frozen = entry.status == "frozen"
    # A memory with rules has said what goes against it.
    if (memory.guard_triggers or memory.against) and not is_frozen:
        return ""
    if not is_frozen and _prescribes_file(profile, intent.edit.path):
        return ""
    is_rule = is_frozen or entry.kind in ("trap", "constraint")
    text = f"{memory.title} {memory.body[:1000]}".lower()
    if (is_rule or entry.kind == "decision") and any(cue in text for cue in _OFF_LIMITS):
        return intent.edit.path
    # A rule on a page of prose says how to write it, which is a note.
    is_code = intent.medium != PROSE or is_frozen
    changes = intent.lines or intent.edit.removed or intent.edit.added is None
    return (
        intent.edit.path if is_rule and is_code and changes and _names_file(intent, entry) else ""
    )


def _is_about_medium(intent: Intent, entry: Entry) -> bool:
    memory = entry.memory
    if intent.medium != COMMENT and any(concerns(memory.paths, path) for path in intent.paths):
        return True
    said = f" {memory.title} {' '.join(memory.topics)}".lower()
    return any(cue in said for cue in _ABOUT[intent.medium])


def _prescribes_file(profile: Profile, path: str) -> bool:
    """A memory that puts a place off limits often names the file there to edit instead."""
    named = (literal.written for literal in profile.literals if literal.side == PRESCRIBED)
    return any(f"/{path}".endswith(f"/{name}") for name in named)


def _names_file(intent: Intent, entry: Entry) -> bool:
    return any(bare_path(place) in intent.paths for place in entry.memory.places)
