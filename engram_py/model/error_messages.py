"""The error messages that a memory quotes, reduced to what stays the same from run to run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_py.text.lines import clip
from engram_py.text.terms import STOP_WORDS

_MOST_READ, _MOST_MESSAGES, _LONGEST_MESSAGE = 20_000, 30, 400
_LEAD_UP = 60
_FENCE = r"(?ms)^[ \t]*(?:```|~~~)+[ \t]*(\w*)[^\n]*\n(.*?)(?:^[ \t]*(?:```|~~~)|\Z)"
_OUTPUT_LANGUAGES = ("", "text", "txt", "plain", "console", "log", "output", "sh", "shell", "bash")
_QUOTATION = r"""(?mx) ``(.{4,400}?)`` | `([^`]{1,400})` | "([^"]{1,400})" | [“„]([^“”]{4,400})[”“]
    | «([^»]{4,400})» | 「([^」]{4,400})」 | ‘([^’]{4,400})’ | (?<!\w)'([^\n]{4,400}?)'(?!\w)
    | ^(?:>|[ ]{4}(?![ ]*[-*]))([^\n]{4,400})"""
_OPENINGS = (*"`\"'“„«「‘>", "    ")
_SYMPTOM = r"""(?imx) ^[-*\#\ \t]* (?:symptoms?|error(?:\ message)?) (?:\**:|\**$) \**\s*
    ( .+ (?: \n(?![-*\#]|[\w\ ]{1,20}:) .+ )* )"""
# Where the description of a symptom may end and the message begin, or the other way round.
_CLAUSE_END = r"""(?ix) [.;,:]\s | [()] | \s(?:with|says?|prints?|reports?|shows?|throws?|raises?
    |logs|gets?|when|whenever|after|during|while|because|if|unless|on|in|from|and|but)\s"""
# Words just before a quotation that say that a program printed it.
_INTRODUCTION = r"""(?ix) (?: \b(?:fail|die|crash|abort|exit|stop|end|error|panic|reject)\w*
    (?:\s\w+){0,2}\swith | \b(?:says?|said|print(?:s|ed)|report(?:s|ed)|throws|threw|rais(?:es|ed)
    |gives|gave|gets?|got|sees?|saw|hits?|logs|logged|shows|complain\w+|error|message|symptoms?
    |result|output|erreur|fehler\w*) | 报错|错误|エラー ) \W*$"""
_FAILURE = r"""(?ix) error|exception|fail|fatal|panic|n['’]t\b
    | erreur|échec|impossible|fehler|fehlgeschlagen|错误|失败|无法|エラー|失敗
    | \b(?: err|no|not|cannot|unable
    |denied|refused?|reject\w+|invalid|illegal|missing|unknown|unexpected\w*|unsupported|undefined
    |unresolved|unrecogni\w+|unavailable|unauthori\w+|forbidden|time[d ]*out|exceed\w+|exhausted
    |too|already|out\sof|deadlock|locked|mismatch\w*|conflict\w*|corrupt\w*|malformed|broken
    |abort\w*|killed|fault|overflow|violat\w+|expired|incompatible|reset\sby|duplicate|bad
    |exit(?:ed\swith)?\s(?:code|status))\b"""
_SOURCE_CODE = r"""(?x) ^(?:\$|\#|//|(?:raise|throw|return|except|catch|if|import|from|def|class
    |func|assert|at|File)\s) | ^[\w.!]+\( | \s:?=\s | [{;]$ | ^[^:]*\s--?[a-z]"""
_LABELLED = r"(?i)^\W*[\w.]*(?:error|exception|fatal|panic|err!)\b[^ (]*[: ]"
# Such as ECONNRESET, ERR_REQUIRE_ESM or SIGSEGV, which mean nothing but a failure.
_SYSTEM_ERROR = r"""(?x) \b(?: E(?:CONN|NO[A-Z]|ADDR|ACCES|PERM|PIPE|[MN]FILE|TIMEDOUT|BUSY
    |EXIST|HOST|NET|RESOLVE|INTEGRITY|BAD|XDEV|ISDIR|ROFS|AGAIN|INVAL|PROTO|AI_|RR_)[A-Z_]*
    | SIG[A-Z]{3,4} )\b"""
# Also such as TS2345, ORA-01555 or PoolTimeoutError, which a memory may name for other reasons.
_ERROR_NAME = rf"{_SYSTEM_ERROR}|\b(?:[A-Z]{{1,8}}-?\d{{4,5}}|[A-Z]\w+(?:Error|Exception))\b"
_PLACEHOLDER = r"\.{3}|…|\*|<[\w -]+>|\{\w*\}|%[sdv]|\$\w+|\b(?:N+|X+)\b"
_FOLDERS = r"(?:\b\w+:)?[\w.~@%+-]*(?:[/\\]+[\w.~@%+-]+)*[/\\]+"
_FILE_NAME = r"\b[\w-]+(?:\.[\w-]+)*\.[a-z]{1,4}\b(?![.(]\w)"
# The number of a status or an error says which one it is, and so it stays.
_NUMBER = r"""(?x) (?P<kept> (?i:\b(?:status|code|errno|error|http|signal))\W{1,2}\d{1,5}\b
    | \b[A-Z]{1,8}-?\d{3,5}\b ) | \b(?=[a-fA-F-]*\d)[\da-fA-F-]{7,}\b | \bv?\d[\w.]*
    | \b\w*\d\w*\d\w*\b | (?<=_)\d+\b"""
# What a tool or a log puts before each line, even within one wrapped message.
_GUTTER = r"\n[ \t]*(?:e {2,}|npm (?:err!|error)|remote:|[\w.-]+ +\| |#\d+ [\d.]+ |[│┃|>]+)[ \t]*"
# Words of routine failures. A message that has no others identifies nothing.
_ORDINARY = frozenset(
    """error errors err exception fatal panic warning fail fails failed failure failures failing
    passed test tests suite suites total build make makefile run running script command commands
    process program exit exited exiting status code returned non zero nonzero completed finished
    found find file files directory open read stat access cannot unable permission denied enoent
    eacces errno line column traceback most recent call last stack trace assert assertion expected
    expect received got actual equal equals tobe toequal left right true false none null nil
    undefined defined name type value key index range object attribute property properties
    reading function module named import argument arguments required missing positional invalid
    syntax unexpected token unknown option usage bash sh zsh cat ls cd npm yarn pnpm node python
    pytest go cargo git elifecycle lifecycle complete log output above see details more information
    previous due aborting aborted compile compilation connection refused timeout timed thread main
    panicked occurred during handling another something went wrong exist exists recognized internal
    external request server nonetype subscriptable callable iterable list java lang subprocess
    assertionerror typeerror valueerror keyerror indexerror nameerror attributeerror importerror
    modulenotfounderror filenotfounderror runtimeerror syntaxerror referenceerror oserror ioerror
    permissionerror calledprocesserror timeouterror notimplementederror zerodivisionerror
    runtimeexception nullpointerexception illegalargumentexception illegalstateexception
    assertionfailederror 126 127 128 130 255 404 500""".split()  # noqa: SIM905
)


class Message(NamedTuple):
    """Lower-case words, in runs between which a number, a path or a hash may stand."""

    runs: list[list[str]]

    @classmethod
    def parse(cls, stored: str) -> "Message":
        return cls([run.split() for run in stored.split("*")])

    def __str__(self) -> str:
        return "*".join(map(" ".join, self.runs))

    @property
    def words(self) -> list[str]:
        return [word for run in self.runs for word in run]

    @property
    def distinctive_words(self) -> list[str]:
        long_enough = (word for word in self.words if len(word) > 2)
        return [word for word in long_enough if word not in _ORDINARY and word not in STOP_WORDS]

    @property
    def clue(self) -> str:
        """The word by which the cache finds it."""
        return max(self.distinctive_words, key=len)


def quoted_errors(title: str, body: str) -> list[Message]:
    """Return the quoted error messages that are distinctive enough to identify one failure."""
    found: dict[str, Message] = {}
    for text in _printed(f"{title}\n\n{body[:_MOST_READ]}"):
        # Another program may pass on the same error behind a prefix of its own.
        parts = text.split(": ")
        for start in range(len(parts)):
            ending = ": ".join(parts[start:])
            message = _message(ending)
            if message and (not start or _stands_alone(message)):
                found[str(message)] = message
        if len(found) >= _MOST_MESSAGES:
            break
    return list(found.values())


def without_gutters(lower_case: str) -> str:
    return re.sub(_GUTTER, "\n", f"\n{lower_case}")


def _printed(text: str) -> Iterator[str]:
    """The quotations that read as a program's error, and not as code, a command or a name."""
    for before, quotation in _quotations(text):
        quotation = clip(quotation, _LONGEST_MESSAGE)
        if " " not in quotation and quotation.isascii():
            is_error = _names_an_error(quotation, before)
        elif re.search(_SOURCE_CODE, quotation) and not re.match(_LABELLED, quotation):
            is_error = False
        else:
            is_error = _mentions_failure(quotation) or (
                _is_introduced(before) and _is_prose(quotation)
            )
        if is_error:
            yield quotation
    yield from _symptoms(text)


def _symptoms(text: str) -> Iterator[str]:
    """The parts of a Symptom line that may be a message, though nothing marks them as one."""
    if not any(label in text.lower() for label in ("symptom", "error")):
        return
    for symptom in re.findall(_SYMPTOM, text):
        described = clip(re.sub(r"```[^`]*|`[^`]*`", ". ", symptom), _LONGEST_MESSAGE)
        yield from re.findall(_ERROR_NAME, described)
        for clause in (described, *re.split(_CLAUSE_END, described)):
            if len(clause.split()) > (2 if _mentions_failure(clause) else 4):
                yield clause


def _quotations(text: str) -> Iterator[tuple[str, str]]:
    """Yield (preceding text, quotation). Substring tests skip the slow regexes for most text."""
    if "```" in text or "~~~" in text:
        for fence in re.finditer(_FENCE, text):
            if fence[1].lower() in _OUTPUT_LANGUAGES:
                first, *others = fence[2].strip().split("\n")
                yield _lead_up(fence), first
                yield from (("", line) for line in others)
        text = re.sub(_FENCE, "\n", text)
    for paragraph in text.split("\n\n"):
        if any(opening in paragraph for opening in _OPENINGS):
            for found in re.finditer(_QUOTATION, paragraph):
                yield _lead_up(found), found[found.lastindex or 0]


def _lead_up(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - _LEAD_UP) : found.start()]


def _mentions_failure(text: str) -> bool:
    # A file or an option may be named after errors.
    prose = re.sub(r"(?<!\S)\S*(?:[/\\]\S*|\.[a-z]{1,4}\b)|\b[a-z]+(?:[-_][a-z]+)+", "", text)
    return bool(re.search(_FAILURE, prose) or re.search(_ERROR_NAME, prose))


def _is_introduced(before: str) -> bool:
    return bool(re.search(_INTRODUCTION, before))


def _names_an_error(word: str, before: str) -> bool:
    if "/" in word or not re.search(_ERROR_NAME, word):
        return False
    # A title or a paragraph that opens with an error's name is about that error.
    is_about_failure = not before.strip() or _is_introduced(before) or _mentions_failure(before)
    return is_about_failure or "symptom" in before.lower() or bool(re.match(_SYSTEM_ERROR, word))


def _is_prose(text: str) -> bool:
    """Whether it is prose and not a command, which is short, lower-case and free of stop words."""
    words = text.split()
    has_small_words = not STOP_WORDS.isdisjoint(words[1:-1])
    return has_small_words or ": " in text or not text[0].islower() or len(words) > 4


def _message(text: str) -> Message | None:
    without_paths = re.sub(rf"{_FOLDERS}[\w.~@%+-]*|{_FILE_NAME}", "*", text)
    # Where the words are ordinary, the name of the file is what the error is about.
    for wording in (without_paths, re.sub(_FOLDERS, "*", text)):
        fixed = re.sub(_NUMBER, lambda found: found["kept"] or "*", wording)
        fixed = without_gutters(re.sub(_PLACEHOLDER, "*", fixed).lower())
        message = Message([run for part in fixed.split("*") if (run := _words_in(part))])
        is_name = re.search(_ERROR_NAME, wording) or not wording.isascii()
        if message.distinctive_words and (len(message.words) > 1 or is_name):
            return message
    return None


def _words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def _stands_alone(ending: Message) -> bool:
    return len(ending.words) > 2 and len(ending.distinctive_words) > 1
