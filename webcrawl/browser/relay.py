"""A page's own requests, made by Scrapy, so that robots.txt, delays, cookies and the address guard apply to them."""

import asyncio
from collections import deque
from contextlib import suppress
from typing import Any

from playwright.async_api import Error, Route
from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from webcrawl.browser.thread import BrowserThread
from webcrawl.downloading.failures import Cause, FetchError, failure_from, failure_in_reply, header
from webcrawl.fetch import Fetch
from webcrawl.jsonlists import reply_error
from webcrawl.page import Page
from webcrawl.urls import is_within

MAX_REQUESTS = 300  # for one page, or one turn of it

_ASSETS = ("script", "stylesheet")
_DATA = ("xhr", "fetch")
_BROWSERS_OWN = ("user-agent", "cookie", "host", "content-length", "accept-encoding", "connection", "sec-", ":")
_PUBLIC = ("content-type", "x-requested-with")
_NOT_PASSED_ON = ("content-encoding", "content-length", "transfer-encoding")
_MAX_KEPT_BYTES = 64 * 1024 * 1024
_MAX_REPLIES = 20
_POLLING_WINDOW = 4  # the latest replies, by which a page is seen to poll
_POLLED_PATHS = 2  # the most that they come from, if it does


class AssetCache(dict[str, Response]):
    """Scripts and style sheets, which a run fetches once for all its pages."""

    def keep(self, url: str, response: Response) -> None:
        if sum(len(one.body) for one in self.values()) > _MAX_KEPT_BYTES:
            self.clear()
        self[url] = response


class Relay:
    """`replies` are the latest data that the page asked for, and `failure` is with the last request that failed."""

    def __init__(self, crawler: Crawler, document: Response, meta: dict[str, Any], assets: AssetCache) -> None:
        self._crawler, self._assets = crawler, assets
        self._document: Response | None = document
        self._meta = {
            "site": meta["site"],
            "credentials": meta["credentials"],
            "tls": meta["tls"],
            "source": document.url,
        }
        self._downloads: dict[asyncio.Task[Any] | None, str] = {}
        self.replies: deque[Page] = deque(maxlen=_MAX_REPLIES)
        self.pages: deque[Fetch] = deque(maxlen=_MAX_REPLIES)  # that it asked for, in any window or frame
        self.failure: FetchError | None = None
        self.count = 0

    def awaits(self, *, data: bool) -> bool:
        """Whether a request for data, or else for a part of the page, is under way."""
        return any((kind in _DATA) == data for kind in self._downloads.values())

    @property
    def is_polling(self) -> bool:
        """Whether it asks the same again and again, as a page does that keeps a counter up to date."""
        paths = [reply.url.partition("?")[0] for reply in self.replies][-_POLLING_WINDOW:]
        return min(len(paths), self.count) >= _POLLING_WINDOW and len(set(paths)) <= _POLLED_PATHS

    @property
    def lost_rows(self) -> bool:
        """Whether the request that failed was like one that had brought data, as against a counter's or an advert's."""
        return any(
            (self.failure.reason if self.failure else "").startswith(reply.url.partition("?")[0])
            for reply in self.replies
        )

    def stop(self) -> None:
        for download in filter(None, self._downloads):
            download.cancel()

    async def answer(self, route: Route, asked: BrowserRequest, thread: BrowserThread) -> None:
        self._downloads[asyncio.current_task()] = asked.resource_type
        try:
            response = await self._response(asked)
            with suppress(Error):  # the page may be closed by now
                await thread.run(route.abort() if response is None else _fulfil(route, response))
        finally:
            del self._downloads[asyncio.current_task()]

    async def _response(self, asked: BrowserRequest) -> Response | None:
        kind = asked.resource_type
        if kind == "document" and self._document:
            document, self._document = self._document, None
            return document
        if kind in _ASSETS and asked.url in self._assets:
            return self._assets[asked.url]
        if kind == "document":
            self.pages.append(_fetch_of(asked))
        if kind not in (*_ASSETS, *_DATA, "document") or (kind == "document" and _is_in_frame(asked)):
            return None
        self.count += 1
        if self.count > MAX_REQUESTS:
            self.failure = FetchError(Cause.UNREADABLE, f"it makes more than the limit of {MAX_REQUESTS} requests")
            return None
        return await self._download(asked)

    async def _download(self, asked: BrowserRequest) -> Response | None:
        headers = {name: value for name, value in asked.headers.items() if not name.startswith(_BROWSERS_OWN)}
        request = Request(asked.url, NO_CALLBACK, asked.method, headers, asked.post_data_buffer, meta=dict(self._meta))
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:  # noqa: BLE001  # the page is told that its request failed
            self._note(asked, failure_from(error))
            return None
        if failure := failure_in_reply(response):
            self._note(asked, failure)
        elif asked.resource_type in _ASSETS:
            self._assets.keep(asked.url, response)
        elif asked.resource_type in _DATA:
            reply = Page.decode(response.body, asked.url, header(response, "Content-Type"), request=_fetch_of(asked))
            if said := reply_error(reply):
                self._note(asked, FetchError(Cause.TRANSIENT, f"the reply says that it failed: {said}"))
            else:
                self.replies.append(reply)
        return response

    def _note(self, asked: BrowserRequest, failure: FetchError) -> None:
        """Another site's counter or advert may fail without harm, so it does not hide the site's own failure."""
        if self.failure is None or is_within(asked.url, self._meta["source"]):
            self.failure = FetchError(failure.cause, f"{asked.url}: {failure.reason}", failure.wait)


def _fetch_of(asked: BrowserRequest) -> Fetch:
    """Any other header may be a secret, and the request may be stored."""
    public = {name.title(): value for name, value in asked.headers.items() if name in _PUBLIC}
    return Fetch(asked.url, asked.method, (asked.post_data_buffer or b"").decode("utf-8", "replace"), public)


def _is_in_frame(asked: BrowserRequest) -> bool:
    try:
        return asked.frame.parent_frame is not None
    except Error:  # a new window's first request comes before its frame
        return False


async def _fulfil(route: Route, response: Response) -> None:
    pairs = ((name.decode().lower(), b"\n".join(values).decode("latin-1")) for name, values in response.headers.items())
    await route.fulfill(
        status=response.status,
        headers={name: value for name, value in pairs if name not in _NOT_PASSED_ON},
        body=response.body,
    )
