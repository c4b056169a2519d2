"""Whether a page of a list is what it should be. If it is not, these raise an alarm or FetchError."""

from webcrawl.crawl.checks import report_shell, try_browser
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.fetch import Fetch
from webcrawl.gates import Gate, gate_in_place_of_list
from webcrawl.items import Status
from webcrawl.jsonlists import json_of
from webcrawl.paging import find_pager, may_page_by_script
from webcrawl.tracking.actions import Action
from webcrawl.tracking.health import compare_first_page
from webcrawl.tracking.lists import ListPage, ListReader
from webcrawl.tracking.stand_ins import stand_in
from webcrawl.tracking.visit import Visit
from webcrawl.wrappers import is_list_page


def check_is_list(visit: Visit, found: ListPage, asked: Fetch, *, is_first: bool) -> None:
    """The failure undoes the page's transaction, so that nothing is learned from another page's rows."""
    if instead := stand_in(visit, found, asked, is_first=is_first):
        raise FetchError(Cause.GONE, f"it {instead}")


def check_first_page(visit: Visit, found: ListPage) -> None:
    if not found.pager.next:
        _doubt_lone_page(visit, found)
    if found.listing and found.rows:
        if found.has_new_layout:
            columns = ", ".join(column.name for column in found.listing.columns)
            reason = f"the list has a new layout, which was learned; its columns are: {columns}"
            visit.site.alarm(Status.LAYOUT_CHANGED, reason, once=True)
        has_known_rows = any(seen.last_run for seen in found.rows)
        compare_first_page(visit.site, found.listing, paged=bool(found.pager.next), any_known=has_known_rows)


def report_no_list(visit: Visit, gate: Gate | None, reader: ListReader) -> None:
    if gate is Gate.SHELL:
        report_shell(visit)
    else:
        is_merely_empty = gate is Gate.NOTHING or reader.read(visit).listing
        visit.site.alarm(Status.EMPTY, reader.why_no_rows(visit, gate), Action.WAIT if is_merely_empty else None)


def _doubt_lone_page(visit: Visit, found: ListPage) -> None:
    """A list of one page may be paged by a script, or be only a sidebar beside the list that is to come."""
    page, selector = visit.page, visit.site.choices.next
    if json_of(page) is not None or 0 < (found.pager.total_rows or 0) <= len(found.rows):
        return
    if found.pager.is_unmatched and find_pager(page).next:
        reason = f"next={selector} selects nothing, though the page has a next link"
        visit.site.alarm(Status.INCOMPLETE, reason, Action.GIVE_NEXT)
    elif visit.may_render and _may_go_on_by_script(visit, found):
        try_browser(visit)


def _may_go_on_by_script(visit: Visit, found: ListPage) -> bool:
    page = visit.page
    has_named_control = visit.site.choices.next and not found.pager.is_unmatched and "<script" in page.text
    if found.pager.stuck or has_named_control or may_page_by_script(page):
        return True
    return gate_in_place_of_list(page) is Gate.SHELL and not is_list_page(page)
