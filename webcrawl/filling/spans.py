"""The values inside one line of text, each with the label that the line gives it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from operator import itemgetter
from typing import NamedTuple

from webcrawl.text.dates import find_dates
from webcrawl.text.labels import labelled_parts
from webcrawl.text.quantities import Quantity, find_quantities
from webcrawl.words import pattern, words

MAX_VALUE = 200  # characters

_MAX_LINE = 3000
_MIN_ASCII_CUE, _MIN_CUE = 4, 2  # characters
_MIN_SENTENCE = 6  # characters
_MIN_SPACES = 2  # of a sentence in ASCII
_MIN_DATE = 8  # characters
_MAX_PARTS = 4  # numbers of one value, and pieces
_MANY_PIECES = 8  # make a list, of which only the first may be a value
_MAX_ASCII_BESIDE, _MAX_BESIDE = 6, 12  # letters around a bare number
_AROUND = " :：|;；,，。、-–—•·>»\u200b"
_PIECES = re.compile(
    r"\s+[(\[]|[)\]](?:\s+|$)|（(?=[^（）]{3,}）$)|(?<=[^（]{3})）$|\s*[|;；，。]\s*|\s+[-–—/•·]\s+|:\s+|\s+by\s+|_(?=[^\x00-\x7f])"
)
_CLAUSE_END = re.compile(r"，(?![≤<＜])|[。；;]|,(?!\d)|\.(?: |$)|(?<=[\dA-Za-z号])的")
_CONTACT = re.compile(r"(?<![\d-])(?:\+?\d{1,2}[ .-])?(?:\(\d{3,4}\) ?|\d{3,4}[ ./-])\d{3,4}[ .-]?\d{4}(?![\d-])")
_GROUPING = re.compile(r"(?<=\d)，(?=\d{3}(?!\d))")
_SPACED_LABEL = re.compile(r"(?<![\u4e00-\u9fff])(?:[\u4e00-\u9fff] ){1,5}[\u4e00-\u9fff](?= ?[:：])")
_DIGIT = re.compile(r"\d")


class Span(NamedTuple):
    """`part` says how it was cut from a longer value; it is empty for a whole one."""

    text: str
    label: str = ""
    part: str = ""


class Cutter:
    """`cues` are the labels that are looked for in sentences, where no colon sets them apart."""

    def __init__(self, cues: Iterable[str]) -> None:
        ordered = sorted(
            {cue for cue in cues if len(cue) >= (_MIN_ASCII_CUE if cue.isascii() else _MIN_CUE)},
            key=lambda cue: (-len(cue), cue),
        )
        links = "|".join(words("attributes", "links"))
        unit = r"(?: ?[(（][^()（）]{1,12}[)）])?"
        chinese, other = (
            "|".join(re.escape(cue) for cue in ordered if cue.isascii() == plain) or "(?!)" for plain in (False, True)
        )
        self._chinese = re.compile(rf"((?:{chinese}){unit}) ?(?:[:：]|{links})? ?")
        self._other = re.compile(rf"\b((?:{other}){unit}) (?:(?:{links}) (?:about )?|(?=\W?\w*\d))")
        self._next_clause = re.compile(rf"。|[，；](?:{chinese})")
        self.cut = lru_cache(maxsize=32768)(self._cut)

    def _cut(self, line: str) -> list[Span]:
        line = line[:_MAX_LINE]
        if not line.isascii():
            line = _GROUPING.sub(",", _SPACED_LABEL.sub(lambda label: label[0].replace(" ", ""), line))
        found = list(self._after_colons(line))
        if _may_be_title(line, found):
            found.append((0, Span(line, part="line")))
        if len(line) >= _MIN_SENTENCE:
            given = {(span.text, span.label) for _, span in found}
            found += (one for one in self._in_sentences(line) if (one[1].text, one[1].label) not in given)
        # In the order of the line, by which several entities in one paragraph are told apart.
        return [span for _, whole in sorted(found, key=itemgetter(0)) for span in _with_parts(whole)]

    def _after_colons(self, line: str) -> Iterator[tuple[int, Span]]:
        """Each value with its place in the line. A line with no label is one value."""
        at = 0
        for label, text in labelled_parts(line):
            at = line.find(text, at)
            value = text if text[1:2].isdigit() else text.strip(_AROUND)
            if label and not line.isascii() and (clause := self._next_clause.search(value)):
                value = value[: clause.start()]
            elif len(value) > MAX_VALUE:
                continue
            if value:
                yield at, Span(value, label or "")

    def _in_sentences(self, line: str) -> Iterator[tuple[int, Span]]:
        is_plain = line.isascii()
        if is_plain and line.count(" ") < _MIN_SPACES:
            return
        for cue in self._other.finditer(line.lower()) if is_plain else self._chinese.finditer(line):
            if span := _after_cue(line, cue):
                yield cue.end(), span
        for label, frame in _frames():
            yield from ((match.start(1), Span(match[1], label, "said")) for match in frame.finditer(line))


def _may_be_title(line: str, found: list[tuple[int, Span]]) -> bool:
    """A title may have a colon too, and is then a value as a whole."""
    return bool(": " in line and len(line) <= MAX_VALUE and found and found[0][1].label)


def _after_cue(line: str, cue: re.Match[str]) -> Span | None:
    """The rest of the cue's clause."""
    end = _CLAUSE_END.search(line, cue.end())
    value = line[cue.end() : end.start() if end else len(line)].strip(_AROUND)[:MAX_VALUE]
    if not value:
        return None
    is_linked = cue.end() > cue.end(1) or cue[1][-1] == "于"
    is_set_off = is_linked or not value[0].isalpha() or value[0].isascii()
    return Span(value, cue[1], "said" if is_set_off else "loose")


def _with_parts(span: Span) -> Iterator[Span]:
    """The value, its pieces between brackets and bars, and its dates, numbers and telephone numbers."""
    yield span
    text, label, part = span
    found = _parts_with_digits(text) if _DIGIT.search(text) else {}
    pieces = [piece for raw in _pieces(text) if (piece := raw.strip(_AROUND))]
    for n, piece in enumerate(pieces[: _MAX_PARTS if len(pieces) < _MANY_PIECES else 1]):
        found.setdefault(piece, f"piece{n}")
    yield from (Span(inner, label, part + how) for inner, how in found.items() if inner != text)


def _pieces(text: str) -> Iterator[str]:
    """No cut parts a number from its bracketed unit, or the ends of a range."""
    cuts, start = list(_PIECES.finditer(text)), 0
    quantities = find_quantities(text) if cuts and _DIGIT.search(text) else []
    for cut in cuts:
        if not any(quantity.start < cut.start() < quantity.end for quantity in quantities):
            yield text[start : cut.start()]
            start = cut.end()
    yield text[start:]


def _parts_with_digits(text: str) -> dict[str, str]:
    """Each telephone number, date and number, with the name of that part."""
    found = dict.fromkeys((match[0] for match in _CONTACT.finditer(text)), "phone")
    dates = [date for date in find_dates(text) if date.day] if len(text) >= _MIN_DATE else []
    found |= {text[date.start : date.end]: f"date{n}" for n, date in enumerate(dates)}
    for n, number in _numbers(text, [range(date.start, date.end) for date in dates]):
        found.setdefault(number, f"number{n}")
    return found


def _numbers(text: str, dates: list[range]) -> Iterator[tuple[int, str]]:
    """Those of the first few outside the dates that stand alone, each with its turn."""
    numbers = [quantity for quantity in find_quantities(text) if not any(quantity.start in date for date in dates)]
    for n, quantity in enumerate(numbers[:_MAX_PARTS]):
        if _stands_alone(text, quantity) and not _is_lower_of_two_bounds(text, quantity):
            yield n, text[quantity.start : quantity.end]


def _is_lower_of_two_bounds(text: str, quantity: Quantity) -> bool:
    """As 1.0 is in "≥1.0, ≤2.5", where the cap is what is asked for."""
    is_lower = pattern("attributes", "at_least", "{} ?$").search(text, 0, quantity.start)
    return bool(is_lower and pattern("attributes", "at_most", r"{} ?\d").search(text))


def _stands_alone(text: str, quantity: Quantity) -> bool:
    """A bare number counts only if little else is said, and no word sticks to it."""
    if quantity.unit and quantity.unit.dimension:
        return True
    after = text[quantity.end : quantity.end + 1]
    letters = sum(map(str.isalpha, text[: quantity.start] + text[quantity.end :]))
    return after in ("", " ", ",", "，") and letters <= (_MAX_ASCII_BESIDE if text.isascii() else _MAX_BESIDE)


@cache
def _frames() -> list[tuple[str, re.Pattern[str]]]:
    return [
        (label, re.compile(frame))
        for entry in words("attributes", "frames")
        for label, _, frame in [entry.partition("=")]
    ]
