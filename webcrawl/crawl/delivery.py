"""The way of committed items from the outbox, through the user's own pipelines, to the feeds."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from webcrawl.crawl.exporting import OtherFeeds
from webcrawl.errors import InputError, WriteError
from webcrawl.feeds.formats import FeedPlan
from webcrawl.feeds.writer import FeedWriter
from webcrawl.items import from_line, to_line
from webcrawl.state.database import State

logger = logging.getLogger(__name__)

UserPipelines = Callable[[Any], Awaitable[Any]]


class Delivery:
    def __init__(self, crawler: Crawler, state: State, pipelines: UserPipelines | None) -> None:
        assert crawler.spider
        self._crawler = crawler
        self._outbox = state.outbox
        self._pipelines = pipelines
        self._turn = asyncio.Lock()
        exporter = crawler.get_extension(OtherFeeds)
        if exporter is None and crawler.settings.getdict("FEEDS"):
            raise InputError("the feed cannot be written, for the reason given above")
        self.plans = list(exporter.plans(crawler.spider)) if exporter else [FeedPlan()]
        self._writer = FeedWriter(state, self.plans)

    async def deliver(self) -> None:
        """Write what the outbox holds, in order."""
        async with self._turn:
            while batch := self._outbox.after(self._writer.place):
                lines = [(place, line) for place, committed in batch if (line := await self._announce(committed))]
                self._writer.write(lines, upto=batch[-1][0])

    def close(self, *, failed: bool) -> None:
        """To be called once Scrapy's exporter has closed its own feeds. `failed` is whether any write did."""
        failures = ("feedexport/failed_count", "feedexport/conflicts")
        lost = any(name.startswith(failures) for name in self._crawler.stats.get_stats())
        self._writer.close(delivered=not (failed or lost))
        if lost:
            raise WriteError("a feed could not be stored, for the reason given above")

    async def _announce(self, line: bytes) -> bytes | None:
        """Show the item to the pipelines and to Scrapy. The result is its line, unless a pipeline dropped it."""
        item = from_line(line)
        send, spider = self._crawler.signals.send_catch_log_async, self._crawler.spider
        if self._pipelines:
            try:
                item = await self._pipelines(item)
                line = to_line(ItemAdapter(item).asdict())
            except DropItem as drop:
                await send(signals.item_dropped, item=item, response=None, spider=spider, exception=drop)
                return None
            except Exception as error:
                logger.exception("An item pipeline failed")
                raise WriteError(f"an item pipeline failed: {error!r}") from error
        for _, outcome in await send(signals.item_scraped, item=item, response=None, spider=spider):
            if isinstance(outcome, Exception):
                raise WriteError(f"cannot write a feed: {outcome}")
        return line
