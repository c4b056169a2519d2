"""Joining a PDF table that a page break divides."""

from bisect import bisect
from itertools import pairwise

from webcrawl.documents.pdf_grids import SNAP, Cell, Grid, snapped
from webcrawl.documents.pdf_lines import are_two_values, is_date_and_time
from webcrawl.documents.writing import has_values

_MAX_HEADER = 5  # rows
_SAMPLE = 30  # rows before the break, which show whether a column has merged cells
_MIN_ENDED = 1 / 3  # the share of a split row's cells that end on the first page

Row = list[Cell]


def join(table: Grid, rest: Grid) -> bool:
    """Add `rest`, the first thing on its page, to the table that ended the page before, if it goes on with it."""
    edges = _common_edges(table, rest)
    if edges is None:
        return False
    above, below = _on_edges(table, edges), _on_edges(rest, edges)
    repeated = _repeated_header(above, below)
    if not repeated and _has_own_header(above, below):
        return False
    below = below[repeated:]
    if below and _is_split_row(above[-1], below[0]):
        _merge(list(zip(above[-1], below[0], strict=True)), below)
        below = below[1:]
    elif below:
        _merge(_split_merged_cells(above, below), below)
    table.edges, table.rows = edges, above + below
    return True


def _common_edges(table: Grid, rest: Grid) -> list[float] | None:
    """A page may lack an edge, where all its rows merge the cells at both sides."""
    if abs((table.edges[-1] - table.edges[0]) - (rest.edges[-1] - rest.edges[0])) > SNAP:
        return None
    shifted = [edge - rest.edges[0] + table.edges[0] for edge in rest.edges]
    edges = sorted(set(snapped(table.edges + shifted).values()))
    return edges if len(edges) == max(len(table.edges), len(shifted)) else None


def _on_edges(grid: Grid, edges: list[float]) -> list[Row]:
    if len(edges) == len(grid.edges):
        return grid.rows
    shift = grid.edges[0] - edges[0]
    columns = [bisect(grid.edges[1:-1], (left + right) / 2 + shift) for left, right in pairwise(edges)]
    return [[row[column] for column in columns] for row in grid.rows]


def _texts(row: Row) -> list[str]:
    return [cell.text for cell in row]


def _repeated_header(above: list[Row], below: list[Row]) -> int:
    """How many rows. The title rows over a header may be left out of its repeats."""
    start = 0
    while start < len(above) - 1 and len(set(above[start])) == 1 and _texts(above[start]) != _texts(below[0]):
        start += 1
    count = 0
    for first, again in zip(above[start : start + _MAX_HEADER], below, strict=False):
        if _texts(first) != _texts(again) or (count and has_values(_texts(first))):
            break
        count += 1
    return count


def _has_own_header(above: list[Row], below: list[Row]) -> bool:
    names = _texts(below[0])
    is_header = all(names) and len(set(names)) > 1 and not has_values(names)
    has_rows_of_values = all(has_values(_texts(row)) for row in (above[-1], below[-1]))
    return is_header and has_rows_of_values and not has_values(_texts(above[0]))


def _is_split_row(upper: Row, lower: Row) -> bool:
    """Its short cells end on the first page, and each of the others runs on."""
    pairs = list(dict.fromkeys(zip(upper, lower, strict=True)))
    if not len(pairs) == len(set(upper)) == len(set(lower)):
        return False
    going_on = [(first, second) for first, second in pairs if second.lines]
    ended = len(pairs) - len(going_on)
    has_ended_cells = not lower[0].lines or ended >= _MIN_ENDED * len(pairs)
    return has_ended_cells and all(_runs_on(first, second) for first, second in going_on)


def _runs_on(first: Cell, second: Cell) -> bool:
    if not first.lines:
        return True  # text that is centred in a tall cell
    last, following = first.lines[-1], second.lines[0]
    if is_date_and_time(first.text, second.text):
        return True
    if first.text == second.text or are_two_values(first.text, second.text):
        return False
    ends_in_word = last.ends_in_space and not last.text[-1].isdigit()
    return len(first.lines) > 1 or first.is_full(last, following) or ends_in_word


def _split_merged_cells(above: list[Row], below: list[Row]) -> list[tuple[Cell, Cell]]:
    """A cell that spans rows has its text on one page, and is empty on the other."""
    rows = [*above[-_SAMPLE:], *below]
    body = [(upper, lower) for upper, lower in pairwise(rows) if has_values(_texts(lower))]
    return [
        (first, second)
        for column, (first, second) in enumerate(zip(above[-1], below[0], strict=True))
        if bool(first.lines) != bool(second.lines)
        and above[-1].count(first) == below[0].count(second) == 1
        and any(upper[column] is lower[column] for upper, lower in body)
    ]


def _merge(pairs: list[tuple[Cell, Cell]], below: list[Row]) -> None:
    upper_half = {second: first for first, second in pairs}
    for second, first in upper_half.items():
        first.lines += second.lines
    for row in below:
        row[:] = [upper_half.get(cell, cell) for cell in row]
