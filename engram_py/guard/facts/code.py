"""Reading an edit: which lines are code, and what they import or depend on."""

import re

from engram_py.guard.facts.effects import package_name
from engram_py.guard.facts.programs import words

_PROSE_SUFFIXES = (".md", ".mdx", ".rst", ".adoc", ".markdown")
_PROSE_NAMES = ("readme", "changelog", "license", "notice", "authors", "contributing")
_TRANSLATION_FOLDERS = words("locale locales i18n l10n lang messages translations")
_TRANSLATION_SUFFIXES = (
    ".json",
    ".yml",
    ".yaml",
    ".xml",
    ".po",
    ".properties",
    ".php",
    ".resx",
    ".arb",
    ".ftl",
)
_STYLE_SUFFIXES = (".css", ".scss", ".sass", ".less", ".svg")
_TEST_FOLDERS = words("test tests __tests__ spec specs testdata fixtures e2e androidtest")
_MANIFESTS = words(
    """pyproject.toml setup.py setup.cfg pipfile package.json cargo.toml go.mod gemfile podfile
    composer.json build.gradle build.gradle.kts pom.xml pubspec.yaml environment.yml mix.exs"""
)
_COMMENTS = ("# ", "##", "//", "/*", "* ", "*/", "<!--", "-- ", "; ", "{#", "{/*", "<%#")
_IMPORT = (
    r"^\s*(?:from(?=\s+\S+\s+import\b)|import|use|using|require|extern crate|#include)"
    r"""\s+[<"']?([@\w][\w./-]*)"""
)
_REQUIRE = r"""(?:\bfrom\s+|\brequire\(|\bimport\()["']([@\w][\w./-]*)"""
_DEPENDENCY = (
    r"""^\s*(?:(?:gem|pod|require|\w*[iI]mplementation|api)[\s(]+|<artifactId>)?["']?"""
    r"""([@A-Za-z][\w./@-]*(?::[A-Za-z][\w.-]*)?)"""
    r"""(?:\[[\w, -]*\])?"""
    r"""(?:["'),]*\s*$|\s*[<>~!]=?|\s*==|[:@ ]v?\d|["']?\s*[:=,]\s*["'{]+[\s^~>=\d])"""
)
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


def is_style(path: str) -> bool:
    return path.lower().endswith(_STYLE_SUFFIXES)


def is_test(path: str) -> bool:
    *folders, name = path.lower().split("/")
    marked = name.startswith("test_") or any(
        m in name for m in ("_test.", ".test.", ".spec.", "_spec.")
    )
    return marked or not _TEST_FOLDERS.isdisjoint(folders)


def code_lines(text: str) -> list[str]:
    """Without comments and docstrings."""
    lines = []
    closer = ""
    for line in text.split("\n"):
        line = line.strip()[:500]
        if closer:
            closer = "" if closer in line else closer
            continue
        for opener, end in (('"""', '"""'), ("'''", "'''"), ("/*", "*/"), ("<!--", "-->")):
            if line.startswith(opener):
                closer = "" if end in line[len(opener) :] else end
                line = ""
        if line and line not in ("#", "*", "--") and not line.startswith(_COMMENTS):
            for trailing in (" # ", " // ", " /* ", " -- "):
                line = line.partition(trailing)[0]
            lines.append(line)
    return lines


def without_messages(line: str) -> str:
    """Text meant for people says nothing about what the code does. SQL and interpolations stay."""
    if " " not in line or not any(mark in line for mark in "\"'`>"):
        return line
    if "class" in line:
        line = re.sub(r"""\bclass(?:Name)?=["'][^"']*["']""", " ", line)
    return re.sub(_SENTENCE_IN_QUOTES, _code_within, line)


def _code_within(message: re.Match[str]) -> str:
    if message[0][1:6].isupper():
        return message[0]
    return " ".join(["", *re.findall(r"[{]([^{}]+)[}]", message[0]), ""])


def packages_in(path: str, lines: list[str]) -> list[str]:
    """Imported by the lines, or declared by them in a manifest."""
    name = path.lower().rpartition("/")[2]
    is_manifest = name in _MANIFESTS or name.startswith("requirements") or "requirements/" in path
    found = []
    for line in lines:
        if is_manifest and (declared := re.match(_DEPENDENCY, line)):
            found += [package_name(part) for part in declared[1].split(":")]
        elif any(
            word in line for word in ("import", "require", "use ", "using ", "#include", "crate")
        ):
            imported = re.search(_REQUIRE, line) or re.match(_IMPORT, line)
            found += [imported[1].lower()] if imported else []
    return found
