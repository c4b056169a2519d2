"""The item processor, which loads ITEM_PIPELINES and tells our stages from the user's own pipelines."""

from typing import Any

from webcrawl.crawl.internals import SelectiveManager
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.run.stage import Stage


class Processor(SelectiveManager):
    """Stages run in order inside a page's transaction. Other pipelines may await, so they get the items after it."""

    @classmethod
    def is_managed(cls, pipeline: Any) -> bool:
        return not (isinstance(pipeline, type) and issubclass(pipeline, Stage))

    async def open_spider_async(self) -> None:
        await super().open_spider_async()
        if self.crawler and isinstance(spider := self.crawler.spider, FrontierSpider):
            ours = (one for one in self.all_pipelines(self.crawler.settings) if not self.is_managed(one))
            stages = [stage(spider.arguments, spider.trackers) for stage in ours]
            spider.session.open(stages, self.process_item_async if self.methods["process_item"] else None)

    async def close_spider_async(self) -> None:
        if self.crawler and isinstance(spider := self.crawler.spider, FrontierSpider):
            await spider.session.finish()  # the last moment at which Scrapy's feeds still take items
        await super().close_spider_async()
