"""Laying out a table's cells with their spans, as the HTML standard has browsers do."""

import re
from collections.abc import Iterable, Iterator

from webcrawl.errors import PageError
from webcrawl.parsing import Element

__all__ = ["MAX_CELLS", "Grid", "cells_of", "check_size", "lay_out", "span_of"]

MAX_CELLS = 2_000_000  # of one table, with its spans laid out

Grid = list[list[Element | None]]

_MAX_SPANS = {"colspan": 1000, "rowspan": 65534}
_SHAPING = frozenset({"colspan", "rowspan"})
_LEADING_NUMBER = re.compile(r"\s*\+?0*([0-9]{1,9})")


def span_of(cell: Element, name: str) -> int:
    """A cell's `colspan` or `rowspan`. A rowspan of 0 reaches the end of its group of rows."""
    match = _LEADING_NUMBER.match(cell.get(name) or "")
    if not match:
        return 1
    return min(int(match[1]), _MAX_SPANS[name]) or (1 if name == "colspan" else _MAX_SPANS[name])


def cells_of(row: Element) -> Iterator[Element]:
    """The cells of a `tr`, also those that a stray `form` or `font` wraps."""
    pending = list(reversed(row))
    while pending:
        node = pending.pop()
        if node.tag in ("td", "th"):
            yield node
        elif node.tag not in ("table", "tr", "template"):
            pending.extend(reversed(node))


def lay_out(rows: Iterable[Element]) -> Grid:
    """For each of a group's rows, the cell in each column. A cell stands in every place that it spans."""
    grid: Grid = []
    hanging: dict[int, tuple[Element, int]] = {}  # by column: a cell from above, and the last row that it reaches
    width = 0
    for number, row in enumerate(rows):
        hanging = hanging and _reaching(hanging, number)
        line: list[Element | None] = []
        for cell in cells_of(row):
            while len(line) in hanging:
                line.append(hanging[len(line)][0])
            if _SHAPING.isdisjoint(cell.keys()):
                line.append(cell)
            else:
                across, down = span_of(cell, "colspan"), span_of(cell, "rowspan")
                if down > 1:
                    hanging.update(dict.fromkeys(range(len(line), len(line) + across), (cell, number + down - 1)))
                line += [cell] * across
                check_size(len(line), number + 1)
        line += (
            hanging[column][0] if column in hanging else None
            for column in range(len(line), max(hanging, default=-1) + 1)
        )
        width = max(width, len(line))
        check_size(width, number + 1)
        grid.append(line)
    return grid


def _reaching(hanging: dict[int, tuple[Element, int]], row: int) -> dict[int, tuple[Element, int]]:
    return {column: span for column, span in hanging.items() if span[1] >= row}


def check_size(width: int, height: int) -> None:
    if width * height > MAX_CELLS:
        raise PageError(f"a table has more than the limit of {MAX_CELLS:,} cells once its spans are laid out")
