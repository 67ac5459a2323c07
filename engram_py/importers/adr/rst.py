"""reStructuredText as Markdown: the markup that records use. The rest is left as written."""

import re
from textwrap import dedent

_ADORNMENT = re.compile(r"""([=\-~^"'`#*+_.:])\1{2,}\s*""")
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+)::\s*(.*)")
_FIELD = re.compile(r":([^:`]+):(?:\s+(.*))?")
_MAIL_HEADER = re.compile(r"([A-Z][\w-]*):(?:\s+(.*))?")
_TARGET = re.compile(r"^\.\. _`?([^:`\n]+)`?: +(\S+)$", re.MULTILINE)
_CODE = ("code", "code-block", "sourcecode", "parsed-literal")
_NAVIGATION = ("contents", "toctree", "sectnum", "highlight", "index")
_INLINE = re.compile(
    r"``(?P<code>.+?)``|:(?P<role>[\w:-]{1,30}):`(?P<content>[^`]+)`"
    r"|`(?P<link>[^`]+)`__?|\[(?P<note>[\w#]+)\]_"
)


def from_rst(text: str) -> str:
    # Reversed, so that the next line is the one to pop.
    pending = text.expandtabs().strip("\n").split("\n")[::-1]
    targets = {name.lower(): address for name, address in _TARGET.findall(text)}
    styles: list[tuple[str, bool]] = []
    written: list[str] = []
    while pending and (field := _MAIL_HEADER.fullmatch(pending[-1])):
        pending.pop()
        written.append(_inline(_field(field, pending), targets))
    while pending:
        line = pending.pop()
        stripped = line.strip()
        indent = len(line) - len(line.lstrip())
        overlined = bool(_ADORNMENT.fullmatch(line)) and len(pending) > 1 and pending[-2] == line
        if overlined and pending[-1].strip():
            stripped, indent = pending.pop().strip(), 0
        if stripped and not indent and pending and _ADORNMENT.fullmatch(pending[-1]):
            style = (pending.pop()[0], overlined)
            if style not in styles:
                styles.append(style)
            marks = "#" * min(styles.index(style) + 1, 6)
            written += ["", f"{marks} {_inline(stripped, targets)}", ""]
        elif directive := _DIRECTIVE.fullmatch(stripped):
            written += _directive(directive[1], directive[2], _indented(pending, indent), targets)
        elif stripped.startswith(".. ["):
            written.append(_inline(stripped[3:].replace("]", "]:", 1), targets))
        elif stripped == ".." or stripped.startswith(".. "):
            _indented(pending, indent)
        elif field := _FIELD.fullmatch(stripped):
            written.append(_inline(_field(field, pending, indent), targets))
        elif stripped.startswith(("+--", "+==")) or re.fullmatch("=+(?: +=+)+", stripped):
            rows = [line]
            while pending and pending[-1].strip():
                rows.append(pending.pop())
            written += _table(rows, targets)
        elif stripped.endswith("::"):
            written.append(_inline(re.sub(r"(?:^|\s)::$|:$", "", line.rstrip()), targets))
            written += _fenced("", _indented(pending, indent))
        elif _ADORNMENT.fullmatch(line):
            written.append("---")
        else:
            written.append(_inline(re.sub(r"^(\s*)#\. ", r"\g<1>1. ", line), targets))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(written))


def _indented(pending: list[str], indent: int) -> str:
    """Takes the block that is indented further than this."""
    lines = []
    while pending and not pending[-1][: indent + 1].strip():
        lines.append(pending.pop())
    if lines and not lines[-1].strip():
        pending.append("")
    return dedent("\n".join(lines)).strip("\n")


def _field(found: re.Match[str], pending: list[str], indent: int = 0) -> str:
    value = f"{found[2] or ''} {_indented(pending, indent)}"
    return f"- {found[1]}: {' '.join(value.split())}"


def _fenced(language: str, code: str) -> list[str]:
    return ["", f"```{language}", code, "```", ""] if code else []


def _directive(name: str, argument: str, block: str, targets: dict[str, str]) -> list[str]:
    content = re.sub(r"\A(?::[\w-]+:(?: .*)?(?:\n|\Z))+\n*", "", block)
    if name in _NAVIGATION:
        return []
    if name in _CODE:
        return _fenced(argument, content)
    if name in ("image", "figure"):
        return [f"![]({argument})", "", _inline(content, targets)]
    text = _inline(f"**{name.capitalize()}:** {argument}\n{content}".strip(), targets)
    return ["", *(f"> {line}".rstrip() for line in text.split("\n")), ""]


def _table(lines: list[str], targets: dict[str, str]) -> list[str]:
    border = lines[0]
    starts = [found.start() for found in re.finditer(r"[=-]+", border)]
    spans = list(zip(starts, [*starts[1:], None], strict=True))
    rows: list[list[str]] = []
    is_open = False
    for line in lines:
        if not line.strip("+-=| "):
            is_open = False
            continue
        cells = [line[start:end].strip(" |") for start, end in spans]
        if is_open and not cells[0]:
            rows[-1] = [" ".join(pair).strip() for pair in zip(rows[-1], cells, strict=True)]
        else:
            rows.append(cells)
        is_open = True
    rows.insert(1, ["---"] * len(spans))
    return ["", *(_inline(f"| {' | '.join(row)} |", targets) for row in rows)]


def _inline(text: str, targets: dict[str, str]) -> str:
    def converted(found: re.Match[str]) -> str:
        if found["code"]:
            return f"`{found['code']}`"
        if found["note"]:
            return f"[{found['note']}]"
        words, _, address = (found["link"] or found["content"]).removesuffix(">").partition("<")
        words = words.strip() or address
        if found["role"] in ("pep", "rfc"):
            return f"{found['role'].upper()} {address or words}"
        if found["role"] == "doc":
            return f"[{words}]({address or words}.rst)"
        if found["role"] and found["role"] != "ref":
            return f"`{words}`"
        address = address or targets.get(words.lower(), "")
        return f"[{words}]({address})" if address and found["link"] else words

    return _INLINE.sub(converted, text)
