"""A value in a line of text with the label that the line gives it, and the parts into which it may be cut."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from webcrawl.text.dates import find_dates
from webcrawl.text.quantities import Quantity, find_quantities
from webcrawl.words import pattern

MAX_VALUE = 200  # characters
AROUND = " :：|;；,，。、-–—•·>»\u200b"

_MIN_DATE = 8  # characters
_MAX_PARTS = 4  # numbers of one value, and pieces
_MANY_PIECES = 8  # make a list, of which only the first may be a value
_MAX_ASCII_BESIDE, _MAX_BESIDE = 6, 12  # letters around a bare number
_PIECES = re.compile(
    r"\s+[(\[]|[)\]](?:\s+|$)|（(?=[^（）]{3,}）$)|(?<=[^（]{3})）$|\s*[|;；，。]\s*|\s+[-–—/•·]\s+|:\s+|\s+by\s+|_(?=[^\x00-\x7f])"
)
_CONTACT = re.compile(r"(?<![\d-])(?:\+?\d{1,2}[ .-])?(?:\(\d{3,4}\) ?|\d{3,4}[ ./-])\d{3,4}[ .-]?\d{4}(?![\d-])")
_UNCLOSED = re.compile(r"[^\x00-\x7f][(（][^)）]*$")
_DIGIT = re.compile(r"\d")


class Scope(Enum):
    """Whose a value is, by the words of its clause."""

    UNTOLD = "untold"
    TOTAL = "total"
    EACH = "each"


class Span(NamedTuple):
    """`part` says how it was cut from a longer value; it is empty for a whole one.

    In a sentence it is `said` if a label is linked to it, `loose` if one merely touches it, `role` if the words around
    it imply its label, `near` if its label is whatever words precede it, and `typed` if only its kind suggests one.
    """

    text: str
    label: str = ""
    part: str = ""
    sentence: int = 0  # of its line, from 1; 0 in a line that is no prose
    clause: int = 0
    scope: Scope = Scope.UNTOLD


Placed = tuple[int, Span]  # with its place in the line


def with_parts(span: Span) -> Iterator[Span]:
    """The value, its pieces between brackets and bars, and its dates, numbers and telephone numbers."""
    yield span
    text, part = span.text, span.part
    if part in ("role", "typed", "near"):
        return
    found = _parts_with_digits(text) if _DIGIT.search(text) else {}
    pieces = [piece for raw in _pieces(text) if (piece := raw.strip(AROUND)) and not _UNCLOSED.search(piece)]
    for n, piece in enumerate(pieces[: _MAX_PARTS if len(pieces) < _MANY_PIECES else 1]):
        found.setdefault(piece, f"piece{n}")
    yield from (span._replace(text=inner, part=part + how) for inner, how in found.items() if inner != text)


def _pieces(text: str) -> Iterator[str]:
    """No cut parts a number from its bracketed unit, or the ends of a range."""
    cuts, start = list(_PIECES.finditer(text)), 0
    quantities = find_quantities(text) if cuts and _DIGIT.search(text) else []
    for cut in cuts:
        if not any(quantity.start < cut.start() < quantity.end for quantity in quantities):
            yield text[start : cut.start()]
            start = cut.end()
    yield text[start:]


def _parts_with_digits(text: str) -> dict[str, str]:
    """Each telephone number, date and number, with the name of that part."""
    found = dict.fromkeys((match[0] for match in _CONTACT.finditer(text)), "phone")
    dates = [date for date in find_dates(text) if date.day] if len(text) >= _MIN_DATE else []
    found |= {text[date.start : date.end]: f"date{n}" for n, date in enumerate(dates)}
    for n, number in _numbers(text, [range(date.start, date.end) for date in dates]):
        found.setdefault(number, f"number{n}")
    return found


def _numbers(text: str, dates: list[range]) -> Iterator[tuple[int, str]]:
    """Those of the first few outside the dates that stand alone, each with its turn."""
    numbers = [quantity for quantity in find_quantities(text) if not any(quantity.start in date for date in dates)]
    for n, quantity in enumerate(numbers[:_MAX_PARTS]):
        if _stands_alone(text, quantity) and not _is_lower_of_two_bounds(text, quantity):
            yield n, text[quantity.start : quantity.end]


def _is_lower_of_two_bounds(text: str, quantity: Quantity) -> bool:
    """As 1.0 is in "≥1.0, ≤2.5", where the cap is what is asked for."""
    is_lower = pattern("attributes", "at_least", "{} ?$").search(text, 0, quantity.start)
    return bool(is_lower and pattern("attributes", "at_most", r"{} ?\d").search(text))


def _stands_alone(text: str, quantity: Quantity) -> bool:
    """A bare number counts only if little else is said, and no word sticks to it."""
    if quantity.unit and quantity.unit.dimension:
        return True
    after = text[quantity.end : quantity.end + 1]
    letters = sum(map(str.isalpha, text[: quantity.start] + text[quantity.end :]))
    return after in ("", " ", ",", "，") and letters <= (_MAX_ASCII_BESIDE if text.isascii() else _MAX_BESIDE)
