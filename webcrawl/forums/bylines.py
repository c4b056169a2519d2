"""Who wrote each post, and when: candidates in each record, scored by themselves and by their like in the others."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice, pairwise

from webcrawl.dom.conventions import day_first_of
from webcrawl.forums.bodies import Record
from webcrawl.forums.ontology import could_be_name, has_class, is_worded, leads_to, says
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.dates import DateSpan, find_dates, read_date
from webcrawl.text.normalize import has_digit
from webcrawl.text.scoring import weighted_sum
from webcrawl.words import pattern
from webcrawl.wrappers.cells import Cell

NAME_WEIGHTS = {
    "profile_link": 2.5,
    "author_class": 1.5,
    "author_class_above": 0.7,
    "author_itemprop": 1.5,
    "author_label": 1.5,
    "other_label": -1.5,
    "numeric_user_name": -1.0,
    "no_letters": -3.0,
    "initial": -1.5,  # the letter that stands for a missing picture
    "in_heading": 0.4,
    "thread_link": -1.5,
    "action_link": -1.5,
    "rank_class": -1.0,
    # Of the cells at one path in all the records.
    "coverage": 1.0,
    "varies": 1.0,
    "constant": -1.0,
    "distinct_names": 0.7,
    "more_links_than_names": -1.0,
    # Of a cell's place in its record.
    "position": -0.12,
    "in_body": -2.0,
}
DATE_WEIGHTS = {
    "has_time": 1.0,
    "in_markup": 1.0,
    "named_date": 0.5,
    "named_other_date": -4.0,  # "joined", "last seen"
    "in_profile": -1.5,
    "in_edit_note": -1.5,
    "in_body": -1.5,
    "position": -0.1,
    # Of the dates at one path in all the records.
    "coverage": 1.5,
    "disorder": -3.0,
}
MIN_AUTHOR_SCORE = 0.8
MIN_DATE_SCORE = -1.0

_RANK_CLASS = re.compile("title|rank|badge|level|location")
_NAME_PROPERTIES = ("author", "name", "creator")
_MAX_POSITION = 12  # cells; later ones are all as unlikely
_FIRST_YEAR = "1971"  # an earlier date is a timestamp that was never set
_TIMESTAMP = re.compile(r"([0-9]{10})(?:[0-9]{3})?")  # in seconds or milliseconds
# In characters.
MAX_DATE_TEXT = 80
_MAX_LINE = 160
_MAX_TIME = 12
_MAX_LABEL = 30
_LABEL_REACH = 40
_MAX_COUNT = 5  # a longer number may be a user's name


@dataclass(frozen=True)
class When:
    iso: str | None
    text: str
    relative: bool
    element: Element


def name_score(cell: Cell) -> float:
    """How much a cell by itself looks like a user's name."""
    element, text = cell.element, cell.text
    profile_link, author_class = leads_to("author", cell.href), has_class("author", element, 2)
    author_label, has_letters = says("author", cell.label or ""), is_worded(text)
    numeric_user_name = not has_letters and profile_link and len(text) > _MAX_COUNT
    features = {
        "profile_link": profile_link,
        "author_class": author_class,
        "author_class_above": not author_class and has_class("author", element, 4),
        "author_itemprop": _has_name_property(element),
        "author_label": author_label,
        "other_label": bool(cell.label) and not author_label,
        "numeric_user_name": numeric_user_name,
        "no_letters": not (has_letters or numeric_user_name),
        "initial": len(text) == 1 and text.isascii(),
        "in_heading": cell.in_heading,
        "thread_link": _is_thread_link(cell),
        "action_link": leads_to("action", cell.href),
        "rank_class": bool(_RANK_CLASS.search(element.get("class", "").lower())),
    }
    return weighted_sum(NAME_WEIGHTS, features)


def _has_name_property(element: Element) -> bool:
    return any(node.get("itemprop") in _NAME_PROPERTIES for node in islice(_up(element), 2))


def _is_thread_link(cell: Cell) -> bool:
    return leads_to("thread", cell.href) and not (leads_to("author", cell.href) or has_class("author", cell.element))


def authors_of(records: list[Record]) -> list[Cell | None]:
    found = [list(_names_in(record)) for record in records]
    firsts: defaultdict[str, list[Cell]] = defaultdict(list)
    for cells in found:
        for path, cell in {_place(cell): cell for cell in reversed(cells)}.items():
            firsts[path].append(cell)
    path_scores = {path: _name_path_score(cells, len(records)) for path, cells in firsts.items()}
    return [_best_name(record, cells, path_scores) for record, cells in zip(records, found, strict=True)]


def _best_name(record: Record, cells: list[Cell], path_scores: dict[str, float]) -> Cell | None:
    """A name inside the body loses to one outside it, but still counts if it is the only one."""
    inside, ranked = _inside(record), []
    for place, cell in enumerate(cells):
        score = name_score(cell) + path_scores[_place(cell)] + NAME_WEIGHTS["position"] * min(place, _MAX_POSITION)
        if score > MIN_AUTHOR_SCORE:
            ranked.append((score + NAME_WEIGHTS["in_body"] * (cell.element in inside), cell))
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _names_in(record: Record) -> Iterator[Cell]:
    """The cells that could be a name, and the name in a first line such as "Ann says:"."""
    speaks = pattern("forum", "speaks", r"(?i)(?:\d+ )?(.{1,40}?) ?{}[:：]?")
    for place, cell in enumerate(_outside_quotes(record)):
        match = place < 3 and (speaks.fullmatch(cell.text) or speaks.fullmatch(cell.label or ""))
        if match and could_be_name(match[1]):
            yield replace(cell, path="speaks", text=match[1], label="author", href=None)
        elif could_be_name(cell.text):
            yield cell


def _place(cell: Cell) -> str:
    """Its path, less the class of a last `span`, which often gives the colour of the user's rank."""
    return re.sub(r"/(?:span|font|b|strong)\.[^/]*$", "/span", cell.path)


def _name_path_score(cells: list[Cell], records: int) -> float:
    names = len({cell.text for cell in cells})
    features = {
        "coverage": len(cells) / records,
        "varies": names > 1,
        "constant": names == 1 and len(cells) > 2,
        "distinct_names": names / records,
        "more_links_than_names": len({cell.href for cell in cells}) > names + 1,
    }
    return weighted_sum(NAME_WEIGHTS, features)


def dates_of(page: Page, records: list[Record]) -> list[When | None]:
    lines = [list(_dated_lines(record)) for record in records]
    day_first = _is_day_first(page, [text for found in lines for _, text, _ in found])
    found = [list(_candidates(page, record, own, day_first)) for record, own in zip(records, lines, strict=True)]
    series: defaultdict[str, dict[int, When]] = defaultdict(dict)
    for number, candidates in enumerate(found):
        for path, _, when in candidates:
            series[path].setdefault(number, when)
    path_scores = {path: _date_path_score(whens, len(records)) for path, whens in series.items()}
    return [_best_date(candidates, path_scores) for candidates in found]


def _best_date(candidates: list[tuple[str, float, When]], path_scores: dict[str, float]) -> When | None:
    scored = ((score + path_scores[path], when) for path, score, when in candidates)
    score, when = max(scored, key=lambda pair: pair[0], default=(MIN_DATE_SCORE, None))
    return when if score > MIN_DATE_SCORE else None


def stated_date(page: Page, element: Element, day_first: bool | None = None) -> DateSpan | None:
    """The exact date that the markup gives for what an element shows."""
    for node in islice(_up(element), 2):
        for value in (node.get("datetime"), node.get("title"), node.get("content")):
            if value and (span := _exact_date(page, value, day_first)):
                return span
        if stamp := _TIMESTAMP.fullmatch(node.get("data-time") or node.get("data-timestamp") or ""):
            return read_date(datetime.fromtimestamp(int(stamp[1]), UTC).isoformat())
    return None


def _exact_date(page: Page, value: str, day_first: bool | None) -> DateSpan | None:
    span = read_date(value, page.fetched, day_first) if len(value) < MAX_DATE_TEXT else None
    if not span or span.relative or (span.iso or "") <= _FIRST_YEAR:
        return None
    return None if says("other_date", value[: span.start]) else span


def text_with_time(cells: list[Cell], place: int) -> str:
    """A cell's text, with the next cell's if that is a time of day."""
    after = cells[place + 1].text if place + 1 < len(cells) else ""
    is_time = ":" in after[:3] and len(after) < _MAX_TIME
    return f"{cells[place].text} {after}" if is_time else cells[place].text


def _up(element: Element) -> Iterator[Element]:
    yield element
    yield from element.iterancestors()


def _inside(record: Record) -> set[Element]:
    return set() if record.body is None or record.body in record.nodes else set(record.body.iter())


def _outside_quotes(record: Record) -> Iterator[Cell]:
    return (
        cell
        for cell in record.cells
        if cell.text and len(cell.text) < _MAX_LINE and not record.lies_in(cell.element)[0]
    )


def _dated_lines(record: Record) -> Iterator[tuple[Cell, str, str]]:
    """Each cell that may show a date, its text with a time that follows it, and the words before it."""
    cells = list(_outside_quotes(record))
    for place, cell in enumerate(cells):
        text = text_with_time(cells, place)
        if find_dates(text) or cell.element.tag in ("time", "abbr"):
            before = cells[place - 1].text if place and len(cells[place - 1].text) < _MAX_LABEL else ""
            yield cell, text, f"{cell.label or ''} {'' if has_digit(before) else before}"


def _is_day_first(page: Page, texts: list[str]) -> bool:
    """Where the page does not tell, the order that keeps the posts closest together."""
    if (settled := day_first_of(page)) is not None:
        return settled
    unsure = [text for text in texts if (span := read_date(text)) and span.ambiguous]

    def spread(day_first: bool) -> int:
        days = [span.day for text in unsure if (span := read_date(text, page.fetched, day_first)) and span.day]
        return sum(abs((later - earlier).days) for earlier, later in pairwise(days))

    return spread(True) < spread(False)


def _candidates(
    page: Page, record: Record, lines: list[tuple[Cell, str, str]], day_first: bool
) -> Iterator[tuple[str, float, When]]:
    """Each date of the record, with its path and its own score."""
    inside = _inside(record)
    for place, (cell, text, before) in enumerate(lines):
        element = cell.element
        shown, stated = read_date(text, page.fetched, day_first), stated_date(page, element, day_first)
        span = _shown_or_stated(shown, stated)
        if span is None:
            continue
        prefix, written = (text[: shown.start], text[shown.start : shown.end]) if shown else ("", cell.text)
        label = f"{before} {prefix}"
        features = {
            "has_time": "T" in (span.iso or "") or span.relative,
            "in_markup": bool(stated),
            "named_date": has_class("date", element, 2) or says("date", label),
            "named_other_date": says("other_date", label[-_LABEL_REACH:]),
            "in_profile": has_class("profile", element, 4),
            "in_edit_note": has_class("extras", element, 2) and "edit" in record.path_of(element).lower(),
            "in_body": element in inside,
            "position": place,
        }
        when = When(span.iso, written, span.relative, element)
        yield f"{cell.path}|{cell.label}", weighted_sum(DATE_WEIGHTS, features), when


def _shown_or_stated(shown: DateSpan | None, stated: DateSpan | None) -> DateSpan | None:
    """The day as it is shown is the reader's; the markup may be in another zone, so it must say more to win."""
    if not (shown and stated):
        return stated or shown
    markup_says_more = shown.relative or shown.yearless or "T" in (stated.iso or "")
    return stated if markup_says_more else shown


def _date_path_score(whens: dict[int, When], records: int) -> float:
    """Posts' dates rise or fall down the page; a day of joining is the same under one author's posts."""
    isos = [when.iso or "" for when in whens.values()]
    steps = [(later > earlier) - (later < earlier) for earlier, later in pairwise(isos)]
    disorder = min(steps.count(1), steps.count(-1)) / len(steps) if steps else 0.0
    return weighted_sum(DATE_WEIGHTS, {"coverage": len(whens) / records, "disorder": disorder})
