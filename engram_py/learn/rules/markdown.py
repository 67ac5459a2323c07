"""The sections and paragraphs of a Markdown file, as its parser gives them."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from engram_py.learn.rules.wording import plain


def parse(text: str) -> Node:
    return Node(MarkdownIt("commonmark").enable("table").parse(text))


def sections(tree: Node) -> Iterator[tuple[list[str], list[Node]]]:
    """The headings above each, outermost first, and its blocks."""
    headings: dict[str, str] = {}
    nodes: list[Node] = []
    for node in tree.children:
        if node.type == "heading":
            yield list(headings.values()), nodes
            headings = {tag: said for tag, said in headings.items() if tag < node.tag}
            headings[node.tag] = re.sub(r"^[\d.]+\s+", "", plain(inline(node))).rstrip(":.")
            nodes = []
        else:
            nodes += node.children if node.type == "blockquote" else [node]
    yield list(headings.values()), nodes


def inline(node: Node) -> str:
    """The Markdown of its first paragraph."""
    while node.children and node.type != "inline":
        node = node.children[0]
    return node.content if node.type == "inline" else ""


def first_line(node: Node) -> int:
    return node.map[0] + 1 if node.map else 0
