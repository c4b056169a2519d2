"""What a page says of the list that it belongs to."""

from dataclasses import dataclass

from webcrawl.fetch import Fetch

__all__ = ["AFTER_REPEAT", "MAY_FILTER", "Pager"]

AFTER_REPEAT = "after_repeat"  # in the memo of a guess that would skip a page, unless the guess before it repeated one
MAY_FILTER = "may_filter"  # in that of a guess which a server may take for a filter, so that no rows prove no end


@dataclass(frozen=True, slots=True)
class Pager:
    """`next` is None on the last page. The totals are those that the page states, if it does.

    `stuck` is set, as a phrase for the user, when the page offers a next page that we found no way to request.
    Beside `next`, it holds only if neither that nor any of the other `guesses` brings new rows.
    """

    next: Fetch | None = None
    total_rows: int | None = None
    total_pages: int | None = None
    stuck: str | None = None
    pages_ahead: int | None = None  # to which its numbers link, if it has any
    is_unmatched: bool = False  # the user's selector finds nothing on the page
    guesses: tuple[Fetch, ...] = ()
    is_invented: bool = False  # neither the request nor the reply speaks for `next`
    has_more: bool = False  # the reply says so
    changed_array: str | None = None  # the path of one in a reply that differs from the first page's
    is_total_wrong: bool = False  # more rows were read than it states
