"""Whether a reply with HTTP 200 is the page that was asked for. If it is not, these raise FetchError."""

from collections.abc import Collection

from webcrawl.browser import INSTALL
from webcrawl.crawl.rendering import NeedsBrowserError
from webcrawl.dom.content import content_of
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.gates import Gate, gate_in_place_of_detail, is_bare
from webcrawl.items import Status
from webcrawl.jsonlists import json_of, placeholders, reply_error
from webcrawl.page import Page
from webcrawl.paging import Pager
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site
from webcrawl.tracking.visit import Visit
from webcrawl.wrappers import describe_regions

_CAUSES = {Gate.CAPTCHA: Cause.REFUSED, Gate.LOGIN: Cause.REFUSED, Gate.MAINTENANCE: Cause.TRANSIENT}


def check_reply(page: Page) -> None:
    if error := reply_error(page):
        raise FetchError(Cause.TRANSIENT, f"the reply says that it failed: {error}")


def check_gate(gate: Gate | None) -> None:
    if gate in _CAUSES:
        raise FetchError(_CAUSES[gate], f"the page shows {gate}", action=Action.LOG_IN if gate is Gate.LOGIN else None)


def check_detail(visit: Visit) -> None:
    page = visit.page
    check_gate(None if json_of(page) is not None else gate_in_place_of_detail(page))
    if is_bare(page) and not content_of(page):
        report_shell(visit)


def check_pager(visit: Visit, pager: Pager) -> None:
    if pager.stuck:
        try_browser(visit)
        visit.site.alarm(
            Status.INCOMPLETE, f"a page has more after it: {pager.stuck}: {visit.page.url}", Action.GIVE_NEXT
        )


def check_placeholders(site: Site, columns: Collection[str]) -> bool:
    """Whether the rows have all that the user's detail request names."""
    if unknown := set(placeholders(site.detail) if site.detail else ()) - set(columns):
        reason = f"the detail request names {{{min(unknown)}}}, but the columns are {', '.join(columns)}"
        site.alarm(Status.INCOMPLETE, reason, Action.FIX_REQUEST)
    return not unknown


def try_browser(visit: Visit) -> None:
    if visit.may_render:
        raise NeedsBrowserError


def report_shell(visit: Visit) -> None:
    try_browser(visit)
    page = visit.page
    if page.rendered:
        visit.site.alarm(Status.EMPTY, f"the page's scripts drew nothing: {page.url}")
    else:
        ways = f"for render=auto, {INSTALL}; or copy the request for its rows as cURL, and give -a curl=FILE"
        visit.site.alarm(Status.NEEDS_BROWSER, f"the page is {Gate.SHELL}: {page.url}; {ways}")


def report_nothing(visit: Visit, gate: Gate | None, wanted: str) -> None:
    """Raise the alarm for a page that has none of what its spider is after."""
    if gate is Gate.SHELL:
        report_shell(visit)
    else:
        visit.site.alarm(Status.EMPTY, f"no {wanted} were found. {describe_regions(visit.page)}")
