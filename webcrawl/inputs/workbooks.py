"""The cells of an xlsx file, and where they link to."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from pathlib import Path
from typing import Any

from webcrawl.errors import InputError

_MAX_UNPACKED = 128 * 1024 * 1024
_TERM = r'"(?:[^"]|"")*"|\$?[A-Z]{1,3}\$?[1-9]\d*'  # a text, or a cell
_HYPERLINK = re.compile(rf"=\s*HYPERLINK\(\s*((?:{_TERM})(?:\s*&\s*(?:{_TERM}))*)\s*[,;)]", re.IGNORECASE)


@dataclass(frozen=True)
class Worksheet:
    """`links` are by row, from 1, and by place in the row. One that a formula works out in its own way is None."""

    name: str
    rows: list[list[str]]
    links: dict[int, dict[int, str | None]]


def worksheets(path: Path, content: bytes, *, links: bool) -> Iterator[Worksheet]:
    """Those that are not hidden. Links take a second, slower reading."""
    from openpyxl import load_workbook

    try:
        _check_size(path, content)
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        with_formulas = load_workbook(io.BytesIO(content)) if links else None
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # some programs write wrong ones
            rows = [[_cell_text(value) for value in row] for row in sheet.iter_rows(values_only=True)]
            yield Worksheet(sheet.title, rows, _links(with_formulas[sheet.title], rows) if with_formulas else {})
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        raise InputError(f"{path} is no whole .xlsx file ({error}); save it again as .xlsx or CSV") from None


def _check_size(path: Path, content: bytes) -> None:
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MAX_UNPACKED:
        raise InputError(f"{path} unpacks to more than the limit of {_MAX_UNPACKED // 2**20} MiB")


def _cell_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def _links(sheet: Any, rows: list[list[str]]) -> dict[int, dict[int, str | None]]:
    links: dict[int, dict[int, str | None]] = {}
    for number, row in enumerate(rows, 1):
        for place, text in enumerate(row):
            cell = sheet.cell(number, place + 1)
            if cell.data_type == "f" and "HYPERLINK(" in str(cell.value).upper():
                links.setdefault(number, {})[place] = _formula_link(cell.value, rows)
            elif text and (link := cell.hyperlink) and link.target:  # a cell that was cleared keeps its link
                # Excel keeps what follows # apart.
                links.setdefault(number, {})[place] = "#".join(filter(None, (link.target, link.location)))
    return links


def _formula_link(formula: str, rows: list[list[str]]) -> str | None:
    """For texts and cells that are joined by &."""
    call = _HYPERLINK.match(formula)
    parts = [_value(term, rows) for term in re.findall(_TERM, call[1], re.IGNORECASE)] if call else []
    return "".join(parts) if parts and all(parts) else None


def _value(term: str, rows: list[list[str]]) -> str:
    from openpyxl.utils.cell import coordinate_to_tuple

    if term.startswith('"'):
        return term[1:-1].replace('""', '"')
    number, column = coordinate_to_tuple(term.replace("$", ""))
    return "".join(text for row in rows[number - 1 : number] for text in row[column - 1 : column])
