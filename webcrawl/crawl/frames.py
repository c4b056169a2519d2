"""Fetching the frames in which a page has its list or its notice."""

from dataclasses import replace
from typing import Any, NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from webcrawl.dom.frames import content_frames, inline_frames, says_little, with_frames
from webcrawl.dom.selectors import compile_selector
from webcrawl.downloading.failures import FetchError, failure_from, failure_in_reply
from webcrawl.downloading.responses import page_in
from webcrawl.downloading.style_sheets import StyleSheets
from webcrawl.fetch import Fetch
from webcrawl.page import Kind, Page
from webcrawl.state.frontier import Task
from webcrawl.urls import host_of
from webcrawl.wrappers.main_list import main_list

_MAX_DEPTH = 3  # of frames within frames
_SHARED_META = ("site", "credentials", "render", "next", "dont_redirect", "tls")


class _Outer(NamedTuple):
    """The request of the page that holds the frames."""

    task: Task
    meta: dict[str, Any]
    rows: str | None  # the user's selector


class Frames:
    """A notice's frames are put into its page. A list's frame takes its page's place, with its own pager."""

    def __init__(self, crawler: Crawler, style_sheets: StyleSheets) -> None:
        self._crawler, self._style_sheets = crawler, style_sheets

    async def open(self, page: Page, meta: dict[str, Any], rows: str | None) -> Page:
        """The same page, if no frame has its content. Raises FetchError if one that has cannot be had."""
        opened = await self._open(page, _Outer(meta["task"], meta, rows), _MAX_DEPTH)
        if opened is not page:
            opened.is_from_frames, opened.content_type = True, "text/html; charset=utf-8"
        return opened

    async def _open(self, page: Page, outer: _Outer, depth: int) -> Page:
        urls = content_frames(page) if depth else []
        if not urls:
            return page
        if outer.task.kind in (Kind.DETAIL, Kind.ARTICLE):
            frames = await self._fetch_all(page, urls, outer, depth, are_needed=says_little(page))
            return with_frames(page, frames) if frames else page
        if _has_own_list(page, outer):
            return page
        frames = await self._fetch_all(page, urls, outer, depth, are_needed=not _list_score(page))
        return max([*frames.values(), page], key=_list_score)

    async def _fetch_all(
        self, page: Page, urls: list[str], outer: _Outer, depth: int, *, are_needed: bool
    ) -> dict[str, Page]:
        frames, inline = {}, inline_frames(page)
        for url in urls:
            try:
                inner = inline.get(url) or await self._fetch(page, url, outer)
                frames[url] = await self._open(inner, outer, depth - 1)
            except FetchError as failure:
                if are_needed and url == urls[0]:
                    raise replace(failure, reason=f"its frame {url}: {failure.reason}") from None
                page.problems.append(f"its frame {url} could not be read: {failure.reason}")
        return frames

    async def _fetch(self, page: Page, url: str, outer: _Outer) -> Page:
        """A frame of a page that needed the browser gets it too."""
        fetch = Fetch(url)
        meta = {name: outer.meta[name] for name in _SHARED_META if name in outer.meta}
        meta |= {"source": page.url, "task": replace(outer.task, fetch=fetch, source=page.url)}
        headers = {"Referer": page.url} if host_of(url) == host_of(page.url) else {}
        try:
            response = await self._crawler.engine.download_async(Request(url, NO_CALLBACK, headers=headers, meta=meta))
        except Exception as error:
            raise failure_from(error) from error
        if failure := failure_in_reply(response):
            raise failure
        inner = page_in(response, fetch, page.fetched)
        await self._style_sheets.attach(inner, meta)
        return inner


def _has_own_list(page: Page, outer: _Outer) -> bool:
    if outer.rows:
        return bool(compile_selector(outer.rows)(page.tree))
    found = main_list(page)
    if outer.task.kind is not Kind.LIST:
        return found is not None or not says_little(page)
    return found is not None and bool(found.features["paged"])


def _list_score(page: Page) -> float:
    found = main_list(page)
    return found.score if found and found.is_main_content else 0.0
