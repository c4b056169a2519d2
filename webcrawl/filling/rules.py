"""The user's constraints between attributes. They are parsed, and never run."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from webcrawl.errors import InputError
from webcrawl.filling.attributes import Attribute, Holds, day_in, key_of, number_of
from webcrawl.text.normalize import plain_forms
from webcrawl.text.quantities import read_quantity, split_unit

Value = float | str

_SIGNS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge, "≥": operator.ge, "<=": operator.le, "≤": operator.le, "!=": operator.ne, "≠": operator.ne,
    "==": operator.eq, "=": operator.eq, ">": operator.gt, "<": operator.lt,
}  # fmt: skip
_SIGN = re.compile(f"({'|'.join(_SIGNS)})")


@dataclass(frozen=True)
class Rule:
    """`left` and `right` are places of attributes; without `right`, there is a `constant`."""

    left: int
    sign: str
    right: int | None = None
    constant: Value = 0.0
    factor: float = 1.0  # from the right side's unit to the left side's

    def allows(self, left: Value, right: Value | None = None) -> bool:
        other = self.constant if right is None else right
        if isinstance(left, str) or isinstance(other, str):
            return _SIGNS[self.sign](str(left), str(other))
        return _SIGNS[self.sign](left, float(f"{other * self.factor:.12g}"))


def read_rules(text: str, attributes: Sequence[Attribute]) -> list[Rule]:
    """Comparisons separated by semicolons, commas or lines. They may be chained, as in 0<面积<=100."""
    rules = []
    for written in filter(str.strip, re.split(r"[;\n]|,(?!\d{3})", plain_forms(text))):
        parts = [part.strip() for part in _SIGN.split(written)]
        try:
            if len(parts) < 3 or not all(parts):
                raise InputError("write it as 建筑面积>=使用面积 or price>0")
            rules += [_rule(parts[n - 1], parts[n], parts[n + 1], attributes) for n in range(1, len(parts), 2)]
        except InputError as error:
            raise InputError(f"the rule '{written.strip()}' cannot be read: {error}") from None
    return rules


def _rule(left: str, sign: str, right: str, attributes: Sequence[Attribute]) -> Rule:
    places = {key_of(attribute.name): place for place, attribute in enumerate(attributes)}
    one, other = (places.get(key_of(split_unit(side)[0])) for side in (left, right))
    if one is None and other is not None:
        return _rule(right, sign.translate(str.maketrans("<>≤≥", "><≥≤")), left, attributes)
    if one is None:
        raise InputError(f"'{left}' is none of the columns {', '.join(a.name for a in attributes)}")
    attribute = attributes[one]
    if attribute.holds is Holds.TEXT and sign not in ("=", "==", "!=", "≠"):
        raise InputError(f"{attribute.name} holds text; give it a unit in its header, or numbers in its cells")
    if other is None:
        return Rule(one, sign, constant=_constant(right, attribute))
    return Rule(one, sign, other, factor=_unit_factor(attribute, attributes[other]))


def _unit_factor(left: Attribute, right: Attribute) -> float:
    own, theirs = left.measure, right.measure
    if left.holds is not right.holds or (own and theirs and own.dimension != theirs.dimension):
        raise InputError(f"{left.name} and {right.name} hold different kinds of value")
    return theirs.size / own.size if own and theirs else 1.0


def _constant(text: str, attribute: Attribute) -> Value:
    value: Value | None = key_of(text)
    if attribute.holds is Holds.DATE:
        value = day_in(text)
    elif attribute.holds is Holds.NUMBER:
        value = None if (quantity := read_quantity(text)) is None else number_of(quantity, attribute.measure)
    if value is None:
        raise InputError(f"'{text}' is no column, and no value of {attribute.name}")
    return value
