"""The item processor, which loads ITEM_PIPELINES and tells our stages from the user's own pipelines."""

from typing import Any, Self

from scrapy.crawler import Crawler

from webcrawl.crawl.internals import SelectiveManager
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.run.stage import Stage


class Processor(SelectiveManager):
    """Stages run in order inside a page's transaction. Other pipelines may await, so they get the items after it."""

    @classmethod
    def is_managed(cls, pipeline: Any) -> bool:
        return not (isinstance(pipeline, type) and issubclass(pipeline, Stage))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """The session opens here and not with the spider, where a refusal would end in Scrapy's tracebacks."""
        processor = super().from_crawler(crawler)
        if isinstance(spider := crawler.spider, FrontierSpider):
            ours = (one for one in cls.all_pipelines(crawler.settings) if not cls.is_managed(one))
            stages = [stage(spider.arguments, spider.trackers) for stage in ours]
            spider.session.open(stages, processor.process_item_async if processor.methods["process_item"] else None)
        return processor

    async def close_spider_async(self) -> None:
        if self.crawler and isinstance(spider := self.crawler.spider, FrontierSpider):
            await spider.session.finish()  # the last moment at which Scrapy's feeds still take items
        await super().close_spider_async()
