"""The boards that a page leads down to: those of a forum's index, or a board's own sub-boards."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from webcrawl.dom.menus import in_menu
from webcrawl.dom.visible import text_of
from webcrawl.forums.boards import Rows, forum_rows
from webcrawl.forums.ontology import has_class, is_worded, leads_to, says
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.normalize import has_digit
from webcrawl.urls import is_same_site, link_shape
from webcrawl.wrappers.cells import Cell

MIN_DISTINCT_BOARDS = 0.8  # share of rows with a board of their own, in an index

_MAX_ROW_LINKS = 8
# In characters.
_MAX_ROW_TEXT = 500
_HEADING_REACH = 30
_BREADCRUMB_SEPARATORS = frozenset("›»>→/")


def lists_threads(page: Page) -> bool:
    """Whether the page's main list is of threads, and not of boards."""
    rows = forum_rows(page)
    if not rows.titles or _most_count(rows, "topics"):
        return False
    if _most(leads_to("thread", title.href) for title in rows.titles):
        return not _titles_are_last_threads(page, rows)
    if _most(_names_board(page, title.href) for title in rows.titles):
        return not _most(map(_ends_in_board, rows.titles)) and _most_count(rows, "views")
    return _most_count(rows, "replies") or _most(map(_links_to_author, rows.cells))


def _most(answers: Iterable[bool]) -> bool:
    votes = list(answers)
    return 2 * sum(votes) > len(votes)


def _most_count(rows: Rows, concept: str) -> bool:
    return _most(concept in counts for counts in rows.counts)


def _ends_in_board(title: Cell) -> bool:
    return leads_to("board", "/" + (title.href or "").rstrip("/").rpartition("/")[2])


def _links_to_author(cells: list[Cell]) -> bool:
    return any(leads_to("author", cell.href) for cell in cells)


def _titles_are_last_threads(page: Page, rows: Rows) -> bool:
    """An index shows each board's last thread, whose title is longer than the board's name."""
    open_with_boards = _most(_opens_with_board(page, *row) for row in zip(rows.titles, rows.cells, strict=True))
    if open_with_boards and _boards_differ(page):
        return True
    return _most(
        has_class("last", title.element, 4) or says("last", rows.header.get(title.track, "")) for title in rows.titles
    )


def _opens_with_board(page: Page, title: Cell, cells: list[Cell]) -> bool:
    """A board's link, then counts, and only then the thread. A board's own rows count after their titles."""
    before = [cell for cell in cells if 0 <= cell.track < title.track]
    return any(_names_board(page, cell.href) for cell in before) and any(cell.text[0].isdigit() for cell in before)


def _boards_differ(page: Page) -> bool:
    links = _first_links(page)
    return len(links) > MIN_DISTINCT_BOARDS * len(forum_rows(page).titles)


def find_boards(page: Page) -> list[str]:
    links = _subboard_links(page) if lists_threads(page) else _index_links(page)
    found = (page.link(href) for href in links if not leads_to("action", href))
    return list(dict.fromkeys(url.partition("#")[0] for url in found if url and is_same_site(url, page.url)))


def _subboard_links(page: Page) -> list[str | None]:
    """Those that stand above a board's threads."""
    rows = forum_rows(page)
    in_rows = {cell.element for cells in rows.cells for cell in cells}
    anchors = _content_anchors(page, end=rows.titles[0].element)
    links = (anchor.get("href") for anchor in anchors if anchor not in in_rows and _heads_a_row(anchor))
    return [href for href in links if _names_board(page, href) or _is_like(page, href)]


def _index_links(page: Page) -> list[str | None]:
    links = (anchor.get("href") for anchor in _content_anchors(page))
    return [href for href in links if _names_board(page, href)] + _first_links(page)


def _content_anchors(page: Page, end: Element | None = None) -> Iterator[Element]:
    for node in page.tree.iter():
        if node is end:
            return
        if node.tag == "a" and is_worded(text_of(node)) and _is_in_content(node):
            yield node


def _names_board(page: Page, href: str | None) -> bool:
    """By the words of its address, less the folder that the whole forum lies in."""
    url, folder = page.link(href) or "", page.url.partition("?")[0].rpartition("/")[0]
    own = url[len(folder) :] if url.startswith(f"{folder}/") else url
    return leads_to("board", own) and not (leads_to("thread", own) or leads_to("author", own))


def _is_like(page: Page, href: str | None) -> bool:
    url = page.link(href) or ""
    return url != page.url and link_shape(url) == link_shape(page.url)


def _first_links(page: Page) -> list[str | None]:
    """Where addresses say nothing, a row's first link with words is its board's."""
    rows = forum_rows(page)
    firsts = []
    for title, cells in zip(rows.titles, rows.cells, strict=True):
        if links := list(filter(_could_link_to_board, (title, *cells))):
            firsts.append(min(links, key=lambda cell: cell.track).href)
    return [href for href, count in Counter(firsts).items() if count == 1]


def _could_link_to_board(cell: Cell) -> bool:
    if not (cell.href and is_worded(cell.text)):
        return False
    return not (leads_to("author", cell.href) or leads_to("thread", cell.href) or has_class("last", cell.element, 4))


def _is_in_content(anchor: Element) -> bool:
    """Not in a menu, and not in the breadcrumbs."""
    if in_menu(anchor):
        return False
    following = anchor.getnext()
    after = (anchor.tail or "").strip() or ("" if following is None else (following.text or "").strip())
    return after not in _BREADCRUMB_SEPARATORS


def _heads_a_row(anchor: Element) -> bool:
    """A sub-board's link is the first of a row that counts its threads, or stands under a word for sub-boards."""
    for node in islice(anchor.iterancestors(), 5):
        text = text_of(node)
        if len(text) > _MAX_ROW_TEXT:
            return False
        if has_class("subboard", node) or says("subboard", text[:_HEADING_REACH]):
            return True
        if node.tag in ("tr", "li", "dl") and _first_anchor(node) is anchor and _counts_threads(node, text):
            return node.tag == "tr" or len(list(node.iter("a"))) < _MAX_ROW_LINKS
    return False


def _first_anchor(row: Element) -> Element | None:
    return next((anchor for anchor in row.iter("a") if text_of(anchor)), None)


def _counts_threads(row: Element, text: str) -> bool:
    numbers = sum(str(part).strip(" \r\n\t/(),").replace(",", "").isdecimal() for part in row.itertext())
    return numbers > 1 or (says("topics", text) and has_digit(text))
