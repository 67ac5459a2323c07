"""What a reverted change's subject says was tried, and whether that was an attempt at all."""

import posixpath
import re
from collections.abc import Sequence

from engram_py.learn.revert_pairs import Revert
from engram_py.model.rule_places import REVERT_LABEL, UNNAMED_CHANGE
from engram_py.text.lines import clip

_WIDTH, _FEWEST_WORDS = 120, 2
_VERSION = r"v?\d+(?:\.\d+)+\S*"
# Releases, and updates of dependencies or translations.
_ROUTINE = re.compile(
    rf"""\w+\((?:deps|deps-dev|release)\) | (?:\w+(?:\(.*?\))?:\ )?(?:
      bump\b.*(?:version|{_VERSION})
    | (?:prepare\ (?:for\ )?)?(?:release|version)\W*(?:{_VERSION}|$)
    | {_VERSION}$ | (?:update|upgrade)[sd]?\ (?:\S+\ ){{1,3}}(?:from|to)\ (?:version\ )?{_VERSION}
    | (?:update|upgrade)\ (?:all\ )?(?:dependenc|deps|submodule) | new\ (?:crowdin|translations)
    )""",
    re.I | re.X,
)
# A subject made only of these does not say what was tried.
_VAGUE_TEXT = """
    a again add added adapt all an and another attempt build change changes changelog checkstyle
    ci clean cleanup code comment comments commit compilation debug error errors file files fix
    fixed fixes fixing for format formatting import imports in it last lint md merge minor more
    of previous readme refactor refactoring reformat remove removed revert small some style test
    tests the this to try typo typos up update updated wip bug bugs chore doc docs documentation
    feat hotfix improve issue made on pr refine tweak
"""
_VAGUE = frozenset(_VAGUE_TEXT.split())
# What may stand before the change itself: a ticket's number, "hotfix:", a date, an emoji's name.
_LABELS = re.compile(
    r"(?i)^(?:(?:\[?(?:issue|ticket|bug) ?#?\d+\]?|hotfix(?=:)|take \d(?=:)|#\d+|\d{8}"
    r"|:[a-z_]+:|roll(?:ed)? ?back|undo)[\s:,-]+)+"
)
# A hash or a file's name says no more than "it".
_NOT_WORDS = re.compile(r"\b[0-9a-f]{7,}\b|\S+\.[a-z]{1,4}\b`?$")
# "Use a temporary file" is meant to last.
_TEMPORARY = re.compile(
    r"""\btemporarily\b | \bfor\ (?:now|debugging)\b | \b(?:do\ not|don't)\ merge\b
    | \b(?:to\ be|will\ be)\ reverted\b | \brevert\ (?:me|later)\b
    | (?:^|[\[(])(?:temp|tmp|temporary)[:\])]
    | \b(?:temp|temporary)\ (?:disabl|enabl|skip|remov|add|turn|pin|fix|workaround|hack|change
        |debug|log)""",
    re.I | re.X,
)
_NO_LONGER_NEEDED = re.compile(
    r"(?i)\b(?:no longer (?:needed|necessary|required)|not (?:needed|necessary) any ?more"
    r"|(?:was|were) (?:only |just |meant to be |a )*temporary"
    r"|has (?:now|since) been (?:fixed|resolved))\b"
)
# "Revert to the old parser" names what came back.
_GOES_BACK = re.compile(
    r"(?i)^(?:back )?to\b|\b(?:back to|to (?:an? |the )?(?:version|previous|old))"
)
_ONLY_POINTS = re.compile(r"(?i)(?:the |some )?(?:changes?|commits?)\b")


def why_no_attempt(revert: Revert) -> str | None:
    """Return why the revert is no failed attempt, judging by messages alone; else None."""
    if _ROUTINE.match(revert.change):
        return "it only takes back a version bump or a release"
    if _TEMPORARY.search(revert.change) or _NO_LONGER_NEEDED.search(revert.reason):
        return "the change was meant to be temporary"
    if not revert.names_original and _GOES_BACK.search(revert.change):
        return "it says what came back, and not what was tried"
    is_explained = revert.reason.strip('"') not in revert.commit.subject
    if not (is_explained or (_tried(revert) and (revert.reason or revert.names_original))):
        return "it says neither what was tried nor why it was reverted"
    return None


def title_of(revert: Revert, paths: Sequence[str]) -> str:
    """Return the draft's title. If the subject is vague, the first file is named instead."""
    place = f" to {posixpath.basename(paths[0])}" if paths else ""
    tried = _tried(revert) or f"{UNNAMED_CHANGE}{place}"
    return clip(f"{REVERT_LABEL}: {tried}", _WIDTH)


def _tried(revert: Revert) -> str:
    """The subject without its labels, or nothing if it is vague."""
    change = _LABELS.sub("", revert.change)
    words = re.findall(r"[^\W\d_]+", _NOT_WORDS.sub("it", change.lower()))
    # Some scripts put no spaces between words.
    is_short = len(words) < _FEWEST_WORDS and change.isascii()
    only_points = not revert.names_original and _ONLY_POINTS.match(change)
    return "" if is_short or only_points or _VAGUE.issuperset(words) else change
