"""Comparing a list's first page with the site's own history."""

import re
from dataclasses import dataclass, field

from webcrawl.items import Status
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site
from webcrawl.wrappers.listing import Listing

SCRAMBLED = "some text is in a scrambled font's private-use characters, which only that font can show"

_LINK = "(link)"
_FILLED = 0.8  # the share of rows in which a column must have a value to be missed later
_ENOUGH_ROWS = 3
_MANY_ROWS = 10
_SHRUNK = 1 / 3
_PRIVATE = "\ue000-\uf8ff\U000f0000-\U0010fffd"
# An icon stands before or after a text; a scrambled character stands inside it.
_INSIDE_TEXT = re.compile(rf"(?<=\S)[{_PRIVATE}](?=\S)|[{_PRIVATE}](?=[{_PRIVATE}])|(?<=[{_PRIVATE}])[{_PRIVATE}]")
_ANY_PRIVATE = re.compile(f"[{_PRIVATE}]")


@dataclass
class Baseline:
    rows: int = 0
    filled: list[str] = field(default_factory=list)
    paged: bool = False


def is_scrambled(text: str) -> bool:
    return bool(_ANY_PRIVATE.search(text)) and len(set(_INSIDE_TEXT.findall(text))) >= 3


def has_scrambled_cells(listing: Listing) -> bool:
    return is_scrambled(" ".join(value for row in listing.rows for value in row.fields.values() if value))


def emptied_columns(site: Site, listing: Listing) -> list[str]:
    """The columns that used to be filled, and now have no value at all."""
    if len(listing.rows) < _ENOUGH_ROWS:
        return []
    shares = _shares(listing)
    return [name for name in Baseline(**site.memory.baseline).filled if not shares.get(name)]


def compare_first_page(site: Site, listing: Listing, *, paged: bool, any_known: bool) -> None:
    """Raise an alarm for what differs from the last run. From now on this page is the usual one."""
    usual, rows = Baseline(**site.memory.baseline), len(listing.rows)
    if emptied := emptied_columns(site, listing):
        reason = f"every row now lacks {', '.join(emptied)}"
        site.alarm(Status.LAYOUT_CHANGED, reason, once=True)
    if not paged:
        _check_lone_page(site, usual, rows, any_known=any_known)
    filled = [name for name, share in _shares(listing).items() if share >= _FILLED]
    site.memory.baseline = vars(Baseline(rows, filled if rows >= _ENOUGH_ROWS else usual.filled, paged))


def _check_lone_page(site: Site, usual: Baseline, rows: int, *, any_known: bool) -> None:
    if usual.rows >= _MANY_ROWS and rows <= usual.rows * _SHRUNK:
        site.alarm(Status.INCOMPLETE, f"the list has {rows} rows, where its first page had {usual.rows}", once=True)
    elif usual.paged and not any_known and rows >= usual.rows:
        site.alarm(Status.INCOMPLETE, "the pager is gone, and the page has only new rows", Action.GIVE_NEXT, once=True)


def _shares(listing: Listing) -> dict[str, float]:
    rows = listing.rows
    shares = {column.name: sum(bool(row.fields[column.name]) for row in rows) for column in listing.columns}
    return {name: count / len(rows) for name, count in (shares | {_LINK: sum(bool(row.link) for row in rows)}).items()}
