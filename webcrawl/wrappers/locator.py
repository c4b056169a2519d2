"""Where a template keeps its rows, in a form that finds them on its other pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Self

from webcrawl.dom.markup import landmark_of, step_of
from webcrawl.dom.selectors import compile_selector
from webcrawl.parsing import Element
from webcrawl.wrappers.date_groups import Group, is_date_heading
from webcrawl.wrappers.regions import Region

_PINNED_BLOCKS = 2
_MAX_PINNED = 20  # rows in a block


@dataclass
class Locator:
    """The user's `selector`; or the children with `tag` of the containers at `path`.

    Where the path has several containers and only one is the list's, `turn` is its place and their number.
    A row takes in `span` more siblings at most, of the tags in `trail`; `head` is then the step of its first one.
    Where rows stand under dates, `heading` is the step of those, and the rows lie `levels` below their siblings.
    """

    selector: str | None = None
    path: tuple[str, ...] = ()
    tag: str = ""
    turn: tuple[int, int] | None = None
    span: int = 0
    trail: tuple[str, ...] = ()
    head: str | None = None
    heading: str | None = None
    levels: int = 0

    @classmethod
    def of(cls, region: Region) -> Self:
        container, first = region.containers[0], region.rows[0].element
        found = cls(path=path_to(container), tag=str(first.tag), span=region.span)
        alike = found.containers(container.getroottree().getroot())
        if len(region.containers) == 1 and len(alike) > 1 and not _are_neighbours(alike, container):
            found.turn = (alike.index(container), len(alike))
        if region.span:
            heads = {row.element for row in region.rows}
            steps = set(map(step_of, heads))
            found.head = steps.pop() if len(steps) == 1 else None
            found.trail = _trail(region, heads)
        return found

    @classmethod
    def of_groups_like(cls, group: Group) -> Self:
        first = group.rows[0]
        above = list(first.iterancestors())[-2::-1]
        shared = max(1, len(above) - group.levels - 1)  # from there down, each group may have an id of its own
        path = (*map(landmark_of, above[:shared]), *map(step_of, above[shared:]))
        found = cls(path=path, tag=str(first.tag), heading=step_of(group.heading), levels=group.levels)
        if group.span:
            found.span, found.head = group.span, step_of(first)
            found.trail = tuple(sorted({str(node.tag) for node in _following(first, set(group.rows))}))
        return found

    def containers(self, root: Element) -> list[Element]:
        level = [root]
        for depth, landmark in enumerate(self.path, 1):
            tag = landmark.partition(".")[0].partition("#")[0].partition("@")[0]
            children = [child for node in level for child in node if child.tag == tag]
            level = [child for child in children if self._is_at(child, landmark)]
            if not level and len(children) == 1 and depth < len(self.path) - 1:
                level = children  # an outer class may say "first page"
        return level

    def groups(self, root: Element) -> list[list[Element]] | None:
        """The elements that may begin a row, in one group or in several to choose from. None if there is no place."""
        if self.selector:
            return [chosen] if (chosen := compile_selector(self.selector)(root)) else None
        groups = [[child for child in container if self._may_be_row(child)] for container in self.containers(root)]
        if not groups:
            return None
        if self.turn:
            return [groups[self.turn[0]]] if len(groups) == self.turn[1] else groups
        return [list(chain.from_iterable(groups))]

    def above(self, first: Element) -> list[Element]:
        """What may be pinned over the list whose first row this is: the rows of a block before it, or that block."""
        container = first.getparent()
        if container is None or self.selector or self.span or self.heading:
            return []
        blocks = list(islice(container.itersiblings(preceding=True), _PINNED_BLOCKS))[::-1]
        return [row for block in blocks for row in list(islice(block.iter(self.tag), _MAX_PINNED)) or [block]]

    def row_from(self, head: Element, heads: set[Element]) -> list[Element]:
        nodes, filled = [head], 0
        for node in _following(head, heads) if self.span else ():
            filled += any(str(text).strip() for text in node.itertext())
            if node.tag not in self.trail or filled > self.span or self._is_heading(node):
                break
            nodes.append(node)
        return nodes

    def _is_at(self, element: Element, landmark: str) -> bool:
        return landmark_of(element) == landmark or (self.heading is not None and step_of(element) == landmark)

    def _may_be_row(self, element: Element) -> bool:
        return element.tag == self.tag and not self._is_heading(element)

    def _is_heading(self, element: Element) -> bool:
        return self.heading is not None and step_of(element) == self.heading and is_date_heading(element)


def path_to(element: Element) -> tuple[str, ...]:
    return tuple(map(landmark_of, [element, *element.iterancestors()][-2::-1]))


def _trail(region: Region, heads: set[Element]) -> tuple[str, ...]:
    """The tags between the rows' first elements; of a lone row, those after its first."""
    rows = region.rows[:-1] or region.rows
    return tuple(sorted({str(node.tag) for row in rows for node in _following(row.element, heads)}))


def _following(head: Element, heads: set[Element]) -> Iterator[Element]:
    for node in head.itersiblings():
        if node in heads:
            return
        yield node


def _are_neighbours(alike: list[Element], container: Element) -> bool:
    """Blocks of one list, of which this page happens to fill only one."""
    return container.tag in ("ul", "tbody") and all(other.getparent() is container.getparent() for other in alike)
