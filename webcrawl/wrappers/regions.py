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

from webcrawl.dom.markup import landmark_of, step_of
from webcrawl.dom.outline import Node, Outline, outline_in, outline_of
from webcrawl.page import Page, view
from webcrawl.parsing import Element

__all__ = ["Region", "find_regions", "regions_in"]

_MAX_GROUPS = 30  # the heaviest of a page; a list that is not among them is not its main one
_MAX_CLUSTERS = 6
_FULL_ROW = 300  # bytes of text, past which a row is no more of a row
_ALIKE = 0.4
_FILLS = 0.7
_MAX_SPAN = 8

Family = tuple[Node, list[Node]]
Shape = frozenset[int]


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
        ) < 12:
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
        for family in sorted(families, key=lambda family: -_weight(outline, tag, [family]))[:3]:
            yield from _clustered(outline, tag, [family])


def _is_one_list(region: Region) -> bool:
    """Rows in several containers, as against the cells of several rows."""
    outline, rows = region.outline, region.rows
    first = rows[0].element.tag
    least = 2 if first in ("td", "a", "span", "p") else 1
    whole = sum(row.end - row.start > 1 or (least == 1 and outline.anchors[row.start] is not None) for row in rows)
    return (
        whole >= 0.9 * len(rows)
        and _fill(outline, rows)
        and not (region.span and len(rows) < 3 * len(region.containers))
    )


def _clustered(outline: Outline, tag: str, families: list[Family]) -> Iterator[Region]:
    members = [child for _, children in families for child in children if child.element.tag == tag]
    shapes = [frozenset(outline.paths[member.start : member.end]) for member in members]
    by_step: defaultdict[str, list[Node]] = defaultdict(list)
    for member in members:
        by_step[step_of(member.element)].append(member)
    phases = _phases(outline, members, shapes)
    clusters = phases or _alike(members, shapes)
    clusters += [same for same in by_step.values() if len(same) > 1 and same not in clusters and not phases]
    shape_of = {} if phases else dict(zip(members, shapes, strict=True))
    for cluster in sorted(clusters, key=len, reverse=True)[:_MAX_CLUSTERS]:
        if len(cluster) > 1 or len(members) <= 2:
            yield _spanned(outline, cluster, families, shape_of)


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
    """Where unlike siblings take turns, those of each turn. Stripes take turns too, but are alike."""
    if len(members) < 4 or _share_cells(members):
        return []
    labels = [
        (step_of(m.element), len(m.element) if m.element.tag == "tr" else 0, outline.linked_size(m.start, m.end) > 0)
        for m in members
    ]
    turns = [label for label, count in Counter(labels).most_common(3) if count >= max(2, len(members) / 4)]
    order = [label for label in labels if label in turns]
    if len(turns) < 2 or sum(a != b for a, b in pairwise(order)) < 0.9 * (len(order) - 1):
        return []
    usual = [
        Counter(s for s, label in zip(shapes, labels, strict=True) if label == turn).most_common(1) for turn in turns
    ]
    if turns[0][1:] == turns[1][1:] and _similarity(usual[0][0][0], usual[1][0][0]) > 0.6:
        return []
    return [[member for member, label in zip(members, labels, strict=True) if label == turn] for turn in turns]


def _begun_earlier(outline: Outline, runs: list[tuple[Node, list[Node], int]], families: list[Family]) -> list[Node]:
    """The siblings before the heads, if rows begin with those: one precedes the first, and none follows the last."""
    parent = runs[0][0].element.getparent()
    children = next(children for node, children in families if node.element is parent)
    place = children.index(runs[0][0]) if runs[-1][0].element.getparent() is parent else 0
    if not (place and all(between for _, between, _ in runs[:-1])):
        return []
    earlier = [children[place - 1], *(between[-1] for _, between, _ in runs[:-1])]
    rivals = [earlier[0], *runs[-1][1][:1]]
    usual = [frozenset(outline.paths[node.start : node.end]) for node in earlier[1:6]]
    first, *last = (
        max(_similarity(frozenset(outline.paths[n.start : n.end]), shape) for shape in usual) for n in rivals
    )
    same_width = len(earlier[0].element) == len(earlier[1].element) and earlier[0].element.tag == earlier[1].element.tag
    return (
        earlier if same_width and first >= 0.6 and first > max(last, default=0) + 0.15 and len(runs[0][1]) == 1 else []
    )


def _share_cells(members: list[Node]) -> bool:
    """Rows of a table that differ only by a cell that spans them, such as a district's over its parcels."""
    rows = [member.element for member in members[:12]]
    return (
        rows[0].tag == "tr"
        and sum(len(row) > 2 for row in rows) > 0.8 * len(rows)
        and any(row.find("*[@rowspan]") is not None for row in rows)
    )


def _spanned(outline: Outline, heads: list[Node], families: list[Family], shapes: dict[Node, Shape]) -> Region:
    """The region of these heads, with what follows each if most are followed by something unlike them."""
    chosen = set(heads)
    runs: list[tuple[Node, list[Node], int]] = []  # a head, the siblings up to the next, and where those end
    closed: list[list[Node]] = []
    for parent, children in families:
        places = [place for place, child in enumerate(children) if child in chosen]
        for place, following in zip(places, [*places[1:], None], strict=False):
            between = children[place + 1 : following]
            runs.append((children[place], between, parent.end if following is None else children[following].start))
            if following is not None:
                closed.append(between)
    bare = Region(outline, heads)
    trailed = sum(end > head.end for head, _, end in runs[:-1])
    if not closed or trailed < _FILLS * (len(runs) - 1) or len(runs) < 2:
        return bare
    span = sorted(map(len, closed))[int(0.9 * (len(closed) - 1) + 0.5)]
    twins = sum(shapes.get(between[0]) == shapes.get(head, False) for head, between, _ in runs if between)
    if span > _MAX_SPAN or (twins > len(runs) / 2 and heads[0].element.tag not in ("span", "p", "dd")):
        return bare
    if earlier := _begun_earlier(outline, runs, families):
        return _spanned(outline, earlier, families, {})
    tags = {node.element.tag for between in closed for node in between}
    rows = []
    for head, between, end in runs:
        cut = next((n for place, n in enumerate(between) if place >= span or n.element.tag not in tags), None)
        rows.append(Node(head.element, head.start, cut.start if cut else end))
    return Region(outline, rows, max(span, 1))
