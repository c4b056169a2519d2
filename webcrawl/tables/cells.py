"""A table's rows of cells, laid out and read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from webcrawl.dom.grid import check_size, lay_out
from webcrawl.dom.visible import text_of
from webcrawl.parsing import Element

_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_GROUP_ORDER = {"thead": 0, "tfoot": 2}


@dataclass(eq=False, slots=True)
class Cell:
    """One object stands in every place that its cell spans."""

    text: str
    element: Element | None = None
    is_th: bool = False

    @property
    def stands_out(self) -> bool:
        """Whether it is a `th`, or all its text is bold."""
        element = self.element
        if self.is_th or element is None:
            return self.is_th
        bold = "".join(text_of(node) for node in element.iter("b", "strong"))
        styled = any(_BOLD.search(node.get("style") or "") for node in element.iter())
        return styled or len(bold.replace(" ", "")) >= len(self.text.replace(" ", "")) > 0


@dataclass(eq=False, slots=True)
class Line:
    cells: list[Cell]
    element: Element
    in_head: bool

    @property
    def distinct(self) -> list[Cell]:
        return list(dict.fromkeys(self.cells))

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in dict.fromkeys(self.cells) if cell.text]


def row_groups(table: Element) -> list[tuple[str, list[Element]]]:
    """The table's own rows by `thead`, `tbody` and `tfoot`, in the order in which they are shown."""
    groups = [(str(group.tag), [row for _, row in rows]) for group, rows in groupby(_rows(table), lambda pair: pair[0])]
    return sorted(groups, key=lambda group: _GROUP_ORDER.get(group[0], 1))


def lines_of(groups: list[tuple[str, list[Element]]]) -> list[Line]:
    """The rows that show anything, all as wide as the widest, without columns that only widen their neighbour."""
    lines: list[Line] = []
    width = 0
    for tag, rows in groups:
        for line in _lines_in_group(rows, in_head=tag == "thead"):
            lines.append(line)
            width = max(width, len(line.cells))
        check_size(width, len(lines))
    _even_out(lines, width)
    return lines


def _lines_in_group(rows: list[Element], *, in_head: bool) -> Iterator[Line]:
    read: dict[Element | None, Cell] = {}
    for row, elements in zip(rows, lay_out(rows), strict=True):
        for element in elements:
            if element is not None and element not in read:
                read[element] = Cell(text_of(element, _is_sort_key), element, element.tag == "th")
        cells = [read.get(element) or Cell("") for element in elements]
        if any(cell.text for cell in cells):
            yield Line(cells, row, in_head)


def _even_out(lines: list[Line], width: int) -> None:
    needed = [n for n in range(width) if not n or any(_begins(line.cells, n) for line in lines)]
    for line in lines:
        if len(needed) < width or len(line.cells) < width:
            line.cells = [line.cells[n] if n < len(line.cells) else Cell("") for n in needed]


def _begins(cells: list[Cell], column: int) -> bool:
    return column < len(cells) and cells[column] is not cells[column - 1]


def _rows(table: Element) -> Iterator[tuple[Element, Element]]:
    pending = [(table, child) for child in reversed(table)]
    loose = False
    while pending:
        group, node = pending.pop()
        if node.tag in ("td", "th"):
            if not loose:  # cells without a `tr` are a row to a browser
                yield group, table if (parent := node.getparent()) is None else parent
            loose = True
        elif node.tag not in ("table", "caption", "template"):
            if node.tag == "tr":
                yield group, node
            inner = node if node.tag in ("thead", "tbody", "tfoot") else group
            pending += ((inner, child) for child in _may_hold_rows(node))


def _may_hold_rows(node: Element) -> Iterator[Element]:
    """Its children, the last first. A `tr` that was never closed may hold the next."""
    return (child for child in reversed(node) if node.tag != "tr" or child.tag not in ("td", "th"))


def _is_sort_key(node: Element) -> bool:
    """Sortable tables hide these by a sheet, which a saved page often lacks."""
    return node.tag == "span" and "sortkey" in node.get("class", "")
