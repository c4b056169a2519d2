"""The part of the `lists` spider that goes from a notice to its attachments."""

from collections.abc import Iterator

from webcrawl.dom.attachments import attachments_in
from webcrawl.fetch import Fetch
from webcrawl.page import Kind, Page
from webcrawl.state.frontier import Task
from webcrawl.tracking.visit import Visit
from webcrawl.urls import without_fragment

MAX_ATTACHMENTS = 50  # of one notice


def attachment_tasks(visit: Visit, page: Page, key: str, row: str | None, priority: float) -> Iterator[Task]:
    """For the notice that has this page and key. A site has one task for each address, so none is fetched twice."""
    own = [one for one in attachments_in(page) if one.is_own]
    if len(own) > MAX_ATTACHMENTS:
        visit.site.skip(page.url, f"its attachments past the limit of {MAX_ATTACHMENTS} were not read")
    for one in own[:MAX_ATTACHMENTS]:
        memo = {"notice": visit.new_id("page", key), "file": one.name, "topic": visit.topic}
        yield Task(visit.site.id, Kind.DETAIL, Fetch(without_fragment(one.url), memo=memo), page.url, row, priority)
