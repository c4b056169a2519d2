"""A part of a page as lines of text: one for each block."""

from collections.abc import Callable
from typing import NamedTuple

from webcrawl.dom.visible import BLOCKS, UNSHOWN, text_of
from webcrawl.parsing import Element

__all__ = ["Line", "lines_in"]

_BREAKS = BLOCKS - {"td", "th"}  # the cells of a row stay on one line
_UNREAD = UNSHOWN | {"button", "select", "textarea"}
_MAX_DEPTH = 400


class Line(NamedTuple):
    """`linked` is how many of its characters stand in links."""

    text: str
    linked: int
    block: Element


def lines_in(root: Element, leave_out: Callable[[Element], bool]) -> list[Line]:
    """`leave_out` is asked of each element that is a block or has attributes."""
    reader = _Reader(leave_out)
    reader.add(root.text or "", in_link=False)
    reader.read(root, root, False, _MAX_DEPTH)
    reader.end_line(root)
    return reader.lines


class _Reader:
    def __init__(self, leave_out: Callable[[Element], bool]) -> None:
        self.lines: list[Line] = []
        self._leave_out = leave_out
        self._parts: list[str] = []
        self._linked = 0

    def add(self, text: str, in_link: bool) -> None:
        self._parts.append(text)
        if in_link:
            self._linked += len(text.strip())

    def end_line(self, block: Element) -> None:
        if words := "".join(self._parts).split():
            self.lines.append(Line(" ".join(words), self._linked, block))
        self._parts.clear()
        self._linked = 0

    def read(self, parent: Element, block: Element, in_link: bool, room: int) -> None:
        for node in parent:
            tag = node.tag
            breaks = tag in _BREAKS
            if breaks and self._parts:
                self.end_line(block)
            if not (tag in _UNREAD or ((breaks or node.keys()) and self._leave_out(node))):
                self._read_inside(node, node if breaks else block, in_link, room)
            if text := node.tail:
                self.add(text, in_link)

    def _read_inside(self, node: Element, block: Element, in_link: bool, room: int) -> None:
        tag = node.tag
        in_link = in_link or (tag == "a" and node.get("href") is not None)
        if text := node.text if room else text_of(node):
            self.add(text, in_link)
        if room and len(node):
            self.read(node, block, in_link, room - 1)
        if block is node:
            self.end_line(node)
        elif tag in ("td", "th"):
            self._parts.append(" ")
