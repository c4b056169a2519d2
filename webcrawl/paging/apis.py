"""Paging a JSON or XML list. The ways on are ranked by their evidence, and the next page shows which one works."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from webcrawl.dom.json_values import is_named, json_of, leaves
from webcrawl.fetch import Fetch
from webcrawl.jsonlists.arrays import has_records
from webcrawl.jsonlists.wrapper import JsonListing
from webcrawl.page import Page
from webcrawl.paging import counting, cursors
from webcrawl.paging.addresses import page_after
from webcrawl.paging.envelope import key_of
from webcrawl.paging.exchange import Exchange
from webcrawl.paging.pager import Pager
from webcrawl.wrappers.listing import Listing

Way = Callable[[Exchange], Iterator[Fetch]]

_SHOWN: tuple[Way, ...] = (  # by the reply or by the request
    cursors.by_cursor,
    counting.by_parameter,
    cursors.by_last_row,
    counting.by_path,
)
_INFERRED: tuple[Way, ...] = (cursors.by_new_cursor, cursors.by_like_address)
_INVENTED: tuple[Way, ...] = (counting.by_new_parameter, cursors.by_new_last_row)

_SAYS_MORE = "the reply says that there is more, but no way to ask for it was found"
_STAYS_EMPTY = "page after page has no rows, and yet each leads on to another"
_MAX_GUESSES = 16


def find_json_pager(page: Page, listing: Listing | None, next: str | None = None) -> Pager:
    """`next` names the parameter that pages the list."""
    listing = listing or _empty_listing(page)
    if not listing:
        return Pager()
    exchange = Exchange(page, listing, next)
    if not listing.rows:
        return _past_empty_page(exchange)
    is_total_wrong = exchange.total_rows is None and bool(exchange.envelope.totals())
    pager = Pager(None, exchange.total_rows, exchange.total_pages, is_total_wrong=is_total_wrong)
    pager = replace(pager, changed_array=exchange.changed_array)
    if _is_last(exchange):
        return pager
    if exchange.way:
        return _as_before(exchange, pager)
    return _by_guesses(exchange, replace(pager, has_more=exchange.says_more))


def _empty_listing(page: Page) -> Listing | None:
    """A list whose first page has no rows has no wrapper yet."""
    data = json_of(page)
    paths = [path for path, value in leaves(data) if path and value == []]
    path = max(paths, key=lambda path: is_named("records", path[-1]), default=None)
    return JsonListing([], [], path) if path and not has_records(data) else None


def _past_empty_page(exchange: Exchange) -> Pager:
    """A server that filters after paging sends pages with no rows. Only the reply's own word leads past one."""
    following = next(_onward_from_empty(exchange), None)
    if following is None or _is_last(exchange) or exchange.total_rows == exchange.read:
        return Pager()
    is_promised = exchange.envelope.has_more or _promises_more(exchange, following)
    return Pager(following, stuck=_STAYS_EMPTY if is_promised else None)


def _onward_from_empty(exchange: Exchange) -> Iterator[Fetch]:
    ways: list[Way] = [cursors.by_link, cursors.by_cursor]
    ways.append(cursors.by_like_address if exchange.way else cursors.by_new_cursor)
    if exchange.envelope.has_more:
        ways.append(counting.by_parameter)
    for fetch in _requests(exchange, ways):
        if exchange.way in (None, fetch.memo["way"]) and fetch.key != exchange.request.key:
            yield fetch


def _promises_more(exchange: Exchange, following: Fetch) -> bool:
    """Some servers count on for ever, and some always hand out a bookmark."""
    path = tuple(following.memo.get("cursor_at", ()))
    is_bookmark = path and is_named("bookmark", key_of(path))
    return not is_bookmark and page_after(exchange.request, following) is None


def _is_last(exchange: Exchange) -> bool:
    if (has_more := exchange.envelope.has_more) is not None:
        return not has_more
    if exchange.envelope.leaves_next_empty and not any(cursors.by_link(exchange)):
        return True
    return exchange.total_rows == exchange.read and not _may_count_something_else(exchange)


def _may_count_something_else(exchange: Exchange) -> bool:
    """A total that is reached with a full page is put to the test, unless the number of pages agrees."""
    if exchange.total_pages and exchange.total_pages * exchange.rows == exchange.read:
        return False
    is_first = exchange.read == exchange.rows
    return exchange.is_full or (is_first and (exchange.envelope.has_plain_count or exchange.is_round))


def _as_before(exchange: Exchange, pager: Pager) -> Pager:
    fetches = _requests(exchange, (cursors.by_link, *_SHOWN, cursors.by_like_address))
    following = next((fetch for fetch in fetches if fetch.memo["way"] == exchange.way), None)
    if following is None and exchange.envelope.has_more:
        return replace(pager, stuck=_SAYS_MORE)
    return replace(pager, next=following)


def _by_guesses(exchange: Exchange, pager: Pager) -> Pager:
    """A parameter that the user names overrules the reply's links."""
    shown = _requests(exchange, _SHOWN if exchange.name else (cursors.by_link, *_SHOWN))
    if shown or counting.counter_of(exchange):
        is_stated = exchange.total_rows or exchange.total_pages  # the walk holds the list to that
        return _with_guesses(pager, shown, _SAYS_MORE if exchange.says_more and not is_stated else None)
    inferred = _requests(exchange, (cursors.by_new_cursor,) if exchange.name else _INFERRED)
    stuck = _why_more(exchange)
    invented = _requests(exchange, _INVENTED) if stuck or exchange.name else []
    return _with_guesses(replace(pager, is_invented=not inferred), inferred + invented, stuck)


def _with_guesses(pager: Pager, guesses: list[Fetch], stuck: str | None) -> Pager:
    distinct: dict[str, Fetch] = {}
    for fetch in guesses:
        distinct.setdefault(fetch.key, fetch)
    tried = tuple(distinct.values())[:_MAX_GUESSES]
    return replace(pager, next=tried[0] if tried else None, guesses=tried[1:], stuck=stuck)


def _why_more(exchange: Exchange) -> str | None:
    """What to tell the user if no guess works."""
    if exchange.says_more:
        return _SAYS_MORE
    if exchange.total_rows or exchange.total_pages:
        return None
    if any(cursors.by_new_cursor(exchange)):
        return _SAYS_MORE
    if exchange.is_full:
        return f"the page is full, with {exchange.rows:,} rows, and no way to ask for another has worked"
    return None


def _requests(exchange: Exchange, ways: Sequence[Way]) -> list[Fetch]:
    """A cursor in a body may stay the same while the server moves on. Any other request must differ from the last."""
    return [
        fetch
        for way in ways
        for fetch in way(exchange)
        if fetch.key != exchange.request.key or (fetch.body and fetch.memo["way"] == exchange.way)
    ]
