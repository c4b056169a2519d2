"""Titles that read as a date with a word beside it, such as "3 March minutes"."""

from collections.abc import Container
from dataclasses import replace

from webcrawl.text.dates import find_dates, is_date
from webcrawl.wrappers.cells import Cell
from webcrawl.wrappers.roles import is_filler


def with_dated_title(cells: list[Cell], title_paths: Container[str]) -> list[Cell]:
    """Such a cell is the title if it stands in the title's place; or if it is the only link beside the row's date."""
    if not any(map(_is_linked_date, cells)):
        return cells
    links = [cell for cell in cells if _is_worded_link(cell)]
    rivals = [cell for cell in links if cell.path in title_paths] or _only_link_beside_date(cells, links)
    title = _likeliest(rivals)
    return [replace(cell, is_title=True) if cell is title else cell for cell in cells]


def _is_linked_date(cell: Cell) -> bool:
    return bool(cell.href) and is_date(cell.text)


def _is_worded_link(cell: Cell) -> bool:
    return bool(cell.href and cell.text) and not is_filler(cell.text)


def _only_link_beside_date(cells: list[Cell], links: list[Cell]) -> list[Cell]:
    has_own_date = any(not cell.href and is_date(cell.text) for cell in cells)
    return links if has_own_date and len(links) == 1 and _beside_date(links[0]) else []


def _likeliest(rivals: list[Cell]) -> Cell | None:
    """None if one of them is a title like any other."""
    return max(rivals, key=_beside_date, default=None) if all(is_date(cell.text) for cell in rivals) else None


def _beside_date(cell: Cell) -> int:
    """How many characters it has that are no part of a date."""
    return len(cell.text) - sum(span.end - span.start for span in find_dates(cell.text))
