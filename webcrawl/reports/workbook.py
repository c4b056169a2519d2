"""Writing sheets so that Excel shows what the pages said, and runs nothing."""

import csv
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from webcrawl.feeds.formats import as_text
from webcrawl.reports.sheets import Sheet, text_of

MAX_ROWS = 1_048_575  # Excel's limits, under a header
MAX_COLUMNS = 16_384
MAX_TEXT = 32_767

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,9}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3})(?:\.[0-9]{1,8})?")
_DAY = re.compile(r"(?:19|20)[0-9]{2}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])(?:T[0-9:]{5,8})?")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CODE_NAME = re.compile(r"号$|代码|电话|\b(?:id|code|no|number|phone|zip|isbn|version)\b", re.IGNORECASE)


def write_csv(path: Path, sheet: Sheet) -> None:
    columns = sheet.columns
    with path.open(
        "w", encoding="utf-8-sig", errors="replace", newline=""
    ) as file:  # Excel needs the mark to read UTF-8
        writer = csv.writer(file)
        writer.writerow(map(as_text, columns))
        writer.writerows([as_text(text_of(row.get(name))) for name in columns] for row in sheet.rows)


def write_xlsx(path: Path, sheets: list[Sheet]) -> None:
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd", "nan_inf_to_errors": True}
    with path.open("wb") as file, Workbook(file, options) as book:
        bold = book.add_format({"bold": True, "bg_color": "#E8EEF4"})
        timed = book.add_format({"num_format": "yyyy-mm-dd hh:mm"})
        for name, columns, rows in (part for sheet in sheets for part in _parts(sheet)):
            tab = book.add_worksheet(name)
            tab.freeze_panes(1, 0)
            tab.autofilter(0, 0, len(rows), len(columns) - 1)
            for place, column in enumerate(columns):
                texts = (column, *(text_of(row[place]) for row in rows[:100] if not isinstance(row[place], datetime)))
                tab.set_column(
                    place, place, min(50, 4 + max(12, *(len(text.encode("gb18030", "replace")) for text in texts)))
                )
                tab.write_string(0, place, _ILLEGAL.sub("", column), bold)
            for number, row in enumerate(rows, 1):
                for place, value in enumerate(row):
                    if isinstance(value, str):
                        tab.write_string(number, place, value)  # never a formula
                    elif value is not None:
                        tab.write(
                            number,
                            place,
                            value,
                            timed if isinstance(value, datetime) and (value.hour or value.minute) else None,
                        )


def _parts(sheet: Sheet) -> Iterator[tuple[str, list[str], list[tuple[Any, ...]]]]:
    """A sheet that is too long or too wide goes on in another; a text that is too long, in a further column."""
    columns = [part for name in sheet.columns for part in _columns(name, [row.get(name) for row in sheet.rows], sheet)]
    places = [
        (down, across) for down in range(0, len(sheet.rows), MAX_ROWS) for across in range(0, len(columns), MAX_COLUMNS)
    ]
    for number, (down, across) in enumerate(places, 1):
        own = columns[across : across + MAX_COLUMNS]
        rows = list(zip(*(cells[down : down + MAX_ROWS] for _, cells in own), strict=True))
        yield sheet.name + f" {number}" * (number > 1), [name for name, _ in own], rows


def _columns(name: str, values: list[Any], sheet: Sheet) -> Iterator[tuple[str, list[Any]]]:
    """Texts become numbers only where a whole column is plain numbers, so 007 and a 20-digit code stay text."""
    cells = [value if isinstance(value, int | float) else _ILLEGAL.sub("", text_of(value)) or None for value in values]
    texts = [cell for cell in cells if isinstance(cell, str)]
    is_code = _CODE_NAME.search(name) or (sheet.name.startswith("filled") and name in list(sheet.rows[0])[:1])
    if not is_code and all(_NUMBER.fullmatch(text) and len(text) < 17 for text in texts):
        yield name, [float(cell.replace(",", "")) if isinstance(cell, str) else cell for cell in cells]
    elif all(_DAY.fullmatch(text) and _is_day(text) for text in texts):
        yield name, [datetime.fromisoformat(cell) if isinstance(cell, str) else cell for cell in cells]
    else:
        yield name, [cell[:MAX_TEXT] if isinstance(cell, str) else cell for cell in cells]
        for start in range(MAX_TEXT, max(map(len, texts), default=0), MAX_TEXT):
            yield (
                f"{name} (continued)",
                [cell[start : start + MAX_TEXT] or None if isinstance(cell, str) else None for cell in cells],
            )


def _is_day(text: str) -> bool:
    try:
        return bool(datetime.fromisoformat(text))
    except ValueError:
        return False
