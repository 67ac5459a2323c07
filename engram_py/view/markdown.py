"""A memory's body as HTML that runs nothing and loads nothing."""

from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from engram_py.model.text import inert

_LINK_SCHEMES = ("http://", "https://", "mailto:")
# Parsing is slow on contrived text, and one memory must not hold up the page.
_LONGEST_PARSED = 100_000


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Parse every link, so that a refused one shows as its words and not as its source."""
        return True


_PARSER = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])


def body_html(body: str) -> str:
    text = inert(body.replace("\r\n", "\n"))
    if len(text) > _LONGEST_PARSED:
        return f"<pre>{escape(text)}</pre>"
    tokens = _PARSER.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            # The memory's title is the page's h1.
            token.tag = f"h{max(2, int(token.tag[1]))}"
        if alignment := token.attrs.pop("style", None):
            # The page's policy forbids style attributes.
            token.attrs["class"] = str(alignment).replace("text-align:", "align-")
        _disarm(token.children or [])
    return str(_PARSER.renderer.render(tokens, _PARSER.options, {}))


def _disarm(inline: list[Token]) -> None:
    open_tags = []
    for token in inline:
        if token.type == "image":
            token.type = "text"
            token.content = f"[image: {token.content or token.attrs['src']}]"
        elif token.type == "link_open":
            address = str(token.attrs["href"])
            if address.lower().startswith(_LINK_SCHEMES):
                token.attrs = {"href": address, "target": "_blank", "rel": "noopener noreferrer"}
            else:
                token.tag, token.attrs = "span", {"class": "unlinked"}
            token.attrs["title"] = address
            open_tags.append(token.tag)
        elif token.type == "link_close":
            token.tag = open_tags.pop()
