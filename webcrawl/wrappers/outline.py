"""A page as a flat run of pieces of text, in which every element is a range. Sums over a range then cost nothing."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from lxml import etree

from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.visible import UNSHOWN
from webcrawl.wrappers.markup import FORMATTING

_UNREAD = UNSHOWN | {"select", "textarea", "datalist"}
_LIST_TAGS = frozenset({"ul", "ol", "table", "tbody"})


class Node(NamedTuple):
    """An element with its pieces: those from `start` up to `end`."""

    element: Element
    start: int
    end: int


@dataclass(eq=False)
class Outline:
    """The lists run side by side, an entry for each piece. An image is a piece without text."""

    texts: list[str] = field(default_factory=list)
    paths: list[int] = field(default_factory=list)  # the same number for the same tags from the root down
    holders: list[Element] = field(default_factory=list)
    anchors: list[Element | None] = field(default_factory=list)
    families: list[tuple[Node, list[Node]]] = field(default_factory=list)  # each parent of several, with its children

    def size(self, start: int, end: int) -> int:
        """Bytes of UTF-8, by which a Chinese character weighs about what it says."""
        return self._sizes[end] - self._sizes[start]

    def linked_size(self, start: int, end: int) -> int:
        return self._linked_sizes[end] - self._linked_sizes[start]

    def share_of(self, element: Element) -> float:
        """How much of the page's text an element holds. Exact for a parent of several; else what its child holds."""
        while element not in self._parents and len(element):
            element = max(element, key=len)
        node = self._parents.get(element)
        return self.size(node.start, node.end) / (self._sizes[-1] or 1) if node else 0.0

    @cached_property
    def _parents(self) -> dict[Element, Node]:
        return {parent.element: parent for parent, _ in self.families}

    @cached_property
    def sizes(self) -> list[int]:
        return [len(text.encode("utf-8", "replace")) for text in self.texts]

    @cached_property
    def _sizes(self) -> list[int]:
        return [0, *accumulate(self.sizes)]

    @cached_property
    def _linked_sizes(self) -> list[int]:
        return [0, *accumulate(0 if a is None else size for size, a in zip(self.sizes, self.anchors, strict=True))]


@view
def outline_of(page: Page) -> Outline:
    outline = Outline()
    texts, paths, holders, anchors = outline.texts, outline.paths, outline.holders, outline.anchors
    numbers: dict[tuple[int, object], int] = {}
    stack: list[tuple[Element, int, int, Element | None, list[Node]]] = []
    holder, start, path, anchor = page.tree, 0, 0, None
    children: list[Node] = []
    walk = etree.iterwalk(page.tree, events=("start", "end"))
    for event, element in walk:
        if event == "start":
            stack.append((holder, start, path, anchor, children))
            holder, start, children, tag = element, len(texts), [], element.tag
            if tag in _UNREAD:
                walk.skip_subtree()
                continue
            if tag not in FORMATTING and (anchor is None or tag != "span"):
                path = numbers.setdefault((path, tag), len(numbers) + 1)
            if tag == "a":
                anchor = element
            text = element.text
            if not (text and (text := text.strip())) and tag != "img":
                continue
        else:
            own, first = children, start
            holder, start, path, anchor, children = stack.pop()
            if len(texts) > first:
                children.append(node := Node(element, first, len(texts)))
                if len(own) > 1 or (own and element.tag in _LIST_TAGS):
                    outline.families.append((node, own))
            text = element.tail
            if not (text and (text := text.strip())):
                continue
        texts.append(text or "")
        paths.append(path)
        holders.append(holder)
        anchors.append(anchor)
    return outline
