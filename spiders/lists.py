"""The `lists` spider: a list's pages to the end, and each row's detail page."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, time
from functools import cached_property

from webcrawl.crawl.checks import check_gate, check_reply, report_shell, try_browser
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.dom.content import content_of
from webcrawl.downloading.credentials import Credentials
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.downloading.retries import status_for
from webcrawl.fetch import Fetch
from webcrawl.gates import Gate, gate_in_place_of_detail, gate_in_place_of_list, is_bare
from webcrawl.items import Status
from webcrawl.jsonlists import detail_fetch, json_of, placeholders
from webcrawl.page import Kind
from webcrawl.paging import find_pager, may_page_by_script
from webcrawl.state.frontier import Task
from webcrawl.state.sites import Site
from webcrawl.tracking.lists import ListPage
from webcrawl.tracking.rows import SeenRow
from webcrawl.tracking.visit import Visit
from webcrawl.tracking.walk import Walk
from webcrawl.urls import host_of, without_anchor
from webcrawl.wrappers import is_list_page

_REREAD_PAGES = 3  # kept whole in the state, so that a quiet night can ask whether they have changed


class ListsSpider(FrontierSpider):
    name = "lists"
    accepts = FrontierSpider.accepts | {"rows", "next"}

    @cached_property
    def _walks(self) -> dict[int, Walk]:
        return {}

    @cached_property
    def _detail_requests(self) -> dict[int, Fetch]:
        return {}

    def begin(self, site: Site) -> Iterable[Task]:
        self._walks[site.id] = Walk(site, self.run.walk, self.arguments.since)
        curl = self.arguments.curl
        if curl and curl.detail and site.start.key == Credentials.split_from(curl.request)[0].key:
            self._detail_requests[site.id], credentials = Credentials.split_from(curl.detail)
            self.credentials[site.id].append(credentials)
        yield self._list_task(site)

    def follow(self, visit: Visit, task: Task) -> Iterable[Task]:
        check_reply(visit.page)
        if visit.kind is Kind.DETAIL:
            check_gate(None if json_of(visit.page) is not None else gate_in_place_of_detail(visit.page))
            if is_bare(visit.page) and not content_of(visit.page):
                report_shell(visit)
            return
        site, walk = visit.site, self._walks[visit.site.id]
        if task.source is None:
            site.host = host_of(visit.page.url)
        visit.key, visit.opens_list = walk.place.name, not walk.pages
        found = self.run.lists.read(visit)
        if not walk.pages and not found.pager.next:
            _doubt_lone_page(visit, found)
        self.run.topics_of([seen.row.text for seen in found.rows], meet=True)
        news = [seen for seen in found.rows if walk.is_new(seen) or seen.corrected]
        visit.on_the_way = visit.walk > 1 and not news
        if walk.advance(found, visit.page.url) if found.rows else self._after_no_rows(visit, found):
            yield self._list_task(site)
        if self.wants(Kind.DETAIL):
            yield from self._details(visit, [seen for seen in news if not seen.is_before(self.arguments.since)])

    def rereads(self, task: Task) -> bool:
        return task.kind is Kind.LIST and self._walks[task.site].place.number <= _REREAD_PAGES

    def retries(self, task: Task) -> bool:
        return not (task.kind is Kind.LIST and self._walks[task.site].jumping)

    def failed(self, task: Task, site: Site, failure: FetchError) -> Iterable[Task]:
        if task.kind is not Kind.LIST:
            return super().failed(task, site, failure)
        walk = self._walks[site.id]
        self.frontier.finish(task)
        if walk.jumping and walk.jump_failed():
            return [self._list_task(site)]
        if failure.cause is Cause.REFUSED or (failure.cause is Cause.TRANSIENT and not walk.pages):
            self.setbacks.leave_alone(task.host, site.id, failure)
        if not walk.pages:
            site.alarm(status_for(failure), failure.reason)
        elif failure.cause is Cause.GONE and not walk.has_more:  # a next link may point past the last page
            site.notes.append(f"the list ends after page {walk.pages}, whose next link is dead ({failure.reason})")
            walk.end()
        else:
            status = Status.BLOCKED if failure.cause in (Cause.REFUSED, Cause.THROTTLED) else Status.INCOMPLETE
            site.alarm(status, f"page {walk.pages + 1} of the list could not be read: {failure.reason}")
        return ()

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
            site.alarm(Status.EMPTY, self.run.lists.why_no_rows(visit, gate))
        return False

    def _details(self, visit: Visit, rows: list[SeenRow]) -> Iterator[Task]:
        site, page = visit.site, visit.page
        template = self._detail_requests.get(site.id)
        if template and rows and (unknown := set(placeholders(template)) - set(rows[0].row.fields)):
            columns = ", ".join(rows[0].row.fields)
            site.alarm(Status.INCOMPLETE, f"the detail request names {{{min(unknown)}}}, but the columns are {columns}")
            return
        own = {visit.key, Fetch(page.url).key, site.start.key}
        for seen, (topic, bonus) in zip(rows, self.run.topics_of([seen.row.text for seen in rows]), strict=True):
            fetch = template and detail_fetch(template, seen.row.fields)
            source = None if fetch else page.url
            fetch = fetch or (Fetch(without_anchor(seen.row.link)) if seen.row.link else None)
            if fetch and fetch.key not in own:
                fetch = replace(fetch, memo={"topic": topic}) if topic else fetch
                born = self._born(visit, seen)
                yield Task(
                    site.id, Kind.DETAIL, fetch, source, seen.id, visit.walk + bonus, born=born, again=seen.corrected
                )

    def _born(self, visit: Visit, seen: SeenRow) -> float | None:
        """When the row appeared: now, unless it is one of a backlog, which only its date can tell."""
        if visit.opens_list or seen.corrected or not self._walks[visit.site.id].catches_up:
            return self.run.now
        return min(self.run.now, datetime.combine(seen.day, time(), UTC).timestamp()) if seen.day else None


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
