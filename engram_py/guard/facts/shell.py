"""Splitting shell text into simple commands. Nothing is run, and any text gives a result.

Written here because a parser library takes longer to import than the pre-tool hook may run.
"""

import re

from engram_py.guard.facts.programs import words
from engram_py.model import limits

_PLAIN = re.compile(r"""[^\s'"\\`$;&|()<>]+""")
_PLAIN_IN_QUOTES = r"""[^"\\`$]+"""
_ANSI_QUOTED = r"(?s)\$'((?:\\.|[^'\\])*+)'?"
_IN_BACKTICKS = r"(?s)`((?:\\.|[^`\\])*+)`?"
_ARITHMETIC = r"\$?\(\(((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+)\)\)"
_BLANKS = re.compile(r"[^\S\n]*")
_REDIRECTIONS = ("&>>", "<<<", "<<-", "&>", ">>", ">|", ">&", "<<", "<&", ">", "<")
_DEEPEST = 20
# A longer word counts as several, since judging it takes longer.
_WORD_CHARACTERS = 100
# Markers that stand in the result where a subshell begins and ends.
ENTER, LEAVE = "(", ")"
# Stands for what a substitution prints, where that is not known.
UNKNOWN = "$()"
KEYWORDS = words("if then else elif fi while until do done esac ! { } coproc")


class Allowance:
    """The words and operators still to be read, shared by a script and those inside it."""

    def __init__(self) -> None:
        self._left = limits.SCRIPT_WORDS

    def spend(self, text: str = "") -> bool:
        self._left -= 1 + len(text) // _WORD_CHARACTERS
        return not self.is_spent

    @property
    def is_spent(self) -> bool:
        return self._left < 0


class Simple:
    def __init__(self, *words: str, piped_from: "Simple | None" = None) -> None:
        self.words = list(words)
        # The same words with their quotes and escapes.
        self.typed: list[str] = []
        self.piped_from = piped_from
        # Each file written, and whether it is appended to.
        self.outputs: list[tuple[str, bool]] = []
        # Here-documents and here-strings.
        self.fed: list[str] = []

    def printed(self) -> list[str]:
        """The text that it passes down a pipe, where we can see it."""
        if self.words[:1] in (["echo"], ["printf"]):
            return [echoed(self.words[1:])]
        return self.fed


def echoed(arguments: list[str]) -> str:
    return " ".join(word for word in arguments if word not in ("-e", "-n")).replace("\\n", "\n")


def parse(text: str, allowance: Allowance) -> list[Simple]:
    """In order of execution: a substitution comes before the command that holds it."""
    parser = _Parser(text, allowance)
    parser.commands(nested=False)
    return parser.found


class _Parser:
    def __init__(self, text: str, allowance: Allowance, depth: int = 0) -> None:
        self.text = text
        self.allowance = allowance
        self.at = 0
        self.depth = depth
        self.found: list[Simple] = []
        self.awaited_documents: list[tuple[str, bool, Simple]] = []

    def commands(self, *, nested: bool) -> None:
        current, subshells = Simple(), 0
        while self._skip_blanks() and self.allowance.spend():
            char = self.text[self.at]
            if self._sees("\\\n"):
                self.at += 2
            elif char == "#":
                self._skip_to("\n")
            elif self._sees("((") and self._arithmetic():
                continue
            elif operator := self._redirection():
                self._redirect(operator, current)
            elif self._sees((";;", ";&")) or _opens_case(current):
                self.found.append(current)
                current = Simple()
                self._words_until(")", "esac")
            elif char == "(" and current.typed and current.typed[-1].endswith("="):
                self._words_until(")")
            elif char in ";&|()\n":
                current = self._separate(current)
                if char == ")" and nested and not subshells:
                    return
                if char in "()":
                    subshells = max(0, subshells + (1 if char == "(" else -1))
                    self.found.append(Simple(char))
            else:
                self._add_word(current)
        if current.words or current.outputs:
            self.found.append(current)

    def _sees(self, expected: str | tuple[str, ...]) -> bool:
        return self.text.startswith(expected, self.at)

    def _add_word(self, command: Simple) -> None:
        start = self.at
        word = self._word()
        typed = self.text[start : self.at]
        is_descriptor = typed.isdigit() and self._sees(("<", ">"))
        is_keyword = typed in KEYWORDS and not command.words
        if command.typed[:1] == ["function"]:  # this word is its name, and its body follows
            command.words, command.typed = [], []
        elif not (is_descriptor or is_keyword or self.allowance.is_spent):
            command.words.append(word)
            command.typed.append(typed)

    def _words_until(self, *ends: str) -> None:
        """Passes over a case's patterns or an array's items. Only their substitutions run."""
        while self._skip_blanks() and self.allowance.spend():
            start = self.at
            if self._sees("#"):
                self._skip_to("\n")
            else:
                self._word()
            self.at = max(self.at, start + 1)
            passed = self.text[start : self.at]
            if passed in ends:
                return
            if passed == "\n":
                self._read_documents()

    def _arithmetic(self) -> bool:
        """Passes over a sum, in which << starts no document. Returns whether there was one."""
        found = re.compile(_ARITHMETIC).match(self.text, self.at)
        if found:
            self.at = found.end()
            self._find_substitutions(found[1])
        return bool(found)

    def _find_substitutions(self, text: str) -> None:
        if ("$(" in text or "`" in text) and self.depth < _DEEPEST:
            inner = _Parser(text, self.allowance, self.depth + 1)
            inner._expanding(until="")
            self.found += inner.found

    def _skip_blanks(self) -> bool:
        """Returns whether any text is left."""
        if blanks := _BLANKS.match(self.text, self.at):
            self.at = blanks.end()
        return self.at < len(self.text)

    def _separate(self, current: Simple) -> Simple:
        char = self.text[self.at]
        doubled = self._sees(("&&", "||"))
        self.at += 2 if doubled or self._sees("|&") else 1
        if char == "\n":
            self._read_documents()
        if not current.words and not current.outputs:
            return current
        self.found.append(current)
        return Simple(piped_from=current if char == "|" and not doubled else None)

    def _redirection(self) -> str | None:
        if self.text[self.at] not in "<>&" or self._sees(("<(", ">(")):
            return None
        return next((op for op in _REDIRECTIONS if self._sees(op)), None)

    def _redirect(self, operator: str, command: Simple) -> None:
        self.at += len(operator)
        self._skip_blanks()
        start = self.at
        target = self._word()
        if operator == "<<<":
            command.fed.append(target)
        elif operator.startswith("<<"):
            self.awaited_documents.append((target, self.text[start : self.at] == target, command))
        elif ">" in operator and target and not (operator == ">&" and len(target) == 1):
            command.outputs.append((target, operator.endswith(">>")))

    def _read_documents(self) -> None:
        awaited, self.awaited_documents = self.awaited_documents, []
        for delimiter, expands, command in awaited:
            line = re.escape(delimiter) + r"(?:[^\S\n]*+$\n?|(?=\)))"
            # An indented delimiter ends the document only if no proper one does.
            found = re.compile(rf"(?m)^\t*+{line}").search(self.text, self.at)
            found = found or re.compile(rf"(?m)^[^\S\n]*+{line}").search(self.text, self.at)
            end, after = found.span() if found else (len(self.text), len(self.text))
            document, self.at = self.text[self.at : end].removesuffix("\n"), after
            command.fed.append(document)
            if expands:
                self._find_substitutions(document)

    def _skip_to(self, char: str) -> str:
        start, end = self.at, self.text.find(char, self.at)
        self.at = len(self.text) if end < 0 else end
        return self.text[start : self.at]

    def _word(self) -> str:
        pieces: list[str] = []
        while self.at < len(self.text):
            char = self.text[self.at]
            if plain := _PLAIN.match(self.text, self.at):
                pieces.append(plain[0])
                self.at = plain.end()
            elif char == "`" or self._sees(("$(", "<(", ">(")):
                pieces.append(self._substitution())
            elif self._sees("${") and (end := self.text.find("}", self.at, self.at + 200)) > 0:
                pieces.append(self.text[self.at : end + 1])
                self._find_substitutions(pieces[-1][2:-1])
                self.at = end + 1
            elif self._sees("$'") and (
                quoted := re.compile(_ANSI_QUOTED).match(self.text, self.at)
            ):
                pieces.append(re.sub(r"\\(x[0-9a-fA-F]{2}|[0-7]{3}|.)", _unescaped, quoted[1]))
                self.at = quoted.end()
            elif char in "'\"":
                self.at += 1
                pieces.append(self._skip_to("'") if char == "'" else self._expanding(until='"'))
                self.at += 1
            elif char == "\\":
                pieces.append(self.text[self.at + 1 : self.at + 2].strip("\n"))
                self.at += 2
            elif char == "$":
                self.at += 1
                pieces.append("" if self._sees('"') else "$")
            else:
                break
            # A plain, short word has been paid for already.
            is_extra = len(pieces) > 1 or len(pieces[0]) >= _WORD_CHARACTERS
            if is_extra and not self.allowance.spend(pieces[-1]):
                pieces.pop()
                break
        return "".join(pieces)

    def _expanding(self, until: str) -> str:
        """Text in which only substitutions and a few escapes are special."""
        pieces, plain_run = [], re.compile(_PLAIN_IN_QUOTES)
        while self.at < len(self.text) and (char := self.text[self.at]) != until:
            if plain := plain_run.match(self.text, self.at):
                pieces.append(plain[0])
                self.at = plain.end()
            elif not self.allowance.spend():
                break
            elif char == "`" or self._sees("$("):
                pieces.append(self._substitution())
            elif self._sees("\\\n"):
                self.at += 2
            else:
                escaped = char == "\\" and self.text.startswith(('"', "\\", "$", "`"), self.at + 1)
                pieces.append(self.text[self.at + escaped])
                self.at += 1 + escaped
        return "".join(pieces)

    def _substitution(self) -> str:
        if self._sees("$((") and self._arithmetic():
            return UNKNOWN
        inner = _Parser(self.text, self.allowance, self.depth + 1)
        if self._sees("`") and (quoted := re.compile(_IN_BACKTICKS).match(self.text, self.at)):
            self.at = quoted.end()
            inner.text = re.sub(r"\\([`$\\])", r"\1", quoted[1])
            inner.commands(nested=False)
        elif self.depth < _DEEPEST:
            inner.at = self.at + 2
            inner.commands(nested=True)
            self.at = inner.at
        else:
            self.at += 2
        self.found += [Simple(ENTER), *inner.found, Simple(LEAVE)]
        return _output_of(inner.found)


def _opens_case(command: Simple) -> bool:
    return len(command.typed) == 3 and command.typed[::2] == ["case", "in"]


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) == 1:
        return {"n": "\n", "t": "\t", "'": "'", '"': '"', "\\": "\\"}.get(code, escape[0])
    number = int(code[1:], 16) if code[0] == "x" else int(code, 8)
    return chr(number or ord(" "))  # no path may hold a null


def _output_of(commands: list[Simple]) -> str:
    if not commands or not commands[-1].words or commands[-1].piped_from:
        return UNKNOWN
    program = commands[-1].words[0]
    if program in ("cat", "echo", "printf"):
        return "\n".join(commands[-1].printed()) or UNKNOWN
    return {"mktemp": "$(mktemp)", "pwd": "${PWD}"}.get(program, UNKNOWN)
