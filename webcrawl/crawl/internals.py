"""The private names of Scrapy's that a crawl uses. A release is checked against this and downloading/internals.py."""

import argparse
from collections.abc import Callable
from typing import Any

from scrapy import Spider
from scrapy.commands import crawl
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter
from scrapy.pipelines import ItemPipelineManager
from scrapy.settings import Settings
from scrapy.utils.misc import load_object


class SelectiveManager(ItemPipelineManager):
    """It builds and calls only some of ITEM_PIPELINES."""

    @classmethod
    def is_managed(cls, pipeline: Any) -> bool:
        return True

    @classmethod
    def all_pipelines(cls, settings: Settings) -> list[Any]:
        """Their classes, in order."""
        return list(map(load_object, super()._get_mwlist_from_settings(settings)))

    @classmethod
    def _get_mwlist_from_settings(cls, settings: Settings) -> list[Any]:
        return list(filter(cls.is_managed, cls.all_pipelines(settings)))


class CrawlCommand(crawl.Command):
    """`scrapy crawl`, with a place to step in once its options are read."""

    def crawl(self, name: str, opts: argparse.Namespace) -> None:
        super()._run_crawler(name, opts)

    def _run_crawler(self, spidercls: type[Spider] | str, opts: argparse.Namespace) -> None:
        self.crawl(str(spidercls), opts)


def uri_parameters(exporter: FeedExporter, spider: Spider, options: dict[str, Any]) -> dict[str, Any]:
    """What %(time)s and its like stand for in a feed's name."""
    return exporter._get_uri_params(spider, options["uri_params"])


def waker_of(crawler: Crawler) -> Callable[[], None] | None:
    """A function that makes the engine ask its scheduler for requests, while it is running."""
    slot = crawler.engine._slot
    return slot.nextcall.schedule if slot else None
