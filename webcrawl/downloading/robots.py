"""robots.txt as RFC 9309 has it, and its Crawl-delay."""

import asyncio
import time
from collections import defaultdict
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http.request import NO_CALLBACK

from webcrawl.downloading.failures import Cause, FetchError, failure_from, failure_in_reply
from webcrawl.downloading.tls import SiteTls
from webcrawl.urls import host_of

MAX_RULES_BYTES = 512 * 1024  # the least that the RFC asks a crawler to read


class RobotsMiddleware:
    """A missing file allows everything. While the file cannot be reached, neither can the host's pages."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._agent: str = crawler.settings["ROBOTSTXT_USER_AGENT"]
        self._max_wait = crawler.settings.getfloat("WEBCRAWL_MAX_WAIT")
        self._rules: dict[str, Protego] = {}
        self._asking: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._next_turn: dict[str, float] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        origin = f"{request.url.partition(':')[0]}://{host_of(request.url)}"
        async with self._asking[origin]:
            if origin not in self._rules:
                self._rules[origin] = await self._fetch_rules(origin, request.meta.get("tls"))
        rules = self._rules[origin]
        if not rules.can_fetch(request.url, self._agent):
            raise FetchError(Cause.FORBIDDEN, "robots.txt forbids it")
        if delay := rules.crawl_delay(self._agent):
            await self._take_turn(origin, delay)

    async def _fetch_rules(self, origin: str, tls: SiteTls | None) -> Protego:
        request = Request(f"{origin}/robots.txt", meta={"dont_obey_robotstxt": True, "tls": tls}, callback=NO_CALLBACK)
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            if (lost := failure_from(error)).cause in (Cause.GONE, Cause.FORBIDDEN):  # it redirects to nowhere
                return Protego.parse("")
            raise lost from error
        failure = failure_in_reply(response)
        if failure and failure.cause in (Cause.TRANSIENT, Cause.THROTTLED):
            raise FetchError(failure.cause, f"{failure.reason} for robots.txt", failure.wait)
        return Protego.parse("" if failure else response.body[:MAX_RULES_BYTES].decode("utf-8-sig", "replace"))

    async def _take_turn(self, origin: str, delay: float) -> None:
        now = time.monotonic()
        turn = max(now, self._next_turn.get(origin, now))
        if turn > now and delay > self._max_wait:
            raise FetchError(Cause.THROTTLED, f"robots.txt asks for {delay:g} seconds between pages", delay)
        self._next_turn[origin] = turn + delay
        await asyncio.sleep(turn - now)
