"""The `lists` spider: a list's pages to the end, and each row's detail page."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from webcrawl.crawl.checks import check_gate, check_reply
from webcrawl.crawl.hosts import Credentials
from webcrawl.crawl.setbacks import status_for
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.crawl.trouble import Cause, Trouble
from webcrawl.fetch import Fetch
from webcrawl.gates import Gate, gate_in_place_of_detail, gate_in_place_of_list
from webcrawl.items import Status
from webcrawl.jsonlists import detail_fetch, json_of, placeholders
from webcrawl.page import Kind
from webcrawl.run.frontier import Task
from webcrawl.run.lists import ListPage
from webcrawl.run.sites import Site
from webcrawl.run.visit import Visit
from webcrawl.run.walk import Walk
from webcrawl.urls import host_of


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
        self._walks[site.id] = Walk(site, self.run.walk)
        curl = self.arguments.curl
        if curl and curl.detail and site.start.key == Credentials.split_from(curl.request)[0].key:
            self._detail_requests[site.id], credentials = Credentials.split_from(curl.detail)
            self.credentials[site.id].append(credentials)
        yield self._list_task(site, site.start, None)

    def follow(self, visit: Visit, task: Task) -> Iterable[Task]:
        check_reply(visit.page)
        if visit.kind is Kind.DETAIL:
            check_gate(None if json_of(visit.page) is not None else gate_in_place_of_detail(visit.page))
            return
        site, walk = visit.site, self._walks[visit.site.id]
        if task.source is None:
            site.host = host_of(visit.page.url)
        if task.fetch.body:
            visit.key = walk.name_of(task.fetch)
        found = self.run.lists.read(visit)
        following = walk.after(task.fetch, found) if found.rows else self._after_no_rows(visit, task, found)
        if following:
            yield self._list_task(site, following, visit.page.url)
        if self.arguments.archive or any(stage.serves(Kind.DETAIL) for stage in self.run.stages):
            yield from self._details(visit, found)

    def failed(self, task: Task, site: Site, trouble: Trouble) -> Iterable[Task]:
        if task.kind is not Kind.LIST:
            return super().failed(task, site, trouble)
        walk = self._walks[site.id]
        if trouble.cause is Cause.REFUSED:
            self.setbacks.leave_alone(task.host, trouble)
        if not walk.pages:
            site.alarm(status_for(trouble), trouble.reason)
        elif trouble.cause is Cause.GONE and not walk.has_more:  # a next link may point past the last page
            site.notes.append(f"the list ends after page {walk.pages}, whose next link is dead ({trouble.reason})")
        else:
            status = Status.BLOCKED if trouble.cause in (Cause.REFUSED, Cause.THROTTLED) else Status.INCOMPLETE
            site.alarm(status, f"page {walk.pages + 1} of the list could not be read: {trouble.reason}")
        return ()

    def _list_task(self, site: Site, fetch: Fetch, source: str | None) -> Task:
        # Its key is its place in the walk: postback pages may differ in nothing but their form state.
        walk = self._walks[site.id]
        walk.requests += 1
        return Task(site.id, Kind.LIST, fetch, source, key=f"list {walk.number} {walk.requests}")

    def _after_no_rows(self, visit: Visit, task: Task, found: ListPage) -> Fetch | None:
        site, walk = visit.site, self._walks[visit.site.id]
        loader = found.pager.next
        if loader and loader.memo.get("first") and not walk.pages and walk.requests == 1:
            return loader
        gate = None if json_of(visit.page) is not None else gate_in_place_of_list(visit.page)
        check_gate(gate)
        if walk.pages and (found.listing or gate is Gate.NOTHING or walk.seems_over):
            walk.end()
        elif walk.pages:
            site.alarm(Status.INCOMPLETE, f"page {walk.pages + 1} of the list shows no rows: {visit.page.url}")
        else:
            status = Status.NEEDS_BROWSER if gate is Gate.SHELL else Status.EMPTY
            site.alarm(status, self.run.lists.why_no_rows(visit, gate))
        return None

    def _details(self, visit: Visit, found: ListPage) -> Iterator[Task]:
        site, page = visit.site, visit.page
        template = self._detail_requests.get(site.id)
        if template and found.rows and (unknown := set(placeholders(template)) - set(found.rows[0].row.fields)):
            columns = ", ".join(found.rows[0].row.fields)
            site.alarm(Status.INCOMPLETE, f"the detail request names {{{min(unknown)}}}, but the columns are {columns}")
            return
        own = {visit.key, Fetch(page.url).key, site.start.key}
        for seen in found.rows:
            if template and (fetch := detail_fetch(template, seen.row.fields)):
                yield Task(site.id, Kind.DETAIL, fetch, None, seen.id)
            elif seen.row.link and (fetch := Fetch(seen.row.link.partition("#")[0])).key not in own:
                yield Task(site.id, Kind.DETAIL, fetch, page.url, seen.id)
