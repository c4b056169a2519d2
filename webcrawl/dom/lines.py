"""A part of a page as lines of text: one for each block."""

from collections.abc import Callable
from typing import NamedTuple

from webcrawl.dom.visible import BLOCKS, UNSHOWN, is_hidden, text_of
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


def _awaits_script(node: Element) -> bool:
    """A whole story may be kept invisible until a script has styled it."""
    return "visibility" in node.get("style", "") and len(node.findall(".//p")) > 3


def lines_in(root: Element, leave_out: Callable[[Element], bool]) -> list[Line]:
    """`leave_out` is asked of each element that is a block or has attributes."""
    lines: list[Line] = []
    parts = [root.text or ""]
    linked = 0

    def end_line(block: Element) -> None:
        nonlocal linked
        if words := "".join(parts).split():
            lines.append(Line(" ".join(words), linked, block))
        parts.clear()
        linked = 0

    def read(parent: Element, block: Element, in_link: bool, room: int) -> None:
        nonlocal linked
        for node in parent:
            tag, keys = node.tag, node.keys()
            breaks = tag in _BREAKS
            if breaks and parts:
                end_line(block)
            hidden = ("style" in keys or "hidden" in keys) and is_hidden(node) and not _awaits_script(node)
            if not (tag in _UNREAD or hidden or ((keys or breaks) and leave_out(node))):
                link = in_link or (tag == "a" and "href" in keys)
                if text := node.text if room else text_of(node):
                    parts.append(text)
                    linked += len(text.strip()) if link else 0
                if room and len(node):
                    read(node, node if breaks else block, link, room - 1)
                if breaks and parts:
                    end_line(node)
                elif tag in ("td", "th"):
                    parts.append(" ")
            if text := node.tail:
                parts.append(text)
                linked += len(text.strip()) if in_link else 0

    read(root, root, False, _MAX_DEPTH)
    end_line(root)
    return lines
