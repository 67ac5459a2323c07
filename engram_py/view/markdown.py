"""A memory's body as HTML that runs nothing and loads nothing."""

from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from engram_py.text.lines import inert
from engram_py.view import markup

_LINK_SCHEMES = ("http://", "https://", "mailto:")
# Parsing is slow on contrived text, and one memory must not hold up the page.
_LONGEST_PARSED = 100_000


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Parse every link, so that a refused one shows as its words and not as its source."""
        return True


_PARSER = _Parser("commonmark").enable(["table", "strikethrough"])


def body_html(body: str, key_for: Callable[[str], str | None] = lambda _: None) -> str:
    """`key_for` gives the memory that a relative address leads to, if any."""
    text = inert(body.replace("\r\n", "\n"))
    if len(text) > _LONGEST_PARSED:
        return f"<pre>{escape(text)}</pre>"

    def live_address(address: str) -> str | None:
        if address.lower().startswith(_LINK_SCHEMES):
            return address
        key = key_for(address)
        return f"#{key}" if key else None

    tokens = _PARSER.parse(text)
    closed = markup.closed_tags(text)
    for block in tokens:
        for token in (block, *(block.children or [])):
            _adapt(token, closed)
        _resolve_links(block.children or [], live_address)
    return markup.sanitized(_PARSER.renderer.render(tokens, _PARSER.options, {}), live_address)


def _adapt(token: Token, closed_tags: set[str]) -> None:
    if token.type in ("heading_open", "heading_close"):
        # The memory's title is the page's h1.
        token.tag = f"h{max(2, int(token.tag[1]))}"
    elif token.type in ("html_block", "html_inline"):
        token.content = markup.with_prose_escaped(token.content, closed_tags)
    elif token.type == "image":
        token.type = "text"
        token.content = markup.image_words(token.content or str(token.attrs["src"]))
    elif alignment := token.attrs.pop("style", None):
        # The page's policy forbids style attributes.
        token.attrs["align"] = str(alignment).removeprefix("text-align:")


def _resolve_links(inline: list[Token], live_address: Callable[[str], str | None]) -> None:
    open_tags = []
    for token in inline:
        if token.type == "link_open":
            address = str(token.attrs["href"])
            if live := live_address(address):
                token.attrs = {"href": live}
            else:
                token.tag, token.attrs = "span", {"class": markup.UNLINKED}
            token.attrs["title"] = address
            open_tags.append(token.tag)
        elif token.type == "link_close":
            token.tag = open_tags.pop()
