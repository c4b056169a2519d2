"""Reading a text as an attribute's value, and how like the known values it is."""

import re
from collections import Counter
from functools import lru_cache
from math import exp, log
from statistics import pvariance
from typing import NamedTuple

from webcrawl.filling.attributes import UNTOLD, Attribute, Holds, Notation, day_in, is_empty, key_of, number_of
from webcrawl.filling.kinds import (
    is_outcome_or_trail,
    is_prose,
    kind_of_column,
    kinds_of,
    misfit_of,
    strictness_of,
)
from webcrawl.filling.ranges import End, Range, read_range
from webcrawl.filling.rules import Value
from webcrawl.text.quantities import Quantity, Unit, read_quantity, read_unit, units_like, without_scale
from webcrawl.text.tokens import tokens_of
from webcrawl.words import pattern


class Reading(NamedTuple):
    """`low` and `high` are a range's ends. It `is_guess` if nothing shows which end is meant, or a number's unit."""

    value: Value
    low: float | None = None
    high: float | None = None
    is_guess: bool = False


class ValueFeatures(NamedTuple):
    """weights.toml says what each is."""

    typed: float = 0
    unit: float = 0
    density: float = 0
    shape: float = 0
    length: float = 0
    words: float = 0
    seen: float = 0
    form: float = 0
    misform: float = 0
    kind: float = 0
    other_kind: float = 0
    prose: float = 0


FEATURES = ValueFeatures._fields

_SHAPES = [(re.compile(form), sign) for form, sign in (
    (r"[\u3400-\u9fff]+", "中"), (r"[A-Z][a-z]+", "W"), (r"[a-z]+", "w"), (r"(?!W)[A-Z]+", "A"), (r"\d{5,}", "N"),
    (r"\d{3,4}", "M"), (r"\d+", "9"),
)]  # fmt: skip
_FORMS = {
    "telephone": re.compile(r"(?:\+?\d{1,2}[ .-]?)?\(?\d{3,4}\)?[ ./-]{0,2}\d{3,4}[ .-]\d{4}|0\d{2,3}-\d{7,8}"),
    "web": re.compile(r"(?:https?://)?(?:[\w-]+\.)+[a-z]{2,4}(?:/\S*)?", re.IGNORECASE),
    "mail": re.compile(r"[\w.+-]+@[\w.-]+"),
    "long number": re.compile(r"(?:\d-?){12,}"),
    "street": re.compile(r"\d{1,5} (?:[A-Z\d][\w.']*,? ){1,5}[A-Z].{0,60}"),
    "money": re.compile(r"[$£€¥] ?\d[\d,.]*"),
    "wordless": re.compile(r"[\W\d]+"),
    "with digits": re.compile(r"\D*\d.*"),
}
_CLEAR = 1.5  # by how much one unit must fit a bare number better than any other
_OWN_UNIT = 3.0  # and by how much another must fit better than the column's own
_COMMON_FORMS = ("", "with digits", "wordless")  # that say little of an attribute
_UNKNOWN = 0.5  # a feature from 0 to 1 that nothing tells
_BARE = -0.3  # the `unit` of a number without one
_NOT_POSITIVE = -0.3  # the `density` of a number that has no logarithm
_FAR = 8  # the fall in log density at which `density` is -1
_BANDWIDTH_PER_DEVIATION = 1.5
_PRIOR_VARIANCE, _PRIOR_ROWS = 1.8, 0.5  # of a column's logarithms, and as how many known rows that counts
_LONG_TEXT = 100  # characters
_MAX_LENGTH_GAP = 2.0  # between logarithms
_KNOWN_WORD, _PER_EXAMPLE = 0.3, 0.35  # what a word counts that known values have, and for each that has it
_WORD_SMOOTHING = 0.5


class Values:
    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        examples = attribute.examples
        self._shapes = {_pairs(example) for example in examples}
        self._lengths = list(map(_log_length, examples))
        self._keys = set(map(key_of, examples))
        self._words = Counter(token for example in examples for token in _tokens(example))
        self._forms = Counter(map(_form, examples))
        self._logs = [log(number) for number in attribute.numbers if number > 0]
        self._bandwidth = _bandwidth(self._logs)
        self.kind = kind_of_column(attribute)
        self._strictness = strictness_of(self.kind, examples)
        self._bars_prose = bool(self.kind or examples) and not any(map(is_prose, examples))
        self.end = _end_named(attribute.name)  # of a range, that is the value
        self.varies = (len(self._keys) - 1) / (len(examples) - 1) if len(examples) > 1 else _UNKNOWN

    def read(self, text: str, hint: str | None = None, notation: Notation = UNTOLD) -> Value | None:
        """The value to compare; None if the text can be none of this attribute's. `hint` is the label's unit."""
        reading = self.reading(text, hint, notation)
        return None if reading is None else reading.value

    def reading(self, text: str, hint: str | None = None, notation: Notation = UNTOLD) -> Reading | None:
        if self.attribute.holds is Holds.NUMBER:
            return self._number(text, hint, notation)[0]
        if self.attribute.holds is Holds.DATE:
            return Reading(day) if (day := day_in(text, notation.day_first)) else None
        is_none = is_empty(text) or (self.kind and is_outcome_or_trail(text))
        return None if is_none else Reading(key_of(text))

    def features(self, text: str, hint: str | None, notation: Notation = UNTOLD) -> ValueFeatures | None:
        if self.attribute.holds is Holds.NUMBER:
            reading, has_unit = self._number(text, hint, notation)
            return reading and ValueFeatures(typed=1, unit=has_unit, density=self._density(float(reading.value)))
        if self.read(text) is None:
            return None
        if self.attribute.holds is Holds.DATE:
            return ValueFeatures(typed=1, unit=_UNKNOWN)
        unlearned = ValueFeatures(shape=_UNKNOWN, length=-min(1, len(text) / _LONG_TEXT))
        return self._with_kind(self._likeness(text) if self._shapes else unlearned, text)

    def _with_kind(self, features: ValueFeatures, text: str) -> ValueFeatures:
        features = features._replace(prose=self._bars_prose and is_prose(text))
        if self.kind is None:
            return features
        if self.kind in kinds_of(text):  # which says more than the forms of a few known values
            return features._replace(kind=1, misform=0, shape=max(features.shape, _UNKNOWN))
        misfit = misfit_of(text, self.kind)
        is_shapeless = misfit == 1 and not self._shapes
        return features._replace(other_kind=misfit * self._strictness, shape=0 if is_shapeless else features.shape)

    def _likeness(self, text: str) -> ValueFeatures:
        """Of a text to the known ones."""
        pairs, tokens, form, length = _pairs(text), _tokens(text), _form(text), _log_length(text)
        known = sum(min(1.0, _KNOWN_WORD + _PER_EXAMPLE * self._words[t]) for t in tokens if t in self._words)
        share = self._forms[form] / self._forms.total()
        return ValueFeatures(
            shape=max(2 * len(pairs & other) / (len(pairs) + len(other)) for other in self._shapes),
            length=-min(_MAX_LENGTH_GAP, *(abs(length - other) for other in self._lengths)),
            words=known / (len(tokens) + _WORD_SMOOTHING),
            seen=key_of(text) in self._keys,
            form=(form not in _COMMON_FORMS) * share**0.5,
            misform=not share,
        )

    def _number(self, text: str, hint: str | None, notation: Notation) -> tuple[Reading | None, float]:
        """With its feature `unit`."""
        if bounds := read_range(text, notation.decimal_comma):
            return self._range(bounds, hint)
        quantity = read_quantity(text, notation.decimal_comma)
        return self._converted(quantity, hint) if quantity else (None, 0)

    def _range(self, bounds: Range, hint: str | None) -> tuple[Reading | None, float]:
        """A lone bound is the value, and a guess only if the column wants the other end."""
        converted = {end: self._converted(quantity, hint) for end, quantity in bounds.ends.items()}
        numbers = {end: float(reading.value) for end, (reading, _) in converted.items() if reading}
        end = self.end if self.end in converted else next(iter(converted))
        reading, has_unit = converted[end]
        if reading is None or len(numbers) < len(converted):
            return None, 0
        is_guess = end is not self.end if self.end else len(set(numbers.values())) > 1
        return Reading(
            reading.value, numbers.get(End.LOW), numbers.get(End.HIGH), reading.is_guess or is_guess
        ), has_unit

    def _converted(self, quantity: Quantity, hint: str | None) -> tuple[Reading | None, float]:
        measure = self.attribute.measure
        if hint and not (quantity.unit and quantity.unit.dimension):
            quantity = _in_hinted_unit(quantity, hint, measure)
        if quantity.unit is None and measure:
            return self._bare(quantity, measure), _BARE
        number = number_of(quantity, measure)
        return None if number is None else Reading(number), float(bool(measure and quantity.unit))

    def _bare(self, quantity: Quantity, measure: Unit) -> Reading | None:
        """In the column's unit, unless another is far nearer the known values. Only the first can be sure."""
        others = [unit for unit in units_like(measure) if unit != measure]
        if not (others and self._logs and quantity.number > 0):
            return Reading(quantity.number, is_guess=bool(others and quantity.number))
        return self._nearest(quantity.number, [quantity._replace(unit=unit).to(measure) for unit in others])

    def _nearest(self, own: float, others: list[float]) -> Reading | None:
        (best, number), *rest = sorted(((self._log_density(number), number) for number in others), reverse=True)
        lead = self._log_density(own) - best
        if lead > -_OWN_UNIT:
            return Reading(own, is_guess=lead < _CLEAR)
        return Reading(number, is_guess=True) if not rest or best - rest[0][0] > _CLEAR else None

    def _density(self, number: float) -> float:
        """From 0 among the known values down to -1 far from them, on a logarithmic scale."""
        return (
            max(-1.0, self._log_density(number) / _FAR)
            if self._logs and number > 0
            else _NOT_POSITIVE * bool(self._logs)
        )

    def _log_density(self, number: float) -> float:
        kernels = (exp(-(((log(number) - other) / self._bandwidth) ** 2) / 2) for other in self._logs)
        return log(sum(kernels) / len(self._logs) + 1e-300)


def _in_hinted_unit(quantity: Quantity, hint: str, measure: Unit | None) -> Quantity:
    """Of several units in a table's note, the column's measure picks one. 128万 under 万元 is scaled once."""
    if "|" in hint and not measure:
        return quantity
    hinted = list(filter(None, map(without_scale if quantity.unit else read_unit, hint.split("|"))))
    unit = next((unit for unit in hinted if measure and unit.dimension == measure.dimension), hinted[0])
    if quantity.unit and not unit.dimension:
        return quantity
    scale = quantity.unit.size if quantity.unit else 1
    return quantity._replace(number=quantity.number * scale, unit=unit)


def _end_named(column: str) -> End | None:
    """The last word tells: 容积率下限 is a low end."""
    lists = {End.LOW: "lowest", End.HIGH: "highest"}
    found = [(m.end(), end) for end, key in lists.items() for m in pattern("attributes", key).finditer(column.lower())]
    return max(found, key=lambda one: one[0])[1] if found else None


def _bandwidth(logs: list[float]) -> float:
    """Five values make a poor range, so the kernel is wide, and the wider the fewer they are."""
    freedom = max(0, len(logs) - 1)
    spread = len(logs) * pvariance(logs) if freedom else 0
    return float(_BANDWIDTH_PER_DEVIATION * ((spread + _PRIOR_ROWS * _PRIOR_VARIANCE) / (freedom + _PRIOR_ROWS)) ** 0.5)


def _log_length(text: str) -> float:
    return log(len(text) + 2)


@lru_cache(maxsize=4096)
def _pairs(text: str) -> frozenset[str]:
    """The neighbouring signs of a text's shape, in which a word, a number or a run of Chinese is one sign."""
    for form, sign in _SHAPES:
        text = form.sub(sign, text)
    shape = f"^{text}$"
    return frozenset(shape[n : n + 2] for n in range(len(shape) - 1))


@lru_cache(maxsize=4096)
def _tokens(text: str) -> frozenset[str]:
    return frozenset(tokens_of(text) or [key_of(text)[:3]])


@lru_cache(maxsize=4096)
def _form(text: str) -> str:
    return "date" if day_in(text) else next((name for name, form in _FORMS.items() if form.fullmatch(text)), "")
