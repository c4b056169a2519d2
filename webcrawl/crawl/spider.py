"""The base of every spider: it fetches what the frontier hands out, and commits each page with its links and items."""

import sys
from abc import abstractmethod
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, ClassVar, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from webcrawl.crawl.bookmarks import Bookmarks
from webcrawl.crawl.delivery import Delivery, Pipelines
from webcrawl.crawl.rendering import NeedsBrowserError, Rendering
from webcrawl.downloading.conditional import Validators
from webcrawl.downloading.credentials import Credentials
from webcrawl.downloading.failures import Cause, FetchError, failure_from, failure_in_reply
from webcrawl.downloading.responses import page_in
from webcrawl.downloading.retries import Retries, status_for
from webcrawl.errors import Exit, InputError, NothingToDoError, WriteError, explain
from webcrawl.feeds.archive import Archive
from webcrawl.fetch import Fetch
from webcrawl.gates import is_bare
from webcrawl.inputs.arguments import FOR_STAGES, Arguments
from webcrawl.items import Status, digest
from webcrawl.jsonlists import json_of
from webcrawl.page import Kind
from webcrawl.run.progress import Progress
from webcrawl.run.run import Clock, Run, clock_from
from webcrawl.run.stage import Stage
from webcrawl.state.frontier import Frontier, Task
from webcrawl.state.sites import Site
from webcrawl.tracking.visit import Visit
from webcrawl.urls import host_of


class FrontierSpider(Spider):
    """A subclass says where each site begins, what to fetch after each page, and what a page's failure means."""

    accepts: ClassVar[frozenset[str]] = frozenset(
        {
            "url",
            "urls",
            "urls_file",
            "curl",
            "max_pages",
            "types",
            "archive",
            "state",
            "since",
            "topics",
            "render",
            "shard",
            *FOR_STAGES,
        }
    )
    reads_documents: ClassVar[bool] = False
    is_steered: ClassVar[bool] = True  # by the bookmarks in `topics`, which are read before it begins

    @abstractmethod
    def begin(self, site: Site) -> Iterable[Task]: ...

    @abstractmethod
    def follow(self, visit: Visit, task: Task) -> Iterable[Task]:
        """What to fetch because of this page. Raise FetchError if it is not the page that was asked for."""

    def failed(self, task: Task, site: Site, failure: FetchError) -> Iterable[Task]:
        """What to fetch instead of a page that cannot be had in this run."""
        if task.fleeting and task.source is None:
            self.frontier.finish(task)
            site.alarm(status_for(failure), failure.reason)
            if failure.cause in (Cause.REFUSED, Cause.TRANSIENT):
                self.setbacks.leave_alone(task.host, site.id, failure)
        else:
            self.setbacks.give_up(task, site, failure)
        return ()

    def is_first_time(self, site: Site, what: str) -> bool:
        """Whether this run has not yet asked for or seen something, so that it does neither twice."""
        mark = digest(site.id, what)
        if mark in self._met:
            return False
        self._met.add(mark)
        self._just_met.append(mark)
        return True

    def forget(self, site: Site, what: str) -> None:
        self._met.discard(digest(site.id, what))

    def wind_up(self) -> None:
        """Write what had to wait for the crawl's end."""

    def wait(self) -> float | None:
        """The seconds after which there may be a request to make, though nothing else has happened."""
        return self.frontier.wait()

    def wants(self, kind: Kind) -> bool:
        """Whether pages of this kind are of any use to the user."""
        return bool(self.arguments.archive) or any(stage.serves(kind) for stage in self.run.stages)

    def rereads(self, task: Task) -> bool:
        """Whether the page must be read again even if the server says that it has not changed."""
        return False

    def retries(self, task: Task) -> bool:
        return True

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **given: Any) -> Self:
        given.pop("_job", None)  # Scrapyd's
        given.setdefault("expansion", crawler.settings["WEBCRAWL_EXPANSION"] or "voting")
        return super().from_crawler(
            crawler, Arguments.read(given, cls.accepts), clock_from(crawler.settings["WEBCRAWL_NOW"])
        )

    def __init__(self, arguments: Arguments, clock: Clock) -> None:
        super().__init__()
        self.arguments = arguments
        self.starts = [Fetch(url) for url in arguments.start_urls] + (
            [arguments.curl.request] if arguments.curl else []
        )
        if not self.starts:
            raise InputError("say where to start: -a url=URL, or urls, urls_file or curl")
        self.starts = [start for start in self.starts if arguments.queue or arguments.owns(start.url)]
        self.run = Run(arguments, clock)
        self.exit, self.outcome = Exit.ATTENTION, "webcrawl: the crawl did not end"
        self.credentials: dict[int, list[Credentials]] = {}
        self._met: set[str] = set()
        self._just_met: list[str] = []  # on the page in hand, which may yet fail
        self._delivery: Delivery | None = None
        self._write_error: WriteError | None = None
        self.pages_left = arguments.max_pages or sys.maxsize

    def open(self, stages: list[Stage], pipelines: Pipelines | None) -> None:
        run, db = self.run, self.run.state.db
        run.stages = stages
        self._rendering = Rendering(self.arguments.render, self.settings)
        delivery = Delivery(self.crawler, run, pipelines)  # first, for it may refuse the run
        if not self.starts:
            delivery.close(failed=False)  # its feed is there, and empty
            raise NothingToDoError(f"none of the start URLs falls to shard {self.arguments.shard}")
        self.frontier = Frontier(db, self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        self._validators = Validators(db) if self.arguments.state else None
        with run.transaction():
            run.begin()
            self._archive = Archive(self.arguments.archive, db) if self.arguments.archive else None
            for typed in self.starts:
                start, credentials = Credentials.split_from(typed)
                site = run.site(start, self.name, typed.url)
                self.credentials[site.id] = [credentials]
            for site in run.sites.values():
                if run.asks_more(site):
                    self.frontier.redo(site.id)
                site.save(db)
            self.frontier.resume(run.sites, run.now)
            self.setbacks = Retries(run, self.frontier, self.settings)
            self._bookmarks = Bookmarks(run, self.frontier, self.arguments.topics if self.is_steered else None)
            self._begin()
        self._delivery = delivery
        on_stdout = any(plan.uri == "stdout:" for plan in self._delivery.plans)
        self._progress = Progress(self.arguments.max_pages, items_on_stdout=on_stdout)
        self.crawler.signals.connect(self._close, signals.engine_stopped)

    def _begin(self) -> None:
        if self._bookmarks.are_just_read():
            for site in self.run.sites.values():
                self.frontier.add(self.begin(site))

    async def start(self) -> AsyncIterator[Any]:
        await self._deliver()
        return
        yield

    @property
    def is_stopping(self) -> bool:
        return self.pages_left <= 0 or bool(self._write_error)

    def has_work(self) -> bool:
        if self._bookmarks.are_awaited:
            with self.writing(), self.run.transaction():
                self._begin()
        return not self.is_stopping and self.frontier.has_work()

    def next_request(self) -> Request | None:
        task = None
        if self.frontier.in_flight < self.pages_left and not self._write_error:
            with self.writing(), self.run.transaction():
                self._begin()
                task = self.frontier.take()
        if task is None:
            return None
        fetch = task.fetch
        meta = {"task": task, "site": task.site, "source": task.source, "credentials": self.credentials[task.site]}
        if self._rendering.is_wanted(site := self.run.sites[task.site], task):
            meta |= {"next": site.choices.next, "render": self._rendering.browser, "dont_redirect": True}
        headers = fetch.headers | _referer(task) | (self._validators.headers(task) if self._validators else {})
        return Request(fetch.url, self._received, fetch.method, headers, fetch.body, meta=meta, errback=self._lost)

    async def finish(self) -> None:
        """Write a `site` item for each start URL."""
        if self._delivery is None or self._write_error:
            return
        with self.writing(), self.run.transaction(*self.run.sites.values()):
            self.wind_up()
            self.run.finish(self.run.first_site)
            for site in self.run.sites.values():
                if site.pages or site.alarms or self.arguments.owns(site.start.url):
                    self._judge(site)
                    self.run.close_site(site)
        for name, count in self.run.stats.items():
            self.crawler.stats.set_value(name, count)
        await self._deliver()

    async def _received(self, response: Response) -> None:
        task: Task = response.meta["task"]
        if response.status == HTTPStatus.NOT_MODIFIED and self._validators:
            self.run.stats["pages/unchanged"] += 1
            kept = self._validators.kept(task, response)
            await self._settle(task, self._unchanged(task) if kept is None else self._read(kept, task))
        else:
            await self._settle(task, failure_in_reply(response) or self._read(response, task))

    def _unchanged(self, task: Task) -> FetchError | None:
        if task.fleeting:
            return FetchError(Cause.TRANSIENT, "HTTP 304 Not Modified, which was not asked for")
        with self.writing(), self.run.transaction():
            self.frontier.finish(task, self.run.now)
        return None

    async def _lost(self, failure: Failure) -> None:
        assert failure.value
        await self._settle(failure.request.meta["task"], failure_from(failure.value))  # type: ignore[attr-defined]

    def _read(self, response: Response, task: Task) -> FetchError | None:
        site, self._just_met = self.run.sites[task.site], []
        try:
            page = page_in(response, task.fetch, self.run.clock(), documents=self.reads_documents)
            visit = Visit(page, site, task.kind, task.parent, self.run.walk, task.fetch.key)
            visit.may_render = (
                bool(self._rendering.browser) and not response.meta.get("render") and json_of(visit.page) is None
            )
            if visit.may_render and task.kind in (Kind.DETAIL, Kind.ARTICLE) and is_bare(visit.page):
                raise NeedsBrowserError
            with self.writing(), self.run.transaction(site):
                if self._validators:
                    self._validators.note(task, response, keep_body=self.rereads(task))
                if not self._bookmarks.take_in(visit, task):
                    self.frontier.add(self.follow(visit, task))
                if not visit.is_held:
                    self.run.process(visit)
                self.frontier.finish(task, self.run.now)
                if self._archive:
                    self._archive.add(visit, response.body)
        except NeedsBrowserError:
            self._met.difference_update(self._just_met)
            with self.writing(), self.run.transaction(site):
                self._rendering.remember(site, task)
            task.attempts = 0
            self.frontier.retry(task, 0)
            return None
        except Exception as error:  # noqa: BLE001  # one bad page never ends a crawl
            self._met.difference_update(self._just_met)
            return error if isinstance(error, FetchError) else FetchError(Cause.UNREADABLE, explain(error))
        self.pages_left -= not visit.on_the_way
        self._progress.page_done(self.run.written)
        return None

    async def _settle(self, task: Task, failure: FetchError | None) -> None:
        self.frontier.release(task)
        if failure is None:
            self.setbacks.succeeded(task)
        else:
            site = self.run.sites[task.site]
            with self.writing(), self.run.transaction(site):
                if self.retries(task) and self.setbacks.retry(task, failure):
                    self.run.stats["retry/count"] += 1
                else:
                    self.run.stats[f"failed/{failure.cause.name.lower()}"] += 1
                    if not self._bookmarks.give_up(task, site, failure):
                        self.frontier.add(self.failed(task, site, failure))
        await self._deliver()

    async def _deliver(self) -> None:
        if self._delivery and not self._write_error:
            with self.writing():
                await self._delivery.deliver()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """After a failed write nothing more is asked for, so the crawl runs dry."""
        try:
            yield
        except WriteError as error:
            self._write_error = self._write_error or error

    @contextmanager
    def planning(self) -> Iterator[None]:
        """A fault in choosing the next request ends the crawl. Scrapy would ask again for ever."""
        try:
            yield
        except Exception as error:  # noqa: BLE001
            self.pages_left, reason = 0, explain(error)
            for site in self.run.sites.values():
                site.alarm(Status.INCOMPLETE, reason)

    def _judge(self, site: Site) -> None:
        self.setbacks.report_left_alone(site)
        if not self.frontier.unreached(site.id):
            return
        if self.pages_left <= 0:
            site.notes.append(f"stopped at max_pages={self.arguments.max_pages}")
        else:
            site.alarm(Status.INCOMPLETE, "the crawl was stopped before its end")

    def _close(self) -> None:
        assert self._delivery
        self._progress.close()
        with self.writing():
            self._delivery.close(failed=bool(self._write_error))
        if self._archive:
            with self.writing(), self.run.transaction():
                self._archive.close()
        self.run.state.close()
        self.exit = Exit.NOT_WRITTEN if self._write_error else self.run.exit
        self.outcome = f"webcrawl: {self._write_error}" if self._write_error else self.run.summary()
        if self._write_error or self.settings.getbool("LOG_ENABLED"):
            print(self.outcome, file=sys.stderr)


def _referer(task: Task) -> dict[str, str]:
    """Some sites serve a detail page only to a visitor who comes from their list. Other hosts are told nothing."""
    return {"Referer": task.source} if task.source and host_of(task.source) == task.host else {}
