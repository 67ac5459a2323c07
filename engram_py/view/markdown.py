"""A memory's body as HTML that runs nothing and loads nothing."""

from collections.abc import Callable
from functools import cache
from html import escape
from urllib.parse import unquote, urlencode

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from engram_py.text.lines import inert
from engram_py.view import markup

_LINK_SCHEMES = ("http://", "https://")
_RAW = ("html_block", "html_inline")
# Parsing is slow on contrived text, and one memory must not hold up the page.
_LONGEST_PARSED = 100_000


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Parse every link, so that a refused one shows as its words and not as its source."""
        return True


_PARSER = (
    _Parser("commonmark", {"alerts": True, "tasklists": True})
    .enable(["table", "strikethrough"])
    .use(anchors_plugin, max_level=6)
    .use(footnote_plugin, inline=False)
    .use(gfm_autolink_plugin)
)


def body_html(
    body: str, key_for: Callable[[str], str | None] = lambda _: None, own_key: str = ""
) -> str:
    """`key_for` gives the memory that a relative address leads to, if any."""
    text = inert(body.replace("\r\n", "\n"))
    if len(text) > _LONGEST_PARSED:
        return f"<pre>{escape(text)}</pre>"
    blocks = _PARSER.parse(text)
    tokens = [token for block in blocks for token in (block, *(block.children or []))]

    def rendered() -> str:
        return str(_PARSER.renderer.render(blocks, _PARSER.options, {}))

    anchors = cache(lambda: markup.anchors_in(rendered()))

    def live_address(address: str) -> str | None:
        if address.lower().startswith(_LINK_SCHEMES):
            return address
        path, _, fragment = address.partition("#")
        key, anchor = key_for(address), unquote(fragment).lower()
        if key and not (path and anchor):
            return f"#{key}"
        if key or (not path and anchor in anchors()):
            return "#" + urlencode({"id": key or own_key, "at": anchor})
        return None

    pieces = markup.with_prose_escaped([_as_context(token) for token in tokens])
    for token, piece in zip(tokens, pieces, strict=True):
        if token.type in _RAW:
            token.content = piece
        _adapt(token)
    _mark_dead_links(tokens, live_address)
    return markup.sanitized(rendered(), live_address)


def _as_context(token: Token) -> str:
    """Raw HTML, and as much of the rest as tells a tag from a word."""
    if token.type in _RAW:
        return token.content
    if token.type in ("table_open", "table_close"):
        # In a cell, as within any element, a `<br>` between spaces is a line break.
        return "<div>" if token.nesting > 0 else "</div>"
    return "\n" if token.block or token.tag == "br" else escape(token.content or token.markup)


def _adapt(token: Token) -> None:
    if token.type in ("heading_open", "heading_close"):
        # The memory's title is the page's h1.
        token.tag = f"h{max(2, int(token.tag[1]))}"
    elif "checked" in token.meta:
        # A body gets no form controls.
        token.attrs["class"] = markup.DONE if token.meta.pop("checked") else markup.TO_DO
    elif token.type == "image":
        token.type = "text"
        token.content = markup.image_words(token.content or str(token.attrs["src"]))
    elif alignment := token.attrs.pop("style", None):
        # The page's policy forbids style attributes.
        token.attrs["align"] = str(alignment).removeprefix("text-align:")


def _mark_dead_links(tokens: list[Token], live_address: Callable[[str], str | None]) -> None:
    open_tags = []
    for token in tokens:
        if token.type == "link_open":
            address = str(token.attrs["href"])
            if not live_address(address):
                token.tag, token.attrs = "span", {"class": markup.UNLINKED}
            token.attrs["title"] = address
            open_tags.append(token.tag)
        elif token.type == "link_close":
            token.tag = open_tags.pop()
