"""AsciiDoc as Markdown: the markup that records use. The rest is left as written."""

import re
from collections.abc import Iterator
from itertools import takewhile

from engram_py.importers.adr.labels import FIELDS, label_of

_ATTRIBUTE = re.compile(r":(!?[\w -]+!?):(?:\s+(.*))?")
_BLOCK_OPTIONS = re.compile(r"\[\[.*\]\]|\[[^\[\]]*\]")
# The line under the title, such as "v1.2, 2024-03-05".
_REVISION = re.compile(r"v?\d[\w.]*, *(\d.*)|(\d{4}-\d\d-\d\d)")
# Comments, directives, and the delimiters of blocks.
_NOT_SHOWN = re.compile(r"//.*|(?:toc|ifn?def|ifeval|endif)::.*|([=*_])\1{3,}|--|\+")
_INLINE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"image::?([^\s\[]+)\[([^\]]*)\]", r"![\2](\1)"),
        (r"(?:link:|xref:|(?=https?://))([^\s\[]+)\[\]", r"[\1](\1)"),
        (r"(?:link:|xref:|(?=https?://))([^\s\[\]()]+)\[([^\]]+)\]", r"[\2](\1)"),
        (r"<<([^<>,]+), *([^<>]+)>>", r"[\2](\1)"),
        (r"<<([^<>, ]+)>>", r"[\1](\1)"),
        (r"(?<![\w*])\*([^\s*][^*]*)\*(?![\w*])", r"**\1**"),
        (r" \+$", "  "),
    )
]


def from_asciidoc(text: str) -> str:
    lines = (line.rstrip() for line in text.split("\n"))
    attributes: dict[str, str] = {}
    written: list[str] = []
    options, in_header = "", False
    for line in lines:
        line = re.sub(r"\{([\w-]+)\}", lambda use: attributes.get(use[1], use[0]), line)
        in_header = line.startswith("= ") or (in_header and bool(line))
        if re.fullmatch(r"-{4,}|\.{4,}|```.*", line):
            language = re.match(r"\[source, *(\w+)", options)
            code = _until("```" if line.startswith("`") else line, lines)
            written += ["", f"```{language[1] if language else ''}", *code, "```"]
        elif re.fullmatch("/{4,}", line):
            _until(line, lines)
        elif line.startswith("|==="):
            written += _table(_until(line, lines), options)
        elif attribute := _ATTRIBUTE.fullmatch(line):
            name, value = attribute[1], attribute[2] or ""
            attributes[name] = value
            # Most attributes only steer the renderer.
            name = name.removeprefix("page-").removeprefix("adr-")
            if value and (label_of(name) in FIELDS or name.startswith(("author", "decider"))):
                written.append(f"- {name.capitalize()}: {_inline(value)}")
        elif in_header and (revision := _REVISION.fullmatch(line)):
            written.append(f"- Revdate: {revision[1] or revision[2]}")
        elif not _BLOCK_OPTIONS.fullmatch(line) and not _NOT_SHOWN.fullmatch(line):
            written.append(_line(line))
        options = line
    return "\n".join(written)


def _until(closing: str, lines: Iterator[str]) -> list[str]:
    return list(takewhile(lambda line: line != closing, lines))


def _line(line: str) -> str:
    if heading := re.fullmatch(r"(={1,6}) +(.*)", line):
        return f"{'#' * len(heading[1])} {_inline(heading[2])}"
    if item := re.fullmatch(r"(\*+|\.+) +(.*)", line):
        marker = "-" if "*" in item[1] else "1."
        return f"{'   ' * (len(item[1]) - 1)}{marker} {_inline(item[2])}"
    if term := re.fullmatch(r"([^:`]{1,80})::(?: +(.*))?", line):
        return f"- **{term[1].strip('*')}:** {_inline(term[2] or '')}"
    if caption := re.fullmatch(r"\.(\w.*)", line):
        return f"**{caption[1]}**\n"
    return _inline(line)


def _table(lines: list[str], options: str) -> list[str]:
    first = next((line for line in lines if "|" in line), "|")
    width = first.count("|")
    if columns := re.search(r'cols="?(?:(\d+)\*|([^"\]]*,[^"\]]*))', options):
        width = int(columns[1] or columns[2].count(",") + 1) or 1
    # A cell may start with its style, as in `h|Status`.
    unstyled = "\n".join(re.sub(r"^[a-z]\|", "|", line) for line in lines)
    cells = [_inline(" ".join(cell.split())) for cell in unstyled.split("|")[1:]]
    rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    rows.insert(1, ["---"] * min(width, len(cells)))
    return ["", *(f"| {' | '.join(row)} |" for row in rows), ""]


def _inline(text: str) -> str:
    pieces = re.split("(`[^`]*`)", text)
    for pattern, replacement in _INLINE:
        pieces[::2] = [pattern.sub(replacement, piece) for piece in pieces[::2]]
    return "".join(pieces)
