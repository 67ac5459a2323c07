"""Exceptions to a rule: a comment for a line, and a trailer for a commit. Each gives its reason."""

import re
from collections.abc import Iterator

from engram_py.actions.action import Edit
from engram_py.guard.rules.firing import MARK, Allowance
from engram_py.guard.rules.source import Source

_COMMENT = rf"{MARK} +#?(\d{{14}}) *:(.*)"
_COMMENT_END = r"\*/|-->|[#%]\}|%>|\"\"\""
_TRAILER = rf"(?im)(?:^|[ \"'=]){MARK} *[:=] *#?(\d{{14}}):? +([^\n]*\w[^\n]*)"


def allowances_on(source: Source, line: int) -> Iterator[Allowance]:
    """Yield the exceptions in a comment on this line, which counts from 0."""
    text = source.lines[line]
    for mark in re.finditer(MARK, text) if MARK in text else ():
        found = re.match(_COMMENT, text[mark.start() : mark.start() + 500])
        reason = re.split(f"{_COMMENT_END}|{MARK}", found[2])[0].strip() if found else ""
        if not found or not re.search(r"\w", reason):
            continue
        # In a language without a lexer, assume that the mark is in a comment.
        if source.is_in("comments", line, mark.start()) or not source.lexer:
            yield Allowance(int(found[1]), reason, source.path, line + 1)


def allowances_added(edit: Edit) -> Iterator[Allowance]:
    if MARK not in (edit.after or ""):
        return
    source, start = Source(edit.path, edit.sides[1]), edit.first_line or 0
    for line in source.lines_holding([[MARK]]):
        if edit.difference.is_new(line):
            yield from (one._replace(line=one.line + start) for one in allowances_on(source, line))


def allowances_in_message(message: str) -> list[Allowance]:
    found = re.findall(_TRAILER, message) if MARK in message.lower() else []
    return [Allowance(int(memory_id), reason.strip()) for memory_id, reason in found]
