"""Our stages in someone else's Scrapy project: `ADDONS = {"webcrawl.addon.Stages": 100}`."""

import json
import logging
import time
from collections.abc import AsyncIterator
from contextlib import closing
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http import Response, TextResponse
from scrapy.pipelines import ItemPipelineManager
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object
from twisted.python.failure import Failure

from webcrawl.downloading.style_sheets import StyleSheets
from webcrawl.inputs.arguments import FOR_SAVED_PAGES, Arguments
from webcrawl.inputs.saved import Saved
from webcrawl.page import Kind, Page
from webcrawl.run.extraction import Extraction

logger = logging.getLogger(__name__)

_FINISHING = object()  # a signal, whose receiver answers with the items that had to wait for the last page


class Stages:
    def update_settings(self, settings: BaseSettings) -> None:
        settings["SPIDER_MIDDLEWARES"].set(StagesMiddleware, 950, "addon")
        processor = type("ItemProcessor", (_Finishing, load_object(settings["ITEM_PROCESSOR"])), {})
        settings.set("ITEM_PROCESSOR", processor, settings.getpriority("ITEM_PROCESSOR") or "addon")


class _Finishing(ItemPipelineManager):
    """Added to the project's item processor, whose close is the last moment at which pipelines and feeds take items."""

    async def close_spider_async(self) -> None:
        assert self.crawler
        for _, items in self.crawler.signals.send_catch_log(_FINISHING):
            for item in items if isinstance(items, list) else ():
                await self._hand_on(self.crawler, item)
        await super().close_spider_async()

    async def _hand_on(self, crawler: Crawler, item: Any) -> None:
        send, about = crawler.signals.send_catch_log_async, {"response": None, "spider": crawler.spider}
        try:
            item = await self.process_item_async(item)
        except DropItem as drop:
            await send(signals.item_dropped, item=item, exception=drop, **about)
        except Exception:
            logger.exception("Error processing %s", item)
            await send(signals.item_error, item=item, failure=Failure(), **about)  # type: ignore[no-untyped-call]
        else:
            await send(signals.item_scraped, item=item, **about)


class StagesMiddleware:
    """Adds the items of each response to what its callback gives. WEBCRAWL_ARGUMENTS are the options of `extract`.

    The meta key `webcrawl` of a request says its page's kind, or is false to leave the page out.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._extraction = Extraction(Arguments.read(crawler.settings.getdict("WEBCRAWL_ARGUMENTS"), FOR_SAVED_PAGES))
        self._style_sheets = StyleSheets(crawler, self._extraction.state, time.time())

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware._finish, _FINISHING)
        return middleware

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for item in self._items_of(response):
            yield item
        async for output in result:
            yield output

    async def _items_of(self, response: Response | None) -> AsyncIterator[dict[str, Any]]:
        kind = response.meta.get("webcrawl", True) if response else False
        if kind and kind not in (True, *Kind):
            logger.error("meta['webcrawl'] is %r; it must be False, or one of %s", kind, ", ".join(Kind))
        elif isinstance(response, TextResponse) and kind:
            page = Page(response.text, response.url, encoding=response.encoding)
            await self._style_sheets.attach(page, response.meta)
            result = self._extraction.add(Saved(page), None if kind is True else Kind(kind))
            for failure in result.failures:
                logger.warning("Not read: %s", failure)
            for line in result.lines:
                yield json.loads(line)

    def _finish(self) -> list[dict[str, Any]]:
        """Sets and filled entities come when the spider closes, for whatever reason."""
        with closing(self._extraction) as extraction:
            lines = extraction.finish()
        for remark in extraction.summary.failures + extraction.summary.remarks:
            logger.warning(remark)
        return list(map(json.loads, lines))
