"""The part of the `lists` spider that goes from a notice to its attachments."""

from collections.abc import Iterator
from dataclasses import replace

from webcrawl.fetch import VARIANT, Fetch
from webcrawl.page import Kind, Page
from webcrawl.scripting.downloads import downloads_of
from webcrawl.state.frontier import Task
from webcrawl.tracking.visit import Visit
from webcrawl.urls import is_document, origin_of, without_fragment

MAX_ATTACHMENTS = 50  # of one notice


def attachment_tasks(visit: Visit, page: Page, key: str, row: str | None, priority: float) -> Iterator[Task]:
    """For the notice that has this page and key. A site has one task for each request, so none is made twice."""
    own = [(one.fetch, one.name) for one in downloads_of(page) if one.fetch and one.is_own]
    if len(own) > MAX_ATTACHMENTS:
        visit.site.skip(page.url, f"its attachments past the limit of {MAX_ATTACHMENTS} were not read")
    notice = visit.new_id("page", key)
    for place, (fetch, name) in enumerate(own[:MAX_ATTACHMENTS]):
        memo = {"notice": notice, "file": name, "topic": visit.topic}
        if _is_named_by_token(fetch):
            memo[VARIANT] = f" {notice} {place} {name}"
        request = replace(fetch, url=without_fragment(fetch.url), memo=memo)
        yield Task(visit.site.id, Kind.DETAIL, request, page.url, row, priority)


def report_closed_attachments(visit: Visit, page: Page) -> None:
    for one in downloads_of(page):
        if not one.fetch:
            visit.site.skip(page.url, f"its attachment '{one.name}' opens by a script that could not be followed")


def _is_named_by_token(fetch: Fetch) -> bool:
    """Less its token, the address would be that of all the site's files."""
    rest = fetch.key.replace(origin_of(fetch.url), "", 1)
    has_token = fetch.method == "GET" and fetch.key != without_fragment(fetch.url)
    return has_token and not (is_document(rest) or any(map(str.isdigit, rest)))
