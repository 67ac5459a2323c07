"""The HTML that a body may keep."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from html import escape, unescape

import nh3

_EMPTY_TAGS = {"br", "hr", "wbr"}
# These need no end tag, and mean nothing outside one of their containers.
_CONTAINERS = {
    **dict.fromkeys(("col", "tbody", "td", "tfoot", "th", "thead", "tr"), ("table",)),
    **dict.fromkeys(("dd", "dt"), ("dl",)),
    "li": ("ol", "ul"),
}
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_TAGS = {
    *_EMPTY_TAGS,
    *_CONTAINERS,
    *_HEADINGS,
    *("p", "blockquote", "div", "pre", "details", "summary"),
    *("table", "caption", "colgroup", "dl", "ol", "ul", "figure", "figcaption"),
    *("a", "abbr", "b", "cite", "code", "del", "em", "i", "ins", "kbd", "mark", "q", "s"),
    *("samp", "small", "span", "strike", "strong", "sub", "sup", "tt", "u", "var"),
}
# These are HTML, but only what they hold is kept.
_UNWRAPPED = {"center", "font", "picture", "section"}
_KNOWN = {*_TAGS, *_UNWRAPPED, "h1"}
_ATTRIBUTES = {
    **{heading: {"id"} for heading in _HEADINGS},
    "a": {"href", "id", "name", "title"},
    "div": {"class"},
    "li": {"class", "id"},
    "p": {"class"},
    "abbr": {"title"},
    "details": {"open"},
    "ol": {"start"},
    "span": {"class", "title"},
    "td": {"align", "colspan", "rowspan"},
    "th": {"align", "colspan", "rowspan"},
}
UNLINKED, DONE, TO_DO = "unlinked", "done", "to-do"
_CLASSES = re.compile(rf"{UNLINKED}|{DONE}|{TO_DO}|(markdown-alert )?markdown-alert-[a-z]+")
# Before each `id` and `name`, so that a body cannot stand in for a part of the page.
_ANCHOR_PREFIX = "at-"
# A NUL parts the pieces of a body. A code span is matched so that the tags in it are not.
_MARKUP = re.compile(
    r"(?P<comment><!--(?:(?!<!--)[^\0])*?-->)|`[^`\n\0]*`"
    r"|<(?P<end>/)?(?P<tag>[A-Za-z][A-Za-z\d]*)(?P<attributes>[\s/][^<>\0]*)?>|<"
)


def sanitized(html: str, live_address: Callable[[str], str | None]) -> str:
    def kept(_tag: str, attribute: str, value: str) -> str | None:
        if attribute == "href":
            return live_address(value)
        if attribute in ("id", "name"):
            return _ANCHOR_PREFIX + value.lower()
        return None if attribute == "class" and not _CLASSES.fullmatch(value) else value

    return nh3.clean(
        html,
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=kept,
        url_schemes={"http", "https"},
    )


def anchors_in(html: str) -> set[str]:
    return set(re.findall(r"""<(?:a|li|h\d)\b[^<>]*\s(?:id|name)=["']?([^"'\s>]+)""", html.lower()))


def with_prose_escaped(pieces: Sequence[str]) -> list[str]:
    """`List<T>` and "never add a <script>" are words, which sanitizing would delete."""
    text = "\0".join(pieces)
    markup = _markup_starts(text)

    def replacement(found: re.Match[str]) -> str:
        tag = (found["tag"] or "").lower()
        if tag == "img" and (words := _attribute(found[0], "alt") or _attribute(found[0], "src")):
            return escape(image_words(words))
        if found.start() not in markup:
            return found[0].replace("<", "&lt;")
        return re.sub("(?i)h1", "h2", found[0], count=1) if tag == "h1" else found[0]

    return _MARKUP.sub(replacement, text).split("\0") if pieces else []


def without_markup(text: str) -> str:
    """For where a body is quoted as plain text."""
    markup = _markup_starts(text)
    return _MARKUP.sub(lambda found: " " if found.start() in markup else found[0], text)


def image_words(description: str) -> str:
    return f"[image: {description}]"


def _markup_starts(text: str) -> set[int]:
    """Where the comments start, and the tags that are paired or need not be."""
    starts: set[int] = set()
    unclosed: dict[str, list[int]] = defaultdict(list)
    containers: dict[int, list[int]] = {}
    for found in _MARKUP.finditer(text):
        tag, start = (found["tag"] or "").lower(), found.start()
        if found["comment"]:
            starts.add(start)
        elif tag not in _KNOWN or (_stands_as_a_word(found) and not any(unclosed.values())):
            continue
        elif tag in _EMPTY_TAGS:
            starts.add(start)
        elif tag in _CONTAINERS:
            containers[start] = [at for name in _CONTAINERS[tag] for at in unclosed[name][-1:]]
        elif not found["end"]:
            unclosed[tag].append(start)
            if tag == "p" and _opens_a_line(found):
                starts.add(start)
        elif unclosed[tag]:
            starts.update((unclosed[tag].pop(), start))
    return starts | {part for part, around in containers.items() if starts.intersection(around)}


def _stands_as_a_word(found: re.Match[str]) -> bool:
    before, after = _neighbours(found)
    is_spaced = re.search(r"[^\s>] \Z", before) and re.match(r"[.,;:?]\s| [^\s<]", after)
    return bool(is_spaced) and not found["attributes"]


def _opens_a_line(found: re.Match[str]) -> bool:
    before, after = _neighbours(found)
    return before[-1:] in ("", "\n", ">") and not after.startswith(" ")


def _neighbours(found: re.Match[str]) -> tuple[str, str]:
    text, (start, end) = found.string, found.span()
    return text[max(0, start - 4) : start].replace("\0", ""), text[end : end + 4].replace("\0", "")


def _attribute(tag: str, name: str) -> str:
    found = re.search(rf"""\s{name}\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", tag, re.IGNORECASE)
    return unescape(found[1].strip("\"'")) if found else ""
