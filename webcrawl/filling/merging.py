"""The values that pages offer, and the choice of an entity's among them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import isclose
from typing import NamedTuple

from webcrawl.filling.assigning import Pair, assign
from webcrawl.filling.attributes import ISO_DAY, NAME, Attribute, Holds
from webcrawl.filling.confidence import confidence_of
from webcrawl.filling.rules import Rule, Value
from webcrawl.filling.stages import Stage
from webcrawl.text.quantities import read_quantity

_CONVERSION = 0.002  # the share by which one number may differ in two units
_MAX_ROUNDING = 0.02  # and by rounding
_DIGITS = 9
_PADDING = re.compile(r"(\.\d*?[1-9])0+(?!\d)|\.0+(?!\d)")


class Offer(NamedTuple):
    """A snippet's value for an attribute. `snippet` tells it from the context's others."""

    attribute: int
    value: Value
    text: str
    score: float
    snippet: str
    low: float | None = None  # these three as in a Reading
    high: float | None = None
    is_guess: bool = False

    def agrees_with(self, other: "Offer") -> bool:
        """A day may have its time or not, and a number may be rounded."""
        if self.value == other.value:
            return True
        if isinstance(self.value, str) or isinstance(other.value, str):
            return "-" in str(self.value) and str(self.value)[:ISO_DAY] == str(other.value)[:ISO_DAY]
        if not isclose(self.value, other.value, rel_tol=_MAX_ROUNDING):
            return False
        (own_step, own_scale), (step, scale) = _step_of(self, self.text), _step_of(other, other.text)
        share = 0.0 if isclose(own_scale, scale) else _CONVERSION
        return isclose(self.value, other.value, rel_tol=share, abs_tol=max(own_step, step) / 2 + 10**-_DIGITS)


@dataclass(eq=False)
class Evidence:
    """What one context offers. `record` is the id of the list's row that it is, or that led to its page.

    `place` numbers its page in the order of arrival.
    """

    key: str
    url: str
    offers: list[Offer]
    record: str | None = None
    is_row: bool = False
    fetched: str = ""
    place: int = 0

    @cached_property
    def best(self) -> dict[int, Value]:
        return {
            offer.attribute: offer.value
            for offer in sorted(self.offers, key=lambda offer: offer.score)
            if offer.score > 0
        }

    def offer_for(self, attribute: int) -> Offer:
        """The best."""
        return max((offer for offer in self.offers if offer.attribute == attribute), key=lambda offer: offer.score)


Offered = tuple[Evidence, Offer]


class Step(NamedTuple):
    """A notice in an entity's history. `changes` has the `old` and the `new` value of each column that it changed."""

    date: str | None
    kind: str
    url: str
    changes: dict[str, dict[str, object]]


class Dispute(NamedTuple):
    """A page gives another value than the user has typed."""

    column: str
    typed: str
    read: str
    url: str | None


@dataclass(frozen=True)
class Filled:
    """`value` is in the column's `unit`; `text` is as the page at `url` wrote it. A typed one has no page."""

    value: Value
    unit: str | None
    text: str
    url: str | None
    confidence: float
    low: float | None = None
    high: float | None = None


@dataclass
class Entity:
    name: str | None
    evidence: list[Evidence]
    attributes: dict[str, Filled] = field(default_factory=dict)
    solved: bool = False
    overruled: list[str] = field(default_factory=list)  # the attributes that only a rule has left empty
    confidence: float | None = None  # of the name
    stage: Stage | None = None
    history: list[Step] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)

    @property
    def origin(self) -> Evidence:
        """Where it was last offered, or else first told of."""
        return min(self.evidence, key=lambda one: one.is_row)

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(one.url for one in sorted(self.evidence, key=lambda one: one.is_row)))


def shown(offer: Offer, attribute: Attribute) -> Value:
    """Its value as the table has it. A text is compared by its key, and shown as it was written."""
    return offer.text if attribute.holds is Holds.TEXT else offer.value


def _step_of(offer: Offer, text: str) -> tuple[float, float]:
    """The worth of the last digit of its text, and that of a 1 there, both in the column's unit."""
    quantity = read_quantity(text)
    if isinstance(offer.value, str) or not (quantity and quantity.number):
        return 0.0, 1.0
    scale = abs(offer.value / quantity.number)
    return quantity.step * scale, scale


def _rounding(offer: Offer) -> float:
    """Zeros at the end of a fraction show nothing: 4.233000 ha is no more exact than 42330 m²."""
    return round(_step_of(offer, _PADDING.sub(r"\1", offer.text))[0], _DIGITS)


def entity_of(
    group: list[Evidence], offered: Iterable[Offered], attributes: Sequence[Attribute], rules: Sequence[Rule]
) -> Entity:
    """Where pages round one value differently, the most exact is shown."""
    offers: dict[Pair, Offered] = {}
    firsts: defaultdict[int, list[Offer]] = defaultdict(list)
    for one, offer in offered:
        known = firsts[offer.attribute]
        first = next(filter(offer.agrees_with, known), offer)
        known += [offer] * (first is offer)
        offers[Pair((one.key, offer.snippet), offer.attribute, first.value, offer.score)] = one, offer
    chosen, solved = assign(list(offers), rules)
    entity = Entity(None, group, solved=solved)
    confidences = {key: _confidence(*key, offers) for key in {(pair.attribute, pair.value) for pair in chosen}}
    surest = {(pair.attribute, offers[pair][0].url): pair for pair in sorted(chosen, key=lambda pair: pair.score)}
    for pair in sorted(surest.values(), key=lambda pair: (pair.attribute, -_rounding(offers[pair][1]), pair.score)):
        attribute, (one, offer) = attributes[pair.attribute], offers[pair]
        confidence = confidences[pair.attribute, pair.value]
        if pair.attribute == NAME:
            entity.name, entity.confidence = offer.text, confidence
        else:
            entity.attributes[attribute.name] = Filled(
                shown(offer, attribute), attribute.unit, offer.text, one.url, confidence, offer.low, offer.high
            )
    if rules:
        entity.overruled = [attributes[n].name for n in _overruled(offers, chosen, rules)]
    return entity


def _confidence(attribute: int, value: Value, offers: dict[Pair, tuple[Evidence, Offer]]) -> float:
    own = [offer for pair, (_, offer) in offers.items() if (pair.attribute, pair.value) == (attribute, value)]
    rivals = (pair.score for pair in offers if pair.attribute == attribute and pair.value != value)
    is_guess = all(offer.is_guess for offer in own if offer.score > 0)
    return confidence_of((offer.score for offer in own), rivals, is_guess=is_guess)


def _overruled(offered: Iterable[Pair], chosen: list[Pair], rules: Sequence[Rule]) -> list[int]:
    """The attributes that a rule names, and that are empty though they were offered a good value."""
    empty = {pair.attribute for pair in offered if pair.score > 0} - {pair.attribute for pair in chosen}
    return [n for n in sorted(empty) if any(n in (rule.left, rule.right) for rule in rules)]
