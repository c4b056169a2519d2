"""The `focus` spider: it spends its pages on the topics of the user's bookmarks."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from scrapy import Request

from webcrawl.crawl.delivery import Pipelines
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.downloading.credentials import Credentials
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.fetch import Fetch
from webcrawl.focus.method import UNNAMED, is_under
from webcrawl.inputs.arguments import Arguments
from webcrawl.items import TopicItem, digest, timestamp
from webcrawl.page import Kind
from webcrawl.run.run import Clock
from webcrawl.run.stage import Found, Stage
from webcrawl.state.frontier import Task
from webcrawl.state.sites import Site
from webcrawl.tracking.visit import Visit
from webcrawl.urls import without_tokens

if TYPE_CHECKING:
    from webcrawl.crawl.dispatcher import Dispatcher
    from webcrawl.crawl.sharing import Sharing
    from webcrawl.tracking.focus import FocusStore

DEFAULT_PAGES = 1000
_HELD = 300  # the first pages of a crawl wait for their labels until so many have been learned from
_HUBS = 10  # of each topic, that a later run reads again for their new links


class FocusSpider(FrontierSpider):
    """Each bookmark is a site, and a page belongs to the one from which it was first reached."""

    name = "focus"
    accepts = FrontierSpider.accepts | {"queue"}
    reads_documents = True
    is_steered = False

    def __init__(self, arguments: Arguments, clock: Clock) -> None:
        given = {UNNAMED: arguments.start_urls} if arguments.start_urls else {}
        self._topics = (arguments.topics or {}) | given
        urls = [url for bookmarks in self._topics.values() for url in bookmarks]
        super().__init__(replace(arguments, urls=urls, max_pages=arguments.max_pages or DEFAULT_PAGES), clock)
        self._bookmarks_left, self._is_idle = 0, False
        self._site_of: dict[int, int] = {}
        self._sharing: Sharing | None = None

    @cached_property
    def _store(self) -> "FocusStore":
        from webcrawl.tracking.focus import FocusStore

        starts = [start.url for start in self.starts]
        names = {name: [self._public(url) for url in urls] for name, urls in self._topics.items()} or {UNNAMED: starts}
        return FocusStore(self.run.state.db, names, self.arguments.owns, lasting=bool(self.arguments.state))

    @cached_property
    def _feeder(self) -> "Dispatcher":
        from webcrawl.crawl.dispatcher import Dispatcher

        return Dispatcher(self._store.planner)

    def open(self, stages: list[Stage], pipelines: Pipelines | None) -> None:
        if self.arguments.queue:
            from webcrawl.crawl.sharing import Sharing
            from webcrawl.crawl.workers import Workers

            name, patience = digest(sorted(self._topics.items())), self.settings.getfloat("WEBCRAWL_QUEUE_PATIENCE")
            self._sharing = Sharing(
                Workers(self.arguments.queue, name, self.arguments.shard, self, patience), self._store, self.run
            )
        super().open(stages, pipelines)

    def begin(self, site: Site) -> Iterable[Task]:
        graph = self._store.planner.graph
        site.scope = self.name
        node = graph.node(without_tokens(site.start.url))
        graph.is_open[node] = False
        if self.arguments.owns(site.start.url):
            self._bookmarks_left += 1
            yield Task(site.id, Kind.DETAIL, replace(site.start, memo={"node": node}), fleeting=True)

    def has_work(self) -> bool:
        self._feed()
        return super().has_work() or bool(self._sharing and not (self._sharing.crew.is_over or self.is_stopping))

    def next_request(self) -> Request | None:
        self._feed()
        return super().next_request()

    def wait(self) -> float | None:
        return min(super().wait() or 1.0, 0.1)

    def follow(self, visit: Visit, task: Task) -> Iterable[Task]:
        from webcrawl.focus.reading import read

        planner, page = self._store.planner, visit.page
        node, final = task.fetch.memo["node"], planner.graph.node(without_tokens(page.url))
        is_known = final in planner.graph.links or node in planner.graph.links
        if task.source and ((final != node and is_known) or not page.text):
            self._store.close(node)
            visit.is_held = visit.on_the_way = bool(page.text)
        else:
            self._store.add(node, reading := read(page, planner.graph.vocabulary))
            if self._sharing:
                self._sharing.tell(node, reading, counts=not is_known)
            if final != node:
                self._store.close(final)
            visit.on_the_way, visit.is_held = is_known, planner.pages <= _HELD
            self._site_of[node] = task.site
            if visit.is_held:
                self._store.hold(node, task.site, page)
            else:
                self._release()
                self._label(visit, node)
        self._settled(task)
        return ()

    def failed(self, task: Task, site: Site, failure: FetchError) -> Iterable[Task]:
        self._settled(task)
        if task.source is None:
            return super().failed(task, site, failure)
        self.frontier.finish(task)
        site.skip(task.fetch.url, failure.reason)
        if failure.cause not in (Cause.TRANSIENT, Cause.THROTTLED):
            self._store.close(task.fetch.memo["node"])
        return ()

    def wind_up(self) -> None:
        planner = self._store.planner
        planner.learn()
        self._release()
        self._leave_crew()
        site, fetched = self.run.first_site, timestamp(self.run.clock())
        for name, summary in planner.learner.summaries():
            item = TopicItem(id=digest("topic", name), url=self._first_of(name), fetched=fetched, topic=name, **summary)
            self.run.emit(site, Found(item, digest(item.pages)))
        self.run.stats["focus/retrains"] = planner.learner.retrains
        self.run.stats["focus/archetypes"] = sum(len(branch.archetypes) for branch in planner.learner.branches.values())

    def _first_of(self, topic: str) -> str:
        planner = self._store.planner
        return next(planner.graph.urls[nodes[0]] for name, nodes in planner.bookmarks.items() if is_under(name, topic))

    def _leave_crew(self) -> None:
        """A worker that was stopped stays busy in the others' eyes, so that they wait for it to come back."""
        if self._sharing and (self._sharing.crew.is_over or self.pages_left <= 0):
            self._sharing.sync("done")
            self.run.failures += (
                f"worker {n} fell silent; its links wait in the queue for it" for n in self._sharing.crew.silent
            )

    def _settled(self, task: Task) -> None:
        self._bookmarks_left -= task.source is None
        self._feeder.settle(task.fetch.memo["node"])

    def _feed(self) -> None:
        """Links are chosen once the bookmarks have been read, or given up."""
        with self.writing():
            if self._sharing and not self.is_stopping:
                self._sharing.sync("idle" if self._is_idle else "busy")
                self.pages_left = (self.arguments.max_pages or 0) - self._sharing.pages
        if self.is_stopping or (self._bookmarks_left and (self.frontier.in_flight or self.frontier.has_work())):
            return
        self._is_idle = False
        if self._sharing and self._feeder.is_idle and not self._sharing.crew.takes_turn():
            return
        planner, nodes = self._store.planner, list[int]()
        if self.is_first_time(self.run.first_site, "hubs"):
            self._bookmarks_left = 0
            nodes = planner.hubs_to_revisit(_HUBS) if self.run.walk > 1 else []
        while found := self._feeder.more(lambda node: self.frontier.is_closed(self._task(node))):
            nodes += found
        if nodes:
            with self.writing(), self.run.transaction():
                self.frontier.add(map(self._task, nodes))
        self._is_idle = not (self.frontier.in_flight or self.frontier.has_work())

    def _task(self, node: int) -> Task:
        graph = self._store.planner.graph
        source = graph.first_source(node)
        site = self._site_of.get(node if source is None else source) or self.run.first_site.id
        fetch = Fetch(graph.urls[node], memo={"node": node})
        return Task(site, Kind.DETAIL, fetch, graph.urls[node if source is None else source], fleeting=True)

    def _release(self) -> None:
        for node, site, page in self._store.release():
            visit = Visit(page, self.run.sites.get(site) or self.run.first_site, Kind.DETAIL, walk=self.run.walk)
            self._label(visit, node)
            self.run.process(visit)

    def _label(self, visit: Visit, node: int) -> None:
        learner = self._store.planner.learner
        visit.topic, confidence = learner.label(node)
        visit.confidence, visit.authority = round(confidence, 3), round(learner.authority(node, visit.topic), 3)
        visit.crawled, visit.is_off_topic = False, visit.topic is None
        visit.is_kind_known = bool(visit.topic and self.arguments.types - {"page", "topic", "site"})
        if visit.is_kind_known:
            visit.kind = self.run.kind_of(visit)

    @staticmethod
    def _public(url: str) -> str:
        return without_tokens(Credentials.split_from(Fetch(url))[0].url)
