"""The item processor, which loads ITEM_PIPELINES and tells our stages from the user's own pipelines."""

from typing import Any

from scrapy.pipelines import ItemPipelineManager

from webcrawl.crawl.spider import FrontierSpider
from webcrawl.run.stage import Stage


class Processor(ItemPipelineManager):
    """Stages run in order inside a page's transaction. Other pipelines may await, so they get the items after it."""

    def _add_middleware(self, mw: Any) -> None:
        if not isinstance(mw, Stage):
            super()._add_middleware(mw)

    async def open_spider_async(self) -> None:
        await super().open_spider_async()
        if isinstance(spider := self._spider, FrontierSpider):
            stages = [pipeline for pipeline in self.middlewares if isinstance(pipeline, Stage)]
            spider.open(stages, self.process_item_async if self.methods["process_item"] else None)

    async def close_spider_async(self) -> None:
        if isinstance(spider := self._spider, FrontierSpider):
            await spider.finish()  # the last moment at which Scrapy's feeds still take items
        await super().close_spider_async()
