"""Whether an amendment puts a value in question, though no change of it could be read."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from webcrawl.filling.amending import Amender
from webcrawl.filling.attributes import Holds
from webcrawl.filling.merging import Offer
from webcrawl.filling.notices import SURE, Event
from webcrawl.filling.stages import Act
from webcrawl.text.dates import find_dates
from webcrawl.text.normalize import fold, has_digit
from webcrawl.text.quantities import find_quantities
from webcrawl.words import pattern

_NEAR = 3.0  # the ratio within which a number may be a new value, where nothing else says that it is one
_ALIKE = 0.5  # the share of a text that another must have, to be taken for its new form
_SENTENCE_END = re.compile(r"[。;]|\.(?<!\bno\.) ")
_CLAUSE_END = re.compile(r",(?!\d)")
_CODE = r"[a-z]+[-/]?\d[\d/-]*|\d+(?:[-/]\d+){2,}|\d{4}-\d\d?\b"
_NO_INCHES = r" in (?=[a-z])"


def is_questioned(event: Event, present: Offer, holds: Holds, known: Sequence[Offer], amender: Amender) -> bool:
    """`known` are the values that the entity has or had, in any column."""
    column = _Column(present, holds, known, amender)
    sentences = [sentence for passage in event.passages for sentence in _SENTENCE_END.split(fold(passage))]
    may_reword = holds is Holds.TEXT and event.act is Act.CORRECTION
    if may_reword and (_has_other_text(event, present) or any(map(column.has_like_text, sentences))):
        return True
    return any(map(column.is_questioned_by, sentences)) or column.has_unlabelled_rival(fold(" ".join(event.passages)))


def _has_other_text(event: Event, present: Offer) -> bool:
    other = event.best.get(present.attribute)
    if other is None or other.score <= SURE:
        return False
    return str(other.value) not in str(present.value) and str(present.value) not in str(other.value)


class _Column:
    def __init__(self, present: Offer, holds: Holds, known: Sequence[Offer], amender: Amender) -> None:
        self._present, self._holds, self._known, self._amender = present, holds, known, amender

    def is_questioned_by(self, sentence: str) -> bool:
        """Another value stands by its label, or a clause calls it wrong."""
        labelled = (text for is_own, text in self._stretches(sentence) if is_own)
        return any(map(self._has_rival, labelled)) or any(map(self._calls_it_wrong, _CLAUSE_END.split(sentence)))

    def has_like_text(self, sentence: str) -> bool:
        """By its label stands a text that is much like its own, and is not its own."""
        own = fold(self._present.text)
        labels = (one for one in self._amender.labels_in(sentence) if self._is_own(one))
        rests = (_CLAUSE_END.split(sentence[label.end() :].replace(own, "|"))[0] for label in labels)
        shared = (SequenceMatcher(None, own, rest, autojunk=False).find_longest_match().size for rest in rests)
        return any(size > 1 and size >= _ALIKE * len(own) for size in shared)

    def _is_own(self, label: re.Match[str]) -> bool:
        return self._amender.is_label_of(label[0], self._present.attribute)

    def has_unlabelled_rival(self, text: str) -> bool:
        """Its value is given, and so is a like one that is under no other label."""
        stretches = (pair for sentence in _SENTENCE_END.split(text) for pair in self._stretches(sentence))
        free = " ; ".join(stretch for is_own, stretch in stretches if is_own is not False)
        return self._holds is Holds.NUMBER and self._has_present(free) and self._has_rival(free)

    def _stretches(self, text: str) -> Iterator[tuple[bool | None, str]]:
        """The text after each label, and whether that is this column's. Of the text before them, that is None.

        A last label that no figure follows takes the text before it, as in "a £90,000 guide".
        """
        labels = self._amender.labels_in(text)
        ends = [*(label.start() for label in labels), len(text)]
        yield None, text[: ends[0]]
        for label, end in zip(labels, ends[1:], strict=True):
            after = text[label.end() : end]
            is_trailing = len(labels) == 1 and not has_digit(after)
            is_own = self._is_own(label)
            yield is_own, f"{_CLAUSE_END.split(text[: ends[0]])[-1]} {after}" if is_trailing else after

    def _calls_it_wrong(self, clause: str) -> bool:
        """The word of change is about the last label before it, or else about the first after it."""
        word = pattern("stages", "altered").search(clause)
        if word is None or self._restates_it(clause[word.end() :]):
            return False
        labels = self._amender.labels_in(clause)
        before = [label for label in labels if label.start() < word.start()]
        if nearest := before[-1:] or labels[:1]:
            return self._is_own(nearest[0])
        return self._has_present(clause) and (self._holds is not Holds.TEXT or not self._has_amount(clause))

    def _restates_it(self, after: str) -> bool:
        """As "changed to" its present value does."""
        return self._has_present(after) and not self._has_rival(after)

    def _has_amount(self, text: str) -> bool:
        return any(one.unit for one in find_quantities(text))

    def _has_present(self, text: str) -> bool:
        if self._holds is Holds.TEXT:
            return fold(self._present.text) in text
        return any(self._present.agrees_with(offer) for offer, _ in self._values_in(text))

    def _has_rival(self, text: str) -> bool:
        """Beside the present value, only a near number is one: a price may come with that of an acre."""
        others = [(offer, has_unit) for offer, has_unit in self._values_in(text) if not self._is_known(offer)]
        is_repeated = self._holds is Holds.NUMBER and self._has_present(text)
        return any(self._is_near(offer) or (has_unit and not is_repeated) for offer, has_unit in others)

    def _is_known(self, offer: Offer) -> bool:
        ends = (self._present.low, self._present.high)
        return offer.value in ends or any(map(offer.agrees_with, self._known))

    def _is_near(self, offer: Offer) -> bool:
        own, other = self._present.value, offer.value
        return not (isinstance(own, str) or isinstance(other, str)) and own / _NEAR < other < own * _NEAR

    def _values_in(self, text: str) -> Iterator[tuple[Offer, bool]]:
        """Each with whether its own form shows it to be such a value, as a date's or a unit does."""
        for piece, is_marked in _pieces(text, self._holds):
            if offer := self._amender.value_of(piece, self._present.attribute, self._present):
                yield offer, is_marked


def _pieces(text: str, holds: Holds) -> list[tuple[str, bool]]:
    dates = [text[span.start : span.end] for span in find_dates(text) if span.day]
    if holds is not Holds.NUMBER:
        return [(date, True) for date in dates if holds is Holds.DATE]
    for date in dates:
        text = text.replace(date, " ; ")
    before, after = (pattern("stages", key).pattern for key in ("name_before", "name_after"))
    text = re.sub(rf"(?:{before}) ?\d+\b|\d+(?:{after})|{_CODE}|{_NO_INCHES}", " ; ", text)
    return [(text[one.start : one.end], bool(one.unit)) for one in find_quantities(text)]
