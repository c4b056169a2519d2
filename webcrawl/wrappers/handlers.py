"""How rows that have no link open their pages: which element a reader would click, and what its handler asks for."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from webcrawl.dom.markup import href_of
from webcrawl.dom.visible import text_of
from webcrawl.fetch import Fetch
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.scripting import click, is_listened_to, script_of
from webcrawl.words import pattern
from webcrawl.wrappers.listing import Listing, Opening, Role, Row

_OF_HANDLER = re.compile(r"click| href ")  # in the name of a handle
_TRIED = 4  # elements of one row
_COMPARED = 8  # characters of a cell, since the page may show it cut short
_MAX_QUOTED = 80  # characters of a handler


@dataclass
class _Click:
    handler: str
    requests: dict[str, Fetch | None]  # by their keys
    opens_nothing: bool

    def own_request(self, shared: set[str]) -> Fetch | None:
        """A handler that may ask for either of two pages tells nothing."""
        own = [fetch for key, fetch in self.requests.items() if key not in shared]
        return own[0] if len(own) == 1 else None


def with_handlers_read(page: Page, listing: Listing) -> Listing:
    """Each row gets its `opening`, unless it has a link that needs no script, or nothing to click."""
    clicks = [[_click_on(page, node) for node in _live_targets(page, listing, row)] for row in listing.rows]
    shared = _shared(clicks)
    openings = (_opening(row, own, shared) for row, own in zip(listing.rows, clicks, strict=True))
    return replace(listing, rows=[replace(row, opening=next(openings)) for row in listing.rows])


def _shared(clicks: list[list[_Click]]) -> set[str]:
    """The requests that most rows make, as that for a login page."""
    counts = Counter(key for row in clicks for key in {key for one in row for key in one.requests})
    return {key for key, count in counts.items() if key and count > max(1, len(clicks) / 2)}


def click_targets(listing: Listing, row: Row) -> list[Element]:
    """What a reader may click to see the row's page, the likeliest first. A button such as "Delete" is never one."""
    nodes = list(_with_texts(row))
    title, *others = _own_cells(listing, row) or [""]
    on_title = [node for node, text in nodes if title and title[:_COMPARED] in text]
    buttons = [node for node, text in nodes if pattern("scripts", "opens").fullmatch(_label(node, text))]
    on_others = [node for node, text in nodes if text in others]
    return list(dict.fromkeys([*on_title, *buttons, *on_others]))


def _with_texts(row: Row) -> Iterator[tuple[Element, str]]:
    """Each element comes before those around it."""
    return ((node, text_of(node)) for head in row.elements for node in reversed(list(head.iter("*"))))


def _own_cells(listing: Listing, row: Row) -> list[str]:
    """Its title, and then the cells that no other row has, the longest first."""
    titles = [row.fields[column.name] for column in listing.columns if column.role is Role.TITLE]
    own = [
        cell
        for name, cell in row.fields.items()
        if cell and not any(other is not row and other.fields[name] == cell for other in listing.rows[:_TRIED])
    ]
    return [*filter(None, titles), *sorted(own, key=len, reverse=True)]


def _label(node: Element, text: str) -> str:
    return (text or node.get("value") or node.get("title") or node.get("alt") or "").strip("[]【】>» ").lower()


def _live_targets(page: Page, listing: Listing, row: Row) -> list[Element]:
    if row.link and not any(map(_OF_HANDLER.search, row.handles)):
        return []
    live = {node for head in row.elements for node in head.iter("*") if _may_run_script(page, node, row)}
    return [node for node in click_targets(listing, row) if node in live][:_TRIED] if live else []


def _click_on(page: Page, node: Element) -> _Click:
    effects, script = click(page, node), script_of(node).strip("; ")
    requests = {fetch.key if fetch else "": fetch for fetch in effects.requests}
    is_idle = bool(pattern("scripts", "idle").fullmatch(script))
    is_unseen = is_idle and not is_listened_to(page, node)
    handler = "a script that is bound elsewhere" if is_idle else script[:_MAX_QUOTED]
    return _Click(handler, requests, effects.is_understood and not (requests or is_unseen))


def _may_run_script(page: Page, node: Element, row: Row) -> bool:
    if row.link:  # it may be only an argument of the handler
        return bool(script_of(node)) and href_of(node) != node.get("href") and page.link(href_of(node)) == row.link
    is_dead_link = node.tag == "a" and node.get("href", "-") in ("#", "") and "<script" in page.text
    return bool(script_of(node)) or is_dead_link or is_listened_to(page, node)


def _opening(row: Row, clicks: list[_Click], shared: set[str]) -> Opening | None:
    if fetch := next(filter(None, (one.own_request(shared) for one in clicks)), None):
        link = fetch.url if fetch.method == "GET" else None
        return None if link and link == row.link else Opening(fetch, link)
    unread = (Opening(handler=one.handler) for one in clicks if not one.opens_nothing)
    return None if row.link else next(unread, None)
