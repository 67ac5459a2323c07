"""Words as guard compares them: stemmed, with identifiers split, and the commonest played down."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from engram_py.guard.facts.programs import words
from engram_py.model.terms import STOP_WORDS, bigrams, camel_parts, unspaced_runs

_WORD = re.compile(r"[^\W_]+")
# An annotation or a call. A method is left out: any object may have its name.
_PLAIN_NAME = r"(?<=@)\w{4,80}|(?<!\w)(?<!\w\.)\w{3,80}(?=\()"
_SETTING = r"\b[A-Z]{4,80}(?==)"
_DEFINING = ("def", "fn", "func", "fun", "function", "class", "record")
_PUNCTUATION = "\"'`,;:!?()[]{}<>*=|&$@#\\"
_SPACED = str.maketrans(_PUNCTUATION, " " * len(_PUNCTUATION))
_SUFFIXES = (
    "ization",
    "isation",
    "ation",
    "ating",
    "ated",
    "ate",
    "ment",
    "ing",
    "ion",
    "ed",
    "ly",
)
REMOVING = words("remove removing uninstall delete deleting drop dropping strip ditch")
# Everyday abbreviations and near-synonyms of software work.
_SAME = {
    **dict.fromkeys(("prod", "prd"), "production"),
    **dict.fromkeys(("db", "datastore"), "database"),
    **dict.fromkeys(("remove", "erase", "purge", "wipe", "rm"), "delete"),
    **dict.fromkeys(("bump", "upgrading"), "upgrade"),
    **dict.fromkeys(("authentication", "authenticate", "authn"), "auth"),
    **dict.fromkeys(("configuration", "conf", "cfg"), "config"),
    **dict.fromkeys(("dep", "deps"), "dependency"),
    **dict.fromkeys(("postgresql", "pg", "psql"), "postgres"),
    "logger": "log",
    "k8s": "kubernetes",
    "env": "environment",
    "repo": "repository",
    "conn": "connection",
    "msg": "message",
    "js": "javascript",
}
# Too common in any project's talk or code to mean much alone. Searched as a string, since
# building a set of stems would cost every run of the hook.
_EVERYDAY = """
add adopt again against ago allow already always another anything app apply around ask async avoid
await away back bad base become better big bool break bring build call case change check class code
com come common const current data day def default different disable done down each easy either
else enable end enough error even ever every everything example extra fail false far fast few field
file find fine first fix fn found func function get give go good got handle help here high hold
http https id import include instead int introduce issue item json keep key kind know large last
later leave less let lib like line list little live load local long look lot low made main make
many match may mean method minute module month more most move much must name need never new next
nil nobody none nothing now null number object off often old once one only open option org other
override own page part pass per place plain private problem project pub public put py rather rb
read real reason result return right rs run same say second see self send service set sh show side
simple since single small something spec src start state static stay step still stop str string
support switch system take team tell test text thing three through time today toml try ts tsx turn
two type under until update use user val value var version via void want way week well whole within
without work write wrong www yaml year yes yet yml
"""
_EVERYDAY = f" {' '.join(_EVERYDAY.split())} "


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Of a lower-case word. Lighter than Porter's, so that unlike words stay apart."""
    word = _SAME.get(word, word)
    if word.endswith(("ies", "ied")) and len(word) > 4:
        word = word[:-3] + "y"
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > 3:
        word = _SAME.get(word[:-1], word[:-1])
    if word.endswith(_SUFFIXES):
        for suffix in _SUFFIXES:
            if word.endswith(suffix) and len(word) - len(suffix) >= (
                3 if suffix in ("ed", "ing") else 4
            ):
                word = word[: -len(suffix)]
                word = word[:-1] if word[-1] == word[-2] and word[-1] not in "lsd" else word
                break
    return word[:-1] if word.endswith("e") and len(word) > 3 else word


@lru_cache(maxsize=8192)
def is_everyday(word: str) -> bool:
    root = stem(word)
    forms = (word, root, root + "e", root + "ate", word.removesuffix("s"))
    return (word.isdigit() and len(word) < 3) or any(f" {form} " in _EVERYDAY for form in forms)


def needles_for(said: Iterable[str]) -> set[str]:
    """Short strings, one of which is in any text that has a word with the stem of one of these."""
    roots = set(map(stem, said))
    others = {word for word, same in _SAME.items() if stem(same) in roots}
    return {root.removesuffix("y")[:5] for root in roots} | others


def split_words(text: str) -> list[str]:
    """Lower-case words in order, without stop words; identifiers give their parts."""
    if text.islower() and text.isascii():
        return [word for word in _WORD.findall(text) if len(word) > 1 and word not in STOP_WORDS]
    found: list[str] = []
    for run in unspaced_runs(text):
        found += bigrams(run)
        text = text.replace(run, " ")
    for word in _WORD.findall(text):
        parts = [] if word.islower() or word.istitle() else camel_parts(word)
        found += [part.lower() for part in parts] or [word.lower()]
    return [word for word in found if len(word) > 1 and word not in STOP_WORDS]


def identifiers(text: str) -> dict[str, str]:
    """Tokens that look like code and not like prose, by a key that ignores naming style."""
    found = {}
    for called in re.findall(_PLAIN_NAME, text) if "(" in text or "@" in text else ():
        # A word that the code takes as a new name says nothing of what it uses.
        is_word = called.isalpha() and called[1:].islower()
        is_defined = is_word and any(f"{keyword} {called}(" in text for keyword in _DEFINING)
        if not is_everyday(called.lower()) and not is_defined:
            found[identifier_key(called)] = called
    for setting in re.findall(_SETTING, text) if "=" in text else ():
        found[identifier_key(setting)] = setting
    for token in text.replace("::", ".").translate(_SPACED).split():
        if token.isalpha() and (token.islower() or token.istitle()):
            continue
        token = token.rstrip("./")
        pieces = token.split(".")
        dotted = [f"{a}.{b}" for a, b in pairwise(pieces)]
        for candidate in (token, *dotted, *pieces, *token.split("/")):
            is_member = candidate.isupper() and candidate in pieces[1:]  # as of an enum
            if 5 <= len(candidate) <= 80 and (is_member or _looks_like_code(candidate)):
                found[identifier_key(candidate)] = candidate
    return found


def identifier_key(token: str) -> str:
    return token.lower().replace("_", "").replace("-", "")


def _looks_like_code(token: str) -> bool:
    if token.startswith("-") or "_" in token.strip("_") or camel_parts(token):
        return True
    if token.isalnum() and token[:2].isalpha() and token[-1].isdigit():  # such as int64
        return True
    if "." in token.strip("."):
        return token.count(".") > 2 or min(map(len, token.split("."))) > 1
    return "-" in token.strip("-") and token.islower()
