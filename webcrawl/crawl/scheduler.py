"""Scrapy's view of the frontier. A request is built only when its host is ready to take it."""

import asyncio
from collections import deque
from typing import Self

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler, Scheduler
from scrapy.crawler import Crawler

from webcrawl.crawl.internals import waker_of
from webcrawl.crawl.session import Session
from webcrawl.crawl.spider import FrontierSpider


class FrontierScheduler(BaseScheduler):
    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler, session: Session) -> None:
        self._crawler = crawler
        self._session = session
        self._redirects: deque[Request] = deque()  # their tasks are still in flight
        self._alarm: asyncio.TimerHandle | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self | Scheduler:  # type: ignore[override]
        if isinstance(crawler.spider, FrontierSpider):
            return cls(crawler, crawler.spider.session)
        return Scheduler.from_crawler(crawler)  # `scrapy shell`, `scrapy fetch`, or a spider of the user's

    def has_pending_requests(self) -> bool:
        with self._session.planning():
            return bool(self._redirects) or self._session.has_work()
        return False

    def enqueue_request(self, request: Request) -> bool:
        request.meta.pop("skip_dupefilter_once", None)
        self._redirects.append(request)
        return True

    def next_request(self) -> Request | None:
        if self._redirects:
            return self._redirects.popleft()
        request = None
        with self._session.planning():
            request = self._session.next_request()
        if request is None:
            self._wake_in(self._session.wait())
        return request

    def close(self, reason: str) -> None:
        self._wake_in(None)

    def _wake_in(self, seconds: float | None) -> None:
        """Left alone, the engine would ask again only every five seconds."""
        if self._alarm:
            self._alarm.cancel()
        if seconds is not None and (wake := waker_of(self._crawler)):
            self._alarm = asyncio.get_event_loop().call_later(seconds, wake)
