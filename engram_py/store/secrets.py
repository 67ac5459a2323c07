"""Finding credentials in text, offline.

What somebody wrote for a memory is refused only for a credential's shape. What engram copies by
itself loses little by caution, so there the mere place for a credential is enough.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from engram_py.model.errors import EngramError
from engram_py.model.finding import ERROR, Finding

_START = r"(?<![A-Za-z0-9])"
# Each entry: a description, a literal that every match holds (a quick filter), the pattern.
_SHAPES = (
    ("a GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_(?P<s>\w{30,})"),
    ("a GitHub token", ("github_pat_",), r"github_pat_(?P<s>\w{40,})"),
    ("a GitLab token", ("glpat-",), r"glpat-(?P<s>[\w-]{20,})"),
    ("an AWS access key", ("AKIA", "ASIA"), r"A[KS]IA(?P<s>[A-Z0-9]{16})\b"),
    ("an API key", ("sk-",), r"sk-(?=[\w-]{0,200}?[A-Za-z0-9]{20})(?P<s>[\w-]{32,})"),
    ("a Stripe key", ("k_live_", "k_test_"), r"[sr]k_(?:live|test)_(?P<s>[A-Za-z0-9]{20,})"),
    ("a webhook secret", ("whsec_",), r"whsec_(?P<s>[A-Za-z0-9]{24,})"),
    ("a Slack token", ("xox", "xapp-"), r"(?:xox[abeprs]|xapp)-(?P<s>\d[\w-]{18,})"),
    ("a Slack webhook", ("hooks.slack",), r"hooks\.slack\.com/services/\w+/\w+/(?P<s>\w{20,})"),
    ("a Google key", ("AIza",), r"AIza(?P<s>[\w-]{35})"),
    ("an npm token", ("npm_",), r"npm_(?P<s>[A-Za-z0-9]{36})"),
    ("a PyPI token", ("pypi-Ag",), r"pypi-Ag(?P<s>[\w-]{50,})"),
    ("a Hugging Face token", ("hf_",), r"hf_(?P<s>[A-Za-z0-9]{34,})"),
    ("a SendGrid key", ("SG.",), r"SG\.(?P<s>[\w-]{22}\.[\w-]{43})"),
    ("an Azure key", ("AccountKey=",), r"AccountKey=(?P<s>[A-Za-z0-9+/]{60,})"),
    ("a signed token (JWT)", (".eyJ",), r"eyJ[\w-]{8,500}\.eyJ[\w-]{8,4000}\.(?P<s>[\w-]{20,})"),
    (
        "a private key",
        ("PRIVATE KEY",),
        r"BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-+[\s\S]{0,200}?(?P<s>[A-Za-z0-9+/]{20,})",
    ),
)
_URL_LOGIN = (
    r"(?<=://)(?P<user>[^\s/:@]{0,100}):(?P<s>[^\s/@]{1,200})@(?=(?P<host>\S{1,100}))[\w\[]"
)
_THIS_MACHINE = (
    r"(?i)(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|host\.docker\.internal)(?!\.?[\w-])"
)
_SIMPLE_PASSWORD = r"[a-z_-]{0,20}\d{0,6}"
# Secrets recognised by their context, and not by a provider's format.
GUESSED = ("a password in a URL", "a credential", "a signed token (JWT)")
# A long random value assigned to a name such as `api_key`.
_ASSIGNED_NAMES = ("secret", "token", "password", "passwd", "api_key", "apikey", "api-key")
_ASSIGNED = (
    rf"(?P<name>(?i:{'|'.join(_ASSIGNED_NAMES)})\w{{0,30}})"
    r"[\"']?[ \t]{0,3}[:=][ \t]{0,3}[\"']?(?P<s>[A-Za-z0-9+/_-]{24,200})"
)
# Names of what grants no access: a place in a list of results, or a fact about a credential.
_HARMLESS_NAME = (
    r"(?i)(?:page|paging|pagination|next|continuation|cursor|sync|resume|idempotency)[_-]?token$"
    r"|(?:address|addr|contract|mint|token_?id|name|arn|path|fingerprint|checksum)$"
)
_WALLET_ADDRESS = r"0x[0-9A-Fa-f]{40}"
# What stands in for a secret in an example: `$TOKEN`, `<key>`, `xxxxxx`, `password`.
_PLACEHOLDER = (
    r"(?i)^[$<{%*\[.]|example|xxxxxx|redacted|changeme|placeholder|^your|^(.)\1*$"
    r"|^(?:my|db)?_?(?:pass(?:word|wd)?|pwd?|secret|token|postgres|guest)$"
)


_VALUE = r"""(?P<s>"[^"\n]*"?|'[^'\n]*'?|\S+)"""
# In "Auth: never log tokens", a sentence follows the name.
_NO_SENTENCE = r"(?!:[ \t]+[a-z']+,? [^\s=]+ \S)"
_ASSIGNING = r"""\w{0,40}["'\]]{0,2}[ \t]{0,8}%s(?::[ \t]?\w{1,12} =|[:=]+>?)[ \t]*"""
_PLACES_FOR_A_CREDENTIAL = (
    rf"(?:pass|pwd|secret){_ASSIGNING % ''}{_VALUE}",
    rf"(?:token|key|auth|credential|cookie){_ASSIGNING % _NO_SENTENCE}(?:bearer |basic )?{_VALUE}",
    r"(?:pass|secret|token|key)[\w ]{0,30}? (?:is|was) (?P<s>\S{0,40}[\d!@#]\S*)",
    rf"\bbearer {_VALUE}",
    r"(?<!\S)-p(?P<s>[^\s-]\S{3,})",
    r"(?<!\S)(?:-u|--user)[ =]?[^\s:]{1,100}:(?P<s>\S+)",
    r"://(?P<s>[^\s/@]{1,300})@",
    rf"(?:login|sshpass|redis-cli)\b[^\n]{{0,200}}? -[pa] {_VALUE}",
    rf"(?<!\S)--[\w-]{{0,30}}(?:pass|secret|token|key)[\w-]{{0,30}} {_VALUE}",
    r"PRIVATE KEY[A-Z ]{0,8}-----(?P<s>[^-]+)",
)
_TOKEN = r"(?P<s>[A-Za-z0-9+]{8,})"
_LONG_TOKEN = 24
HIDDEN = "[hidden]"


class Secret(NamedTuple):
    """A secret's type, line and fingerprint, but never its value."""

    what: str
    line: int
    fingerprint: str

    @property
    def hint(self) -> str:
        return (
            "Remove it, and revoke it if it was shared. If it is no secret, add "
            f"{self.fingerprint} to `secrets: allow:` in .agents/engram.yml."
        )

    def finding(self, file_path: str) -> Finding:
        message = f"this looks like {self.what}"
        return Finding("secret", ERROR, message, self.hint, file_path, self.line)


def find_secrets(text: str, allowed: Sequence[str] = ()) -> list[Secret]:
    """`allowed` holds fingerprints, or the harmless values themselves, or globs for them."""
    import hashlib
    from fnmatch import fnmatchcase

    secrets: dict[int, Secret] = {}
    line, counted_to = 1, 0
    for what, match in sorted(_matches(text), key=lambda found: found[1].start()):
        line, counted_to = line + text.count("\n", counted_to, match.start()), match.start()
        fingerprint = hashlib.sha256(match["s"].encode(errors="replace")).hexdigest()[:12]
        forms = (fingerprint, match["s"], match[0])
        if not any(fnmatchcase(form, entry) for entry in allowed for form in forms):
            secrets[match.end("s")] = Secret(what, line, fingerprint)
    return list(secrets.values())


def refuse_secrets(text: str, allowed: Sequence[str]) -> None:
    for secret in find_secrets(text, allowed):
        raise EngramError(
            f"not saved: the text holds what looks like {secret.what}", hint=secret.hint
        )


def may_hold_secret(text: str) -> bool:
    """Whether text may hold a secret: the stricter check, for text that engram copies itself."""
    return any(_suspect_spans(text))


def redacted(text: str) -> str:
    """Return the text with each value that `may_hold_secret` suspects replaced by HIDDEN."""
    pieces, copied_to = [], 0
    for start, end in sorted(_suspect_spans(text)):
        if start >= copied_to:
            pieces += [text[copied_to:start], HIDDEN]
        copied_to = max(copied_to, end)
    return "".join([*pieces, text[copied_to:]])


def _suspect_spans(text: str) -> Iterator[tuple[int, int]]:
    for _, match in _matches(text):
        yield match.span("s")
    for place in _PLACES_FOR_A_CREDENTIAL:
        for match in re.finditer(place, text, re.IGNORECASE):
            if not match["s"].startswith(HIDDEN):
                yield match.span("s")
    for match in re.finditer(_TOKEN, text):
        token = match["s"]
        if re.search(r"\d", token) and (len(token) >= _LONG_TOKEN or _looks_random(token)):
            yield match.span("s")


def _matches(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for what, clues, pattern in _SHAPES:
        if any(clue in text for clue in clues):
            for match in re.finditer(_START + pattern, text):
                if not re.search(_PLACEHOLDER, match["s"]):
                    yield what, match
    if "@" in text:
        for match in re.finditer(_URL_LOGIN, text):
            if not re.search(_PLACEHOLDER, match["s"]) and not _is_test_login(match):
                yield "a password in a URL", match
    lowered = text.lower()
    if any(name in lowered for name in _ASSIGNED_NAMES):
        for match in re.finditer(_ASSIGNED, text):
            if _is_credential(match):
                yield "a credential", match


def _is_test_login(login: re.Match[str]) -> bool:
    """Such as `app:app@db` or `app:dev123@localhost`."""
    if not re.fullmatch(_SIMPLE_PASSWORD, login["s"]):
        return False
    return login["s"] == login["user"] or bool(re.match(_THIS_MACHINE, login["host"]))


def _is_credential(assigned: re.Match[str]) -> bool:
    text, value = assigned.string, assigned["s"]
    # The match starts at the keyword, and the name may start earlier.
    name = text[max(0, assigned.start() - 20) : assigned.end("name")]
    is_cut_short = text.startswith(("...", "…"), assigned.end())
    if is_cut_short or re.search(_HARMLESS_NAME, name) or re.fullmatch(_WALLET_ADDRESS, value):
        return False
    return _looks_random(value) and not re.search(_PLACEHOLDER, value)


def _looks_random(value: str) -> bool:
    """Whether the value keeps switching between lower case, capitals and digits.

    Words and hex do not.
    """
    classes = [(char.islower(), char.isupper()) for char in value if char.isalnum()]
    switches = sum(one != following for one, following in pairwise(classes))
    return len(set(classes)) == 3 and switches > len(value) * 0.45
