"""Whether a reply with HTTP 200 is the page that was asked for. If it is not, these raise FetchError."""

from collections.abc import Collection

from webcrawl.crawl.rendering import NeedsBrowserError
from webcrawl.dom.attachments import attachments_of
from webcrawl.dom.content import content_of, title_of
from webcrawl.downloading.failures import Cause, FalsePageError, FetchError
from webcrawl.gates import Gate, gate_in_place_of_detail, is_bare
from webcrawl.items import Status
from webcrawl.jsonlists import json_of, placeholders, reply_error
from webcrawl.page import Kind, Page
from webcrawl.paging import Pager
from webcrawl.state.frontier import Task
from webcrawl.tracking.actions import Action
from webcrawl.tracking.notices import Finding, NoticeJudge
from webcrawl.tracking.site import Site
from webcrawl.tracking.visit import Visit
from webcrawl.wrappers import describe_regions

_CAUSES = {Gate.CAPTCHA: Cause.REFUSED, Gate.LOGIN: Cause.REFUSED, Gate.MAINTENANCE: Cause.TRANSIENT}


class DoubtfulPageError(Exception):
    """The page in hand is to be asked for again, once its site's other pages have been seen."""


def check_reply(page: Page) -> None:
    if error := reply_error(page):
        raise FetchError(Cause.TRANSIENT, f"the reply says that it failed: {error}")


def check_gate(gate: Gate | None) -> None:
    if gate in _CAUSES:
        raise FetchError(_CAUSES[gate], f"the page shows {gate}", action=Action.LOG_IN if gate is Gate.LOGIN else None)


def check_detail(visit: Visit, task: Task, judge: NoticeJudge) -> None:
    """For a row's detail page, or a story."""
    page = visit.page
    if visit.body.strip() and not page.text:  # a document or an image
        return
    _check_shell(visit)
    verdict = judge.judge(visit, task)
    if not verdict.sketch.has_title and json_of(page) is None:
        check_gate(gate_in_place_of_detail(page))
    if verdict.finding is Finding.DOUBTFUL:
        raise DoubtfulPageError
    if verdict.finding is Finding.PRIVATE:
        raise FetchError(Cause.REFUSED, verdict.reason, action=Action.LOG_IN)
    if verdict.finding is not Finding.TRUE:
        raise FalsePageError(Cause.GONE if verdict.finding is Finding.DEAD else Cause.TRANSIENT, verdict.reason)
    judge.accept(visit, verdict)


def check_attachment(visit: Visit) -> None:
    page = visit.page
    if page.extension or page.content_type.lower().startswith(("text/plain", "text/csv")):
        return
    if not visit.body:
        raise FetchError(Cause.TRANSIENT, "the attachment is empty")
    if page.text:
        check_gate(gate_in_place_of_detail(page))
        raise FetchError(
            Cause.UNREADABLE, f"a web page ('{title_of(page) or 'no title'}') comes in place of the attachment"
        )
    page.problems.append(f"it is of a kind that is not read ({page.content_type})")


def _check_shell(visit: Visit) -> None:
    page = visit.page
    if is_bare(page) and not (content_of(page) or attachments_of(page)):
        if visit.kind is Kind.DETAIL:  # a news site has its videos and charts among its stories
            report_shell(visit)
        raise FalsePageError(Cause.UNREADABLE, f"the page is {Gate.SHELL}")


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
        visit.site.alarm(Status.NEEDS_BROWSER, f"the page is {Gate.SHELL}: {page.url}")


def report_nothing(visit: Visit, gate: Gate | None, wanted: str) -> None:
    """Raise the alarm for a page that has none of what its spider is after."""
    if gate is Gate.SHELL:
        report_shell(visit)
    else:
        visit.site.alarm(Status.EMPTY, f"no {wanted} were found. {describe_regions(visit.page)}")
