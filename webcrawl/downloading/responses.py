"""From Scrapy's response to our page."""

from dataclasses import replace
from datetime import datetime

from scrapy.http import Response

from webcrawl.downloading.failures import Cause, FetchError, header
from webcrawl.fetch import Fetch
from webcrawl.inputs.unpacking import CorruptError, as_page
from webcrawl.page import Page, paging_headers


def page_in(response: Response, fetch: Fetch, now: datetime) -> Page:
    """`fetch` is what was asked for."""
    sent, body, content_type = response.request, response.body, header(response, "Content-Type")
    assert sent
    if rendered := sent.meta.get("rendered"):
        return Page(body.decode(), response.url, now, request=fetch, rendered=rendered)
    if sent.meta.get("redirect_urls"):
        fetch = replace(fetch, url=sent.url, method=sent.method, body=fetch.body if sent.body else "")
    try:
        body, content_type = as_page(body, content_type)
    except CorruptError as error:
        raise FetchError(Cause.TRANSIENT, str(error)) from error
    return Page.decode(body, fetch.url, content_type, fetched=now, request=fetch, headers=paging_headers_in(response))


def paging_headers_in(response: Response) -> dict[str, str]:
    lines = ((name, value) for name, values in response.headers.items() for value in values)
    return paging_headers((name.decode("latin-1"), value.decode("latin-1")) for name, value in lines)
