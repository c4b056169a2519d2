"""The `lists` spider: a list's pages to the end, and each row's detail page."""

from collections.abc import Iterable

from webcrawl.crawl.checks import check_detail, check_gate, check_reply, report_shell, try_browser
from webcrawl.crawl.plan import Plan
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.downloading.retries import raise_alarm
from webcrawl.gates import Gate, gate_in_place_of_list
from webcrawl.items import Status
from webcrawl.jsonlists import json_of
from webcrawl.page import Kind
from webcrawl.paging import find_pager, may_page_by_script
from webcrawl.state.frontier import Task
from webcrawl.tracking.lists import ListPage
from webcrawl.tracking.site import Site
from webcrawl.tracking.visit import Visit
from webcrawl.tracking.walk import Walk
from webcrawl.urls import host_of
from webcrawl.wrappers import is_list_page

from .details import detail_tasks

_REREAD_PAGES = 3  # kept whole in the state, so that a quiet night can ask whether they have changed


class ListsSpider(FrontierSpider):
    name = "lists"
    accepts = FrontierSpider.accepts | {"rows", "next"}

    def prepare(self) -> None:
        self._walks: dict[int, Walk] = {}

    def begin(self, site: Site) -> Iterable[Task]:
        self._walks[site.id] = Walk(site, self.run_number, self.arguments.since)
        yield self._list_task(site)

    def follow(self, visit: Visit, task: Task) -> Plan:
        check_reply(visit.page)
        if visit.kind is Kind.DETAIL:
            check_detail(visit)
            return Plan()
        site, walk = visit.site, self._walks[visit.site.id]
        if task.is_start:
            site.host = host_of(visit.page.url)
        key, is_first = walk.place.name, not walk.pages
        found = self.trackers.lists.read(visit, opens_list=is_first)
        if is_first and not found.pager.next:
            _doubt_lone_page(visit, found)
        self.trackers.topics.meet([seen.row.text for seen in found.rows])
        news = [seen for seen in found.rows if walk.is_new(seen) or seen.corrected]
        goes_on = walk.advance(found, visit.page.url) if found.rows else self._after_no_rows(visit, found)
        tasks = [self._list_task(site)] if goes_on else []
        if self.wants(Kind.DETAIL):
            wanted = [seen for seen in found.rows if not seen.is_before(self.arguments.since)]
            tasks += detail_tasks(visit, wanted, self.trackers.topics, key, is_backlog=not is_first and walk.catches_up)
        return Plan(tasks, key=key, only_leads_on=self.run_number > 1 and not news)

    def rereads(self, task: Task) -> bool:
        return task.kind is Kind.LIST and self._walks[task.site].place.number <= _REREAD_PAGES

    def retries(self, task: Task) -> bool:
        return not (task.kind is Kind.LIST and self._walks[task.site].jumping)

    def failed(self, task: Task, site: Site, failure: FetchError) -> Plan | None:
        walk = self._walks.get(site.id)
        if task.kind is not Kind.LIST or walk is None:
            return None
        if walk.jumping and walk.jump_failed():
            return Plan([self._list_task(site)])
        if not walk.pages:
            raise_alarm(site, failure)
        elif failure.cause is Cause.GONE and not walk.has_more:  # a next link may point past the last page
            site.notes.append(f"the list ends after page {walk.pages}, whose next link is dead ({failure.reason})")
            walk.end()
        else:
            status = Status.BLOCKED if failure.cause in (Cause.REFUSED, Cause.THROTTLED) else Status.INCOMPLETE
            site.alarm(status, f"page {walk.pages + 1} of the list could not be read: {failure.reason}")
        return Plan(leaves_host=failure.cause is Cause.REFUSED or (failure.cause is Cause.TRANSIENT and not walk.pages))

    def _list_task(self, site: Site) -> Task:
        # Its key is its place in the walk: postback pages may differ in nothing but their form state.
        walk = self._walks[site.id]
        walk.requests += 1
        place, priority = walk.place, walk.number + (1 if not walk.pages else 0.2 * bool(self.arguments.topics))
        return Task(site.id, Kind.LIST, place.fetch, place.source, None, priority, True, key=f"list {walk.requests}")

    def _after_no_rows(self, visit: Visit, found: ListPage) -> bool:
        """The result is whether the walk goes on."""
        site, walk = visit.site, self._walks[visit.site.id]
        loader = found.pager.next
        if walk.jumping:
            return walk.jump_failed()
        if loader and loader.memo.get("first") and walk.requests == 1:
            walk.go_to_loader(loader, visit.page.url)
            return True
        gate = None if json_of(visit.page) is not None else gate_in_place_of_list(visit.page)
        check_gate(gate)
        if walk.pages and (found.listing or gate is Gate.NOTHING or walk.seems_over):
            return walk.look_past(found, visit.page.url)
        if walk.pages:
            site.alarm(Status.INCOMPLETE, f"page {walk.pages + 1} of the list shows no rows: {visit.page.url}")
        elif gate is Gate.SHELL:
            report_shell(visit)
        else:
            site.alarm(Status.EMPTY, self.trackers.lists.why_no_rows(visit, gate))
        return False


def _doubt_lone_page(visit: Visit, found: ListPage) -> None:
    """A list of one page may be paged by a script, or be only a sidebar beside the list that is to come."""
    page, selector = visit.page, visit.site.choices.next
    if json_of(page) is not None or 0 < (found.pager.total_rows or 0) <= len(found.rows):
        return
    if found.pager.is_unmatched and find_pager(page).next:
        visit.site.alarm(Status.INCOMPLETE, f"next={selector} selects nothing, though the page has a next link")
    elif visit.may_render and (
        found.pager.stuck
        or may_page_by_script(page)
        or (selector and not found.pager.is_unmatched and "<script" in page.text)
        or (gate_in_place_of_list(page) is Gate.SHELL and not is_list_page(page))
    ):
        try_browser(visit)
