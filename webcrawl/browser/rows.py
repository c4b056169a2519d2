"""What a drawn page shows, and whether a JSON reply behind it has the same rows."""

from collections.abc import Iterable

from webcrawl.jsonlists import infer_json_wrapper, json_of
from webcrawl.page import Page, view
from webcrawl.paging import find_json_pager
from webcrawl.text.normalize import fold
from webcrawl.wrappers import Listing, infer_wrapper


@view
def listing_of(page: Page) -> Listing | None:
    wrapper = infer_wrapper(page) if json_of(page) is None else infer_json_wrapper(page)
    return wrapper.apply(page) if wrapper else None


@view
def rows_shown(page: Page) -> frozenset[str]:
    listing = listing_of(page)
    return frozenset(row.link or row.text for row in listing.rows) if listing else frozenset()


def reply_behind(page: Page, replies: Iterable[Page]) -> Page | None:
    """The reply that has the page's rows, their links if they have any, and a way to its next page."""
    shown = listing_of(page)
    if not (shown and shown.rows):
        return None
    longest = [fold(max(filter(None, row.fields.values()), key=len, default=""))[:20] for row in shown.rows]
    for reply in replies:
        listing = listing_of(reply) if json_of(reply) is not None else None
        if listing and listing.rows and find_json_pager(reply, listing).next:
            said = fold(" ".join(row.text for row in listing.rows))
            links = {row.link for row in shown.rows} - {None, *(row.link for row in listing.rows)}
            if not links and sum(text in said for text in longest) > 0.6 * len(longest):
                return reply
    return None
