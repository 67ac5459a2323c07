"""Splitting shell text into simple commands. Nothing is run, and any text gives a result.

Written here because a parser library takes longer to import than the pre-tool hook may run.
"""

import re

from engram_py.model import limits

_PLAIN = re.compile(r"""[^\s'"\\`$;&|()<>]+""")
_PLAIN_IN_QUOTES = r"""[^"\\`$]+"""
_BLANKS = re.compile(r"[^\S\n]*")
_REDIRECTIONS = ("&>>", "<<<", "<<-", "&>", ">>", ">|", ">&", "<<", "<&", ">", "<")
_DEEPEST = 20
# A longer word counts as several, since judging it takes longer.
_WORD_CHARACTERS = 100
# Markers that stand in the result where a subshell begins and ends.
ENTER, LEAVE = "(", ")"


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
        self.piped_from = piped_from
        # Each file written, and whether it is appended to.
        self.outputs: list[tuple[str, bool]] = []
        # Here-documents and here-strings.
        self.fed: list[str] = []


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
            if self.text.startswith("\\\n", self.at):
                self.at += 2
            elif char == "#":
                self._skip_to("\n")
            elif operator := self._redirection():
                self._redirect(operator, current)
            elif char in ";&|()\n":
                current = self._separate(current)
                if char == ")" and nested and not subshells:
                    return
                if char in "()":
                    subshells = max(0, subshells + (1 if char == "(" else -1))
                    self.found.append(Simple(char))
            else:
                word = self._word()
                is_descriptor = word.isdigit() and self.text.startswith(("<", ">"), self.at)
                if not is_descriptor and not self.allowance.is_spent:
                    current.words.append(word)
        if current.words or current.outputs:
            self.found.append(current)

    def _skip_blanks(self) -> bool:
        """Returns whether any text is left."""
        if blanks := _BLANKS.match(self.text, self.at):
            self.at = blanks.end()
        return self.at < len(self.text)

    def _separate(self, current: Simple) -> Simple:
        char = self.text[self.at]
        doubled = self.text.startswith(("&&", "||"), self.at)
        self.at += 2 if doubled or self.text.startswith("|&", self.at) else 1
        if char == "\n":
            self._read_documents()
        if not current.words and not current.outputs:
            return current
        self.found.append(current)
        return Simple(piped_from=current if char == "|" and not doubled else None)

    def _redirection(self) -> str | None:
        if self.text[self.at] not in "<>&" or self.text.startswith(("<(", ">("), self.at):
            return None
        return next((op for op in _REDIRECTIONS if self.text.startswith(op, self.at)), None)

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
            closing = re.compile(rf"(?m)^[^\S\n]*+{re.escape(delimiter)}[^\S\n]*+$\n?")
            found = closing.search(self.text, self.at)
            end, after = found.span() if found else (len(self.text), len(self.text))
            document, self.at = self.text[self.at : end].removesuffix("\n"), after
            command.fed.append(document)
            if expands and "$(" in document and self.depth < _DEEPEST:
                inner = _Parser(document, self.allowance, self.depth + 1)
                inner._expanding(until="")
                self.found += inner.found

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
            elif char == "`" or self.text.startswith(("$(", "<(", ">("), self.at):
                pieces.append(self._substitution())
            elif char in "'\"":
                self.at += 1
                pieces.append(self._skip_to("'") if char == "'" else self._expanding(until='"'))
                self.at += 1
            elif char == "\\":
                pieces.append(self.text[self.at + 1 : self.at + 2].strip("\n"))
                self.at += 2
            elif char == "$":
                self.at += 1
                pieces.append("" if self.text.startswith("'", self.at) else "$")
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
            elif char == "`" or self.text.startswith("$(", self.at):
                pieces.append(self._substitution())
            else:
                escaped = char == "\\" and self.text.startswith(('"', "\\", "$", "`"), self.at + 1)
                pieces.append(self.text[self.at + escaped])
                self.at += 1 + escaped
        return "".join(pieces)

    def _substitution(self) -> str:
        start = self.at
        in_backticks = self.text[start] == "`"
        self.at += 1 if in_backticks else 2
        if self.depth >= _DEEPEST:
            return "$()"
        self.found.append(Simple(ENTER))
        text = self._skip_to("`") if in_backticks else self.text
        inner = _Parser(text, self.allowance, self.depth + 1)
        inner.at = 0 if in_backticks else self.at
        inner.commands(nested=not in_backticks)
        self.at = self.at + 1 if in_backticks else inner.at
        self.found += [*inner.found, Simple(LEAVE)]
        return "$(mktemp)" if "mktemp" in self.text[start : start + 12] else "$()"
