"""The one mechanism that finds repeated structure. It offers candidates; what they are good for, others score.

Siblings of one tag are clustered by the paths to their text. A cluster takes in the siblings between its members
when those recur too, and joins the like clusters of like containers when together they fill the space they span.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from webcrawl.dom.markup import landmark_of, step_of
from webcrawl.dom.outline import Node, Outline, outline_in, outline_of
from webcrawl.page import Page, view
from webcrawl.parsing import Element

__all__ = ["Region", "find_regions", "lone_row", "regions_in"]

ROW_TAGS = ("li", "tr", "article")  # each is a row even when it stands alone

_MAX_GROUPS = 30  # the heaviest of a page; a list that is not among them is not its main one
_MAX_CLUSTERS = 6
_FULL_ROW = 300  # bytes of text, past which a row is no more of a row
_ALIKE = 0.4  # the similarity of shapes in one cluster
_SAME = 0.6  # the similarity of shapes that play one part
_CLEAR_LEAD = 0.15  # of one similarity over another
_FILLS = 0.7
_NEARLY_ALL = 0.9
_MAX_SPAN = 8
_MIN_TEXT = 12  # bytes in a container
_MAX_FAMILIES = 3  # of a group that is not one list
_MIN_SPANNING_ROWS = 3  # for each container
_MAX_PHASES = 3
_MIN_ALTERNATING = 4  # siblings
_MIN_PHASE_SHARE = 0.25
_SHAPE_SAMPLE = 5
_ROW_SAMPLE = 12
_MIN_WIDE_SHARE = 0.8

Family = tuple[Node, list[Node]]
Shape = frozenset[int]
Kind = tuple[str, int, bool]  # a sibling's step, its number of cells, and whether it has a link


class _Stretch(NamedTuple):
    """A head, the siblings up to the next head, and where those end."""

    head: Node
    between: list[Node]
    end: int
    is_closed: bool  # by a head in the same container


@dataclass(eq=False)
class Region:
    """Each row is named by its first element, and reaches over `span` more siblings at most."""

    outline: Outline
    rows: list[Node]
    span: int = 0

    @cached_property
    def containers(self) -> list[Element]:
        return list(dict.fromkeys(parent for row in self.rows if (parent := row.element.getparent()) is not None))

    @property
    def start(self) -> int:
        return self.rows[0].start

    @property
    def end(self) -> int:
        return self.rows[-1].end

    @cached_property
    def size(self) -> int:
        return sum(self.outline.size(row.start, row.end) for row in self.rows)

    @cached_property
    def mass(self) -> float:
        """Grows with text, and more with rows, so that rows outweigh the blocks that hold them."""
        return sum(sqrt(min(self.outline.size(row.start, row.end), _FULL_ROW)) for row in self.rows)

    @property
    def selector(self) -> str:
        """CSS for a person to read and to give as `rows`."""
        first = self.rows[0].element
        steps = [str(first.tag)]
        for node in first.iterancestors():
            name = node.get("id", "")
            classes = [c for c in node.get("class", "").split() if c.replace("-", "_").isidentifier()]
            own = (
                f"#{name}" if name.isidentifier() and len(self.containers) == 1 else f".{classes[0]}" if classes else ""
            )
            steps.append(str(node.tag) + own)
            if own.startswith("#") or sum("." in step for step in steps) == 2:
                break
        return " > ".join(reversed(steps))


def find_regions(page: Page, wanted: Callable[[float], bool] = lambda mass: True) -> Iterator[Region]:
    """The heaviest regions first, for as long as those of about that `mass` are `wanted`."""
    outline, (groups, found) = outline_of(page), _candidates(page)
    for place, (weight, tag, families) in enumerate(groups):
        if not wanted(weight):
            return
        if place not in found:
            found[place] = list(_regions(outline, tag, families))
        yield from found[place]


def regions_in(element: Element) -> Iterator[Region]:
    """All the regions inside one element."""
    outline = outline_in(element)
    return (region for tag, families in _groups(outline) for region in _regions(outline, tag, families))


def lone_row(outline: Outline, node: Node) -> Region:
    """The region of one row that nothing repeats, from the least element that holds its link and its date."""
    children = next((children for parent, children in outline.families if parent.element is node.element), [])
    if children and _is_run(node.element):
        return Region(outline, [Node(children[0].element, node.start, node.end)], len(children) - 1)
    for element in (node.element, *node.element.iterancestors(*ROW_TAGS)):
        whole = outline.parents.get(element, node._replace(element=element))
        if element.tag in ROW_TAGS and outline.size(whole.start, whole.end) <= _FULL_ROW:
            return Region(outline, [whole])
    return Region(outline, [node])


def _is_run(element: Element) -> bool:
    """Whether more rows would follow inside this element, which has children, and not beside it."""
    return element.tag == "dl" or (element.tag not in ROW_TAGS and element[-1].tag == "br")


@view
def _candidates(page: Page) -> tuple[list[tuple[float, str, list[Family]]], dict[int, list[Region]]]:
    """The groups by weight, and the regions of those that were looked into so far."""
    outline = outline_of(page)
    groups = [(_weight(outline, tag, families), tag, families) for tag, families in _groups(outline)]
    return sorted(groups, key=lambda group: -group[0])[:_MAX_GROUPS], {}


def _groups(outline: Outline) -> Iterator[tuple[str, list[Family]]]:
    """A tag, and the like containers in which it repeats."""
    places: dict[Element | None, int] = {None: 0}
    numbers: dict[tuple[int, str], int] = {}
    groups: defaultdict[tuple[int, str], list[Family]] = defaultdict(list)
    for family in outline.families:
        parent, children = family
        if (len(children) == 2 and children[0].element.tag != children[1].element.tag) or outline.size(
            parent.start, parent.end
        ) < _MIN_TEXT:
            continue
        tags = [str(child.element.tag) for child in children]
        for tag in set(tags):
            if tag in ("li", "tr") or tags.count(tag) > 1:
                groups[_place(parent.element, places, numbers), tag].append(family)
    for (_, tag), families in sorted(groups.items()):
        yield tag, families


def _place(element: Element, places: dict[Element | None, int], numbers: dict[tuple[int, str], int]) -> int:
    unknown = []
    node: Element | None = element
    while node is not None and node not in places:
        unknown.append(node)
        node = node.getparent()
    place = places[node]
    for node in reversed(unknown):
        place = places[node] = numbers.setdefault((place, landmark_of(node)), len(numbers) + 1)
    return place


def _weight(outline: Outline, tag: str, families: list[Family]) -> float:
    weights = []
    for parent, children in families:
        count = sum(child.element.tag == tag for child in children)
        weights.append(count * sqrt(min(outline.size(parent.start, parent.end) / count, _FULL_ROW)))
    together = _fill(outline, [parent for parent, _ in families])
    return sum(weights) if together else max(weights)


def _fill(outline: Outline, nodes: list[Node]) -> bool:
    """Whether the nodes hold most of the text from the first of them to the last."""
    whole = outline.size(nodes[0].start, nodes[-1].end)
    return sum(outline.size(node.start, node.end) for node in nodes) >= _FILLS * whole


def _regions(outline: Outline, tag: str, families: list[Family]) -> Iterator[Region]:
    if len(families) > 1 and _fill(outline, [parent for parent, _ in families]):
        for region in _clustered(outline, tag, families):
            if len(region.containers) == 1 or _is_one_list(region):
                yield region
    else:
        for family in sorted(families, key=lambda family: -_weight(outline, tag, [family]))[:_MAX_FAMILIES]:
            yield from _clustered(outline, tag, [family])


def _is_one_list(region: Region) -> bool:
    """Rows in several containers, as against the cells of several rows."""
    outline, rows = region.outline, region.rows
    first = rows[0].element.tag
    least = 2 if first in ("td", "a", "span", "p") else 1
    whole = sum(row.end - row.start > 1 or (least == 1 and outline.anchors[row.start] is not None) for row in rows)
    return (
        whole >= _NEARLY_ALL * len(rows)
        and _fill(outline, rows)
        and not (region.span and len(rows) < _MIN_SPANNING_ROWS * len(region.containers))
    )


def _clustered(outline: Outline, tag: str, families: list[Family]) -> Iterator[Region]:
    members = [child for _, children in families for child in children if child.element.tag == tag]
    shapes = [_shape(outline, member) for member in members]
    phases = _phases(outline, members, shapes)
    clusters = phases or _by_shape_or_step(members, shapes)
    shape_of = {} if phases else dict(zip(members, shapes, strict=True))
    for cluster in sorted(clusters, key=len, reverse=True)[:_MAX_CLUSTERS]:
        if len(cluster) > 1 or len(members) <= 2:
            yield _spanned(outline, cluster, families, shape_of)


def _by_shape_or_step(members: list[Node], shapes: list[Shape]) -> list[list[Node]]:
    by_step: defaultdict[str, list[Node]] = defaultdict(list)
    for member in members:
        by_step[step_of(member.element)].append(member)
    clusters = _alike(members, shapes)
    return clusters + [same for same in by_step.values() if len(same) > 1 and same not in clusters]


def _shape(outline: Outline, node: Node) -> Shape:
    return frozenset(outline.paths[node.start : node.end])


def _similarity(one: Shape, other: Shape) -> float:
    return len(one & other) / len(one | other)


def _alike(members: list[Node], shapes: list[Shape]) -> list[list[Node]]:
    seeds: list[Shape] = []
    seed_of: dict[Shape, Shape] = {}
    for shape, _ in Counter(shapes).most_common():
        seed_of[shape] = next((seed for seed in seeds if _similarity(seed, shape) >= _ALIKE), shape)
        if seed_of[shape] is shape and len(seeds) < 2 * _MAX_CLUSTERS:
            seeds.append(shape)
    clusters: defaultdict[Shape, list[Node]] = defaultdict(list)
    for member, shape in zip(members, shapes, strict=True):
        clusters[seed_of[shape]].append(member)
    return list(clusters.values())


def _phases(outline: Outline, members: list[Node], shapes: list[Shape]) -> list[list[Node]]:
    """Where unlike siblings take turns, those of each turn."""
    if len(members) < _MIN_ALTERNATING or _share_cells(members):
        return []
    kinds = [_kind(outline, member) for member in members]
    turns = _alternating(kinds)
    if not turns or _are_stripes(turns[0], turns[1], kinds, shapes):
        return []
    return [[member for member, kind in zip(members, kinds, strict=True) if kind == turn] for turn in turns]


def _kind(outline: Outline, node: Node) -> Kind:
    element, start, end = node
    return step_of(element), len(element) if element.tag == "tr" else 0, outline.linked_size(start, end) > 0


def _alternating(kinds: list[Kind]) -> list[Kind]:
    """The common kinds, if there are several and they take turns."""
    least = max(2, _MIN_PHASE_SHARE * len(kinds))
    common = [kind for kind, count in Counter(kinds).most_common(_MAX_PHASES) if count >= least]
    if len(common) < 2:
        return []
    order = [kind for kind in kinds if kind in common]
    return common if sum(a != b for a, b in pairwise(order)) >= _NEARLY_ALL * (len(order) - 1) else []


def _are_stripes(one: Kind, other: Kind, kinds: list[Kind], shapes: list[Shape]) -> bool:
    """Stripes take turns too, but differ only in class."""

    def usual_shape(wanted: Kind) -> Shape:
        return Counter(shape for shape, kind in zip(shapes, kinds, strict=True) if kind == wanted).most_common(1)[0][0]

    return one[1:] == other[1:] and _similarity(usual_shape(one), usual_shape(other)) > _SAME


def _earlier_heads(outline: Outline, stretches: list[_Stretch], families: list[Family]) -> list[Node]:
    """The siblings before the heads, if rows begin with those: one precedes the first, and none follows the last."""
    *inner, last = stretches
    if len(inner[0].between) != 1 or not all(stretch.between for stretch in inner):
        return []
    before = _sibling_before(inner[0].head, last.head, families)
    earlier = [stretch.between[-1] for stretch in inner]
    return [before, *earlier] if before and _belongs_with(outline, before, earlier, last.between[:1]) else []


def _sibling_before(first: Node, last: Node, families: list[Family]) -> Node | None:
    """What precedes the first head, if the last is in the same container."""
    parent = first.element.getparent()
    children = next(children for node, children in families if node.element is parent)
    place = children.index(first) if last.element.getparent() is parent else 0
    return children[place - 1] if place else None


def _belongs_with(outline: Outline, node: Node, others: list[Node], rivals: list[Node]) -> bool:
    """Whether the node is like the others, and clearly more so than its rivals are."""
    if len(node.element) != len(others[0].element) or node.element.tag != others[0].element.tag:
        return False
    usual = [_shape(outline, other) for other in others[:_SHAPE_SAMPLE]]
    own, *theirs = (max(_similarity(_shape(outline, one), shape) for shape in usual) for one in (node, *rivals))
    return own >= _SAME and own > max(theirs, default=0) + _CLEAR_LEAD


def _share_cells(members: list[Node]) -> bool:
    """Rows of a table that differ only by a cell that spans them, such as a district's over its parcels."""
    rows = [member.element for member in members[:_ROW_SAMPLE]]
    return (
        rows[0].tag == "tr"
        and sum(len(row) > 2 for row in rows) > _MIN_WIDE_SHARE * len(rows)
        and any(row.find("*[@rowspan]") is not None for row in rows)
    )


def _spanned(outline: Outline, heads: list[Node], families: list[Family], shapes: dict[Node, Shape]) -> Region:
    """The region of these heads, with what follows each if most are followed by something unlike them."""
    stretches = list(_stretches(set(heads), families))
    closed = [stretch.between for stretch in stretches if stretch.is_closed]
    if not closed or not _are_followed(stretches):
        return Region(outline, heads)
    span = sorted(map(len, closed))[int(_NEARLY_ALL * (len(closed) - 1) + 0.5)]
    if span > _MAX_SPAN or _are_followed_by_twins(stretches, shapes):
        return Region(outline, heads)
    if earlier := _earlier_heads(outline, stretches, families):
        return _spanned(outline, earlier, families, {})
    return Region(outline, list(_spanning_rows(stretches, span)), max(span, 1))


def _stretches(heads: set[Node], families: list[Family]) -> Iterator[_Stretch]:
    for parent, children in families:
        places = [place for place, child in enumerate(children) if child in heads]
        for place, following in pairwise(places):
            yield _Stretch(children[place], children[place + 1 : following], children[following].start, True)
        for place in places[-1:]:
            yield _Stretch(children[place], children[place + 1 :], parent.end, False)


def _are_followed(stretches: list[_Stretch]) -> bool:
    return sum(one.end > one.head.end for one in stretches[:-1]) >= _FILLS * (len(stretches) - 1)


def _are_followed_by_twins(stretches: list[_Stretch], shapes: dict[Node, Shape]) -> bool:
    """What follows a head in its very shape is another row, unless rows are runs of text elements."""
    twins = sum(shapes.get(one.between[0]) == shapes.get(one.head, False) for one in stretches if one.between)
    return twins > len(stretches) / 2 and stretches[0].head.element.tag not in ("span", "p", "dd")


def _spanning_rows(stretches: list[_Stretch], span: int) -> Iterator[Node]:
    """A row ends after `span` siblings, or at a tag that never stands between two heads."""
    tags = {node.element.tag for one in stretches if one.is_closed for node in one.between}
    for head, between, end, _ in stretches:
        cut = next((n for place, n in enumerate(between) if place >= span or n.element.tag not in tags), None)
        yield Node(head.element, head.start, cut.start if cut else end)
