"""Splitting shell text into simple commands. Nothing is run, and any text gives a result.

Written here because a parser library takes longer to import than the pre-tool hook may run.
"""

import re

from engram_py.actions.programs import words
from engram_py.model import limits

_PLAIN = r"""[^\s'"\\`$;&|()<>]+"""
_ANSI_QUOTED = r"(?s)\$'((?:\\.|[^'\\])*+)'?"
_IN_BACKTICKS = r"(?s)`((?:\\.|[^`\\])*+)`?"
_ARITHMETIC = r"\$?\(\(((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+)\)\)"
_BLANKS_AND_COMMENT = r"(?:[^\S\n]|\\\n)*+(?:#.*)?"
_REDIRECTION = r"(?![<>]\()\d*+(&>>?|<<[<-]?|>[>|&]?|<&?)[^\S\n]*"
_DEEPEST = 20
# A longer word counts as several, since judging it takes longer.
_WORD_CHARACTERS = 100
# Markers that stand in the result where a subshell begins and ends.
ENTER, LEAVE = "(", ")"
# Stands for what a substitution prints, where that is not known.
UNKNOWN = "$()"
KEYWORDS = words("if then else elif fi while until do done esac ! { } coproc")


class Allowance:
    """The budget of words and operators left to parse, shared by a script and those inside it."""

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
        # It runs only if the command before it succeeded.
        self.needs_success = False
        # Each file written, and whether it is appended to.
        self.outputs: list[tuple[str, bool]] = []
        # Each file read through `<`.
        self.inputs: list[str] = []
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
    """Return the simple commands in order of execution: a substitution before its command."""
    parser = _Parser(text, allowance)
    parser.commands()
    return parser.found


class _Parser:
    def __init__(self, text: str, allowance: Allowance, depth: int = 0) -> None:
        self.text = text
        self.allowance = allowance
        self.at = 0
        self.depth = depth
        self.found: list[Simple] = []
        self.awaited_documents: list[tuple[str, bool, Simple]] = []

    def commands(self, *, nested: bool = False) -> None:
        current, subshells = Simple(), 0
        while self._has_more():
            if self._sees("((") and self._arithmetic():
                continue
            if redirection := self._take(_REDIRECTION):
                self._redirect(redirection[1], current)
            elif self._sees((";;", ";&")) or current.typed[:4:2] == ["case", "in"]:
                self.found.append(current)
                current = Simple()
                self._words_until(")", "esac")
            elif self._sees("(") and current.typed and current.typed[-1].endswith("="):
                self._words_until(")")
            elif separator := self._take(r"&&|\|[|&]?|[;&()\n]"):
                current = self._end_command(current, separator[0])
                if separator[0] == LEAVE and nested and not subshells:
                    return
                if separator[0] in (ENTER, LEAVE):
                    subshells = max(0, subshells + (1 if separator[0] == ENTER else -1))
                    self.found.append(Simple(separator[0]))
            else:
                self._add_word(current)
        self._end_command(current, "")

    def _sees(self, expected: str | tuple[str, ...]) -> bool:
        return self.text.startswith(expected, self.at)

    def _take(self, pattern: str) -> re.Match[str] | None:
        """Moves past the pattern, if it comes next."""
        if found := re.compile(pattern).match(self.text, self.at):
            self.at = found.end()
        return found

    def _has_more(self) -> bool:
        self._take(_BLANKS_AND_COMMENT)
        return self.at < len(self.text) and self.allowance.spend()

    def _add_word(self, command: Simple) -> None:
        word, typed = self._word()
        is_keyword = typed in KEYWORDS and not command.words
        if command.typed[:1] == ["function"]:  # this word is its name, and its body follows
            command.words, command.typed = [], []
        elif not (is_keyword or self.allowance.is_spent):
            command.words.append(word)
            command.typed.append(typed)

    def _end_command(self, command: Simple, separator: str) -> Simple:
        """Finish the command, and return the one to fill next."""
        if separator == "\n":
            self._read_documents()
        if not command.words and not command.outputs:
            return command
        self.found.append(command)
        following = Simple(piped_from=command if separator in ("|", "|&") else None)
        following.needs_success = separator == "&&"
        return following

    def _words_until(self, *ends: str) -> None:
        """Passes over a case's patterns or an array's items. Only their substitutions run."""
        while self._has_more():
            operator = self._take(r"[;&|()<>\n]")
            if (operator[0] if operator else self._word()[1]) in ends:
                return
            if operator and operator[0] == "\n":
                self._read_documents()

    def _arithmetic(self) -> bool:
        """Skip arithmetic, in which << starts no here-document. Return whether there was any."""
        if found := self._take(_ARITHMETIC):
            self._find_substitutions(found[1])
        return bool(found)

    def _find_substitutions(self, text: str) -> None:
        if ("$(" in text or "`" in text) and self.depth < _DEEPEST:
            inner = _Parser(text, self.allowance, self.depth + 1)
            inner._expanding(until="")
            self.found += inner.found

    def _redirect(self, operator: str, command: Simple) -> None:
        target, typed = self._word()
        if operator == "<<<":
            command.fed.append(target)
        elif operator.startswith("<<"):
            self.awaited_documents.append((target, typed == target, command))
        elif operator == "<":
            command.inputs.append(target)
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

    def _word(self) -> tuple[str, str]:
        """Read a word, and return its value and how it was typed."""
        start = self.at
        pieces: list[str] = []
        while (piece := self._piece()) is not None:
            is_paid_for = not pieces and len(piece) < _WORD_CHARACTERS
            if not is_paid_for and not self.allowance.spend(piece):
                break
            pieces.append(piece)
        return "".join(pieces), self.text[start : self.at]

    def _piece(self) -> str | None:
        """The next part of a word; None where the word ends."""
        if found := self._take(_PLAIN):
            return found[0]
        if self._sees(("`", "$(", "<(", ">(")):
            return self._substitution()
        if self._sees("${") and (found := self._take(r"\$\{([^}]{0,200})\}")):
            self._find_substitutions(found[1])
            return found[0]
        if self._sees("$'") and (found := self._take(_ANSI_QUOTED)):
            return re.sub(r"\\(x[0-9a-fA-F]{2}|[0-7]{3}|.)", _unescaped, found[1])
        if self._sees(('"', '$"')):
            self.at = self.text.index('"', self.at) + 1
            return self._expanding(until='"')
        if found := self._take(r"'([^']*)'?|\\\n|\\(.?)|(\$)"):
            return "".join(found.groups(""))
        return None

    def _expanding(self, until: str) -> str:
        """Text in which only substitutions and a few escapes are special."""
        pieces = []
        while self.at < len(self.text) and not (until and self._take(until)):
            if found := self._take(r'[^"\\`$]+'):
                pieces.append(found[0])
            elif not self.allowance.spend():
                break
            elif self._sees(("`", "$(")):
                pieces.append(self._substitution())
            elif found := self._take(r'\\\n|\\(["\\`$])|(.)'):
                pieces.append("".join(found.groups("")))
        return "".join(pieces)

    def _substitution(self) -> str:
        if self._sees("$((") and self._arithmetic():
            return UNKNOWN
        inner = _Parser(self.text, self.allowance, self.depth + 1)
        if self._sees("`") and (quoted := self._take(_IN_BACKTICKS)):
            inner.text = re.sub(r"\\([`$\\])", r"\1", quoted[1])
            inner.commands()
        else:
            inner.at = self.at + 2
            if self.depth < _DEEPEST:
                inner.commands(nested=True)
            self.at = inner.at
        self.found += [Simple(ENTER), *inner.found, Simple(LEAVE)]
        return _output_of(inner.found)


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
