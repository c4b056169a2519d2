"""The values inside one line of text, each with the label that the line gives it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache, lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from webcrawl.filling.mending import is_prose
from webcrawl.filling.mentions import AMOUNTS, Kind, Mention, mentions_in, roles_in
from webcrawl.text.dates import find_dates
from webcrawl.text.labels import is_known_label, labelled_parts
from webcrawl.text.quantities import Quantity, find_quantities, split_unit
from webcrawl.words import pattern, words

MAX_VALUE = 200  # characters

_MAX_LINE = 3000
_MIN_ASCII_CUE, _MIN_CUE = 4, 2  # characters
_MIN_SENTENCE = 6  # characters
_MIN_SPACES = 2  # of a sentence in ASCII
_MIN_DATE = 8  # characters
_MAX_PARTS = 4  # numbers of one value, and pieces
_MAX_AFTER_NAME = 4  # characters between a name and its amount
_MAX_CITATION = 8  # characters of its end
_MANY_PIECES = 8  # make a list, of which only the first may be a value
_MAX_ASCII_BESIDE, _MAX_BESIDE = 6, 12  # letters around a bare number
_AROUND = " :：|;；,，。、-–—•·>»\u200b"
_PIECES = re.compile(
    r"\s+[(\[]|[)\]](?:\s+|$)|（(?=[^（）]{3,}）$)|(?<=[^（]{3})）$|\s*[|;；，。]\s*|\s+[-–—/•·]\s+|:\s+|\s+by\s+|_(?=[^\x00-\x7f])"
)
_CLAUSE_END = re.compile(r"，(?![≤<＜]|不?[高低大小][于过])|[。；;()（）】]|,(?!\d)|\.(?: |$)|(?<=[\dA-Za-z号])的")
_CLAUSE_START = re.compile(r"(?:^|\W)$")
_SENTENCE_END = re.compile(r"[。；;]|(?<=[a-z\d)]{3})\. ")
_CLAUSE_MARK = re.compile(rf"{_SENTENCE_END.pattern}|，|, ")
_WORDS_BEFORE = re.compile(r"[\u4e00-\u9fff]{2,10}$")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_CONTACT = re.compile(r"(?<![\d-])(?:\+?\d{1,2}[ .-])?(?:\(\d{3,4}\) ?|\d{3,4}[ ./-])\d{3,4}[ .-]?\d{4}(?![\d-])")
_UNCLOSED = re.compile(r"[^\x00-\x7f][(（][^)）]*$")
_DIGIT = re.compile(r"\d")


class Scope(Enum):
    """Whose a value is, by the words of its clause."""

    UNTOLD = "untold"
    TOTAL = "total"
    EACH = "each"


class Span(NamedTuple):
    """`part` says how it was cut from a longer value; it is empty for a whole one.

    In a sentence it is `said` if a label is linked to it, `loose` if one merely touches it, `role` if the words around
    it imply its label, `near` if its label is whatever words precede it, and `typed` if only its kind suggests one.
    """

    text: str
    label: str = ""
    part: str = ""
    sentence: int = 0  # of its line, from 1; 0 in a line that is no prose
    clause: int = 0
    scope: Scope = Scope.UNTOLD


_Placed = tuple[int, Span]  # with its place in the line


class Cutter:
    """`cues` are the labels that are looked for in sentences, where no colon sets them apart."""

    def __init__(self, cues: Iterable[str]) -> None:
        ordered = sorted(
            {cue for cue in cues if len(cue) >= (_MIN_ASCII_CUE if cue.isascii() else _MIN_CUE)}
            - set(words("prose", "nouns")),
            key=lambda cue: (-len(cue), cue),
        )
        links = "|".join((*words("prose", "links"), *words("attributes", "links")))
        unit = r"(?: ?[(（][^()（）]{1,12}[)）])?"
        chinese, other = (
            "|".join(re.escape(cue) for cue in ordered if cue.isascii() == plain) or "(?!)" for plain in (False, True)
        )
        self._chinese = re.compile(rf"((?:{chinese}){unit}) ?(?:{links})?[:：]? ?")
        self._other = re.compile(rf"\b((?:{other}){unit}) (?:(?:{links}) (?:about )?|(?=\W?\w*\d))")
        self._next_clause = re.compile(rf"。|[，；](?:{chinese})")
        self._lead_in = re.compile(rf"(?:{links}|{pattern('prose', 'fillers').pattern}|\s)+$")
        self._cues = frozenset(ordered)
        self.cut = lru_cache(maxsize=32768)(self._cut)

    def is_label(self, text: str) -> bool:
        return is_known_label(text) or split_unit(text)[0].lower() in self._cues

    def _cut(self, line: str, short_names: tuple[str, ...] = ()) -> list[Span]:
        line = line[:_MAX_LINE]
        found = list(self._after_colons(line))
        if _may_be_title(line, found):
            found.append((0, Span(line, part="line")))
        if len(line) >= _MIN_SENTENCE or _has_trigger(line):
            found += _beside(found, self._in_sentences(line, short_names))
        # In the order of the line, by which several entities in one paragraph are told apart.
        found.sort(key=itemgetter(0))
        wholes = _in_clauses(line, found) if _is_sentence(line) else (span for _, span in found)
        return [span for whole in wholes for span in _with_parts(whole)]

    def _after_colons(self, line: str) -> Iterator[_Placed]:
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

    def _in_sentences(self, line: str, short_names: tuple[str, ...]) -> Iterator[_Placed]:
        """A mention takes the label that stands before it, or else one that the words around it give."""
        is_chinese = bool(_CHINESE.search(line))
        mentions = mentions_in(line, short_names) if is_chinese or _has_trigger(line) else []
        found = list(self._after_cues(line, mentions, is_chinese))
        found += _by_roles(line, mentions, found)
        found += _after_names(line, mentions, found)
        yield from found
        if mentions and (is_prose(line) or pattern("prose", "titles", "{}$").search(line)):
            labelled = {at for at, _ in found}
            yield from self._unlabelled(line, [mention for mention in mentions if mention.start not in labelled])
        for label, frame in _frames():
            yield from ((match.start(1), Span(match[1], label, "said")) for match in frame.finditer(line))

    def _after_cues(self, line: str, mentions: list[Mention], is_chinese: bool) -> Iterator[_Placed]:
        if not is_chinese and line.count(" ") < _MIN_SPACES:
            return
        cues = self._chinese.finditer(line) if is_chinese else self._other.finditer(line.lower())
        names = [mention for mention in mentions if is_chinese and mention.kind in (Kind.PARTY, Kind.AGENT)]
        for cue in cues:
            is_cited = pattern("prose", "citations", "{}$").search(
                line, max(0, cue.start() - _MAX_CITATION), cue.start()
            )
            if not is_cited and not any(name.start <= cue.start() and cue.end(1) <= name.end for name in names):
                yield from _after_cue(line, cue, mentions)

    def _unlabelled(self, line: str, mentions: list[Mention]) -> Iterator[_Placed]:
        for start, end, kind in mentions:
            if kind is Kind.PROJECT:
                yield start, Span(line[start:end], words("prose", "titled")[0], "typed")
            elif kind is Kind.CODE:
                yield start, Span(line[start:end], "", "typed")
            elif kind in AMOUNTS and (near := _WORDS_BEFORE.search(self._lead_in.sub("", line[:start][-MAX_VALUE:]))):
                yield start, Span(line[start:end], near[0], "near")


def _beside(stated: list[_Placed], said: Iterable[_Placed]) -> list[_Placed]:
    """What sentences add to the values after colons. Outside prose, such a value is not cut short."""
    given = {(span.text, span.label) for _, span in stated}
    values = {at: span.text for at, span in stated if span.label}
    return [
        (at, span)
        for at, span in said
        if (span.text, span.label) not in given and not (at in values and _is_cut_short(span, values[at]))
    ]


def _is_cut_short(span: Span, value: str) -> bool:
    """A date, or the first of a list, is a value by itself."""
    rest = value.removeprefix(span.text)
    is_listed = pattern("prose", "enumerators").match(rest) and _DIGIT.search(span.text)
    return bool(rest) and rest != value and not (is_prose(rest) or is_listed or find_dates(span.text))


def _by_roles(line: str, mentions: list[Mention], found: list[_Placed]) -> list[_Placed]:
    """A title shortens a project's name, so there its label is only a guess."""
    given = {(at, span.text) for at, span in found if span.part == "said"}
    return [
        (start, Span(line[start:end], label, "typed" if kind is Kind.PROJECT and not is_prose(line) else "role"))
        for (start, end, kind), label in dict.fromkeys(roles_in(line, mentions))
        if (start, line[start:end]) not in given or kind is Kind.DATE
    ]


def _after_names(line: str, mentions: list[Mention], found: list[_Placed]) -> list[_Placed]:
    """In "面积：A地块5亩、B地块6亩", the label of the clause is that of each amount."""
    labels, listed = {at: span.label for at, span in found if span.part == "said"}, []
    for name, amount in pairwise(mentions):
        follows_name = name.kind in (Kind.CODE, Kind.PROJECT) and amount.start - name.end <= _MAX_AFTER_NAME
        if follows_name and amount.kind in AMOUNTS and amount.start not in labels:
            at = max((at for at in labels if at < amount.start), default=None)
            if at is not None and not _CLAUSE_MARK.search(line, at, amount.start):
                listed.append((amount.start, Span(line[amount.start : amount.end], labels[at], "said")))
    return listed


def _has_trigger(line: str) -> bool:
    return bool(pattern("prose", "triggers").search(line))


def _is_sentence(line: str) -> bool:
    return is_prose(line) or (line.endswith(".") and _has_trigger(line))


def _in_clauses(line: str, found: list[_Placed]) -> Iterator[Span]:
    """Each span with the numbers of its sentence and its clause, and with what that clause says of its scope."""
    sentences, clauses = ([end.end() for end in ends.finditer(line)] for ends in (_SENTENCE_END, _CLAUSE_MARK))
    bounds = [0, *clauses, len(line)]
    for at, span in found:
        clause = bisect_right(clauses, at)
        text = line[bounds[clause] : bounds[clause + 1]]
        scopes = (scope for scope in (Scope.EACH, Scope.TOTAL) if pattern("prose", scope.value).search(text))
        yield span._replace(sentence=bisect_right(sentences, at) + 1, clause=clause, scope=next(scopes, Scope.UNTOLD))


def _may_be_title(line: str, found: list[_Placed]) -> bool:
    """A title may have a colon too, and is then a value as a whole."""
    return bool(": " in line and len(line) <= MAX_VALUE and found and found[0][1].label)


def _after_cue(line: str, cue: re.Match[str], mentions: list[Mention]) -> Iterator[_Placed]:
    """The mention that follows the cue, with those listed after it; or else the rest of the clause."""
    start, end = cue.end(), _clause_end(line, cue.end())
    if ending := pattern("prose", "value_endings").search(line, start, end):
        end = ending.start()
    value = line[start:end].strip(_AROUND)[:MAX_VALUE]
    is_linked = start > cue.end(1) or cue[1][-1] == "于"
    if listed := _listed(line, start, [mention for mention in mentions if start <= mention.start < end]):
        yield from ((one.start, Span(line[one.start : one.end], cue[1], "said")) for one in listed)
    if not value or (listed and _is_whole_value(line, listed, end, is_linked)):
        return
    if pattern("prose", "respectively").search(cue[0]):
        yield from ((start, Span(one, cue[1], "said")) for one in pattern("prose", "enumerators").split(value) if one)
    elif is_linked or not value[0].isalpha() or value[0].isascii():
        yield start, Span(value, cue[1], "said")
    elif _CLAUSE_START.search(line, 0, cue.start()):
        yield start, Span(value, cue[1], "loose")


def _is_whole_value(line: str, listed: list[Mention], end: int, is_linked: bool) -> bool:
    """A place may begin with a party's name or a code, and a range or a longer code with an amount."""
    if listed[0].kind in (Kind.MONEY, Kind.AREA, Kind.DATE) or len(listed) > 1:
        return True
    return not is_linked or not line[listed[0].end : end].strip(_AROUND)


def _listed(line: str, start: int, mentions: list[Mention]) -> list[Mention]:
    """The mention that begins at `start`, and those of its kind that are listed after it."""
    if not mentions or not pattern("prose", "fillers", "(?:{}| )*").fullmatch(line, start, mentions[0].start):
        return []
    first = mentions[0]
    if first.kind is Kind.PROJECT or (line.isascii() and first.kind is Kind.PARTY):
        return []
    listed, enumerators = [first], pattern("prose", "enumerators")
    for mention in mentions[1:]:
        if mention.kind is first.kind and enumerators.fullmatch(line, listed[-1].end, mention.start):
            listed.append(mention)
    return listed


def _clause_end(line: str, start: int) -> int:
    """No clause ends inside brackets that it has opened, and each ends with those around it."""
    depth = 0
    for mark in _CLAUSE_END.finditer(line, start, start + MAX_VALUE):
        depth += (mark[0] in "(（") - (mark[0] in ")）")
        if depth < 0 or mark[0] == "。" or (depth == 0 and mark[0] not in "(（)）"):
            return mark.start()
    return len(line)


def _with_parts(span: Span) -> Iterator[Span]:
    """The value, its pieces between brackets and bars, and its dates, numbers and telephone numbers."""
    yield span
    text, part = span.text, span.part
    if part in ("role", "typed", "near"):
        return
    found = _parts_with_digits(text) if _DIGIT.search(text) else {}
    pieces = [piece for raw in _pieces(text) if (piece := raw.strip(_AROUND)) and not _UNCLOSED.search(piece)]
    for n, piece in enumerate(pieces[: _MAX_PARTS if len(pieces) < _MANY_PIECES else 1]):
        found.setdefault(piece, f"piece{n}")
    yield from (span._replace(text=inner, part=part + how) for inner, how in found.items() if inner != text)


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
