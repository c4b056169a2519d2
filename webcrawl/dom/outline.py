"""A page as a flat run of pieces of text, in which every element is a range. Sums over a range then cost nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from webcrawl.dom.markup import FORMATTING
from webcrawl.dom.visible import UNSHOWN
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.normalize import byte_size

_UNREAD = UNSHOWN | {"select", "textarea", "datalist"}
_MAX_DEPTH = 400  # below it, text is read but no structure
_LIST_TAGS = frozenset({"ul", "ol", "table", "tbody"})


class Node(NamedTuple):
    """An element with its pieces: those from `start` up to `end`."""

    element: Element
    start: int
    end: int


@dataclass(eq=False)
class Outline:
    """The lists run side by side, an entry for each piece. An image is a piece without text."""

    texts: Sequence[str]
    paths: Sequence[int]  # the same number for the same tags from the root down
    anchors: Sequence[Element | None]
    families: list[tuple[Node, list[Node]]]  # each parent of several, with its children

    def size(self, start: int, end: int) -> int:
        """Bytes of UTF-8, by which a Chinese character weighs about what it says."""
        return self._sizes[end] - self._sizes[start]

    def linked_size(self, start: int, end: int) -> int:
        return self._linked_sizes[end] - self._linked_sizes[start]

    def share_of(self, element: Element) -> float:
        """How much of the page's text an element holds. Exact for a parent of several; else what its child holds."""
        while element not in self.parents and len(element):
            element = max(element, key=len)
        node = self.parents.get(element)
        return self.size(node.start, node.end) / (self._sizes[-1] or 1) if node else 0.0

    @cached_property
    def parents(self) -> dict[Element, Node]:
        return {parent.element: parent for parent, _ in self.families}

    @cached_property
    def sizes(self) -> list[int]:
        return list(map(byte_size, self.texts))

    @cached_property
    def _sizes(self) -> list[int]:
        return [0, *accumulate(self.sizes)]

    @cached_property
    def _linked_sizes(self) -> list[int]:
        return [0, *accumulate(0 if a is None else size for size, a in zip(self.sizes, self.anchors, strict=True))]


@view
def outline_of(page: Page) -> Outline:
    return outline_in(page.tree)


def _is_family(parent: Element, children: list[Node], depth: int) -> bool:
    return depth < _MAX_DEPTH and (len(children) > 1 or parent.tag in _LIST_TAGS)


def outline_in(root: Element) -> Outline:
    pieces: list[tuple[str, int, Element | None]] = []
    families: list[tuple[Node, list[Node]]] = []
    numbers: dict[tuple[int, object], int] = {}
    add, new_node = pieces.append, tuple.__new__

    def read(parent: Element, start: int, outer_path: int, outer_anchor: Element | None, depth: int) -> None:
        children: list[Node] = []
        for element in parent if depth < _MAX_DEPTH else parent.iterdescendants():
            tag = element.tag
            if tag not in _UNREAD:
                first, path, anchor = len(pieces), outer_path, element if tag == "a" else outer_anchor
                if tag not in FORMATTING and (anchor is None or tag != "span"):
                    path = numbers.get((path, tag)) or numbers.setdefault((path, tag), len(numbers) + 1)
                if ((text := element.text) and (text := text.strip())) or tag == "img":
                    add((text or "", path, anchor))
                if len(element) and depth < _MAX_DEPTH:
                    read(element, first, path, anchor, depth + 1)
                if len(pieces) > first:
                    children.append(new_node(Node, (element, first, len(pieces))))
            if (text := element.tail) and (text := text.strip()):
                add((text, outer_path, outer_anchor))
        if children and _is_family(parent, children, depth):
            families.append((Node(parent, start, len(pieces)), children))

    read(root, 0, 0, None, 0)
    texts, paths, anchors = zip(*pieces, strict=True) if pieces else ((), (), ())
    return Outline(texts, paths, anchors, families)
