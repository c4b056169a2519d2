"""The boards that a page leads down to: those of a forum's index, or a board's own sub-boards."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from webcrawl.dom.markup import is_named
from webcrawl.dom.visible import text_of
from webcrawl.forums.boards import forum_rows
from webcrawl.forums.ontology import is_marked, is_worded, leads_to, says
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.urls import is_same_site, link_shape
from webcrawl.wrappers.cells import Cell

_TRAIL = frozenset("›»>→/")


def lists_threads(page: Page) -> bool:
    """Whether the page's main list is of threads, and not of boards."""
    rows = forum_rows(page)
    if not rows.titles:
        return False

    def most(values: Sequence[object]) -> bool:
        return 2 * sum(map(bool, values)) > len(values)

    if most(["topics" in counts for counts in rows.counts]):
        return False
    if most([leads_to("thread", title.href) for title in rows.titles]):
        if most(
            [_opens_with_board(page, *row) for row in zip(rows.titles, rows.cells, strict=True)]
        ) and _boards_differ(page):
            return False
        # An index shows each board's last thread, whose title is longer than the board's name.
        return not most(
            [is_marked("last", t.element, 4) or says("last", rows.header.get(t.track, "")) for t in rows.titles]
        )
    if most([_names_board(page, title.href) for title in rows.titles]):
        named_last = [
            leads_to("board", "/" + (title.href or "").rstrip("/").rpartition("/")[2]) for title in rows.titles
        ]
        return not most(named_last) and most(["views" in counts for counts in rows.counts])
    return most(["replies" in counts for counts in rows.counts]) or most(
        [any(leads_to("author", c.href) for c in cells) for cells in rows.cells]
    )


def _opens_with_board(page: Page, title: Cell, cells: list[Cell]) -> bool:
    """A board's link, then counts, and only then the thread. A board's own rows count after their titles."""
    before = [cell for cell in cells if 0 <= cell.track < title.track]
    return any(_names_board(page, cell.href) for cell in before) and any(cell.text[0].isdigit() for cell in before)


def _boards_differ(page: Page) -> bool:
    links = _first_links(page)
    return len(links) > 0.8 * len(forum_rows(page).titles)


def find_boards(page: Page) -> list[str]:
    rows, is_board = forum_rows(page), lists_threads(page)
    end = rows.titles[0].element if is_board else None
    anchors = []
    for node in page.tree.iter():
        if node is end:
            break
        if node.tag == "a" and is_worded(text_of(node)) and _is_in_content(node):
            anchors.append(node)
    if is_board:
        own = {cell.element for cells in rows.cells for cell in cells}
        named = [a for a in anchors if a not in own and _heads_a_row(a)]
        links = [a.get("href") for a in named if _names_board(page, a.get("href")) or _is_like(page, a.get("href"))]
    else:
        links = [a.get("href") for a in anchors if _names_board(page, a.get("href"))] + _first_links(page)
    found = (page.link(href) for href in links if not leads_to("action", href))
    return list(dict.fromkeys(url.partition("#")[0] for url in found if url and is_same_site(url, page.url)))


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
        linked = (c for c in (title, *cells) if c.href and is_worded(c.text) and not leads_to("author", c.href))
        own = [cell for cell in linked if not (leads_to("thread", cell.href) or is_marked("last", cell.element, 4))]
        firsts += [min(own, key=lambda cell: cell.track).href] if own else []
    return [href for href, count in Counter(firsts).items() if count == 1]


def _is_in_content(anchor: Element) -> bool:
    """Not in a menu, and not in the trail that leads back up."""
    above = list(islice(anchor.iterancestors(), 4))
    if any(n.tag in ("nav", "footer") or (n.tag != "body" and is_named(n, "columns", "navigation")) for n in above):
        return False
    following = anchor.getnext()
    after = (anchor.tail or "").strip() or ("" if following is None else (following.text or "").strip())
    return after not in _TRAIL


def _heads_a_row(anchor: Element) -> bool:
    """A sub-board's link is the first of a row that counts its threads, or stands under a word for sub-boards."""
    for node in islice(anchor.iterancestors(), 5):
        text = text_of(node)
        if len(text) > 500:
            return False
        if is_marked("subboard", node) or says("subboard", text[:30]):
            return True
        is_first = next((a for a in node.iter("a") if text_of(a)), None) is anchor
        numbers = [part for part in node.itertext() if str(part).strip(" \r\n\t/(),").replace(",", "").isdecimal()]
        if (
            is_first
            and node.tag in ("tr", "li", "dl")
            and (len(numbers) > 1 or (says("topics", text) and any(map(str.isdigit, text))))
        ):
            return len(list(node.iter("a"))) < 8 or node.tag == "tr"
    return False
