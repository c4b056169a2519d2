"""The user's table: its columns, the kind of value that each holds, and the entities that are known."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from webcrawl.errors import InputError
from webcrawl.text.dates import is_date, read_date, settle_day_first
from webcrawl.text.normalize import fold, has_digit
from webcrawl.text.numerals import with_digits
from webcrawl.text.quantities import Quantity, Unit, read_quantity, read_unit, settle_decimal_comma, split_unit
from webcrawl.words import pattern

MAX_COLUMNS = 100
NAME = 0  # the place of the attribute that names the entity
ISO_DAY = len("2000-01-31")

_ISO_MONTH = len("2000-01")
_MAX_DATE = 40  # characters
_MAX_BESIDE_DATE = 2  # letters, in a text that is still one date
_EXCEL_EPOCH = date(1899, 12, 30)

_NOT_ALNUM = re.compile(r"[^\w\0]+|_")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\W_]+(?=\d)")  # 1-12 is not 11-2
_CODE = re.compile(r"0\d+|\d{9,}")
_SPACED = re.compile(r"(?<=\d)\s(?=\d{3}(?!\d))")
_POINTED = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
_EXPONENT = re.compile(r"-?\d(?:\.\d{1,17})?[eE][+-]\d\d")
_YEAR = re.compile(r"(?:19|20)\d\d[-/.年]")
_MONTH = re.compile(r"[^\W\d]{3,9}\.?,? \d{4}")
_EXCEL_DAY = re.compile(r"[2-6][0-9]{4}|")  # or an empty cell
_DATE_NAME = re.compile(r"日期|时间|\bdate|deadline|\w+(?:ed|old) on$|^(?:announced|listed|posted|published|closes)$")


class Holds(Enum):
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"


class Notation(NamedTuple):
    """How a source writes days and fractions, as far as it tells."""

    day_first: bool | None = None
    decimal_comma: bool | None = None


UNTOLD = Notation()


@dataclass
class Attribute:
    """`unit` is as the user wrote it. `examples` are the known cells; `numbers` their values, in `measure`."""

    name: str
    holds: Holds = Holds.TEXT
    unit: str | None = None
    measure: Unit | None = None
    examples: list[str] = field(default_factory=list)
    numbers: list[float] = field(default_factory=list)


@dataclass
class Known:
    """The first attribute names the entity. Each row has a cell for each attribute, which may be empty."""

    attributes: list[Attribute]
    rows: list[list[str]]

    @classmethod
    def of(cls, header: Sequence[str], rows: Sequence[Sequence[str]] = ()) -> "Known":
        if not 2 <= len(header) <= MAX_COLUMNS:
            raise InputError(f"give a column for the name and one for each attribute, {MAX_COLUMNS} at most")
        columns = [
            _with_iso_days(name, _with_points([row[n] if n < len(row) else "" for row in rows]))
            for n, name in enumerate(header)
        ]
        attributes = [
            _attribute(name, cells, is_name=n == NAME)
            for n, (name, cells) in enumerate(zip(header, columns, strict=True))
        ]
        _check_names(attributes)
        return cls(attributes, [list(row) for row in zip(*columns, strict=True)])


def _check_names(attributes: Sequence[Attribute]) -> None:
    for name, count in Counter(key_of(attribute.name) for attribute in attributes).items():
        if not name:
            raise InputError("a column has no name")
        if count > 1:
            raise InputError(f"two columns are named '{name}'")


@lru_cache(maxsize=65536)
def key_of(text: str) -> str:
    """The form in which labels and texts are compared."""
    return _NOT_ALNUM.sub("", _BETWEEN_DIGITS.sub("\0", fold(text)))


def is_empty(text: str) -> bool:
    return not key_of(text) or bool(pattern("attributes", "empty").fullmatch(text.lower()))


@lru_cache(maxsize=8192)
def day_in(text: str, day_first: bool | None = None) -> str | None:
    """The ISO form of a text that is one date, or one month of a year."""
    text = with_digits(text) if "年" in text else text
    if len(text) > _MAX_DATE or not has_digit(text):
        return None
    if _MONTH.fullmatch(text):
        span = read_date(f"1 {text}")
        return span.iso[:_ISO_MONTH] if span and span.iso else None
    span = read_date(text, day_first=day_first) if is_date(text) else None
    return span.iso if span and len(key_of(text[: span.start] + text[span.end :])) <= _MAX_BESIDE_DATE else None


def name_key(text: str) -> str:
    """The form in which a known name is looked for. A day is the same name however it is written."""
    return (_YEAR.match(text) and day_in(text)) or key_of(text)


def _with_points(cells: list[str]) -> list[str]:
    """A column of numbers with decimal commas or spaces, as one with points."""
    plain = [f"{Decimal(cell):f}" if _EXPONENT.fullmatch(cell) else _SPACED.sub("", cell) for cell in cells]
    if settle_decimal_comma(plain):
        plain = list(map(_without_decimal_comma, plain))
    return plain if all(_one_number(cell) for cell in plain if cell) else cells


def _one_number(cell: str) -> Quantity | None:
    """A code is none, and nor is a range."""
    quantity = None if _CODE.fullmatch(cell) else read_quantity(cell)
    return quantity if quantity and quantity.high is None else None


def _without_decimal_comma(cell: str) -> str:
    return cell.replace(".", "").replace(",", ".") if "," in cell or _POINTED.fullmatch(cell) else cell


def _with_iso_days(header: str, cells: list[str]) -> list[str]:
    """A column of Excel's serial numbers of days, or of days of which one tells that they come before the months."""
    if _DATE_NAME.search(fold(header)) and all(map(_EXCEL_DAY.fullmatch, cells)):
        return [cell and (_EXCEL_EPOCH + timedelta(int(cell))).isoformat() for cell in cells]
    day_first = settle_day_first(cells)
    return cells if day_first is None else [day_in(cell, day_first) or cell for cell in cells]


def _attribute(header: str, cells: list[str], *, is_name: bool) -> Attribute:
    name, unit = split_unit(header.strip())
    attribute = Attribute(name, examples=[cell for cell in cells if not is_empty(cell)])
    if is_name:
        return attribute
    quantities = list(map(_one_number, attribute.examples))
    if unit or _are_of_one_dimension(quantities) or _is_named_as_number(attribute):
        attribute.holds = Holds.NUMBER
        attribute.unit, attribute.measure = _column_unit(unit, attribute.examples, quantities)
        attribute.numbers = list(_known_numbers(attribute, quantities))
    elif _holds_dates(attribute):
        attribute.holds = Holds.DATE
    return attribute


def _is_named_as_number(attribute: Attribute) -> bool:
    return not attribute.examples and bool(pattern("attributes", "numbers").search(fold(attribute.name)))


def _are_of_one_dimension(quantities: list[Quantity | None]) -> bool:
    dimensions = {quantity.unit.dimension for quantity in quantities if quantity and quantity.unit}
    return bool(quantities) and all(quantities) and len(dimensions) <= 1


def _holds_dates(attribute: Attribute) -> bool:
    """By most of its cells, or by its name if it has none."""
    if not attribute.examples:
        return bool(_DATE_NAME.search(fold(attribute.name)))
    return sum(bool(day_in(cell)) for cell in attribute.examples) > len(attribute.examples) / 2


def _column_unit(
    in_header: str | None, cells: list[str], quantities: list[Quantity | None]
) -> tuple[str | None, Unit | None]:
    """As written and as read. Without a unit in the header, the column has that of its first cell with one."""
    if in_header and (measure := read_unit(in_header)):
        return in_header, measure
    for cell, quantity in zip(cells, quantities, strict=True):
        if quantity and quantity.unit:
            written = re.sub(r"[(（].*|[\d.,\s]+", " ", cell).split()
            return written[-1] if read_unit(written[-1]) == quantity.unit else "".join(written), quantity.unit
    return in_header, None


def _known_numbers(attribute: Attribute, quantities: list[Quantity | None]) -> Iterator[float]:
    for cell, quantity in zip(attribute.examples, quantities, strict=True):
        number = None if quantity is None else number_of(quantity, attribute.measure)
        if number is None:
            fault = "is no number" if quantity is None else "has a unit that does not fit"
            raise InputError(f"'{cell}' {fault} in the column {attribute.name}({attribute.unit})")
        yield number


def number_of(quantity: Quantity, measure: Unit | None) -> float | None:
    """In this measure; None if its own unit is of another dimension."""
    unit = quantity.unit
    if unit is None:
        return quantity.number
    if measure is None:
        return quantity.number * (1 if unit.dimension else unit.size)
    return quantity.to(measure) if unit.dimension in ("", measure.dimension) else None
