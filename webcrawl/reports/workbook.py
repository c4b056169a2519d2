"""Writing sheets so that Excel shows what the pages said, and runs nothing."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from decimal import Decimal
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from webcrawl.feeds.formats import as_text
from webcrawl.reports.sheets import Sheet, text_of
from webcrawl.text.quantities import split_unit

MAX_ROWS = 1_048_575  # Excel's limits, under a header
MAX_COLUMNS = 16_384
MAX_TEXT = 32_767

_MAX_NUMBER_LENGTH = 16  # characters; Excel keeps 15 digits
_MIN_WIDTH, _MAX_WIDTH, _PADDING = 12, 50, 4  # of a column, in Latin letters
_WIDTH_SAMPLE = 100  # rows
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,9}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3})(?:\.[0-9]{1,8})?")
_MAX_EXACT = 10**15
_MONTH = re.compile(r"(?:19|20)[0-9]{2}\.(?:0?[1-9]|1[0-2])")
_DAY = re.compile(r"(?:19|20)[0-9]{2}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])(?:T[0-9:]{5,8})?")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CODE_NAME = re.compile(r"号$|代码|电话|\b(?:id|code|no|number|phone|zip|isbn|version)\b", re.IGNORECASE)
_MEASURE_NAME = re.compile(
    r"[价额费率量%$€£¥]|面积|\b(?:price|preis|prix|precio|amount|cost|fee|total|area|size|rate|ratio|weight)s?\b",
    re.IGNORECASE,
)
_DOTTED_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_PADDED = re.compile(r"\.0[0-9]|,[0-9]{3}\.")  # as no numbering is written
_HAN = re.compile("[\u4e00-\u9fff]")
_MIN_WHOLE_PARTS = 3  # that differ, in a column of measures


def write_csv(path: Path, sheet: Sheet) -> None:
    columns = sheet.columns
    # Excel needs the byte order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_text, columns))
        writer.writerows([as_text(text_of(row.get(name))) for name in columns] for row in sheet.rows)


def write_xlsx(path: Path, sheets: list[Sheet]) -> None:
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd", "nan_inf_to_errors": True}
    with path.open("wb") as file, Workbook(file, options) as book:
        bold = book.add_format({"bold": True, "bg_color": "#E8EEF4"})
        style = cache(lambda form: form and book.add_format({"num_format": form}))
        for name, columns, rows in chain.from_iterable(map(_parts, sheets)):
            tab = book.add_worksheet(name)
            tab.freeze_panes(1, 0)
            tab.autofilter(0, 0, len(rows), len(columns) - 1)
            for place, column in enumerate(columns):
                tab.set_column(place, place, _width(column, (row[place] for row in rows[:_WIDTH_SAMPLE])))
                tab.write_string(0, place, _ILLEGAL.sub("", column), bold)
            for number, row in enumerate(rows, 1):
                for place, value in enumerate(row):
                    if isinstance(value, str):
                        tab.write_string(number, place, value)  # never a formula
                    elif value is not None:
                        tab.write(number, place, value, style(_number_format(value)))


def _width(header: str, values: Iterable[object]) -> int:
    """GB 18030 has two bytes for a Chinese character, which is as wide as two letters."""
    texts = (header, *(str(value or "") for value in values if not isinstance(value, datetime)))
    widest = max(len(text.encode("gb18030", "replace")) for text in texts)
    return min(_MAX_WIDTH, _PADDING + max(_MIN_WIDTH, widest))


def _number_format(value: object) -> str | None:
    """One that shows a day's time, and the zeros that end a number."""
    if isinstance(value, datetime) and (value.hour or value.minute):
        return "yyyy-mm-dd hh:mm"
    decimals = _decimals(f"{value:f}") if isinstance(value, Decimal) else ""
    return f"0.{'0' * len(decimals)}" if decimals else None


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
    cells = list(map(_cell, values))
    texts = [cell for cell in cells if isinstance(cell, str)]
    if not _holds_codes(name, sheet) and _are_numbers(name, texts):
        yield name, _converted(cells, lambda text: Decimal(text.replace(",", "")))
    elif all(map(_is_day, texts)):
        yield name, _converted(cells, datetime.fromisoformat)
    else:
        yield name, _converted(cells, lambda text: text[:MAX_TEXT])
        for start in range(MAX_TEXT, max(map(len, texts), default=0), MAX_TEXT):
            yield f"{name} (continued)", [_continuation(cell, start) for cell in cells]


def _cell(value: object) -> str | float | None:
    is_exact = isinstance(value, float) or (isinstance(value, int) and abs(value) < _MAX_EXACT)
    return value if isinstance(value, int | float) and is_exact else _ILLEGAL.sub("", text_of(value)) or None


def _converted(cells: list[Any], convert: Callable[[str], object]) -> list[Any]:
    return [convert(cell) if isinstance(cell, str) else cell for cell in cells]


def _continuation(cell: object, start: int) -> str | None:
    return cell[start : start + MAX_TEXT] or None if isinstance(cell, str) else None


def _holds_codes(name: str, sheet: Sheet) -> bool:
    names_entities = sheet.name.startswith("filled") and name == next(iter(sheet.rows[0]), None)
    return names_entities or bool(_CODE_NAME.search(name))


def _are_numbers(name: str, texts: list[str]) -> bool:
    """Not months, as 2026.10; nor thousands, as German 1.500; nor numbering, as 3.10, whose last zero counts."""
    if not all(map(_is_number, texts)):
        return False
    dotted = [text for text in texts if "." in text]
    if not dotted:
        return True
    are_months = all(map(_MONTH.fullmatch, texts))
    may_be_thousands = all(map(_DOTTED_THOUSANDS.fullmatch, dotted)) and not _HAN.search(name)
    return not (are_months or may_be_thousands or _may_be_numbering(name, dotted))


def _may_be_numbering(name: str, dotted: list[str]) -> bool:
    decimals = list(map(_decimals, dotted))
    if not any(digits.endswith("0") and digits != "0" for digits in decimals):
        return False
    is_measure = _MEASURE_NAME.search(name) or split_unit(name)[1]
    is_spread = len({text.partition(".")[0] for text in dotted}) >= _MIN_WHOLE_PARTS
    has_fixed_places = len(set(map(len, decimals))) == 1 and (is_spread or any(map(_PADDED.search, dotted)))
    return not (is_measure or has_fixed_places)


def _decimals(number: str) -> str:
    return number.partition(".")[2]


def _is_number(text: str) -> bool:
    return len(text) <= _MAX_NUMBER_LENGTH and bool(_NUMBER.fullmatch(text))


def _is_day(text: str) -> bool:
    try:
        return bool(_DAY.fullmatch(text) and datetime.fromisoformat(text))
    except ValueError:
        return False
