"""From Scrapy's response to our page."""

import zlib
from dataclasses import replace
from datetime import datetime
from gzip import BadGzipFile, GzipFile
from io import BytesIO

from scrapy.http import Response

from webcrawl.downloading.failures import Cause, FetchError, header
from webcrawl.fetch import Fetch
from webcrawl.inputs.saved import read_limited
from webcrawl.page import Page
from webcrawl.urls import without_query


def page_in(response: Response, fetch: Fetch, now: datetime) -> Page:
    """`fetch` is what was asked for."""
    sent, body, content_type = response.request, response.body, header(response, "Content-Type")
    assert sent
    if rendered := sent.meta.get("rendered"):
        return Page(body.decode(), response.url, now, request=fetch, rendered=rendered)
    if sent.meta.get("redirect_urls"):
        fetch = replace(fetch, url=sent.url, method=sent.method, body=fetch.body if sent.body else "")
    if body.startswith(b"\x1f\x8b") and without_query(fetch.url).endswith(".xml.gz"):  # a sitemap
        body, content_type = _unpacked(body), "text/xml"
    return Page.decode(body, fetch.url, content_type, fetched=now, request=fetch)


def _unpacked(body: bytes) -> bytes:
    try:
        return read_limited(GzipFile(fileobj=BytesIO(body)))
    except (EOFError, BadGzipFile, zlib.error) as error:
        raise FetchError(Cause.TRANSIENT, "its gzip body is cut off or corrupt") from error
