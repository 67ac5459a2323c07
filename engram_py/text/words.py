"""Words as guard compares them: stemmed, with identifiers split, and the commonest played down."""

import re
from functools import lru_cache

from engram_py.text.terms import STOP_WORDS, bigrams, camel_parts, unspaced_runs

_WORD = re.compile(r"[^\W_]+")
_TOKEN = r"""-{0,2}\w+(?:-\w+)*|[^\w\s"'`]"""
_LONG_SUFFIXES = ("ization", "isation", "ation", "ating", "ated", "ate", "ment", "ion", "ly")
_SUFFIXES = (*_LONG_SUFFIXES, "ing", "ed")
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
EVERYDAY = f" {' '.join(_EVERYDAY.split())} "


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Stem a lower-case word. Lighter than Porter's stemmer, so that unlike words stay apart."""
    word = _SAME.get(word, word)
    if word.endswith(("ies", "ied")) and len(word) > 4:
        word = word[:-3] + "y"
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > 3:
        word = _SAME.get(word[:-1], word[:-1])
    for suffix in _SUFFIXES if word.endswith(_SUFFIXES) else ():
        shortest_root = 4 if suffix in _LONG_SUFFIXES else 3
        if word.endswith(suffix) and len(word) - len(suffix) >= shortest_root:
            word = word.removesuffix(suffix)
            is_doubled = word[-1] == word[-2] and word[-1] not in "lsd"
            word = word[:-1] if is_doubled else word
            break
    return word[:-1] if word.endswith("e") and len(word) > 3 else word


@lru_cache(maxsize=8192)
def is_everyday(word: str) -> bool:
    root = stem(word)
    forms = (word, root, root + "e", root + "ate", word.removesuffix("s"))
    return (word.isdigit() and len(word) < 3) or any(f" {form} " in EVERYDAY for form in forms)


def split_words(text: str) -> list[str]:
    """Lower-case words in order, without stop words; identifiers give their parts."""
    if text.islower() and text.isascii():
        return [word for word in _WORD.findall(text) if len(word) > 1 and word not in STOP_WORDS]
    found: list[str] = []
    for run in unspaced_runs(text):
        found += bigrams(run)
        text = text.replace(run, " ")
    for word in _WORD.findall(text):
        if word.islower() or word.istitle():
            found.append(word.lower())
        else:
            found += [part.lower() for part in camel_parts(word) or [word]]
    return [word for word in found if len(word) > 1 and word not in STOP_WORDS]


def content_stems(text: str) -> list[str]:
    return [stem(word) for word in split_words(text) if not is_everyday(word)]


def tokens(text: str) -> list[str]:
    """Names and punctuation. A name of several parts is the same in any naming style."""
    return [t if t.isalpha() and t[1:].islower() else name_key(t) for t in re.findall(_TOKEN, text)]


def spelling(text: str) -> str:
    """Join the tokens with spaces, so that a substring test matches whole names in order."""
    return f" {' '.join(tokens(text))} "


def name_key(name: str) -> str:
    """Normalize case, `_` and `-` in a name. An option keeps its leading dashes."""
    return name[:2].lower() + name[2:].lower().replace("_", "").replace("-", "")


def looks_like_code(token: str) -> bool:
    if len(token) < 4:
        return False
    if token[0] in "-@" or "_" in token or camel_parts(token) or not set("([=").isdisjoint(token):
        return True
    if token[0].isalpha() and any(map(str.isdigit, token)):  # such as int64
        return True
    parts = token.replace("::", ".").strip(".").split(".")
    return (len(parts) > 1 and min(map(len, parts)) > 1) or token.count("/") > 1
