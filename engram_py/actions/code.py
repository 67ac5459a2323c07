"""Reading an edit: what sort of file it is in, and which of its lines are code."""

import re

from engram_py.actions.programs import words

_PROSE_SUFFIXES = (".md", ".mdx", ".rst", ".adoc", ".markdown")
_PROSE_NAMES = ("readme", "changelog", "license", "notice", "authors", "contributing")
_TRANSLATION_FOLDERS = words("locale locales i18n l10n lang messages translations")
_TRANSLATION_SUFFIXES = tuple(words(".json .yml .yaml .xml .po .properties .php .resx .arb .ftl"))
_TEST_FOLDERS = words("test tests __tests__ spec specs testdata fixtures e2e androidtest")
_COMMENTS = ("# ", "##", "//", "/*", "* ", "*/", "<!--", "-- ", "; ", "{#", "{/*", "<%#")
_BLOCK_COMMENTS = (('"""', '"""'), ("'''", "'''"), ("/*", "*/"), ("<!--", "-->"))
_DIRECTIVE = r"(?:#|//|/\*) ?(?:[a-z]+: ?\S+(?: \S+)?$|no(?:qa|lint|sec)\b|@ts-|\w+[-:]disable)"
_SENTENCE_IN_QUOTES = r"""(["'`])[A-Z][^"'`\n]*? [^"'`\n]*? [^"'`\n]*\1|>[^<>{}\n]*? [^<>{}\n]*<"""


def is_prose(path: str) -> bool:
    name = path.lower().rpartition("/")[2]
    in_docs = name.endswith(".txt") and path.startswith("doc")
    return name.endswith(_PROSE_SUFFIXES) or name.partition(".")[0] in _PROSE_NAMES or in_docs


def is_translation(path: str) -> bool:
    name = path.lower().rpartition("/")[2]
    translated = not _TRANSLATION_FOLDERS.isdisjoint(path.split("/")) or name.startswith(
        ("strings.", "messages_", "messages.")
    )
    return translated and name.endswith(_TRANSLATION_SUFFIXES)


def is_test(path: str) -> bool:
    *folders, name = path.lower().split("/")
    marked = name.startswith("test_") or any(
        m in name for m in ("_test.", ".test.", ".spec.", "_spec.")
    )
    return marked or not _TEST_FOLDERS.isdisjoint(folders)


def code_lines(text: str) -> list[str]:
    """Return the lines without comments and docstrings. A directive, as to a linter, is kept."""
    lines = []
    closer, in_string = "", False
    for line in text.split("\n"):
        line = line.strip()[:500]
        if closer:
            closer = "" if closer in line else closer
            continue
        for opener, end in () if in_string else _BLOCK_COMMENTS:
            if line.startswith(opener):
                closer = "" if end in line[len(opener) :] else end
                line = ""
        in_string ^= line.count('"""') % 2 == 1
        if any(mark in line for mark in "#/") and re.search(_DIRECTIVE, line):
            lines.append(line)
        elif line and line not in ("#", "*", "--") and not line.startswith(_COMMENTS):
            for trailing in (" # ", " // ", " /* ", " -- "):
                line = line.partition(trailing)[0]
            lines.append(line)
    return lines


def without_messages(line: str) -> str:
    """Strip text meant for people from a line of code. SQL and interpolations stay."""
    if " " not in line or not any(mark in line for mark in "\"'`>"):
        return line
    if "class" in line:
        line = re.sub(r"""\bclass(?:Name)?=["'][^"']*["']""", " ", line)
    return re.sub(_SENTENCE_IN_QUOTES, _code_within, line)


def _code_within(message: re.Match[str]) -> str:
    if message[0][1:6].isupper():
        return message[0]
    return " ".join(["", *re.findall(r"[{]([^{}]+)[}]", message[0]), ""])
