"""Lists whose rows stand in groups, each under a heading that is a day or a month."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, pairwise, takewhile

from webcrawl.dom.markup import HEADINGS, href_of, step_of
from webcrawl.dom.outline import outline_of
from webcrawl.dom.visible import BLOCKS, UNSHOWN, text_of
from webcrawl.fetch import Fetch
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.dates import find_dates, is_date, read_date
from webcrawl.text.normalize import byte_size
from webcrawl.urls import link_shape
from webcrawl.wrappers.cells import OUTSIDE, Cell

__all__ = [
    "HEADING_SLOTS",
    "Group",
    "date_groups",
    "headings_over",
    "is_date_heading",
    "with_heading",
    "with_open_heading",
]

_PATH = "<heading"  # of the cell that a row gets from the date over it
_PERIOD = "period"  # that cell's label, if it is a month or a year
HEADING_SLOTS = (f"{_PATH}|", f":{_PERIOD}|")

_CAPTIONS = HEADINGS | {"dt", "caption", "summary", "legend", "thead"}
_NO_ROWS = frozenset({"ul", "ol", "dl", "table", "tbody", "td", "th"})
_SAMPLE = 4  # rows
_MAX_PIECES = 4  # of text in a heading
_MAX_HEADING = 40  # characters
_MAX_WORDY_HEADING = 80
_MAX_OWN_WORDS = 12  # bytes in which two wordy headings differ, as by their weekdays
_MAX_LEVELS = 4  # from a heading's sibling down to the rows
_MAX_SPAN = 3  # siblings after a row's first element
_MIN_TITLE = 12  # bytes
_PROSE = 100  # bytes of a paragraph beside its link
_CARRIED_FOR = 3600  # seconds; later, other rows may have moved to the top of the page
_YEAR = re.compile(r"(?:19|20)\d\d年?")
_COUNT = re.compile(r"\s*[(（\[][^\d()（）]{0,12}\d+(?: of \d+)?[^\d()（）]{0,12}[)）\]]$")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_FIRST_OF_MONTH = ("1 {}", "{}1日", "{}-01", "{}.01", "{}/01")


@dataclass(frozen=True)
class Group:
    """Two or more like rows under a heading. They lie `levels` below its siblings, and take in `span` of their own."""

    heading: Element
    rows: list[Element]
    levels: int
    span: int


@view
def date_groups(page: Page) -> list[Group]:
    """The groups that show by themselves what they are. One of a single row looks like any row with a date."""
    outline, groups, headings = outline_of(page), list[Group](), list[Element]()
    for _, children in outline.families:
        starts = [
            place
            for place, (element, start, end) in enumerate(children)
            if end - start <= _MAX_PIECES and _may_head(element, " ".join(outline.texts[start:end]).strip())
            if is_date_heading(element)
        ]
        for start, end in pairwise([*starts, len(children)]):
            heading, *under = (child.element for child in children[start:end])
            groups += islice(_groups_under(heading, under), 1)
            headings.append(heading)
    return [group for group in groups if _is_plain_or_formula(group.heading, headings)]


def _may_head(element: Element, text: str) -> bool:
    return _names_date(text) or (element.tag in _CAPTIONS and _date_among_words(text) is not None)


def _is_plain_or_formula(heading: Element, headings: list[Element]) -> bool:
    """Whether it is only a date, or its neighbours have the same words beside other dates. A title has its own."""
    if _names_date(text_of(heading)):
        return True
    alike = [other for other in headings if step_of(other) == step_of(heading)]
    place = alike.index(heading)
    texts = list(map(text_of, alike[max(0, place - 1) : place + 2]))
    wordings, dates = list(map(_wording, texts)), set(map(_date_among_words, texts))
    shared = _shared_start(wordings) + _shared_start([wording[::-1] for wording in wordings])
    return len(dates) > 1 and max(map(byte_size, wordings)) - shared <= min(shared, _MAX_OWN_WORDS)


def _shared_start(texts: list[str]) -> int:
    """In bytes."""
    return sum(
        byte_size(signs[0]) for signs in takewhile(lambda signs: len(set(signs)) == 1, zip(*texts, strict=False))
    )


def _wording(text: str) -> str:
    return _NOT_LETTERS.sub("", text.replace(_date_among_words(text) or "", ""))


@lru_cache(maxsize=4096)
def _date_among_words(text: str) -> str | None:
    spans = find_dates(text) if len(text) <= _MAX_WORDY_HEADING else []
    return text[spans[0].start : spans[0].end] if len(spans) == 1 else None


def is_date_heading(element: Element) -> bool:
    """A link that is a date is a row's, unless it stands in a caption. So is a year in one of a table's columns."""
    if element.tag == "tr" and element.find("*[@colspan]") is None and _YEAR.fullmatch(text_of(element)):
        return False
    is_linked = any(map(href_of, element.iter("a")))
    text = text_of(element)
    return element.tag in _CAPTIONS and _names_date(text) if is_linked else _may_head(element, text)


def headings_over(page: Page, rows: list[Element], step: str, levels: int) -> dict[Element, str]:
    """The date over each row that has one. A like heading that is no date, such as "Pinned", ends a group.

    The rows before the first heading go on with the last group of the page before.
    """
    places = {row: [row, *islice(row.iterancestors(), levels)][-1] for row in rows}
    dates: dict[Element, str] = {}
    for turn, parent in enumerate(dict.fromkeys(place.getparent() for place in places.values())):
        if parent is not None:
            dates.update(_dates_of_children(parent, step, "" if turn else _open_heading(page)))
    return {row: dates[place] for row, place in places.items() if dates.get(place)}


def _dates_of_children(parent: Element, step: str, date: str) -> Iterator[tuple[Element, str]]:
    for child in parent:
        if step_of(child) == step and is_date_heading(child):
            text = text_of(child)
            date = _without_count(text) if _names_date(text) else _date_among_words(text) or ""
        elif step_of(child) == step and child.tag in _CAPTIONS:
            date = ""
        yield child, date


def with_heading(heading: str | None, cells: list[Cell]) -> list[Cell]:
    """The row's cells with the date over it, unless its own date says as much."""
    if not (heading and cells):
        return cells
    day = None if _is_month_or_year(heading) else read_date(heading)
    own = _own_days(cells)
    is_said = day.day in own if day else bool(own)
    cell = Cell(_PATH, heading, cells[0].element, track=OUTSIDE, label=None if day else _PERIOD)
    return cells if is_said else [*cells, cell]


def _own_days(cells: list[Cell]) -> set[object]:
    texts = (cell.text for cell in cells if not cell.href and is_date(cell.text))
    return {span.day for text in texts for span in find_dates(text) if span.day}


def with_open_heading(page: Page, following: Fetch, heading: str) -> Fetch:
    """The request for the next page, which remembers the heading over this one's last row."""
    return replace(following, memo=following.memo | {"heading": [heading, following.key, page.fetched.timestamp()]})


def _open_heading(page: Page) -> str:
    if page.request is None or "heading" not in page.request.memo:
        return ""
    heading, key, seen = page.request.memo["heading"]
    return str(heading) if key == page.request.key and page.fetched.timestamp() - seen < _CARRIED_FOR else ""


@lru_cache(maxsize=4096)
def _names_date(text: str) -> bool:
    text = _without_count(text) if len(text) <= _MAX_WORDY_HEADING else ""
    if not 0 < len(text) <= _MAX_HEADING:
        return False
    return is_date(text) or (bool(_YEAR.search(text)) and _is_month_or_year(text))


def _without_count(text: str) -> str:
    """As "(12)" or "(showing 3 of 9 entries)". The bracket of "Monday (5 March)" is the date."""
    count = _COUNT.search(text)
    return text[: count.start()] if count and not find_dates(count[0]) else text


def _is_month_or_year(text: str) -> bool:
    if find_dates(text):  # it has its day already, as most rows do
        return False
    days = (form.format(text) for form in _FIRST_OF_MONTH)
    return bool(_YEAR.fullmatch(text)) or any(
        span.end - span.start == len(day) for day in days for span in find_dates(day)
    )


def _groups_under(heading: Element, nodes: list[Element]) -> Iterator[Group]:
    """The outermost first. A date in a line or in a cell heads only a list that is marked as one."""
    is_block = heading.tag in BLOCKS - {"td", "th"} | _CAPTIONS or _ends_line(heading)
    for levels in range(_MAX_LEVELS + 1):
        if not (nodes := list(filter(_has_content, nodes))):
            return
        rows = _like_rows(nodes)
        if len(rows) > 1 and (is_block or rows[0].tag == "li") and (span := _span(nodes, rows)) <= _MAX_SPAN:
            yield Group(heading, rows, levels, span)
        nodes = list(nodes[0])


def _ends_line(node: Element) -> bool:
    following = node.getnext()
    return following is not None and following.tag == "br" and not any(map(str.isalnum, node.tail or ""))


def _are_lines(links: list[Element]) -> bool:
    """Whether a line break follows each link before the next, with no more than a remark between."""
    following = [link.getnext() for link in links[:_SAMPLE][:-1]]
    is_prose = any(byte_size(link.tail or "") > _PROSE for link in links)
    return not is_prose and all(node is not None and (node.tag == "br" or _ends_line(node)) for node in following)


def _span(nodes: list[Element], rows: list[Element]) -> int:
    return min(nodes.index(later) - nodes.index(row) - 1 for row, later in pairwise(rows[:_SAMPLE]))


def _has_content(node: Element) -> bool:
    is_header = node.tag == "thead" or (node.tag == "tr" and node.find("td") is None)
    return not is_header and node.tag not in UNSHOWN and bool(text_of(node))


def _like_rows(nodes: list[Element]) -> list[Element]:
    """The first node and its likes, if each is a row of a table or leads to a page of its own of one kind."""
    first = nodes[0]
    alike = [node for node in nodes if step_of(node) == step_of(first)]
    if not _may_be_rows(alike):
        return []
    if link := _title_link(first):
        return _with_own_links(alike, link_shape(link))
    return list(takewhile(lambda row: row.tag == "tr" and len(row) == len(first) > 1, alike))


def _may_be_rows(alike: list[Element]) -> bool:
    first = alike[0]
    if first.tag in BLOCKS or len(first):
        return first.tag not in _NO_ROWS
    return first.tag == "a" and _are_lines(alike)


def _with_own_links(nodes: list[Element], shape: str) -> list[Element]:
    rows: dict[str, Element] = {}
    for node in nodes:
        if (link := _title_link(node)) and link_shape(link) == shape:
            rows.setdefault(link, node)
    return list(rows.values())


def _title_link(row: Element) -> str | None:
    size, link = max(((byte_size(text_of(a)), href_of(a) or "") for a in row.iter("a")), default=(0, ""))
    is_prose = row.tag == "p" and byte_size(text_of(row)) - size > _PROSE
    return link if link and size >= _MIN_TITLE and not is_prose else None
