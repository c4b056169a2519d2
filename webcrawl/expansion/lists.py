"""The lists of a page: table columns, the columns of repeated rows, and runs of links."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from webcrawl.dom.grid import lay_out
from webcrawl.dom.outline import Node, Outline, outline_of
from webcrawl.expansion.names import clean_name, key_of
from webcrawl.jsonlists import infer_json_wrapper, json_of
from webcrawl.page import Page
from webcrawl.paging import with_embedded_rows
from webcrawl.parsing import Element
from webcrawl.tables.cells import row_groups
from webcrawl.text.labels import ends_in_colon, is_known_label, labelled_parts
from webcrawl.urls import host_of

MIN_NAMES = 3

_TABULAR = ("tr", "td", "tbody", "table")
_GAP = 12  # bytes between two names of a run, on average
_MAX_PARTS = 8  # of a row, each of which is in a column of its own
_MAX_LEAD = 4  # pieces of text, among which a name begins
_MAX_LINK_PIECES = 6
_MAX_VALUE_PIECES = 2
_TINY_LINK = 3  # characters

Run = tuple[Node, list[Node]]  # like siblings, after their parent
Entry = tuple[str, bool]  # a name, and whether it is a link


@dataclass(frozen=True)
class NameList:
    """`header` is what the page calls the list. `linked` runs beside `names`, and may be left out.

    Lists with the same `pool` are parts of one: the values that a site's pages give under one label.
    """

    names: Sequence[str]
    header: str = ""
    url: str = ""
    linked: Sequence[bool] = ()
    pool: str = ""


def lists_on(page: Page) -> list[NameList]:
    shown = with_embedded_rows(page)
    found = _json_columns(shown) if json_of(shown) is not None else _html_lists(shown)
    lists = []
    for header, entries in found:
        distinct = {key_of(name): (name, linked) for name, linked in entries if name}
        if len(distinct) >= MIN_NAMES:
            names, linked = zip(*distinct.values(), strict=True)
            lists.append(NameList(names, header, page.url, linked))
    host = host_of(page.url)
    return lists + [
        NameList([name], label, page.url, [linked], f"{host} {label}") for label, (name, linked) in _labelled(page)
    ]


def _labelled(page: Page) -> Iterator[tuple[str, Entry]]:
    """The values that stand after a label, as on a notice's own page."""
    outline = outline_of(page)
    for parent, children in outline.families:
        if parent.element.tag == "tr" and len(children) in (2, 4):
            for label, value in zip(children[::2], children[1::2], strict=True):
                if _is_pair(outline, label, value) and (entry := _entry(outline, value))[0]:
                    yield outline.texts[label.start].rstrip(":： "), entry


def _is_pair(outline: Outline, label: Node, value: Node) -> bool:
    text = outline.texts[label.start]
    is_label = label.element.tag == "th" or ends_in_colon(text) or is_known_label(text)
    return is_label and value.element.tag == "td" and value.end - value.start <= _MAX_VALUE_PIECES


def _json_columns(page: Page) -> Iterator[tuple[str, Iterable[Entry]]]:
    wrapper = infer_json_wrapper(page)
    listing = wrapper and wrapper.apply(page)
    for column in listing.columns if listing else ():
        assert listing
        yield column.name, [(clean_name(row.fields[column.name] or ""), False) for row in listing.rows]


def _html_lists(page: Page) -> Iterator[tuple[str, Iterable[Entry]]]:
    outline = outline_of(page)
    for alike in _runs(outline):
        for rows in (*(rows for _, rows in alike), *_joined(alike)):
            if len(rows) >= MIN_NAMES:
                yield from (("", column) for column in _columns(outline, rows))
    cells = _table_cells(outline)
    for table in page.tree.iter("table"):
        yield from _table_lists(outline, table, cells)


def _table_cells(outline: Outline) -> dict[Element | None, Node]:
    nodes = (child for _, children in outline.families for child in children)
    return {node.element: node for node in nodes if node.element.tag in ("td", "th")}


def _runs(outline: Outline) -> Iterable[list[Run]]:
    """The runs of the page, those with the same tag and path together."""
    runs: dict[tuple[object, int], list[Run]] = {}
    for parent, children in outline.families:
        by_tag: defaultdict[object, list[Node]] = defaultdict(list)
        for child in children:
            by_tag[child.element.tag].append(child)
        for tag, rows in by_tag.items():
            if tag == "li" or (len(rows) >= MIN_NAMES and tag not in _TABULAR and not _is_prose(outline, rows)):
                runs.setdefault((tag, outline.paths[rows[0].start]), []).append((parent, rows))
    return runs.values()


def _is_prose(outline: Outline, rows: list[Node]) -> bool:
    """Links or stressed words in a paragraph have more text between them than a run of names has."""
    between = sum(outline.size(a.end, b.start) - outline.linked_size(a.end, b.start) for a, b in pairwise(rows))
    return between > _GAP * len(rows)


def _joined(runs: list[Run]) -> Iterator[list[Node]]:
    """One list that is set in several columns, or under the letters of the alphabet."""
    groups = [[runs[0][1]]]
    for (before, _), (parent, rows) in pairwise(runs):
        if not 0 <= parent.start - before.end <= 1:
            groups.append([])
        groups[-1].append(rows)
    return ([row for rows in group for row in rows] for group in groups if len(group) > 1)


def _table_lists(
    outline: Outline, table: Element, cells: dict[Element | None, Node]
) -> Iterator[tuple[str, Iterable[Entry]]]:
    everything: list[Entry] = []
    for nodes in filter(None, _table_columns(table, cells)):
        start = _header_height(outline, nodes)
        own, *others = _columns(outline, nodes[start:], parts=False)
        everything += own
        yield _entry(outline, nodes[start - 1])[0] if start else "", own
        yield from (("", entries) for entries in others)
    is_grid_of_links = all(linked for name, linked in everything if name) and table.find(".//th") is None
    if is_grid_of_links:
        yield "", everything


def _table_columns(table: Element, cells: dict[Element | None, Node]) -> Iterator[list[Node]]:
    grid = [line for _, rows in row_groups(table) for line in lay_out(rows)]
    return ([cells[cell] for cell in dict.fromkeys(column) if cell in cells] for column in zip_longest(*grid))


def _header_height(outline: Outline, column: list[Node]) -> int:
    is_th = [node.element.tag == "th" for node in column[:3]]
    if not (any(is_th[:2]) or is_known_label(outline.texts[column[0].start])):
        return 0
    return next((n for n in range(1, len(is_th)) if not is_th[n]), 1)


def _columns(outline: Outline, rows: list[Node], *, parts: bool = True) -> Iterator[list[Entry]]:
    """The rows' own names; their second links; and what else they have in like places."""
    yield [_entry(outline, row) for row in rows]
    columns: defaultdict[tuple[int, int], list[Entry]] = defaultdict(list)
    for row in rows:
        met: defaultdict[int, int] = defaultdict(int)
        for n in _part_places(outline, row) if parts else _link_places(outline, row):
            anchor, path = outline.anchors[n], outline.paths[n]
            text = labelled_parts(outline.texts[n])[-1][1]
            if anchor is not None or len(text) > 1:
                met[path] += 1
                columns[path, met[path]].append((clean_name(text), anchor is not None))
    yield from (column for column in columns.values() if 2 * len(column) >= len(rows))


def _part_places(outline: Outline, row: Node, most: int = _MAX_PARTS) -> list[int]:
    return [n for n in range(row.start, row.end) if outline.texts[n]] if 1 < row.end - row.start <= most else []


def _link_places(outline: Outline, cell: Node) -> list[int]:
    """Of its first two links."""
    return [n for n in _part_places(outline, cell, 2 * _MAX_PARTS) if outline.anchors[n] is not None][:2]


def _entry(outline: Outline, node: Node) -> Entry:
    """The text of its opening link, or else all of it."""
    texts, anchors = outline.texts, outline.anchors
    first = next((n for n in range(node.start, node.end)[:_MAX_LEAD] if clean_name(texts[n])), None)
    if first is None:
        return "", False
    anchor, places = anchors[first], range(first, node.end)
    if anchor is not None and anchor.get("href", "#")[:1] != "#":
        return clean_name(" ".join(texts[n] for n in places[:_MAX_LINK_PIECES] if anchors[n] is anchor)), True
    return _unlinked_name(outline, places), False


def _unlinked_name(outline: Outline, places: range) -> str:
    """Less the tiny links after it, such as those to other languages."""
    texts, anchors = outline.texts, outline.anchors
    if len(places) > _MAX_PARTS:
        return ""
    kept = (n for n in places if n == places[0] or anchors[n] is None or len(texts[n]) > _TINY_LINK)
    return clean_name(" ".join(texts[n] for n in kept))
