"""The user's spreadsheet of known entities."""

from pathlib import Path

from webcrawl.errors import InputError
from webcrawl.filling.attributes import Known, key_of
from webcrawl.inputs.spreadsheets import from_header, read_sheet
from webcrawl.inputs.starts import cell_at
from webcrawl.words import pattern

MAX_ROWS = 1000


def read_known(path: Path) -> Known:
    header, *rows = from_header(read_sheet(path))
    rows = [
        line
        for line in rows
        if line.cells != header.cells and not pattern("attributes", "totals").fullmatch(key_of(line.cells[0]))
    ]
    columns = [n for n, name in enumerate(header.cells) if name]
    if len(rows) > MAX_ROWS:
        raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows; a few will do")
    for line in rows:
        if stray := next((cell for n, cell in enumerate(line.cells) if cell and n not in columns), None):
            raise InputError(f"{path}, line {line.number}: '{stray}' stands in a column without a name")
        if not cell_at(line, columns[0]):
            raise InputError(f"{path}, line {line.number}: the first column must name the entity, but it is empty")
    try:
        return Known.of([header.cells[n] for n in columns], [[cell_at(line, n) for n in columns] for line in rows])
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
