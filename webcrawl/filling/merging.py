"""Which contexts are about one entity, and that entity's values."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import isclose
from typing import NamedTuple

from webcrawl.filling.assigning import Pair, assign
from webcrawl.filling.attributes import ISO_DAY, NAME, Attribute, Holds
from webcrawl.filling.confidence import confidence_of
from webcrawl.filling.rules import Rule, Value
from webcrawl.urls import host_of

_ROUNDING = 0.002  # by which two sites may differ on one number
_MAX_NAMESAKES = 50  # that a context is compared with
_LONG_NAME = 30  # characters; a shorter name with a digit is a code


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


@dataclass(frozen=True)
class Filled:
    """`value` is in the column's `unit`; `text` is as the page at `url` wrote it."""

    value: Value
    unit: str | None
    text: str
    url: str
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

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(one.url for one in sorted(self.evidence, key=lambda one: one.is_row)))


def groups_of(evidence: Iterable[Evidence], attributes: Sequence[Attribute]) -> list[list[Evidence]]:
    """Each joins the first group that it fits."""
    groups: list[list[Evidence]] = []
    by_name: defaultdict[Value, list[list[Evidence]]] = defaultdict(list)
    for own in _with_rows(list(evidence), attributes):
        name = _best(own).get(NAME)
        namesakes = [] if name is None else by_name[name]
        if group := next((group for group in namesakes[-_MAX_NAMESAKES:] if _agree(group, own, attributes)), None):
            group += own
        else:
            groups.append(own)
            namesakes.append(own)
    return groups


def _with_rows(evidence: list[Evidence], attributes: Sequence[Attribute]) -> Iterator[list[Evidence]]:
    """Each page's context after the list's row that led to it, and alone each row that led to none."""
    rows = {one.record: one for one in evidence if one.is_row}
    details = Counter(one.record for one in evidence if not one.is_row)
    for one in evidence:
        if one.is_row:
            if not details[one.record]:
                yield [one]
        elif row := rows.get(one.record):
            yield [_row_for(one, row, attributes) if details[one.record] > 1 else row, one]
        else:
            yield [one]


def _row_for(one: Evidence, row: Evidence, attributes: Sequence[Attribute]) -> Evidence:
    """The row of a notice of several entities tells, of those that it does not name, only what they have in common."""
    if row.best.get(NAME) == one.best.get(NAME):
        return row
    common = [o for o in row.offers if o.attribute != NAME and attributes[o.attribute].holds is not Holds.NUMBER]
    return Evidence(f"{row.key} {one.key}", row.url, common, row.record, True, row.fetched, row.place)


def _best(group: list[Evidence]) -> dict[int, Value]:
    return {attribute: value for one in group for attribute, value in one.best.items()}


def _agree(group: list[Evidence], newcomers: list[Evidence], attributes: Sequence[Attribute]) -> bool:
    """A value that tells entities apart must be the same. Within one site, no number may differ."""
    old, new = _best(group), _best(newcomers)
    same = {n: _is_same(old[n], new[n]) for n in (old.keys() & new.keys()) - {NAME}}
    numbers = [agrees for n, agrees in same.items() if attributes[n].holds is Holds.NUMBER]
    is_code, agreeing = _is_code(str(new[NAME])), sum(same.values())
    is_identified = is_code or any(numbers) or agreeing > 1
    mostly_agree = agreeing > len(same) - agreeing
    numbers_must_agree = is_code or host_of(group[-1].url) == host_of(newcomers[-1].url)
    return is_identified and mostly_agree and (all(numbers) or not numbers_must_agree)


def _is_code(name: str) -> bool:
    return len(name) < _LONG_NAME and any(map(str.isdigit, name))


def _is_same(one: Value, other: Value) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        is_same_day = "-" in str(one) and str(one)[:ISO_DAY] == str(other)[:ISO_DAY]  # with its time or without
        return one == other or is_same_day
    return isclose(one, other, rel_tol=_ROUNDING)


def entity_of(group: list[Evidence], attributes: Sequence[Attribute], rules: Sequence[Rule]) -> Entity:
    offers: dict[Pair, tuple[Evidence, Offer]] = {}
    values: defaultdict[int, list[Value]] = defaultdict(list)
    for one in group:
        for offer in one.offers:
            known = values[offer.attribute]
            value = next((other for other in known if _is_same(other, offer.value)), offer.value)
            known += [value] * (value not in known)
            offers[Pair((one.key, offer.snippet), offer.attribute, value, offer.score)] = one, offer
    chosen, solved = assign(list(offers), rules)
    entity = Entity(None, group, solved=solved)
    confidences = {key: _confidence(*key, offers) for key in {(pair.attribute, pair.value) for pair in chosen}}
    for pair in sorted(chosen, key=lambda pair: (pair.attribute, pair.score)):
        attribute, (one, offer) = attributes[pair.attribute], offers[pair]
        confidence = confidences[pair.attribute, pair.value]
        if pair.attribute == NAME:
            entity.name, entity.confidence = offer.text, confidence
        else:
            value = offer.text if attribute.holds is Holds.TEXT else offer.value
            entity.attributes[attribute.name] = Filled(
                value, attribute.unit, offer.text, one.url, confidence, offer.low, offer.high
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
