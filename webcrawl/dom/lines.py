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
    reader.add(root.text, in_link=False)
    reader.read(root, root, False, _MAX_DEPTH)
    reader.end_line(root)
    return reader.lines


class _Reader:
    def __init__(self, leave_out: Callable[[Element], bool]) -> None:
        self.lines: list[Line] = []
        self._leave_out = leave_out
        self._parts: list[str] = []
        self._linked = 0

    def add(self, text: str | None, in_link: bool) -> None:
        if text:
            self._parts.append(text)
            self._linked += len(text.strip()) if in_link else 0

    def end_line(self, block: Element) -> None:
        if words := "".join(self._parts).split():
            self.lines.append(Line(" ".join(words), self._linked, block))
        self._parts.clear()
        self._linked = 0

    def read(self, parent: Element, block: Element, in_link: bool, room: int) -> None:
        for node in parent:
            own_block = node if node.tag in _BREAKS else block
            if self._enters(node, block, breaks=own_block is node):
                is_link = in_link or (node.tag == "a" and node.get("href") is not None)
                self.add(node.text if room else text_of(node), is_link)
                if room and len(node):
                    self.read(node, own_block, is_link, room - 1)
                self._leave(node, own_block)
            self.add(node.tail, in_link)

    def _enters(self, node: Element, block: Element, *, breaks: bool) -> bool:
        if breaks and self._parts:
            self.end_line(block)
        return not (node.tag in _UNREAD or ((breaks or node.keys()) and self._leave_out(node)))

    def _leave(self, node: Element, block: Element) -> None:
        if block is node:
            self.end_line(node)
        elif node.tag in ("td", "th"):
            self._parts.append(" ")
