"""A site's own style sheets, which are fetched once and kept. Without one, its pages are read all the same."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from webcrawl.dom.styles import hiding_rules, imported_sheets, linked_sheets
from webcrawl.downloading.failures import Cause, failure_from, failure_in_reply, header
from webcrawl.page import Page
from webcrawl.state.database import State
from webcrawl.state.downloads import StyleSheet
from webcrawl.urls import host_of, without_tokens

MAX_SHEETS = 20  # of one page, with those that they import
MAX_SHEET_BYTES = 4 * 1024 * 1024

_MAX_VERSIONS = 5  # of one path; a query that differs on every page is a cache buster
_KEPT_FOR = 30 * 86_400  # seconds
_TIMEOUT = 20
_SHARED_META = ("site", "credentials", "cookiejar", "tls")
_MAY_HAVE_SHEETS = re.compile(r"stylesheet|@import", re.IGNORECASE)


class StyleSheets:
    def __init__(self, crawler: Crawler, state: State, now: float) -> None:
        self._crawler, self._state, self._now = crawler, state, now
        self._asking: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)  # by host
        self._failing: set[str] = set()  # the hosts that are asked for no more sheets in this run

    async def attach(self, page: Page, meta: Mapping[str, Any]) -> None:
        """`meta` is that of the page's request."""
        urls = linked_sheets(page) if _MAY_HAVE_SHEETS.search(page.text) else []
        meta = {name: meta[name] for name in _SHARED_META if name in meta} | {"source": page.url}
        sheets: dict[str, str] = {}
        while urls and len(sheets) < MAX_SHEETS:
            if (url := urls.pop(0)) not in sheets:
                async with self._asking[host_of(url)]:
                    sheets[url] = await self._rules_of(url, meta)
                urls += (one for one in imported_sheets(sheets[url], url) if host_of(one) == host_of(url))
        page.use_style_sheets({url: rules for url, rules in sheets.items() if rules})

    async def _rules_of(self, url: str, meta: dict[str, Any]) -> str:
        name = without_tokens(url)
        path = name.partition("?")[0]
        stored = self._state.style_sheets.versions(path)
        fresh = [sheet for sheet in stored if self._now - sheet.fetched < _KEPT_FOR]
        if known := [sheet for sheet in fresh if sheet.url == name] or fresh[:1] * (len(fresh) >= _MAX_VERSIONS):
            return known[0].rules
        rules = await self._download(url, meta)
        if rules is None:
            return stored[0].rules if stored else ""
        with self._state.transaction():
            self._state.style_sheets.save(path, [*fresh, StyleSheet(name, rules, self._now)])
        return rules

    async def _download(self, url: str, meta: dict[str, Any]) -> str | None:
        """Empty if there is no such sheet; None if there may be one on another night."""
        if host_of(url) in self._failing:
            return None
        limits = {"download_timeout": _TIMEOUT, "download_maxsize": MAX_SHEET_BYTES}
        request = Request(url, NO_CALLBACK, headers={"Accept": "text/css,*/*;q=0.1"}, meta=meta | limits)
        try:
            response = await self._crawler.engine.download_async(request)
            failure = failure_in_reply(response)
        except Exception as error:  # noqa: BLE001  # a sheet is never worth its page
            failure = failure_from(error)
        if failure is None:
            return hiding_rules(Page.decode(response.body, url, header(response, "Content-Type")).text)
        if failure.cause in (Cause.GONE, Cause.FORBIDDEN, Cause.UNREADABLE):
            return ""
        self._failing.add(host_of(url))
        return None
