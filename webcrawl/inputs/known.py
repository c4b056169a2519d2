"""The user's spreadsheet of known entities."""

from pathlib import Path

from webcrawl.errors import InputError
from webcrawl.filling.attributes import Known, key_of
from webcrawl.inputs.spreadsheets import Line, from_header, read_sheet
from webcrawl.inputs.starts import cell_at
from webcrawl.words import pattern

MAX_ROWS = 1000


def read_known(path: Path) -> Known:
    header, *lines = from_header(read_sheet(path))
    rows = [line for line in lines if _is_entity(line, header)]
    columns = [n for n, name in enumerate(header.cells) if name]
    if len(rows) > MAX_ROWS:
        raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows; a few will do")
    names, cells = [header.cells[n] for n in columns], [_cells(path, line, columns) for line in rows]
    try:
        return Known.of(names, cells)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _is_entity(line: Line, header: Line) -> bool:
    """As against a repeated header, or a row of totals."""
    return line.cells != header.cells and not pattern("attributes", "totals").fullmatch(key_of(line.cells[0]))


def _cells(path: Path, line: Line, columns: list[int]) -> list[str]:
    if stray := next((cell for n, cell in enumerate(line.cells) if cell and n not in columns), None):
        raise InputError(f"{path}, line {line.number}: '{stray}' stands in a column without a name")
    if not cell_at(line, columns[0]):
        raise InputError(f"{path}, line {line.number}: the first column must name the entity, but it is empty")
    return [cell_at(line, n) for n in columns]
