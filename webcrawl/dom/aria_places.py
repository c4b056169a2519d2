"""The cells of an ARIA table, moved to the rows and columns that `aria-rowindex` and `aria-colindex` name."""

from collections import defaultdict
from collections.abc import Iterator

from webcrawl.dom.editing import remove
from webcrawl.parsing import Element

__all__ = ["put_in_place"]

Rows = dict[Element, list[Element]]  # with their cells
Places = dict[int, Element]  # the cells of a row, by their first columns

_MAX_COLUMNS = 1000
_MAX_DIGITS = 9


def put_in_place(rows: Rows) -> None:
    """Indexes that contradict each other are ignored."""
    indexes = [index for row, cells in rows.items() for index in _stated_columns(row, cells)]
    if not indexes:
        return
    placed = {row: _places(row, cells, min(indexes), max(indexes)) for row, cells in rows.items()}
    columns = sorted(set[int]().union(*map(_covered, placed.values())))
    if len(columns) <= _MAX_COLUMNS and all(len(placed[row]) == len(cells) for row, cells in rows.items()):
        _join_pieces(placed)
        _fill_gaps(placed, columns)


def _fill_gaps(placed: dict[Element, Places], columns: list[int]) -> None:
    spanned_until: dict[int, int] = {}  # by column, the number of the first row that is free again
    for number, (row, places) in enumerate(placed.items()):
        taken = _covered(places) | {column for column, end in spanned_until.items() if end > number}
        if _stated_columns(row, list(places.values())):
            _fill(row, places, [column for column in columns if column not in taken])
        for start, cell in places.items():
            spanned_until |= dict.fromkeys(_covered({start: cell}), number + _span(cell, "rowspan"))


def _number(node: Element, name: str) -> int | None:
    value = node.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) <= _MAX_DIGITS else None


def _span(cell: Element, name: str) -> int:
    return min(_number(cell, name) or 1, _MAX_COLUMNS)


def _stated_columns(row: Element, cells: list[Element]) -> list[int]:
    return [index for node in (row, *cells) if (index := _number(node, "aria-colindex")) is not None]


def _places(row: Element, cells: list[Element], lowest: int, highest: int) -> Places:
    """A cell without an index follows the one before it. A row without any lies over the columns that others name."""
    column = _number(row, "aria-colindex") or min(lowest, max(1, highest - len(cells) + 1))
    places = {}
    for cell in cells:
        stated = _number(cell, "aria-colindex")
        column = column if stated is None else stated
        places[column] = cell
        column += _span(cell, "colspan")
    return places


def _covered(places: Places) -> set[int]:
    return {start + step for start, cell in places.items() for step in range(_span(cell, "colspan"))}


def _join_pieces(placed: dict[Element, Places]) -> None:
    """A grid with pinned columns has a piece of each row in each of its panes."""
    for first, *others in _with_same_index(list(placed)):
        for piece in others:
            if _covered(placed[first]).isdisjoint(_covered(placed[piece])):
                first.extend(placed[piece].values())
                placed[first] |= placed.pop(piece)
                remove(piece)


def _with_same_index(rows: list[Element]) -> Iterator[list[Element]]:
    by_index = defaultdict(list)
    for row in rows:
        by_index[_number(row, "aria-rowindex")].append(row)
    return (pieces for index, pieces in by_index.items() if index is not None)


def _fill(row: Element, places: Places, gaps: list[int]) -> None:
    """Put the cells in order, with an empty one in each gap."""
    cells = places | {column: row.makeelement("td") for column in gaps}
    in_order = [cells[column] for column in sorted(cells)]
    if in_order != list(row.iter("td", "th")):
        row.extend(in_order)
