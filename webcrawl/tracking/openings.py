"""Rows that open by script: how each does, by its handler or by what clicks have taught, and the alarm if none does."""

from dataclasses import replace

from webcrawl.items import Status
from webcrawl.page import Page
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site
from webcrawl.wrappers.handlers import with_handlers_read
from webcrawl.wrappers.listing import Listing, Opening, Row
from webcrawl.wrappers.recipes import Recipe, values_of


def with_openings(site: Site, page: Page, listing: Listing) -> Listing:
    """The rows let go of their elements, which would keep the whole page in memory."""
    read = with_handlers_read(page, listing).rows
    rows = [replace(row, elements=(), opening=_learned(site, page, listing, row) or row.opening) for row in read]
    return replace(listing, rows=rows)


def _learned(site: Site, page: Page, listing: Listing, row: Row) -> Opening | None:
    clicks, read = site.memory.clicks, row.opening
    if row.link or (read and read.fetch) or not clicks.get("seen"):
        return None
    values = values_of(listing, row, page.rendered.records if page.rendered else ())
    opening = clicks["recipe"] and Recipe.from_json(clicks["recipe"]).opening(values)
    return opening or read or Opening(handler=clicks["seen"])


def report_closed_rows(site: Site, rows: list[Row], *, are_needed: bool) -> None:
    """A handler may do anything, so this is an alarm only where the notices `are_needed`, or used to be had."""
    handlers = [row.opening.handler for row in rows if row.opening and not row.opening.fetch]
    if not handlers:
        return
    lead = "rows open by a script that leads to no notice"
    if are_needed:
        site.alarm(Status.INCOMPLETE, f"{lead}: {handlers[0]}", Action.COPY_DETAIL)
    elif not any(note.startswith(lead) for note in site.notes):
        site.notes.append(f"{lead}: {handlers[0]}")
