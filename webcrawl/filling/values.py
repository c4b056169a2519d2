"""Reading a text as an attribute's value, and how like the known values it is."""

import re
from collections import Counter
from functools import lru_cache
from math import exp, log
from statistics import pstdev

from webcrawl.filling.attributes import Attribute, Holds, day_in, is_empty, key_of, number_of
from webcrawl.filling.rules import Value
from webcrawl.text.quantities import Unit, read_quantity, read_unit, units_like
from webcrawl.text.tokens import tokens_of

FEATURES = ("typed", "unit", "density", "shape", "length", "words", "seen", "form", "misform")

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


class Values:
    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        examples = attribute.examples
        self._shapes = {_pairs(example) for example in examples}
        self._lengths = [log(len(example) + 2) for example in examples]
        self._keys = set(map(key_of, examples))
        self._words = Counter(token for example in examples for token in _tokens(example))
        self._forms = Counter(map(_form, examples))
        self._logs = [log(number) for number in attribute.numbers if number > 0]
        # Five values make a poor range, so the kernel is wide.
        self._width = max(0.25, 1.5 * pstdev(self._logs)) if len(self._logs) > 2 else 2.0
        self.varies = (len(self._keys) - 1) / (len(examples) - 1) if len(examples) > 1 else 0.5

    def read(self, text: str, hint: str | None = None) -> Value | None:
        """The value to compare; None if the text can be none of this attribute's. `hint` is the label's unit."""
        if self.attribute.holds is Holds.NUMBER:
            return self._number(text, hint)[0]
        if self.attribute.holds is Holds.DATE:
            return day_in(text)
        return None if is_empty(text) else key_of(text)

    def features(self, text: str, hint: str | None) -> tuple[float, ...] | None:
        """As FEATURES names them."""
        if self.attribute.holds is Holds.NUMBER:
            number, has_unit = self._number(text, hint)
            return None if number is None else (1, has_unit, self._density(number), 0, 0, 0, 0, 0, 0)
        if self.read(text) is None:
            return None
        if self.attribute.holds is Holds.DATE:
            return (1, 0.5, 0, 0, 0, 0, 0, 0, 0)
        if not self._shapes:
            return (0, 0, 0, 0.5, -min(1, len(text) / 100), 0, 0, 0, 0)
        pairs, tokens, form = _pairs(text), _tokens(text), _form(text)
        shape = max(2 * len(pairs & other) / (len(pairs) + len(other)) for other in self._shapes)
        length = -min(2.0, *(abs(log(len(text) + 2) - other) for other in self._lengths))
        known = sum(min(1.0, 0.3 + 0.35 * self._words[token]) for token in tokens if token in self._words)
        share = self._forms[form] / self._forms.total()
        telling = form not in ("", "with digits", "wordless")
        return (
            0,
            0,
            0,
            shape,
            length,
            known / (len(tokens) + 0.5),
            key_of(text) in self._keys,
            telling * share**0.5,
            not share,
        )

    def unit_by_density(self, number: float) -> Unit | None:
        """The unit of a bare number: the column's own if none fits clearly better; None if that cannot be told."""
        measure = self.attribute.measure
        if measure is None or not self._logs or number <= 0:
            return measure
        fits = sorted(
            ((self._log_density(number * unit.size / measure.size), unit) for unit in units_like(measure)), reverse=True
        )
        if fits[0][1] == measure or len(fits) < 2 or fits[0][0] - fits[1][0] > _CLEAR:
            return fits[0][1]
        return None

    def _number(self, text: str, hint: str | None) -> tuple[float | None, float]:
        quantity, measure = read_quantity(text), self.attribute.measure
        if quantity is None:
            return None, 0
        if hint and not (quantity.unit and quantity.unit.dimension):
            hinted = [unit for name in hint.split("|") if (unit := read_unit(name))]
            unit = next((u for u in hinted if measure and u.dimension == measure.dimension), hinted[0])
            scale = quantity.unit.size if quantity.unit else 1
            quantity = (
                quantity._replace(number=quantity.number * scale, unit=unit) if measure or "|" not in hint else quantity
            )
        if quantity.unit is None and measure:
            unit_of_bare = self.unit_by_density(quantity.number)
            return (unit_of_bare and quantity._replace(unit=unit_of_bare).to(measure)), -0.3
        return number_of(quantity, measure), float(bool(measure and quantity.unit))

    def _density(self, number: float) -> float:
        """From 0 among the known values down to -1 far from them, on a logarithmic scale."""
        return max(-1.0, self._log_density(number) / 8) if self._logs and number > 0 else -0.3 * bool(self._logs)

    def _log_density(self, number: float) -> float:
        kernels = (exp(-(((log(number) - other) / self._width) ** 2) / 2) for other in self._logs)
        return log(sum(kernels) / len(self._logs) + 1e-300)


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
