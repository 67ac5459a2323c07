"""The HTML that a body may keep."""

import re
from collections.abc import Callable
from html import escape, unescape

import nh3

_EMPTY_TAGS = {"br", "col", "hr", "wbr"}
_OPTIONALLY_CLOSED = {"dd", "dt", "li", "p", "tbody", "td", "tfoot", "th", "thead", "tr"}
_TAGS = {
    *_EMPTY_TAGS,
    *_OPTIONALLY_CLOSED,
    *("h2", "h3", "h4", "h5", "h6", "blockquote", "div", "pre", "details", "summary"),
    *("table", "caption", "colgroup", "dl", "ol", "ul", "figure", "figcaption"),
    *("a", "abbr", "b", "cite", "code", "del", "em", "i", "ins", "kbd", "mark", "q", "s"),
    *("samp", "small", "span", "strike", "strong", "sub", "sup", "tt", "u", "var"),
}
# These are HTML, but only what they hold is kept.
_UNWRAPPED = {"center", "font", "picture", "section"}
# No `id` or `name`, by which a body could stand in for a part of the page.
_ATTRIBUTES = {
    "a": {"href", "title"},
    "abbr": {"title"},
    "details": {"open"},
    "ol": {"start"},
    "span": {"class", "title"},
    "td": {"align", "colspan", "rowspan"},
    "th": {"align", "colspan", "rowspan"},
}
_MARKUP = re.compile(
    r"(?P<comment><!--(?:(?!<!--).)*?-->)|</?(?P<tag>[A-Za-z][A-Za-z\d]*)(?:[\s/][^<>]*)?>|<",
    re.DOTALL,
)
UNLINKED = "unlinked"


def sanitized(html: str, live_address: Callable[[str], str | None]) -> str:
    def kept(_tag: str, attribute: str, value: str) -> str | None:
        if attribute == "href":
            return live_address(value)
        return None if attribute == "class" and value != UNLINKED else value

    return nh3.clean(
        html,
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=kept,
        url_schemes={"http", "https", "mailto"},
    )


def closed_tags(body: str) -> set[str]:
    return {name.lower() for name in re.findall(r"</(\w+)", body)}


def with_prose_escaped(raw_html: str, closed: set[str]) -> str:
    """`List<T>` and "never add a <script>" are words, which sanitizing would delete."""

    def replacement(found: re.Match[str]) -> str:
        tag = (found["tag"] or "").lower()
        if tag == "img":
            return escape(image_words(_attribute(found[0], "alt") or _attribute(found[0], "src")))
        if tag == "h1" and tag in closed:
            return re.sub("(?i)h1", "h2", found[0], count=1)
        return found[0] if _is_markup(found, closed) else escape(found[0])

    return _MARKUP.sub(replacement, raw_html)


def without_markup(text: str) -> str:
    """For where a body is quoted as plain text."""
    closed = closed_tags(text)
    return _MARKUP.sub(lambda found: " " if _is_markup(found, closed) else found[0], text)


def image_words(description: str) -> str:
    return f"[image: {description}]"


def _is_markup(found: re.Match[str], closed: set[str]) -> bool:
    tag = (found["tag"] or "").lower()
    if found["comment"] or tag in _EMPTY_TAGS or tag in _OPTIONALLY_CLOSED:
        return True
    return tag in closed and (tag in _TAGS or tag in _UNWRAPPED)


def _attribute(tag: str, name: str) -> str:
    found = re.search(rf"""\s{name}\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", tag, re.IGNORECASE)
    return unescape(found[1].strip("\"'")) if found else ""
