"""The `focus` spider: it spends its pages on the topics of the user's bookmarks."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from webcrawl.crawl.plan import Plan
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.downloading.credentials import Credentials
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.fetch import Fetch
from webcrawl.focus.method import UNNAMED
from webcrawl.inputs.arguments import Arguments
from webcrawl.items import digest
from webcrawl.page import Kind
from webcrawl.state.frontier import Task
from webcrawl.tracking.site import Site
from webcrawl.tracking.visit import Visit
from webcrawl.urls import without_tokens

if TYPE_CHECKING:
    from webcrawl.crawl.sharing import Sharing

DEFAULT_PAGES = 1000
_HUBS = 10  # of each topic, that a later run reads again for their new links


class FocusSpider(FrontierSpider):
    """Each bookmark is a site, and a page belongs to the one from which it was first reached."""

    name = "focus"
    accepts = FrontierSpider.accepts | {"queue"}
    opens_frames = False  # to it a frame is a link
    is_steered = False
    poll_seconds = 0.1

    @classmethod
    def with_defaults(cls, arguments: Arguments) -> Arguments:
        topics = (arguments.topics or {}) | ({UNNAMED: arguments.start_urls} if arguments.start_urls else {})
        urls = [url for bookmarks in topics.values() for url in bookmarks]
        return replace(arguments, topics=topics, urls=urls, max_pages=arguments.max_pages or DEFAULT_PAGES)

    def prepare(self) -> None:
        from webcrawl.crawl.dispatcher import Dispatcher

        topics = self.arguments.topics or {UNNAMED: [curl.request.url for curl in self.arguments.curls]}
        self._focus = self.trackers.start_focus({name: list(map(_public, urls)) for name, urls in topics.items()})
        self._graph = self._focus.planner.graph
        self._dispatcher = Dispatcher(self._focus.planner)
        self._sharing = self._join_workers(self.arguments.queue) if self.arguments.queue else None
        self._site_of: dict[int, int] = {}
        self._bookmarks_left, self._is_idle, self._has_begun = 0, False, False

    def begin(self, site: Site) -> Iterable[Task]:
        site.scope = self.name
        node = self._graph.node(without_tokens(site.start.url))
        self._graph.is_open[node] = False
        if self.arguments.owns(site.start.url):
            self._bookmarks_left += 1
            yield Task(site.id, Kind.DETAIL, replace(site.start, memo={"node": node}), transient=True)

    def follow(self, visit: Visit, task: Task) -> Plan:
        from webcrawl.focus.reading import read

        page, graph = visit.page, self._graph
        if page.problems and not page.text:
            raise FetchError(Cause.UNREADABLE, "; ".join(page.problems))
        node, final = task.fetch.memo["node"], graph.node(without_tokens(page.url))
        is_known = final in graph.links or node in graph.links
        if task.source and ((final != node and is_known) or not page.text):
            self._focus.close(node)
            self._settled(task)
            return Plan(only_leads_on=bool(page.text), gives_items=not page.text)
        self._focus.add(node, reading := read(page, graph.vocabulary))
        if self._sharing:
            self._sharing.tell(node, reading, counts=not is_known)
        if final != node:
            self._focus.close(final)
        self._site_of[node] = task.site
        self._settled(task)
        return Plan(node=node, only_leads_on=is_known)

    def failed(self, task: Task, site: Site, failure: FetchError) -> Plan | None:
        self._settled(task)
        if task.is_start:
            return None
        site.skip(task.fetch.url, failure.reason)
        if failure.cause not in (Cause.TRANSIENT, Cause.THROTTLED):
            self._focus.close(task.fetch.memo["node"])
        return Plan()

    def more(self) -> list[Task]:
        """Links are chosen once the bookmarks have been read, or given up."""
        if self._sharing:
            self._sharing.sync("idle" if self._is_idle else "busy")
            self.budget.left = (self.arguments.max_pages or 0) - self._sharing.pages
        if self.budget.is_spent or (self._bookmarks_left and self.frontier.is_busy):
            return []
        self._is_idle = False
        if self._sharing and self._dispatcher.is_idle and not self._sharing.workers.takes_turn():
            return []
        tasks = list(map(self._task, self._best_nodes()))
        self._is_idle = not (tasks or self.frontier.is_busy)
        return tasks

    @property
    def expects_more(self) -> bool:
        return bool(self._sharing and not self._sharing.workers.is_over)

    def conclude(self) -> None:
        """A worker that was stopped stays busy in the others' eyes, so that they wait for it to come back."""
        if self._sharing and (self._sharing.workers.is_over or self.budget.is_spent):
            self._sharing.leave()

    def _join_workers(self, queue: str) -> "Sharing":
        from webcrawl.crawl.sharing import Sharing
        from webcrawl.crawl.workers import Workers

        name = digest(sorted((self.arguments.topics or {}).items()))
        workers = Workers(queue, name, self.arguments.shard, self, self.settings.getfloat("WEBCRAWL_QUEUE_PATIENCE"))
        return Sharing(workers, self._focus, self.arguments.shard)

    def _best_nodes(self) -> list[int]:
        nodes: list[int] = []
        if not self._has_begun:
            self._has_begun, self._bookmarks_left = True, 0
            nodes = self._focus.planner.hubs_to_revisit(_HUBS) if self.run_number > 1 else []
        while found := self._dispatcher.more(lambda node: self.frontier.is_closed(self._task(node))):
            nodes += found
        return nodes

    def _settled(self, task: Task) -> None:
        self._bookmarks_left -= task.is_start
        self._dispatcher.settle(task.fetch.memo["node"])

    def _task(self, node: int) -> Task:
        source = self._graph.first_source(node)
        source = node if source is None else source
        site = self._site_of.get(source) or self.trackers.sites.first.id
        fetch = Fetch(self._graph.urls[node], memo={"node": node})
        return Task(site, Kind.DETAIL, fetch, self._graph.urls[source], transient=True)


def _public(url: str) -> str:
    return without_tokens(Credentials.split_from(Fetch(url))[0].url)
