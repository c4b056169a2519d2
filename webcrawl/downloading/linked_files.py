"""The style files and scripts that pages link, which are fetched once and kept."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, ClassVar

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from webcrawl.downloading.failures import Cause, failure_from, failure_in_reply, header
from webcrawl.page import Page
from webcrawl.state.database import State
from webcrawl.state.downloads import LinkedFile
from webcrawl.urls import host_of, without_tokens

MAX_FILE_BYTES = 4 * 1024 * 1024

_MAX_VERSIONS = 5  # of one path; a query that differs on every page is a cache buster
DAY = 86_400  # seconds
_TIMEOUT = 20
SHARED_META = ("site", "credentials", "cookiejar", "tls")


class LinkedFiles:
    accept: ClassVar[str]  # the header

    def __init__(self, crawler: Crawler, state: State, now: float) -> None:
        self._crawler, self._state, self._now = crawler, state, now
        self._asking: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)  # by host
        self._failing: set[str] = set()  # the hosts that are asked for no more files in this run

    def kept_part(self, text: str) -> str:
        return text

    async def text_of(self, url: str, page: Page, meta: Mapping[str, Any], kept_for: float) -> str:
        """Empty if it cannot be had. `meta` is that of the page's request, and `kept_for` is in seconds."""
        shared = {name: meta[name] for name in SHARED_META if name in meta}
        async with self._asking[host_of(url)]:
            return await self._kept_or_fetched(url, shared | {"source": page.url}, kept_for)

    async def _kept_or_fetched(self, url: str, meta: dict[str, Any], kept_for: float) -> str:
        name = without_tokens(url)
        path = name.partition("?")[0]
        stored = self._state.linked_files.versions(path)
        fresh = [file for file in stored if self._now - file.fetched < kept_for]
        if known := [file for file in fresh if file.url == name] or fresh[:1] * (len(fresh) >= _MAX_VERSIONS):
            return known[0].text
        text = await self._download(url, meta)
        if text is None:
            return stored[0].text if stored else ""
        with self._state.transaction():
            self._state.linked_files.save(path, [*fresh, LinkedFile(name, text, self._now)])
        return text

    async def _download(self, url: str, meta: dict[str, Any]) -> str | None:
        """Empty if there is no such file; None if there may be one on another night."""
        if host_of(url) in self._failing:
            return None
        limits = {"download_timeout": _TIMEOUT, "download_maxsize": MAX_FILE_BYTES}
        request = Request(url, NO_CALLBACK, headers={"Accept": self.accept}, meta=meta | limits)
        try:
            response = await self._crawler.engine.download_async(request)
            failure = failure_in_reply(response)
        except Exception as error:  # noqa: BLE001  # a file is never worth its page
            failure = failure_from(error)
        if failure is None:
            return self.kept_part(Page.decode(response.body, url, header(response, "Content-Type")).text)
        if failure.cause in (Cause.GONE, Cause.FORBIDDEN, Cause.UNREADABLE):
            return ""
        self._failing.add(host_of(url))
        return None
