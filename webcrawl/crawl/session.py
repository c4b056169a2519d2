"""One crawl from its opening to its close: the frontier's tasks become requests, and the sites' items end it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from webcrawl.crawl.bookmarks import Bookmarks
from webcrawl.crawl.delivery import Delivery, UserPipelines
from webcrawl.crawl.receiver import Budget, Receiver
from webcrawl.downloading.credentials import Credentials
from webcrawl.downloading.failures import failure_from
from webcrawl.downloading.secrets import keep_out_of_log, secrets_of, split_starts
from webcrawl.downloading.tls import SiteTls
from webcrawl.errors import Exit, InputError, NothingToDoError, WriteError, explain
from webcrawl.fetch import Fetch
from webcrawl.inputs.arguments import Arguments
from webcrawl.inputs.secrets import Secrets
from webcrawl.items import Status, timestamp
from webcrawl.run.pipeline import Pipeline
from webcrawl.run.progress import Progress
from webcrawl.run.run import Run
from webcrawl.run.stage import Stage
from webcrawl.state.frontier import Task
from webcrawl.tracking.site import Site
from webcrawl.tracking.yields import report_yield

if TYPE_CHECKING:
    from webcrawl.crawl.spider import FrontierSpider

__all__ = ["Budget", "Session", "starts_in"]


def starts_in(arguments: Arguments) -> list[Fetch]:
    """This worker's start requests, as the user gave them."""
    starts = [Fetch(url) for url in arguments.start_urls] + [curl.request for curl in arguments.curls]
    if not starts:
        raise InputError("say where to start: -a url=URL, or urls, urls_file or curl")
    return [start for start in starts if arguments.queue or arguments.owns(start.url)]


class Session:
    def __init__(self, crawler: Crawler, spider: "FrontierSpider", run: Run, starts: list[Fetch]) -> None:
        self._crawler, self._spider, self._run, self._starts = crawler, spider, run, starts
        self._arguments, self._sites = spider.arguments, run.trackers.sites
        self._frontier = run.state.frontier(crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        self._budget = Budget(self._arguments.max_pages or sys.maxsize)
        self._credentials: dict[int, list[Credentials]] = {}
        self._tls: dict[int, SiteTls] = {}
        self._delivery: Delivery | None = None
        self._write_error: WriteError | None = None
        self.exit, self.outcome = Exit.ATTENTION, "webcrawl: the crawl did not end"

    def open(self, stages: list[Stage], user_pipelines: UserPipelines | None) -> None:
        run, spider, arguments = self._run, self._spider, self._arguments
        self._pipeline = pipeline = Pipeline(stages, arguments.types, run.state.outbox, run.summary)
        spider.frontier, spider.budget = self._frontier, self._budget
        spider.wants = lambda kind: bool(arguments.archive) or pipeline.serves(kind)
        self._bookmarks = Bookmarks(self._frontier, run.trackers.topics)
        self._receiver = Receiver(self._crawler, spider, run, pipeline, self._bookmarks)
        spider.prepare()
        delivery = Delivery(self._crawler, run.state, user_pipelines)  # before any write, for it may refuse the run
        if not self._starts:
            delivery.close(failed=False)  # its feed is there, and empty
            raise NothingToDoError(f"none of the start URLs falls to shard {arguments.shard}")
        with run.transaction():
            self._sites.begin_run(run.now)
            self._open_sites()
            self._receiver.open()
            self._bookmarks.ask_for(arguments.topics if spider.is_steered else None, self._sites.first)
            self._begin()
        if self._sites.were_scrubbed:
            run.state.compact()
        self._delivery = delivery
        on_stdout = any(plan.uri == "stdout:" for plan in delivery.plans)
        self._progress = Progress(arguments.max_pages, items_on_stdout=on_stdout)
        self._crawler.signals.connect(self._close, signals.engine_stopped)

    def has_work(self) -> bool:
        self._top_up()
        return not self._is_stopping and (self._frontier.has_work() or self._spider.expects_more)

    def next_request(self) -> Request | None:
        self._top_up()
        task = None
        if self._frontier.in_flight < self._budget.left and not self._write_error:
            with self._writing(), self._run.transaction():
                task = self._frontier.take()
        return self._request(task) if task else None

    def wait(self) -> float | None:
        """The seconds after which there may be a request to make, though nothing else has happened."""
        return min(filter(None, (self._frontier.wait(), self._spider.poll_seconds)), default=None)

    async def deliver(self) -> None:
        if self._delivery and not self._write_error:
            with self._writing():
                await self._delivery.deliver()

    async def finish(self) -> None:
        """Write the items that had to wait for the end, and a `site` item for each start URL."""
        if self._delivery is None or self._write_error:
            return
        with self._writing(), self._run.transaction(*self._sites):
            self._spider.conclude()
            self._pipeline.finish(self._sites.first, timestamp(self._run.clock()))
            for site in self._sites:
                if site.pages or site.alarms or self._arguments.owns(site.start.url):
                    self._close_site(site)
        for name, count in self._run.summary.stats.items():
            self._crawler.stats.set_value(name, count)
        await self.deliver()

    @contextmanager
    def planning(self) -> Iterator[None]:
        """A fault in choosing the next request ends the crawl. Scrapy would ask again for ever."""
        try:
            yield
        except Exception as error:  # noqa: BLE001
            self._budget.left, reason = 0, explain(error)
            for site in self._sites:
                site.alarm(Status.INCOMPLETE, reason)

    @property
    def _is_stopping(self) -> bool:
        return self._budget.is_spent or bool(self._write_error)

    def _open_sites(self) -> None:
        starts = split_starts(self._starts, self._arguments)
        sites = self._sites.open_all([start for start, _ in starts], self._spider.name)
        self._credentials = {site.id: credentials for site, (_, credentials) in zip(sites, starts, strict=True)}
        self._tls = {site.id: SiteTls(site.id, site.choices.tls) for site in sites if site.choices.tls}
        keep_out_of_log(sum((start.secrets for start, _ in starts if start.secrets), Secrets()))
        for site in self._sites:
            if self._sites.asks_more(site):
                self._frontier.redo(site.id)
            self._sites.save(site)
        self._frontier.resume(self._credentials.keys(), self._run.now)

    def _begin(self) -> None:
        if self._bookmarks.are_just_read():
            for site in self._sites:
                self._frontier.add(self._spider.begin(site))

    def _top_up(self) -> None:
        """Queue the tasks that come from no page."""
        with self._writing():
            if self._bookmarks.are_awaited:
                with self._run.transaction():
                    self._begin()
            if not self._is_stopping and (tasks := self._spider.more()):
                with self._run.transaction():
                    self._frontier.add(tasks)

    def _request(self, task: Task) -> Request:
        meta = {"task": task, "site": task.site, "source": task.source, "credentials": self._credentials[task.site]}
        meta["tls"] = self._tls.get(task.site)
        headers, meta = self._receiver.conditions(task), meta | self._receiver.rendering_meta(task)
        fetch = task.fetch
        return Request(fetch.url, self._received, fetch.method, headers, fetch.body, meta=meta, errback=self._lost)

    async def _received(self, response: Response) -> None:
        with self._writing():
            if await self._receiver.receive(response.meta["task"], response):
                self._progress.page_done(self._run.summary.written)
        await self.deliver()

    async def _lost(self, failure: Failure) -> None:
        assert failure.value
        request, error = failure.request, failure_from(failure.value)  # type: ignore[attr-defined]
        error.reason = secrets_of(request).mask(error.reason)
        with self._writing():
            self._receiver.fail(request.meta["task"], error)
        await self.deliver()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """After a failed write nothing more is asked for, so the crawl runs dry."""
        try:
            yield
        except WriteError as error:
            self._write_error = self._write_error or error

    def _close_site(self, site: Site) -> None:
        self._receiver.retries.report_left_alone(site)
        if self._frontier.unreached(site.id) and self._budget.is_spent:
            site.notes.append(f"stopped at max_pages={self._arguments.max_pages}")
        elif self._frontier.unreached(site.id):
            site.alarm(Status.INCOMPLETE, "the crawl was stopped before its end")
        fills = "filled" in self._arguments.types
        report_yield(site, fills=fills and not self._frontier.unreached(site.id))
        item = self._sites.close(site, timestamp(self._run.clock()))
        item.coverage = self._run.trackers.entities.coverage(site) if fills else None
        self._run.state.outbox.put(item)  # whatever `types` says
        self._run.summary.sites.append(item)

    def _close(self) -> None:
        assert self._delivery
        self._progress.close()
        with self._writing():
            self._delivery.close(failed=bool(self._write_error))
        with self._writing():
            self._receiver.close()
        self._run.state.close()
        self.exit = Exit.NOT_WRITTEN if self._write_error else self._run.summary.exit
        self.outcome = f"webcrawl: {self._write_error}" if self._write_error else str(self._run.summary)
        if self._write_error or self._crawler.settings.getbool("LOG_ENABLED"):
            print(self.outcome, file=sys.stderr)
