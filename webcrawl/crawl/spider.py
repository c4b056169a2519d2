"""The base of every spider: it fetches what the frontier hands out, and commits each page with its links and items."""

import sys
from abc import abstractmethod
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ClassVar, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from webcrawl.crawl.delivery import Delivery, Pipelines
from webcrawl.crawl.hosts import Credentials
from webcrawl.crawl.setbacks import Setbacks
from webcrawl.crawl.trouble import Cause, Trouble, trouble_from, trouble_with_reply
from webcrawl.errors import Exit, InputError, WriteError, explain
from webcrawl.fetch import Fetch
from webcrawl.items import Status
from webcrawl.page import Page
from webcrawl.run.archive import Archive
from webcrawl.run.arguments import Arguments
from webcrawl.run.frontier import Frontier, Task
from webcrawl.run.progress import Progress
from webcrawl.run.run import Run
from webcrawl.run.sites import Site
from webcrawl.run.stage import Stage
from webcrawl.run.visit import Visit
from webcrawl.urls import host_of


class FrontierSpider(Spider):
    """A subclass says where each site begins, what to fetch after each page, and what a page's failure means."""

    accepts: ClassVar[frozenset[str]] = frozenset({"url", "urls", "urls_file", "curl", "max_pages", "types", "archive"})

    @abstractmethod
    def begin(self, site: Site) -> Iterable[Task]: ...

    @abstractmethod
    def follow(self, visit: Visit, task: Task) -> Iterable[Task]:
        """What to fetch because of this page. Raise Trouble if it is not the page that was asked for."""

    def failed(self, task: Task, site: Site, trouble: Trouble) -> Iterable[Task]:
        """What to fetch instead of a page that cannot be had in this run."""
        self.setbacks.give_up(task, site, trouble)
        return ()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **given: Any) -> Self:
        given.pop("_job", None)  # Scrapyd's
        return super().from_crawler(crawler, Arguments.read(given, cls.accepts))

    def __init__(self, arguments: Arguments) -> None:
        super().__init__()
        self.arguments = arguments
        self._starts = [Fetch(url) for url in arguments.start_urls] + (
            [arguments.curl.request] if arguments.curl else []
        )
        if not self._starts:
            raise InputError("say where to start: -a url=URL, or urls, urls_file or curl")
        self.run = Run(arguments)
        self.exit = Exit.ATTENTION
        self.credentials: dict[int, list[Credentials]] = {}
        self._delivery: Delivery | None = None
        self._write_error: WriteError | None = None
        self._pages_left = arguments.max_pages or sys.maxsize

    def open(self, stages: list[Stage], pipelines: Pipelines | None) -> None:
        self.run.stages = stages
        self.frontier = Frontier(self.run.state.db, self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        self.setbacks = Setbacks(self.frontier, self.settings)
        self._archive = Archive(self.arguments.archive) if self.arguments.archive else None
        with self.run.transaction():
            for given in self._starts:
                start, credentials = Credentials.split_from(given)
                site = self.run.site(start)
                self.credentials[site.id] = [credentials]
                self.frontier.add(self.begin(site))
        self._delivery = Delivery(self.crawler, self.run, pipelines)
        on_stdout = any(plan.uri == "stdout:" for plan in self._delivery.plans)
        self._progress = Progress(self.arguments.max_pages, items_on_stdout=on_stdout)
        self.crawler.signals.connect(self._close, signals.engine_stopped)

    async def start(self) -> AsyncIterator[Any]:
        await self._deliver()
        return
        yield

    def has_work(self) -> bool:
        return self._pages_left > 0 and not self._write_error and self.frontier.has_work()

    def next_request(self) -> Request | None:
        task = None
        if self.frontier.in_flight < self._pages_left and not self._write_error:
            with self._writing(), self.run.transaction():
                task = self.frontier.take()
        if task is None:
            return None
        fetch = task.fetch
        meta = {"task": task, "site": task.site, "source": task.source, "credentials": self.credentials[task.site]}
        headers = fetch.headers | _referer(task)
        return Request(fetch.url, self._received, fetch.method, headers, fetch.body, meta=meta, errback=self._lost)

    async def finish(self) -> None:
        """Write a `site` item for each start URL."""
        if self._delivery is None:
            return
        with self._writing(), self.run.transaction():
            for site in self.run.sites.values():
                self._judge(site)
                self.run.close_site(site)
        for name, count in self.run.stats.items():
            self.crawler.stats.set_value(name, count)
        await self._deliver()

    async def _received(self, response: Response) -> None:
        task: Task = response.meta["task"]
        await self._settle(task, trouble_with_reply(response) or self._read(response, task))

    async def _lost(self, failure: Failure) -> None:
        assert failure.value
        await self._settle(failure.request.meta["task"], trouble_from(failure.value))  # type: ignore[attr-defined]

    def _read(self, response: Response, task: Task) -> Trouble | None:
        site = self.run.sites[task.site]
        try:
            with self._writing(), self.run.transaction():
                visit = Visit(self._page(response, task), site, task.kind, task.parent, self.run.walk, task.fetch.key)
                self.frontier.add(self.follow(visit, task))
                self.run.process(visit)
                self.frontier.finish(task)
                if self._archive:
                    self._archive.add(visit, response.body)
        except Trouble as trouble:
            return trouble
        except Exception as error:  # noqa: BLE001  # one bad page never ends a crawl
            return Trouble(Cause.UNREADABLE, explain(error))
        self._pages_left -= 1
        self._progress.page_done(self.run.written)
        return None

    def _page(self, response: Response, task: Task) -> Page:
        fetch, sent = task.fetch, response.request
        assert sent
        if sent.meta.get("redirect_urls"):
            fetch = replace(fetch, url=sent.url, method=sent.method, body=fetch.body if sent.body else "")
        content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
        return Page.decode(response.body, fetch.url, content_type, fetched=self.run.clock(), request=fetch)

    async def _settle(self, task: Task, trouble: Trouble | None) -> None:
        self.frontier.release(task)
        if trouble is None:
            self.setbacks.succeeded(task)
        elif self.setbacks.retry(task, trouble):
            self.run.stats["retry/count"] += 1
        else:
            self.run.stats[f"failed/{trouble.cause.name.lower()}"] += 1
            with self._writing(), self.run.transaction():
                self.frontier.add(self.failed(task, self.run.sites[task.site], trouble))
        await self._deliver()

    async def _deliver(self) -> None:
        if self._delivery and not self._write_error:
            with self._writing():
                await self._delivery.deliver()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """After a failed write nothing more is asked for, so the crawl runs dry."""
        try:
            yield
        except WriteError as error:
            self._write_error = self._write_error or error

    def _judge(self, site: Site) -> None:
        self.setbacks.report_left_alone(site)
        if not self.frontier.unreached(site.id):
            return
        if self._pages_left <= 0:
            site.notes.append(f"stopped at max_pages={self.arguments.max_pages}")
        else:
            site.alarm(Status.INCOMPLETE, "the crawl was stopped before its end")

    def _close(self) -> None:
        assert self._delivery
        self._progress.close()
        with self._writing():
            self._delivery.close()
        if self._archive:
            self._archive.close()
        self.run.state.close()
        self.exit = Exit.NOT_WRITTEN if self._write_error else self.run.exit
        if self._write_error:
            print(f"webcrawl: {self._write_error}", file=sys.stderr)
        elif self.settings.getbool("LOG_ENABLED"):
            print(self.run.summary(), file=sys.stderr)


def _referer(task: Task) -> dict[str, str]:
    """Some sites serve a detail page only to a visitor who comes from their list. Other hosts are told nothing."""
    return {"Referer": task.source} if task.source and host_of(task.source) == task.host else {}
