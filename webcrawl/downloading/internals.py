"""The private names of Scrapy's that downloading uses. A new release is checked against this and crawl/internals.py."""

from collections.abc import Callable
from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware


def change_in_place(request: Request, url: str, body: bytes) -> None:
    request._set_url(url)
    request._set_body(body)


def handler_with(crawler: Crawler, policy_for: Callable[[dict[str, Any]], Any]) -> HTTP11DownloadHandler:
    """Scrapy's handler with another TLS policy, which is made from the CertificateOptions that the settings ask for."""
    handler = HTTP11DownloadHandler.from_crawler(crawler)
    handler._contextFactory = policy_for(handler._contextFactory._get_cert_options_kwargs())  # type: ignore[attr-defined]
    return handler


class Decompression(HttpCompressionMiddleware):
    """Scrapy's middleware, with a place to step in at each encoding of a body."""

    @classmethod
    def decompress(cls, body: bytes, encoding: bytes, max_size: int) -> bytes:
        return super()._decode(body, encoding, max_size)

    @classmethod
    def _decode(cls, body: bytes, encoding: bytes, max_size: int) -> bytes:
        return cls.decompress(body, encoding, max_size)
