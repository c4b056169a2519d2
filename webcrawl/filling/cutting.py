"""Cutting one line of text into values: those after colons, and those in sentences."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import itemgetter

from webcrawl.filling.mending import is_prose
from webcrawl.filling.sentences import Sentences, has_trigger, in_clauses
from webcrawl.filling.spans import AROUND, MAX_VALUE, Placed, Span, with_parts
from webcrawl.text.dates import find_dates
from webcrawl.text.labels import is_known_label, labelled_parts
from webcrawl.text.normalize import has_digit
from webcrawl.text.quantities import split_unit
from webcrawl.words import pattern, words

_MAX_LINE = 3000
_MIN_ASCII_CUE, _MIN_CUE = 4, 2  # characters
_MIN_SENTENCE = 6  # characters


class Cutter:
    """`cues` are the labels that are looked for in sentences, where no colon sets them apart."""

    def __init__(self, cues: Iterable[str]) -> None:
        telling = {cue for cue in cues if len(cue) >= (_MIN_ASCII_CUE if cue.isascii() else _MIN_CUE)}
        self._cues = telling - set(words("prose", "nouns"))
        self._sentences = Sentences(self._cues)
        self.cut = lru_cache(maxsize=32768)(self._cut)

    def is_label(self, text: str) -> bool:
        return is_known_label(text) or split_unit(text)[0].lower() in self._cues

    def _cut(self, line: str, short_names: tuple[str, ...] = ()) -> list[Span]:
        line = line[:_MAX_LINE]
        found = list(self._after_colons(line))
        if _may_be_title(line, found):
            found.append((0, Span(line, part="line")))
        if len(line) >= _MIN_SENTENCE or has_trigger(line):
            found += _beside(found, self._sentences.read(line, short_names))
        # In the order of the line, by which several entities in one paragraph are told apart.
        found.sort(key=itemgetter(0))
        wholes = in_clauses(line, found) if _is_sentence(line) else (span for _, span in found)
        spans = [span for whole in wholes for span in with_parts(whole)]
        return _without_bare_twins(spans) if is_prose(line) else spans

    def _after_colons(self, line: str) -> Iterator[Placed]:
        """Each value with its place in the line. A line with no label is one value."""
        at = 0
        for label, text in labelled_parts(line):
            at = line.find(text, at)
            value = text if text[1:2].isdigit() else text.strip(AROUND)
            if label and not line.isascii() and (clause := self._sentences.next_clause.search(value)):
                value = value[: clause.start()]
            elif len(value) > MAX_VALUE:
                continue
            if value:
                yield at, Span(value, label or "")


def _beside(stated: list[Placed], said: Iterable[Placed]) -> list[Placed]:
    """What sentences add to the values after colons. Outside prose, such a value is not cut short."""
    given = {(span.text, span.label) for _, span in stated}
    new = [(at, span) for at, span in said if (span.text, span.label) not in given]
    whole = list(_kept_whole(stated, new))
    return [(at, span) for at, span in new if not any(at in within and span.label == label for within, label in whole)]


def _kept_whole(stated: list[Placed], said: list[Placed]) -> Iterator[tuple[range, str]]:
    """The stretch of each value that a sentence's label would cut short, with that label."""
    values = {at: span.text for at, span in stated if span.label}
    for at, span in said:
        if at in values and _is_cut_short(span, values[at]):
            yield range(at, at + len(values[at])), span.label


def _without_bare_twins(spans: list[Span]) -> list[Span]:
    """A number whose sentence says what it is is not free to be something else."""
    told = {span.text for span in spans if span.part in ("said", "role")}
    return [span for span in spans if span.label or not span.part.startswith("number") or span.text not in told]


def _is_cut_short(span: Span, value: str) -> bool:
    """A date, the first of a list, or a party in a role is a value by itself."""
    if span.part == "role" and span.text.isalpha():
        return False
    rest = value.removeprefix(span.text)
    is_listed = pattern("prose", "enumerators").match(rest) and has_digit(span.text)
    return bool(rest) and rest != value and not (is_prose(rest) or is_listed or find_dates(span.text))


def _is_sentence(line: str) -> bool:
    return is_prose(line) or (line.endswith(".") and has_trigger(line))


def _may_be_title(line: str, found: list[Placed]) -> bool:
    """A title may have a colon too, and is then a value as a whole."""
    return bool(": " in line and len(line) <= MAX_VALUE and found and found[0][1].label)
