"""Ranges and bounds, as 1.0<容积率≤2.5, 不超过120天 and £100,000–£120,000."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from webcrawl.text.quantities import Quantity, find_quantities, read_quantity
from webcrawl.words import pattern

_MAX_TEXT = 60  # characters
_MAX_BESIDE = 5  # letters beside the bounds and their signs: the name of what is bounded
_MAX_RATIO = 100  # of the ends of a range with no unit; 1-2026 is a code
_BARE_RANGE = re.compile(r"((?:0|[1-9]\d*)(?:\.\d+)?) ?(?:[-–—~～〜－]{1,2}|[至到]|to) ?((?:0|[1-9]\d*)(?:\.\d+)?)")
_DIGIT = re.compile(r"\d")
_REMARK = re.compile(r"[(（][^()（）\d]*[)）]")
_SIGNS = ("at_least", "at_most", "or_more", "or_less", "and")


class End(Enum):
    LOW = "low"
    HIGH = "high"


class Range(NamedTuple):
    """A bound has one end only."""

    low: Quantity | None = None
    high: Quantity | None = None

    @property
    def ends(self) -> dict[End, Quantity]:
        return {end: quantity for end, quantity in zip(End, self, strict=True) if quantity}


@lru_cache(maxsize=16384)
def read_range(text: str, decimal_comma: bool | None = None) -> Range | None:
    """The range or bound that the text is."""
    if len(text) > _MAX_TEXT or not _DIGIT.search(text):
        return None
    if quantity := read_quantity(text, decimal_comma):
        return _between(quantity)
    text = _REMARK.sub("", text.lower()).strip(" 。;；")
    unsigned = pattern("attributes", "at_most", "^{} ?").sub("", text)
    unsigned = pattern("attributes", "between").sub("", unsigned)
    if match := _BARE_RANGE.fullmatch(unsigned):
        return _bare(float(match[1]), float(match[2]))
    quantities = find_quantities(text, decimal_comma)
    if not (quantities and _is_only_bounds(text, quantities)):
        return None
    return (len(quantities) == 1 and _between(quantities[0])) or _bounds(text, quantities)


def _bare(low: float, high: float) -> Range | None:
    return Range(Quantity(low), Quantity(high)) if low < high <= max(low, 1) * _MAX_RATIO else None


def _between(quantity: Quantity) -> Range | None:
    if quantity.high is None:
        return None
    return Range(quantity._replace(high=None), quantity._replace(number=quantity.high, high=None))


def _is_only_bounds(text: str, quantities: list[Quantity]) -> bool:
    for quantity in reversed(quantities):
        text = f"{text[: quantity.start]} {text[quantity.end :]}"
    for sign in _SIGNS:
        text = pattern("attributes", sign).sub("", text)
    return sum(map(str.isalpha, text)) <= _MAX_BESIDE and not _DIGIT.search(text)


def _bounds(text: str, quantities: list[Quantity]) -> Range | None:
    """Each number must be an end, and no two the same end. A unit that one has is the other's too."""
    ends = _by_end(text, quantities)
    if None in ends or len(ends) < len(quantities):
        return None
    unit = next(filter(None, (one.unit for one in quantities)), None)
    return Range(**{end.value: one._replace(unit=one.unit or unit) for end, one in ends.items() if end})


def _by_end(text: str, quantities: list[Quantity]) -> dict[End | None, Quantity]:
    ends = {_end_of(text[: one.start], text[one.end :]): one for one in quantities}
    if list(ends) == [None, End.HIGH] and ends[None].number < ends[End.HIGH].number:
        ends[End.LOW] = ends.pop(None)  # its sign was taken for a bullet
    return ends


def _end_of(before: str, after: str) -> End | None:
    """A sign after a number says the opposite of one before it: 1.0< is a lower bound."""
    signs = (
        (before, "at_most", "{} ?$", End.HIGH),
        (before, "at_least", "{} ?$", End.LOW),
        (after, "or_less", "^ ?{}", End.HIGH),
        (after, "or_more", "^ ?{}", End.LOW),
        (after, "at_most", "^ ?{}", End.LOW),
        (after, "at_least", "^ ?{}", End.HIGH),
    )
    return next((end for side, sign, form, end in signs if pattern("attributes", sign, form).search(side)), None)
