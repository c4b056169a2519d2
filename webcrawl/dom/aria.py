"""Tables that are made of ARIA roles, given the tags of a table so that every method reads them as one."""

from copy import deepcopy

from lxml import etree

from webcrawl.dom.aria_places import put_in_place
from webcrawl.parsing import Element

__all__ = ["as_written", "settle_tables"]

_TAGS = {
    "table": "table",
    "grid": "table",
    "treegrid": "table",
    "rowgroup": "tbody",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}
_WRITTEN_TAG = "data-written-tag"
_WITH_ROLE = etree.XPath("descendant::*/@role/..")
_RETAGGED = etree.XPath(f"//@{_WRITTEN_TAG}/..")


def settle_tables(root: Element) -> None:
    for table in [node for node in _WITH_ROLE(root) if _tag_for(node) == "table" and node.tag != "table"]:
        parts = _parts_of(table)
        rows = _cells_by_row(parts)
        if rows and _has_columns(rows):
            for node in (table, *parts):
                _retag(node)
            put_in_place(rows)


def _parts_of(table: Element) -> list[Element]:
    parts = (node for node in _WITH_ROLE(table) if _tag_for(node) not in (None, "table"))
    return [node for node in parts if _nearest(node, "table") is table]


def _cells_by_row(parts: list[Element]) -> dict[Element, list[Element]] | None:
    """None if a cell is in no row."""
    rows: dict[Element, list[Element]] = {}
    for cell in filter(_is_cell, parts):
        if (row := _nearest(cell, "tr")) is None:
            return None
        rows.setdefault(row, []).append(cell)
    return rows


def _has_columns(rows: dict[Element, list[Element]]) -> bool:
    """A grid of cards has one cell to a row. So may each pane of a grid with a pinned column."""
    indexes = [index for row in rows if (index := row.get("aria-rowindex"))]
    columns = {cells[0].get("aria-colindex") for cells in rows.values()}
    has_panes = len(set(indexes)) < len(indexes) and len(columns) > 1
    return has_panes or any(len(cells) > 1 for cells in rows.values())


def as_written(root: Element) -> Element | None:
    """A copy of the tree with the page's own tags, for a user's selector. None if no tag was changed."""
    if not _RETAGGED(root):
        return None
    copy = deepcopy(root)
    for node in _RETAGGED(copy):
        node.tag = node.get(_WRITTEN_TAG)
    return copy


def _role(node: Element) -> str:
    return next(iter(node.get("role", "").lower().split()), "")


def _tag_for(node: Element) -> str | None:
    return _TAGS.get(_role(node))


def _nearest(node: Element, tag: str) -> Element | None:
    return next((above for above in node.iterancestors() if tag in (above.tag, _tag_for(above))), None)


def _is_cell(node: Element) -> bool:
    return _tag_for(node) in ("td", "th")


def _link(cell: Element, href: str) -> None:
    link = cell.makeelement("a", {"href": href})
    link.text, cell.text = cell.text, None
    link.extend(cell)
    cell.append(link)


def _retag(node: Element) -> None:
    tag = _TAGS[_role(node)]
    if tag == "tbody":
        cells = {_role(part) for part in _WITH_ROLE(node) if _is_cell(part)}
        tag = "thead" if cells == {"columnheader"} else tag
    if node.tag == "a":  # it stays a link, in its first cell
        _link(next(filter(_is_cell, node.iter()), node), node.get("href", ""))
    node.set(_WRITTEN_TAG, str(node.tag))
    node.tag = tag
    for span in ("colspan", "rowspan"):
        if value := node.get(f"aria-{span}"):
            node.set(span, value)
