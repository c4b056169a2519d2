"""What a rendered page shows, and whether a JSON reply behind it has the same rows."""

from collections.abc import Iterable

from webcrawl.jsonlists import infer_json_wrapper, json_of
from webcrawl.page import Page, view
from webcrawl.paging import find_json_pager
from webcrawl.text.normalize import fold
from webcrawl.wrappers import Listing, infer_wrapper

_COMPARED = 20  # characters of a row's longest cell, since a page may cut it short
_MIN_SHARED = 0.6  # of the rows shown, that the reply must have


@view
def listing_of(page: Page) -> Listing | None:
    wrapper = infer_wrapper(page) if json_of(page) is None else infer_json_wrapper(page)
    return wrapper.apply(page) if wrapper else None


@view
def rows_shown(page: Page) -> frozenset[str]:
    listing = listing_of(page)
    return frozenset(row.link or row.text for row in listing.rows) if listing else frozenset()


def records_in(replies: Iterable[Page]) -> tuple[dict[str, str | None], ...]:
    """Those of all the JSON replies, each once."""
    listings = filter(None, (listing_of(reply) for reply in replies if json_of(reply) is not None))
    return tuple({row.text: row.fields for listing in listings for row in listing.rows}.values())


def reply_behind(page: Page, replies: Iterable[Page]) -> Page | None:
    """The reply that has the page's rows, their links if they have any, and a way to its next page."""
    shown = listing_of(page)
    if not (shown and shown.rows):
        return None
    for reply in replies:
        listing = _paged_json_listing(reply)
        if listing and _has_links_of(shown, listing) and _has_texts_of(shown, listing):
            return reply
    return None


def _paged_json_listing(reply: Page) -> Listing | None:
    listing = listing_of(reply) if json_of(reply) is not None else None
    pager = find_json_pager(reply, listing)
    return listing if pager.next and not pager.is_invented else None


def _has_links_of(shown: Listing, listing: Listing) -> bool:
    return {row.link for row in shown.rows} <= {None, *(row.link for row in listing.rows)}


def _has_texts_of(shown: Listing, listing: Listing) -> bool:
    longest = [fold(max(filter(None, row.fields.values()), key=len, default=""))[:_COMPARED] for row in shown.rows]
    whole = fold(" ".join(row.text for row in listing.rows))
    return sum(text in whole for text in longest) > _MIN_SHARED * len(longest)
