"""The one reader of users' spreadsheets and text files, as Excel, WPS and editors save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from webcrawl.errors import InputError
from webcrawl.inputs.workbooks import Worksheet, worksheets

MAX_FILE_BYTES = 32 * 1024 * 1024

_TOP_LINES = 6  # among which the header is looked for
_SAMPLE = 20_000  # characters, by which the separator is chosen
_FENCE = re.compile(r"```\w*")  # around a table that was pasted from a chat
_SEPARATORS = ",;\t|，；"
_BLANKS = " \t\r\n\xa0\u3000\u200b\ufeff"


class Line(NamedTuple):
    """A row that is not empty, with its number in the file."""

    number: int
    cells: list[str]
    links: Mapping[int, str | None] = {}  # by a cell's place; None where a formula hides it
    sheet: str = ""

    @property
    def where(self) -> str:
        return f"sheet '{self.sheet}', line {self.number}" if self.sheet else f"line {self.number}"


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
    return content


def read_text(path: Path, content: bytes | None = None) -> str:
    from charset_normalizer import from_bytes

    content = read_bytes(path) if content is None else content
    readings = from_bytes(content, threshold=1.0, cp_isolation=["utf_8", "utf_16", "gb18030", "cp1252"])
    text = next((reading for reading in readings if "utf_8" in reading.could_be_from_charset), readings.best())
    if text is None or "\0" in str(text):
        raise InputError(f"{path} is not text that we can read; save it as UTF-8 text, as CSV or as .xlsx")
    return str(text).removeprefix("\ufeff")


def read_sheet(path: Path) -> list[Line]:
    """The rows of a CSV, TSV or xlsx file, with each cell trimmed. Of a workbook, the first sheet that has any."""
    return next(read_sheets(path, links=False))


def read_sheets(path: Path, *, links: bool) -> Iterator[list[Line]]:
    """The same for each sheet that has any rows."""
    content = read_bytes(path)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is in the old .xls or .et format; save it as .xlsx or CSV")
    if content.startswith(b"PK\x03\x04"):
        sheets = worksheets(path, content, links=links)
    else:
        sheets = iter([Worksheet("", _csv_rows(path, read_text(path, content)), {})])
    filled = filter(None, map(_lines, sheets))
    if (first := next(filled, None)) is None:
        raise InputError(f"{path} is empty")
    yield first
    yield from filled


def _lines(sheet: Worksheet) -> list[Line]:
    lines = (
        Line(number, [cell.strip(_BLANKS) for cell in row], sheet.links.get(number, {}), sheet.name)
        for number, row in enumerate(sheet.rows, 1)
    )
    return [line for line in lines if (any(line.cells) or line.links) and not _FENCE.fullmatch("".join(line.cells))]


def from_header(lines: list[Line]) -> list[Line]:
    """The lines without the titles above the header: those of one cell over wider ones, or over an empty row."""
    widths = [sum(map(bool, line.cells)) for line in lines[:_TOP_LINES]]
    if max(widths) > 1:
        return lines[next(n for n, width in enumerate(widths) if width > 1) :]
    gaps = [later.number - earlier.number > 1 for earlier, later in pairwise(lines)]
    return lines[1:] if len(gaps) > 1 and gaps[0] and not gaps[1] else lines


def _csv_rows(path: Path, text: str) -> list[list[str]]:
    def rows(separator: str, part: str) -> list[list[str]]:
        return list(csv.reader(io.StringIO(part, newline=None), delimiter=separator, skipinitialspace=True))

    def evenness(separator: str) -> tuple[int, int]:
        """How many rows it cuts into the same number of cells, and into how many."""
        widths = Counter(len(row) for row in rows(separator, text[:_SAMPLE]) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    try:
        if text[:4].lower() == "sep=" and text[5:6] in ("\r", "\n"):  # Excel's own hint
            return [[], *rows(text[4], text)[1:]]
        separator = max(_SEPARATORS, key=evenness)
        count = sum(len(row) > 1 for row in rows(separator, text[:_SAMPLE]))
        filled = sum(bool(line.strip()) for line in text[:_SAMPLE].splitlines())
        return rows(separator if count > 1 or filled == 1 else "\x1f", text)  # one comma does not make a column
    except csv.Error as error:
        raise InputError(
            f"{path} cannot be read as CSV ({error}); look for a quotation mark that is not closed"
        ) from None
