"""The threads of a board's page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from webcrawl.dom.conventions import day_first_of
from webcrawl.dom.markup import step_of
from webcrawl.forums.addresses import thread_key
from webcrawl.forums.bylines import MAX_DATE_TEXT, name_score, stated_date, text_with_time
from webcrawl.forums.counts import counts_of
from webcrawl.forums.ontology import Value, could_be_name, extras_in, has_class, leads_to, says
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.dates import DateSpan, find_dates
from webcrawl.text.scoring import weighted_sum
from webcrawl.urls import link_shape
from webcrawl.wrappers import infer_wrapper
from webcrawl.wrappers.cells import Cell, row_cells
from webcrawl.wrappers.wrapper import Wrapper

# Added to a cell's `name_score`.
POSTER_WEIGHTS = {
    "introduced": 1.5,  # by a label, or by "by"
    "author_column": 2.2,
    "title_and_author_column": 0.7,
}
SURE_POSTER = 2.4  # of the names that score this much, the first wins
INITIAL_PENALTY = 1.0
MIN_POSTER_SCORE = 0.7

_MAX_PINNED = 100
_MAX_LABEL = 25  # characters
_BY = re.compile(r"^(?:started by|posted by|by|von|par|de)\s+|\s*[»,].*$", re.IGNORECASE)


@dataclass(frozen=True)
class Thread:
    """`relative` says that `updated` was counted back from when the page was fetched."""

    title: str
    link: str
    author: str | None
    replies: int | None
    views: int | None
    updated: str | None
    relative: bool = False
    last_poster: str | None = None
    extra: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Rows:
    """A page's main list, read as a forum's: each row's title, its other cells and its counts."""

    titles: list[Cell]
    cells: list[list[Cell]]
    counts: list[dict[str, int]]
    header: dict[int, str]


@view
def find_threads(page: Page) -> list[Thread]:
    rows = forum_rows(page)
    day_first = day_first_of(page)
    threads: dict[str, Thread] = {}
    for title, cells, counts in zip(rows.titles, rows.cells, rows.counts, strict=True):
        if link := page.link(title.href):
            author, last = _posters(cells, rows.header)
            when = _latest(page, cells, day_first)
            updated = (when.iso, when.relative) if when else (None, False)
            extra = extras_in(page, cells, rows.header)
            thread = Thread(title.text, link, author, counts.get("replies"), counts.get("views"), *updated, last, extra)
            threads.setdefault(thread_key(link), thread)
    return list(threads.values())


@view
def forum_rows(page: Page) -> Rows:
    wrapper = infer_wrapper(page)
    titled = _linked_titles(page, wrapper) if wrapper else []
    if not (wrapper and titled):
        return Rows([], [], [], {})
    heads = {head for head, _ in titled}
    rows = [(title, row_cells(page, wrapper.locator.row_from(head, heads))) for head, title in titled]
    rows = _pinned(page, titled) + rows
    others = [_cells_beside(title, cells) for title, cells in rows]
    return Rows([title for title, _ in rows], others, counts_of(others, wrapper.header), wrapper.header)


def _linked_titles(page: Page, wrapper: Wrapper) -> list[tuple[Element, Cell]]:
    """The first element and the title of each row whose title is a link."""
    located = wrapper.locate(page) or []
    return [(head, title) for head, row in located if (title := wrapper.title_in(row)) and title.href]


def _cells_beside(title: Cell, cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.text and cell.element is not title.element]


def _pinned(page: Page, titled: list[tuple[Element, Cell]]) -> list[tuple[Cell, list[Cell]]]:
    """Rows like the list's that stand above it in a box of their own."""
    head, model = titled[len(titled) // 2]
    chain = [model.element, *model.element.iterancestors()]
    if head not in chain:
        return []
    tags = [node.tag for node in chain[: chain.index(head) + 1]]
    shapes = {link_shape(cell.href) for _, cell in titled}

    def is_title(cell: Cell) -> bool:
        if not cell.text or link_shape(cell.href) not in shapes or step_of(cell.element) != step_of(model.element):
            return False
        return [node.tag for node in islice((cell.element, *cell.element.iterancestors()), len(tags))] == tags

    rows: list[tuple[Cell, list[Cell]]] = []
    for node in _rows_above(page, [one for one, _ in titled], head):
        cells = row_cells(page, [node])
        if len(cells) > 2 and (title := max(filter(is_title, cells), key=lambda cell: len(cell.text), default=None)):
            rows.append((title, cells))
        if len(rows) > _MAX_PINNED:
            break
    return rows


def _rows_above(page: Page, heads: list[Element], model: Element) -> Iterator[Element]:
    """The elements before the list that have the model's tag and number of children, and hold none of its rows."""
    known, tag = set(heads), str(model.tag)
    for node in page.tree.iter(tag):
        if node is heads[0]:
            return
        if len(node) == len(model) and known.isdisjoint(node.iter(tag)):
            yield node


def _posters(cells: list[Cell], header: dict[int, str]) -> tuple[str | None, str | None]:
    """Who started the thread, and who wrote last."""
    starters: list[tuple[float, str]] = []
    last_posters: list[tuple[float, str]] = []
    before = ""
    for cell in cells:
        name, column = _BY.sub("", cell.text), header.get(cell.track, "")
        if could_be_name(name) and not find_dates(name) and not says("last", name):
            label = f"{cell.label or ''} {before}".strip()
            names = last_posters if _is_last_poster(cell, column, label) else starters
            names.append((_poster_score(cell, name, column, label), name))
        before = "" if cell.href or len(cell.text) >= _MAX_LABEL else cell.text
    return _best_poster(starters), _best_poster(last_posters)


def _is_last_poster(cell: Cell, column: str, label: str) -> bool:
    return says("last", f"{column} {label}") or (has_class("last", cell.element, 4) and not says("starts", label))


def _poster_score(cell: Cell, name: str, column: str, label: str) -> float:
    names_author, names_title = says("author", column), says("title", column.partition("/")[0])
    features = {
        "introduced": says("author", label) or not cell.text.startswith(name),
        "author_column": names_author and not names_title,
        "title_and_author_column": names_author and names_title,
    }
    score = name_score(cell) + weighted_sum(POSTER_WEIGHTS, features)
    return min(score, SURE_POSTER) - INITIAL_PENALTY * (len(name) == 1)


def _best_poster(names: list[tuple[float, str]]) -> str | None:
    score, name = max(names, key=lambda pair: pair[0], default=(0.0, None))
    return name if score >= MIN_POSTER_SCORE else None


def _latest(page: Page, cells: list[Cell], day_first: bool | None) -> DateSpan | None:
    spans = []
    for place, cell in enumerate(cells):
        text = text_with_time(cells, place)
        could_be_date = len(text) < MAX_DATE_TEXT and not leads_to("author", cell.href)
        shown = find_dates(text, page.fetched, day_first) if could_be_date else []
        if shown or cell.element.tag == "time":
            spans += [stated] if (stated := stated_date(page, cell.element, day_first)) else shown
    return max(spans, key=lambda span: span.iso or "", default=None)
