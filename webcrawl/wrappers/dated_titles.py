"""Titles that read as a date with a word beside it, such as "3 March minutes"."""

from collections.abc import Container
from dataclasses import replace

from webcrawl.text.dates import is_date
from webcrawl.wrappers.cells import Cell
from webcrawl.wrappers.roles import is_filler


def with_dated_title(cells: list[Cell], title_paths: Container[str]) -> list[Cell]:
    """Such a cell is the title if it stands in the title's place; or if it is the only link beside the row's date."""
    dates = [cell for cell in cells if is_date(cell.text)]
    linked = [cell for cell in dates if cell.href]
    if not linked:
        return cells
    worded = [cell for cell in cells if cell.href and cell.text and not (is_date(cell.text) or is_filler(cell.text))]
    if any(cell.path in title_paths for cell in worded):
        return cells
    titles = [cell for cell in linked if cell.path in title_paths]
    if not (titles or worded) and len(linked) == 1 < len(dates):
        titles = linked
    title = max(titles, key=lambda cell: len(cell.text), default=None)
    return [replace(cell, is_title=True) if cell is title else cell for cell in cells]
