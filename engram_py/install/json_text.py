"""Editing JSON, with or without comments, as text: bytes that an edit is not about stay."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from engram_py.install.parts import newline_of
from engram_py.model.errors import EngramError

_SPACE = " \t\r\n"
# White space and comments.
_GAP = re.compile(r"(?:[ \t\r\n\ufeff]+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_REST_OF_LINE_IS_BLANK = re.compile(r"[ \t]*\r?\n")
_CLOSERS = {"{": "}", "[": "]"}
_MOST_LEVELS = 100
_DECODER = json.JSONDecoder()


class Item(NamedTuple):
    """A member of an object, from its key on, or an element of an array."""

    key: str | None
    start: int
    node: "Node"
    comma: int | None


class Node(NamedTuple):
    value: Any
    start: int
    end: int
    items: tuple[Item, ...] = ()

    def child(self, key: str) -> "Node | None":
        """Of repeated keys the last counts, as it does for the hosts."""
        return next((item.node for item in reversed(self.items) if item.key == key), None)

    def paths(self) -> Iterator[tuple[tuple[str | int, ...], "Node"]]:
        """Everything beneath this node, each with the keys and indexes that lead to it."""
        for index, item in enumerate(self.items):
            step = index if item.key is None else item.key
            if item.key is None or self.child(item.key) is item.node:
                yield (step,), item.node
                yield from (((step, *path), node) for path, node in item.node.paths())


def parse(text: str) -> Node:
    root = _node(text, _skip(text, 0), 0)
    if (rest := _skip(text, root.end)) < len(text):
        raise _unparseable(text, rest)
    if not isinstance(root.value, dict):
        raise EngramError("it does not hold a JSON object", hint="Mend it, then try again.")
    return root


def with_member(text: str, path: tuple[str, ...], value: object) -> str:
    """Sets a key that is absent, making the objects above it as needed."""
    node = parse(text)
    for depth, key in enumerate(path):
        _expect(node, dict, path[:depth])
        if (child := node.child(key)) is None:
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value}
            return _appended(text, node, key, value)
        node = child
    return text


def with_element(text: str, path: tuple[str, ...], value: object) -> str:
    """Appends to the array at `path`, making it as needed."""
    node = dict(parse(text).paths()).get(path)
    if node is None:
        return with_member(text, path, [value])
    _expect(node, list, path)
    return _appended(text, node, None, value)


def without(text: str, path: tuple[str | int, ...]) -> str:
    """Removes one value, and the containers that this leaves with nothing in them."""
    root = parse(text)
    nodes = {(): root, **dict(root.paths())}
    parent = nodes[path[:-1]]
    index = next(n for n, item in enumerate(parent.items) if item.node is nodes[path])
    edited = _cut(text, parent, index)
    end = parent.end - (len(text) - len(edited))
    if edited[parent.start + 1 : end - 1].strip(_SPACE):
        return edited
    edited = edited[: parent.start + 1] + edited[end - 1 :]
    return without(edited, path[:-1]) if len(path) > 1 else edited


def _cut(text: str, parent: Node, index: int) -> str:
    item = parent.items[index]
    head, tail = text[: item.start], text[item.node.end :]
    if item.comma is not None:
        tail = text[item.node.end : item.comma] + text[item.comma + 1 :]
    elif index and (comma := parent.items[index - 1].comma) is not None:
        head = head[:comma] + head[comma + 1 :]
    trimmed = head.rstrip(_SPACE)
    # Joining lines could pull what follows into a `//` comment.
    joins_lines = "\n" in head[len(trimmed) :] and not _REST_OF_LINE_IS_BLANK.match(tail)
    return (head if joins_lines else trimmed) + tail


def _appended(text: str, parent: Node, key: str | None, value: object) -> str:
    closer = parent.end - 1
    # After any comment, so that the comment stays beside what it describes.
    place = len(text[:closer].rstrip(_SPACE))
    head, tail = text[:place], text[place:]
    label = "" if key is None else f"{json.dumps(key)}: "
    last = parent.items[-1] if parent.items else None
    if last and "\n" not in text[parent.start : closer]:
        addition = f" {label}{json.dumps(value)}"
    else:
        newline = newline_of(text)
        unit = _indent_unit(text)
        outer = _indent_at(text, parent.start)
        on_own_line = last and "\n" in text[parent.start : last.start]
        indent = _indent_at(text, last.start) if last and on_own_line else outer + unit
        addition = f"\n{label}{json.dumps(value, indent=unit)}".replace("\n", newline + indent)
        if not last and "\n" not in text[place:closer]:
            tail = newline + outer + text[closer:]
    if last and last.comma is None:
        head = f"{head[: last.node.end]},{head[last.node.end :]}"
    elif last:
        addition += ","
    return head + addition + tail


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_unit(text: str) -> str:
    first = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return first[1] if first else "  "


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _node(text: str, start: int, depth: int) -> Node:
    closer = _CLOSERS.get(text[start : start + 1])
    if closer is None:
        try:
            scalar, end = _DECODER.raw_decode(text, start)
        except ValueError:
            raise _unparseable(text, start) from None
        return Node(scalar, start, end)
    items: list[Item] = []
    position = _skip(text, start + 1)
    while not text.startswith(closer, position):
        if depth > _MOST_LEVELS or (items and items[-1].comma is None):
            raise _unparseable(text, position)
        items.append(item := _item(text, position, closer == "}", depth + 1))
        position = _skip(text, item.node.end if item.comma is None else item.comma + 1)
    values = [item.node.value for item in items]
    keys = (item.key for item in items)
    value = dict(zip(keys, values, strict=True)) if closer == "}" else values
    return Node(value, start, position + 1, tuple(items))


def _item(text: str, start: int, has_key: bool, depth: int) -> Item:
    key, node = None, _node(text, start, depth)
    if has_key:
        colon = _skip(text, node.end)
        if not isinstance(node.value, str) or not text.startswith(":", colon):
            raise _unparseable(text, start)
        key, node = node.value, _node(text, _skip(text, colon + 1), depth)
    after = _skip(text, node.end)
    return Item(key, start, node, after if text.startswith(",", after) else None)


def _expect(node: Node, kind: type, path: tuple[str, ...]) -> None:
    if not isinstance(node.value, kind):
        name = "an object" if kind is dict else "an array"
        raise EngramError(f"`{'.'.join(path)}` is not {name}", hint="Mend it, then try again.")


def _unparseable(text: str, position: int) -> EngramError:
    line = text.count("\n", 0, position) + 1
    return EngramError(f"line {line} is not valid JSON", hint="Mend it, then try again.")
