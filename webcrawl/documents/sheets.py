"""Finding the tables on a sheet, and the titles and notes around them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import escape

from webcrawl.documents.writing import CHINESE, cell_html, has_values, table_html

_CAPTION_LINES = 2  # a title and a note of units
_MAX_CAPTION_LINE = 80  # characters
_LABELLED = re.compile(r"[^\d:：]{1,12}[:：]\s*\S")
_WRAP = re.compile(f"(?<=[{CHINESE}]) (?=[{CHINESE}])")


@dataclass(slots=True)
class SheetCell:
    row: int
    column: int
    text: str
    rows: int = 1
    columns: int = 1


Row = list[SheetCell]  # the cells with text that begin in it


@dataclass
class _Table:
    above: list[Row]
    rows: list[Row] = field(default_factory=list)


def sheet_html(cells: Iterable[SheetCell]) -> str:
    """`cells` are those with text, row by row."""
    rows: dict[int, Row] = defaultdict(list)
    for cell in cells:
        rows[cell.row].append(cell)
    tables, notes = _split(rows.values())
    return "".join(map(_html, tables)) + _paragraphs(notes)


def _split(rows: Iterable[Row]) -> tuple[list[_Table], list[Row]]:
    """The tables from top to bottom, and the notes under the last."""
    tables: list[_Table] = []
    notes: list[Row] = []
    end = -1  # the row under the last table's cells
    for row in rows:
        under_merged_cell = row[0].row < end
        if not under_merged_cell and _is_note(row):
            notes.append(row)
            continue
        if not tables or (row[0].row > end and _starts_table(row, tables[-1].rows, titled=bool(notes))):
            tables.append(_Table(notes))
        else:
            tables[-1].rows += notes
        tables[-1].rows.append(row)
        notes, end = [], max(end, row[0].row + max([cell.rows for cell in row]))
    return tables, _without_last_rows(notes, tables[-1].rows) if tables else notes


def _without_last_rows(notes: list[Row], table: list[Row]) -> list[Row]:
    """Those that are the table's own are added to it."""
    for index, row in enumerate(notes):
        if not _is_sparse_row(row, table):
            return notes[index:]
        table.append(row)
    return []


def _is_note(row: Row) -> bool:
    return len(row) == 1 or all(_LABELLED.match(cell.text) for cell in row)


def _is_sparse_row(row: Row, table: list[Row]) -> bool:
    """A last row with one cell filled, as against a note under the table."""
    cell = row[0]
    is_short = len(cell.text) <= _MAX_CAPTION_LINE and not _LABELLED.match(cell.text)
    return cell.row == table[-1][0].row + 1 and cell.columns == 1 and is_short


def _starts_table(row: Row, table: list[Row], *, titled: bool) -> bool:
    """Whether a row after a gap begins a new table, or the gap only spaces out the old one."""
    first = table[0]
    if row[0].text == first[0].text:
        return True
    other_columns = _extent(row) != _extent(first)
    if _has_values(row):
        return titled and other_columns and len(row) != len(table[-1])
    return _has_values(table[-1]) and (other_columns or not _has_values(first))


def _has_values(row: Row) -> bool:
    return has_values(cell.text for cell in row)


def _extent(row: Row) -> tuple[int, int]:
    return row[0].column, row[-1].column + row[-1].columns


def _html(table: _Table) -> str:
    lines = [" ".join(cell.text for cell in row) for row in table.above[-_CAPTION_LINES:]]
    if any(len(line) > _MAX_CAPTION_LINE for line in lines):
        lines = []
    before = _paragraphs(table.above[: len(table.above) - len(lines)])
    if not _has_values(header := table.rows[0]):
        for cell in header:
            cell.text = _WRAP.sub("", cell.text)
    return before + "".join(table_html(_laid_out(rows), " ".join(lines)) for rows in _side_by_side(table.rows))


def _paragraphs(rows: list[Row]) -> str:
    return "".join(f"<p>{escape(cell.text)}</p>" for row in rows for cell in row)


def _columns(rows: list[Row]) -> list[int]:
    columns = {cell.column for row in rows for cell in row}
    merged = {(cell.column, cell.columns) for row in rows for cell in row if cell.columns > 1}
    return sorted(columns.union(*(range(start, start + width) for start, width in merged)))


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """An empty column divides two tables if they begin with the same name, or in different rows."""
    columns = _columns(rows)
    for gap in sorted(set(range(columns[0], columns[-1])).difference(columns)):
        left = list(filter(None, ([cell for cell in row if cell.column < gap] for row in rows)))
        right = list(filter(None, ([cell for cell in row if cell.column > gap] for row in rows)))
        if _are_two_tables(left, right):
            return [left, *_side_by_side(right)]
    return [rows]


def _are_two_tables(left: list[Row], right: list[Row]) -> bool:
    if len(left[0]) == 1 or len(right[0]) == 1:
        return False
    return left[0][0].text == right[0][0].text or left[0][0].row != right[0][0].row


def _laid_out(rows: list[Row]) -> Iterator[list[str]]:
    """Each row's `td`s, with empty ones where no cell reaches."""
    columns = _columns(rows)
    numbers = [row[0].row for row in rows]
    covered_until = dict.fromkeys(columns, 0)
    for index, row in enumerate(rows):
        number, starting, line = numbers[index], {cell.column: cell for cell in row}, []
        for column in columns:
            if covered_until[column] > number:
                continue
            cell = starting.get(column)
            if cell is None:
                line.append("<td></td>")
            elif cell.rows == cell.columns == 1:
                line.append(f"<td>{escape(cell.text, quote=False)}</td>")
            else:
                end = number + cell.rows
                covered_until.update(dict.fromkeys(range(column, column + cell.columns), end))
                line.append(cell_html(escape(cell.text), bisect_left(numbers, end) - index, cell.columns))
        yield line
