"""Stock Scrapy spiders, as a user would write them today. They run in the peers' environment."""

from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from io import StringIO
from typing import Any

from scrapy import Spider
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class Stock(CrawlSpider):
    name = "stock"
    rules = (Rule(LinkExtractor(), callback="parse_page", follow=True),)

    def __init__(self, url: str) -> None:
        super().__init__(start_urls=[url])

    def parse_page(self, response: Any) -> dict[str, Any]:
        return {"url": response.url, "title": response.css("title::text").get()}


class StockLists(Spider):
    name = "stock-lists"

    def __init__(self, url: str) -> None:
        super().__init__(start_urls=[url])
        self._extractor, self._pandas = import_module("gerapy_auto_extractor"), import_module("pandas")

    def parse(self, response: Any) -> Iterator[Any]:
        for row in self._extractor.extract_list(response.text, base_url=response.url) or ():
            yield row
            yield response.follow(row["url"], self.parse_detail)
        yield from response.follow_all(xpath="//a[.='下一页']")

    def parse_detail(self, response: Any) -> Iterator[Any]:
        yield self._extractor.extract_detail(response.text)
        with suppress(ValueError):
            yield from (
                {"rows": table.astype(str).values.tolist()} for table in self._pandas.read_html(StringIO(response.text))
            )
