"""Which column a stated change is of, and its new value. The label tells, and so does the old value."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from webcrawl.filling.attributes import NAME, Holds, is_empty
from webcrawl.filling.corrections import Change
from webcrawl.filling.merging import Offer
from webcrawl.filling.model import Model
from webcrawl.text.dates import find_dates
from webcrawl.text.normalize import fold
from webcrawl.text.quantities import find_quantities, read_quantity
from webcrawl.words import words

# The score of a change for a column. They are log odds, like those of the model.
_WEIGHTS = {
    "bias": -2.0,
    "label": 6.0,  # the nearest label is the column's
    "label_like": 4.0,  # no label is known, and the words before it are like the column's
    "other_label": -6.0,
    "old_value": 5.5,  # the old value is the column's present one
    "other_old_value": -1.5,  # or is not, as when a notice between the two was missed
    "near": 1.0,  # a number with a unit, within _NEAR of the present one
}
_NEAR = 2.0  # a ratio
_LEAD_WORDS = 3  # that are compared with the columns' names at a time
_QUOTES = " :\"'“”‘’「」"


class Amender:
    def __init__(self, model: Model) -> None:
        self._naming, self._values = model.naming, model.values
        cues = sorted(filter(None, map(fold, model.naming.cues)), key=lambda cue: (-len(cue), cue))
        cues = [*words("stages", "other_labels"), *cues]
        labels = "|".join(rf"\b{re.escape(cue)}\b" if cue.isascii() else re.escape(cue) for cue in cues)
        links = "|".join(words("attributes", "links"))
        self._label = re.compile(labels, re.IGNORECASE)
        unit, of_entity = r"(?: ?\(([^()]+)\))?", "(?: for [^:]+?(?=:| is | of ))?"
        link = rf" ?(?::|(?:{links})(?![a-z])|(?=\W?\d)) ?"
        self._opening = re.compile(f"(?:the )?({labels}){unit}{of_entity}{link}", re.IGNORECASE)
        self._is_label = lru_cache(maxsize=4096)(self._names_a_value)

    def offer_of(self, change: Change, present: Mapping[int, Offer], *, needs_old: bool = False) -> Offer | None:
        """The new value, for the column that fits best. With `needs_old`, a stated old value must be the present."""
        label, change = self._labelled(change)
        offers = []
        for place in range(NAME + 1, len(self._values)):
            new, old = self._new_and_old(change, place, present.get(place))
            if new and change.sign:
                new = _moved(present.get(place), new, change)
            if new is None:
                continue
            features = self._of_label(label, change.lead, place) | _of_values(new, old, present.get(place))
            if not (needs_old and change.old and not features["old_value"]):
                offers.append(new._replace(score=sum(_WEIGHTS[name] * value for name, value in features.items())))
        return _clear_best(offers)

    def values_in(self, change: Change, place: int) -> Iterator[Offer]:
        """Its old and its new value, were it of this column."""
        return filter(None, self._new_and_old(self._labelled(change)[1], place, None))

    def labels_in(self, text: str) -> list[re.Match[str]]:
        """Those of values, whether or not the sheet has a column for them."""
        return [label for label in self._label.finditer(text) if self._is_label(label[0])]

    def is_label_of(self, label: str, place: int) -> bool:
        return bool(self._naming.of_label(label)[place].same)

    def value_of(self, text: str, place: int, present: Offer) -> Offer | None:
        """As a value of this column, which is now `present`."""
        return self._new_and_old(Change("", "", text), place, present)[0]

    def _labelled(self, change: Change) -> tuple[str, Change]:
        """The label that opens a value, which is then without it; or else the last before the values."""
        old, new = (self._opening.match(text) for text in (change.old, change.new))
        if opening := new or old:
            unit = opening[2] or change.unit
            return opening[1], Change(change.lead, _after(old, change.old), _after(new, change.new), unit)
        if (inner := self.labels_in(change.old)[-1:]) and _has_words_before_value(change, inner[0].start()):
            rest = change.old[inner[0].end() :]
            return inner[0][0], change._replace(old=rest if find_quantities(rest) else "")
        return next((label[0] for label in reversed(self.labels_in(change.lead))), ""), change

    def _names_a_value(self, label: str) -> bool:
        """As against the entity, or a word such as "by" that is a label only on other kinds of page."""
        matches = self._naming.of_label(label)
        is_ours = any(match.same for match in matches[NAME + 1 :])
        return (
            is_ours or label.lower() in words("stages", "other_labels") or not (matches[NAME].same or label.isascii())
        )

    def _of_label(self, label: str, lead: str, place: int) -> dict[str, float]:
        if label:
            is_own = self.is_label_of(label, place)
            return {"bias": 1, "label": is_own, "other_label": not is_own}
        tokens = lead.split()
        phrases = {" ".join(tokens[n : n + size]) for n in range(len(tokens)) for size in range(1, _LEAD_WORDS + 1)}
        matches = [self._naming.of_label(phrase)[place] for phrase in phrases]
        return {"bias": 1, "label_like": max((max(match.same, match.like) for match in matches), default=0)}

    def _new_and_old(self, change: Change, place: int, present: Offer | None) -> tuple[Offer | None, Offer | None]:
        """A bare number is in the other's unit, or in that of the page that it corrects."""
        unit = change.unit or _unit_in(change.new) or _unit_in(change.old) or self._values[place].attribute.unit
        new, old = self._read(change.new, place, unit), self._read(change.old, place, unit)
        if present and not change.unit:
            return _in_unit_of(present, new), _in_unit_of(present, old)
        return new, old

    def _read(self, text: str, place: int, unit: str | None) -> Offer | None:
        values = self._values[place]
        for piece in _pieces(text, values.attribute.holds):
            if reading := values.reading(piece, unit):
                return Offer(place, reading.value, piece, 0.0, f"change {piece}", *reading[1:])
        return None


def _after(label: re.Match[str] | None, text: str) -> str:
    return text[label.end() if label else 0 :].strip(_QUOTES)


def _has_words_before_value(change: Change, label_at: int) -> bool:
    """Whether what was taken for the old amount opens with other words, as in "from today the price is cut to"."""
    is_amount = any(one.start <= 1 for one in find_quantities(change.new))
    return is_amount and not any(one.unit for one in find_quantities(change.old[:label_at]))


def _moved(present: Offer | None, read: Offer, change: Change) -> Offer | None:
    """The present value, moved by a difference. The same one twice may be one notice in two places."""
    if present is None or isinstance(present.value, str) or isinstance(read.value, str) or "%" in change.new:
        return None
    value = float(f"{present.value + change.sign * read.value:.12g}")
    is_guess = present.is_guess or present.text == change.new
    return Offer(read.attribute, value, change.new, 0.0, read.snippet, is_guess=is_guess) if value > 0 else None


def _pieces(text: str, holds: Holds) -> list[str]:
    """The text, and then the first number or date in it."""
    if is_empty(text):
        return []
    dates = [text[span.start : span.end] for span in find_dates(text) if span.iso]
    if holds is Holds.NUMBER:
        return [] if dates else [text, *(text[one.start : one.end] for one in find_quantities(text)[:1])]
    if holds is Holds.DATE:
        return dates[:1]
    return [] if read_quantity(text) else [text]


def _unit_in(text: str) -> str | None:
    quantity = read_quantity(text)
    return re.sub(r"[\d.,\s]+", "", text) if quantity and quantity.unit and quantity.high is None else None


def _are_bare(*texts: str) -> bool:
    return all((quantity := read_quantity(text)) and not quantity.unit for text in texts)


def _in_unit_of(present: Offer, offer: Offer | None) -> Offer | None:
    """If both are bare numbers."""
    if offer is None or isinstance(present.value, str) or not _are_bare(present.text, offer.text):
        return offer
    theirs, own = read_quantity(present.text), read_quantity(offer.text)
    if not (theirs and own and theirs.number):
        return offer
    return offer._replace(value=float(f"{own.number * present.value / theirs.number:.12g}"))


def _of_values(new: Offer, old: Offer | None, present: Offer | None) -> dict[str, float]:
    is_old = bool(old and present and old.agrees_with(present))
    is_near = False
    if present and not (isinstance(new.value, str) or isinstance(present.value, str)):
        is_near = not _are_bare(new.text) and present.value / _NEAR < new.value < present.value * _NEAR
    return {"old_value": is_old, "other_old_value": bool(old and present) and not is_old, "near": is_near}


def _clear_best(offers: list[Offer]) -> Offer | None:
    """None if two columns fit as well, as a deposit and a price of the same sum do."""
    top = max((offer.score for offer in offers), default=0)
    best = [offer for offer in offers if offer.score == top > 0]
    return best[0] if len(best) == 1 else None
