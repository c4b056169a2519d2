"""Our stages in someone else's Scrapy project: `ADDONS = {"webcrawl.addon.Stages": 100}`."""

import json
import logging
from collections.abc import AsyncIterator, Iterator
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.http import Response, TextResponse
from scrapy.settings import BaseSettings
from scrapy.utils.defer import deferred_from_coro

from webcrawl.inputs.arguments import FOR_SAVED_PAGES, Arguments
from webcrawl.inputs.saved import Saved
from webcrawl.page import Kind, Page
from webcrawl.run.extraction import Extraction

logger = logging.getLogger(__name__)


class Stages:
    def update_settings(self, settings: BaseSettings) -> None:
        settings["SPIDER_MIDDLEWARES"].set(StagesMiddleware, 950, "addon")


class StagesMiddleware:
    """Adds the items of each response to what its callback gives. WEBCRAWL_ARGUMENTS are the options of `extract`.

    The meta key `webcrawl` of a request says its page's kind, or is false to leave the page out.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._extraction = Extraction(Arguments.read(crawler.settings.getdict("WEBCRAWL_ARGUMENTS"), FOR_SAVED_PAGES))
        self._is_finished = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware._finish, signals.spider_idle)
        crawler.signals.connect(middleware._close, signals.spider_closed)
        return middleware

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        for item in self._items_of(response):
            yield item
        async for output in result:
            yield output

    def _items_of(self, response: Response | None) -> Iterator[dict[str, Any]]:
        kind = response.meta.get("webcrawl", True) if response else False
        if kind and kind not in (True, *Kind):
            logger.error("meta['webcrawl'] is %r; it must be False, or one of %s", kind, ", ".join(Kind))
        elif isinstance(response, TextResponse) and kind:
            page = Page(response.text, response.url, encoding=response.encoding)
            result = self._extraction.add(Saved(page), None if kind is True else Kind(kind))
            for failure in result.failures:
                logger.warning("Not read: %s", failure)
            yield from map(json.loads, result.lines)

    def _finish(self) -> None:
        """Sets and filled entities come when the spider has nothing more to fetch."""
        if self._is_finished:
            return
        self._is_finished, run, lines = True, self._extraction.run, self._extraction.finish()
        for remark in run.failures + run.remarks:
            logger.warning(remark)
        for line in lines:
            deferred_from_coro(self._crawler.engine.scraper.start_itemproc_async(json.loads(line), response=None))
        if lines:
            raise DontCloseSpider

    def _close(self) -> None:
        arguments = self._extraction.run.arguments
        if not self._is_finished and (arguments.sets or arguments.known):
            logger.error("The spider was closed before its end, so no set was expanded and no entity filled")
        self._extraction.close()
