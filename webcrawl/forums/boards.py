"""The threads of a board's page."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from webcrawl.dom.markup import step_of
from webcrawl.forums.addresses import thread_key
from webcrawl.forums.bylines import name_score, stated_date
from webcrawl.forums.counts import counts_of
from webcrawl.forums.ontology import Value, could_be_name, extras_in, is_marked, leads_to, says
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.dates import DateSpan, find_dates, settle_day_first
from webcrawl.urls import link_shape
from webcrawl.wrappers import infer_wrapper
from webcrawl.wrappers.cells import Cell, row_cells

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
    day_first = settle_day_first(cell.text for cells in rows.cells for cell in cells if len(cell.text) < 80)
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
    located = (wrapper and wrapper.locate(page)) or []
    titled = [(head, title) for head, row in located if wrapper and (title := wrapper.title_in(row)) and title.href]
    if not (wrapper and titled):
        return Rows([], [], [], {})
    heads = {head for head, _ in titled}
    rows = [(title, row_cells(page, wrapper.locator.row_from(head, heads))) for head, title in titled]
    rows = _pinned(page, titled) + rows
    others = [[cell for cell in cells if cell.text and cell.element is not title.element] for title, cells in rows]
    return Rows([title for title, _ in rows], others, counts_of(others, wrapper.header), wrapper.header)


def _pinned(page: Page, titled: list[tuple[Element, Cell]]) -> list[tuple[Cell, list[Cell]]]:
    """Rows like the list's that stand above it in a box of their own."""
    head, title = titled[len(titled) // 2]
    chain = [title.element, *title.element.iterancestors()]
    if head not in chain:
        return []
    tags, known = [node.tag for node in chain[: chain.index(head) + 1]], {one for one, _ in titled}
    shapes = Counter(link_shape(cell.href) for _, cell in titled)
    rows: list[tuple[Cell, list[Cell]]] = []
    for node in page.tree.iter(str(head.tag)):
        if node is titled[0][0] or len(rows) > 100:
            break
        if len(node) == len(head) and node not in known and known.isdisjoint(node.iter(str(head.tag))):
            cells = row_cells(page, [node])
            alike = (
                c
                for c in cells
                if c.text and link_shape(c.href) in shapes and step_of(c.element) == step_of(title.element)
            )
            placed = (
                c for c in alike if [n.tag for n in islice((c.element, *c.element.iterancestors()), len(tags))] == tags
            )
            if len(cells) > 2 and (own := max(placed, key=lambda cell: len(cell.text), default=None)):
                rows.append((own, cells))
    return rows


def _posters(cells: list[Cell], header: dict[int, str]) -> tuple[str | None, str | None]:
    """Who started the thread, and who wrote last."""
    names: dict[bool, list[tuple[float, str]]] = {False: [], True: []}
    before = ""
    for cell in cells:
        name, title = _BY.sub("", cell.text), header.get(cell.track, "")
        lead = f"{cell.label or ''} {before if len(before) < 25 else ''}".strip()
        if could_be_name(name) and not find_dates(name) and not says("last", name):
            is_last = says("last", f"{title} {lead}") or (
                is_marked("last", cell.element, 4) and not says("starts", lead)
            )
            named = says("author", lead) or name != cell.text[: len(name)]
            score = (
                name_score(cell)
                + 1.5 * named
                + (
                    2.2
                    if says("author", title) and not says("title", title.partition("/")[0])
                    else 0.7 * says("author", title)
                )
            )
            names[is_last].append((min(score, 2.4) - (len(name) == 1), name))
        before = "" if cell.href else cell.text
    first, last = (max(names[is_last], key=lambda pair: pair[0], default=(0.0, "")) for is_last in (False, True))
    return first[1] if first[0] >= 0.7 else None, last[1] if last[0] >= 0.7 else None


def _latest(page: Page, cells: list[Cell], day_first: bool | None) -> DateSpan | None:
    spans = []
    for cell, after in zip(cells, [*(cell.text for cell in cells[1:]), ""], strict=False):
        text = f"{cell.text} {after}" if ":" in after[:3] and len(after) < 12 else cell.text
        shown = (
            find_dates(text, page.fetched, day_first) if len(text) < 80 and not leads_to("author", cell.href) else []
        )
        if shown or cell.element.tag == "time":
            spans += [stated] if (stated := stated_date(page, cell.element, day_first)) else shown
    return max(spans, key=lambda span: span.iso or "", default=None)
