"""What kind of thing a column holds, told by its name and its values."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from webcrawl.text.dates import is_date
from webcrawl.text.normalize import fold
from webcrawl.words import pattern
from webcrawl.wrappers.listing import Role

__all__ = ["is_filler", "is_price", "named_role", "role_of"]

_SAMPLE = 30
_MOST = 0.7  # of the values
_MAX_FILLER = 29  # characters
_MAX_PRICE = 39  # characters
_MIN_CODE_DIGITS = 10  # a shorter number is a quantity
_CODE = re.compile(r"(?=.*\d)(?:[A-Za-z\d][A-Za-z\d_/-]{5,}|\S{0,12}[\[〔（(【]\d{4}[\]〕）)】]\S{1,10})")
_ORDINAL = re.compile(r"#?(\d{1,7})[.、)]?")
_COUNT = re.compile(r"[(\[]?(\D{0,12}?) ?\d[\d,.]{0,12} ?[kKmM万]?[次人条]? ?(\D{0,12}?)[)\]]?")
_EDGE_SIGNS = re.compile(r"^[\W_]+|[\W_]+$")
_DIGIT = re.compile(r"\d")


def is_price(text: str) -> bool:
    return bool(_DIGIT.search(text) and pattern("columns", "currency").search(text.lower()))


def is_filler(text: str) -> bool:
    """Whether the text is a button's, or a word between two values."""
    return len(text) <= _MAX_FILLER and bool(
        pattern("columns", "filler", "{}(?: {})*").fullmatch(_EDGE_SIGNS.sub("", text.lower()))
    )


@lru_cache(maxsize=4096)
def named_role(name: str) -> Role | None:
    """The role that a header, a label or a JSON key speaks for."""
    words = fold(re.sub(r"(?<=[a-z])(?=I[dD]$)", " ", name))
    order = (Role.ORDINAL, Role.COUNTER, Role.CODE, Role.DATE, Role.PRICE, Role.TITLE)
    return next((role for role in order if pattern("columns", role.value).search(words)), None)


def role_of(name: str, values: Sequence[str]) -> Role:
    """The role of a column with these values, none of them empty. Whether it is the title, its caller knows best."""
    values, named = values[:_SAMPLE], named_role(name) if name else None

    def mostly(test: Callable[[str], object]) -> bool:
        return bool(values) and sum(bool(test(value)) for value in values) >= _MOST * len(values)

    if _counts_rows(values, named):
        return Role.ORDINAL
    if named is not Role.CODE and mostly(is_date):
        return Role.DATE
    if mostly(_COUNT.fullmatch) and (named is Role.COUNTER or mostly(_names_a_counter)):
        return Role.COUNTER
    if mostly(lambda value: _could_be_price(value, named)):
        return Role.PRICE
    return Role.CODE if named is Role.CODE or mostly(_is_code) else Role.TEXT


def _could_be_price(value: str, named: Role | None) -> bool:
    return len(value) <= _MAX_PRICE and bool(_DIGIT.search(value) if named is Role.PRICE else is_price(value))


def _is_code(value: str) -> bool:
    return bool(_CODE.fullmatch(value)) and (len(value) >= _MIN_CODE_DIGITS or not value.isdecimal())


def _counts_rows(values: Sequence[str], named: Role | None) -> bool:
    numbers = [int(match[1]) for value in values if (match := _ORDINAL.fullmatch(value))]
    if not numbers or len(numbers) < _MOST * len(values):
        return False
    rising = all(later == earlier + 1 for earlier, later in pairwise(numbers))
    return named is Role.ORDINAL or (rising and named is None and len(numbers) > 2)


def _names_a_counter(value: str) -> bool:
    match = _COUNT.fullmatch(value)
    return bool(match and named_role((match[1] + match[2]).strip(" :：")) is Role.COUNTER)
