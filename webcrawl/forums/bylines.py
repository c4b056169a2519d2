"""Who wrote each post, and when: candidates in each record, scored by themselves and by their like in the others."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice, pairwise

from webcrawl.dom.visible import text_of
from webcrawl.forums.bodies import Record
from webcrawl.forums.ontology import could_be_name, is_marked, is_worded, leads_to, says
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.dates import DateSpan, find_dates, read_date, settle_day_first
from webcrawl.words import pattern
from webcrawl.wrappers.cells import Cell

_MAX_LINE = 160


@dataclass(frozen=True)
class When:
    iso: str | None
    text: str
    relative: bool
    element: Element


def name_score(cell: Cell) -> float:
    """How much a cell by itself looks like a user's name."""
    element = cell.element
    return (
        2.5 * leads_to("author", cell.href)
        + (1.5 if is_marked("author", element, 2) else 0.7 * is_marked("author", element, 4))
        + 1.5 * any(node.get("itemprop") in ("author", "name", "creator") for node in islice(_up(element), 2))
        + (1.5 if says("author", cell.label or "") else -1.5 * bool(cell.label))
        - (0.0 if is_worded(cell.text) else 1.0 if leads_to("author", cell.href) and len(cell.text) > 5 else 3.0)
        - 1.5 * (len(cell.text) == 1 and cell.text.isascii())  # the letter that stands for a missing picture
        + 0.4 * cell.in_heading
        - 1.5 * (leads_to("thread", cell.href) and not (leads_to("author", cell.href) or is_marked("author", element)))
        - 1.5 * leads_to("action", cell.href)
        - 1.0
        * any(word in element.get("class", "").lower() for word in ("title", "rank", "badge", "level", "location"))
    )


def authors_of(records: list[Record]) -> list[Cell | None]:
    found = [list(_names_in(record)) for record in records]
    firsts: defaultdict[str, list[Cell]] = defaultdict(list)
    for cells in found:
        for path, cell in {_place(cell): cell for cell in reversed(cells)}.items():
            firsts[path].append(cell)
    usual = {path: _name_path_score(cells, len(records)) for path, cells in firsts.items()}
    authors = []
    for record, cells in zip(records, found, strict=True):
        inside = _inside(record)
        scores = [name_score(cell) + usual[_place(cell)] - 0.12 * min(place, 12) for place, cell in enumerate(cells)]
        good = [(score - 2.0 * (cells[n].element in inside), -n) for n, score in enumerate(scores) if score > 0.8]
        authors.append(cells[-max(good)[1]] if good else None)
    return authors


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
    links = len({cell.href for cell in cells})
    varies = 1.0 if names > 1 else -1.0 if len(cells) > 2 else 0.0
    return len(cells) / records + varies + 0.7 * names / records - 1.0 * (links > names + 1)


def dates_of(page: Page, records: list[Record], authors: list[Cell | None]) -> list[When | None]:
    lines = [list(_dated_lines(record)) for record in records]
    day_first = settle_day_first(text for found in lines for _, text, _ in found)
    if day_first is None:
        day_first = _guess_day_first(page, [text for found in lines for _, text, _ in found])
    found = [list(_candidates(page, record, own, day_first)) for record, own in zip(records, lines, strict=True)]
    series: defaultdict[str, dict[int, When]] = defaultdict(dict)
    for number, candidates in enumerate(found):
        for path, _, when in candidates:
            series[path].setdefault(number, when)
    usual = {path: _date_path_score(whens, authors) for path, whens in series.items()}
    best = (max(candidates, key=lambda c: c[1] + usual[c[0]], default=None) for candidates in found)
    return [one[2] if one and one[1] + usual[one[0]] > -1 else None for one in best]


def stated_date(page: Page, element: Element, day_first: bool | None = None) -> DateSpan | None:
    """The exact date that the markup gives for what an element shows."""
    for node in islice(_up(element), 2):
        for value in (node.get("datetime"), node.get("title"), node.get("content")):
            span = read_date(value, page.fetched, day_first) if value and len(value) < 80 else None
            if (
                span
                and not span.relative
                and (span.iso or "") > "1971"
                and not says("other_date", (value or "")[: span.start])
            ):
                return span
        stamp = node.get("data-time") or node.get("data-timestamp") or ""
        if stamp.isascii() and stamp.isdecimal() and len(stamp) in (10, 13):
            return read_date(datetime.fromtimestamp(int(stamp[:10]), UTC).isoformat())
    return None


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
        after = cells[place + 1].text if place + 1 < len(cells) else ""
        text = f"{cell.text} {after}" if ":" in after[:3] and len(after) < 12 else cell.text
        if find_dates(text) or cell.element.tag in ("time", "abbr"):
            before = cells[place - 1].text if place and len(cells[place - 1].text) < 30 else ""
            yield cell, text, f"{cell.label or ''} {'' if any(map(str.isdigit, before)) else before}"


def _guess_day_first(page: Page, texts: list[str]) -> bool:
    """Where no date tells, the order that keeps the posts closest together; else that of the page's language."""

    unsure = [text for text in texts if (span := read_date(text)) and span.ambiguous]

    def spread(day_first: bool) -> int:
        days = [span.day for text in unsure if (span := read_date(text, page.fetched, day_first)) and span.day]
        return sum(abs((later - earlier).days) for earlier, later in pairwise(days))

    elsewhere = settle_day_first([text_of(page.tree)[:50_000]]) if unsure else None
    if elsewhere is not None:
        return elsewhere
    if spread(True) != spread(False):
        return spread(True) < spread(False)
    return (page.tree.get("lang") or "en").lower() not in ("en", "en-us")


def _candidates(
    page: Page, record: Record, lines: list[tuple[Cell, str, str]], day_first: bool
) -> Iterator[tuple[str, float, When]]:
    inside = _inside(record)
    for place, (cell, text, before) in enumerate(lines):
        shown, stated = read_date(text, page.fetched, day_first), stated_date(page, cell.element, day_first)
        span = stated or shown
        if span is None:
            continue
        # The day as it is shown is the reader's; the markup's may be that of another zone.
        if shown and stated and not (shown.relative or shown.yearless or "T" in (stated.iso or "")):
            span = shown
        lead = f"{before} {text[: shown.start] if shown else ''}"
        score = (
            1.0 * ("T" in (span.iso or "") or span.relative)
            + 1.0 * bool(stated)
            + 0.5 * (is_marked("date", cell.element, 2) or says("date", lead))
            - 4.0 * says("other_date", lead[-40:])
            - 1.5 * is_marked("profile", cell.element, 4)
            - 1.5 * (is_marked("extras", cell.element, 2) and "edit" in record.path_of(cell.element).lower())
            - 1.5 * (cell.element in inside)
            - 0.1 * place
        )
        written = text[shown.start : shown.end] if shown else cell.text
        yield f"{cell.path}|{cell.label}", score, When(span.iso, written, span.relative, cell.element)


def _date_path_score(whens: dict[int, When], authors: list[Cell | None]) -> float:
    """Posts' dates rise or fall down the page; a day of joining is the same under one author's posts."""
    isos = [when.iso or "" for when in whens.values()]
    steps = [(later > earlier) - (later < earlier) for earlier, later in pairwise(isos)]
    disorder = min(steps.count(1), steps.count(-1)) / len(steps) if steps else 0.0
    return 1.5 * len(whens) / len(authors) - 3.0 * disorder
