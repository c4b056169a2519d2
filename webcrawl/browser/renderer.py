"""A request's page as a browser shows it, with the request for what a click or a scroll would show next."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial

from playwright.async_api import Error
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from webcrawl.browser.chromium import CLOSE_TIMEOUT, Chromium
from webcrawl.browser.clicks import Clicker
from webcrawl.browser.relay import AssetCache, Relay
from webcrawl.browser.rows import listing_of, records_in, reply_behind, rows_shown
from webcrawl.browser.tab import Tab
from webcrawl.downloading.failures import Cause, FetchError, failure_in_reply, header
from webcrawl.fetch import TURN, Fetch
from webcrawl.gates import gate_in_place_of_list, is_bare
from webcrawl.page import Kind, Page, Rendered
from webcrawl.paging import find_pager
from webcrawl.state.frontier import Task
from webcrawl.wrappers import is_list_page

_CONCURRENCY = 4  # pages that are being rendered
_MAX_WAITING = 8  # tabs that wait for their next turn; an older one is opened again and turned as far


@dataclass(frozen=True)
class _Waiting:
    site: int
    url: str
    turns: int


class Renderer:
    def __init__(self, crawler: Crawler, path: str) -> None:
        settings = crawler.settings
        self._crawler = crawler
        self._chromium = Chromium(path, settings["USER_AGENT"], sandbox=settings.getbool("WEBCRAWL_BROWSER_SANDBOX"))
        self._timeout = settings.getfloat("WEBCRAWL_BROWSER_TIMEOUT")
        self._slots = asyncio.Semaphore(_CONCURRENCY)
        self._waiting: dict[_Waiting, Tab] = {}
        self._assets = AssetCache()

    async def render(self, request: Request) -> Response:
        """An error reply, or one that is not HTML, is given back as it is."""
        task: Task = request.meta["task"]
        turns = int(task.fetch.body) if task.fetch.method == TURN else 0
        tab, document = self._waiting.pop(_Waiting(task.site, task.fetch.url, turns), None), None
        if tab is None:
            document = await self._document(request, task, turns)
            if not _is_renderable(document):
                return document.replace(request=request)
        async with self._slots:
            try:
                async with asyncio.timeout(self._timeout * (1 + turns if document else 1)):
                    if tab is None:
                        assert document
                        tab = await self._chromium.tab(Relay(self._crawler, document, request.meta, self._assets))
                        await self._open(request, tab, task, document.url, turns)
                    return await self._show(request, tab, task)
            except (Error, TimeoutError) as error:
                raise _browser_failure(error) from None
            finally:
                if tab and tab not in self._waiting.values():
                    await self._close(tab)

    async def click_rows(self, request: Request) -> Response:
        """What clicks on the rows of the request's list show is left in its meta key `clicks`."""
        clicker = Clicker(partial(self._list_tab, request), partial(self._page, request), request.meta["rows"])
        request.meta["clicks"].update(await clicker.learn())
        return Response(request.url, request=request)

    async def close(self) -> None:
        for tab in self._waiting.values():
            tab.relay.stop()
        await self._chromium.close()

    @asynccontextmanager
    async def _list_tab(self, request: Request) -> AsyncIterator[Tab]:
        task: Task = request.meta["task"]
        document = await self._download(request, task.fetch, task.source, headers=False)
        if failure := failure_in_reply(document):
            raise failure
        async with self._slots, asyncio.timeout(self._timeout):
            tab = await self._chromium.tab(Relay(self._crawler, document, request.meta, self._assets))
            try:
                await self._open(request, tab, task, document.url, 0)
                yield tab
            finally:
                await self._close(tab)

    async def _page(self, request: Request, fetch: Fetch) -> Page | None:
        """None if the server refuses it."""
        reply = await self._download(request, fetch, request.url, headers=False)
        page = Page.decode(reply.body, reply.url, header(reply, "Content-Type"), request=fetch)
        return None if failure_in_reply(reply) else page

    async def _document(self, request: Request, task: Task, turns: int) -> Response:
        """A later page of a list is reached from its first."""
        fetch = Fetch(task.fetch.url) if turns else task.fetch
        return await self._download(request, fetch, task.source, headers=not turns)

    async def _open(self, request: Request, tab: Tab, task: Task, url: str, turns: int) -> None:
        route = task.fetch.url.partition("#")[2]
        address = url.partition("#")[0] + (route and f"#{route}")
        is_ready = await tab.open(address, is_list_page if task.kind is Kind.LIST else lambda page: not is_bare(page))
        if not is_ready and tab.relay.failure and not _has_rows(tab.shown):
            raise tab.relay.failure
        while tab.turns < turns:
            if not await tab.turn(request.meta["next"]):
                raise tab.relay.failure or FetchError(Cause.GONE, "the list has no such page")

    async def _show(self, request: Request, tab: Tab, task: Task) -> Response:
        shown = tab.shown
        records = records_in(tab.relay.replies) if task.kind is Kind.LIST else ()
        onward = (
            None
            if task.kind in (Kind.DETAIL, Kind.ARTICLE) or not rows_shown(shown)
            else await self._onward(request, tab, task)
        )
        request.meta["rendered"] = Rendered(onward, records)
        self._crawler.stats.inc_value("browser/pages")
        headers = {"Content-Type": "text/html; charset=utf-8"}
        return Response(shown.url, 200, headers, shown.text.encode("utf-8", "replace"), request=request)

    async def _onward(self, request: Request, tab: Tab, task: Task) -> Fetch | None:
        """The browser is one turn ahead of the crawl, for only a turn can tell whether there is another page."""
        selector, is_first = request.meta["next"], not tab.turns
        is_start_page = is_first and task.kind is Kind.LIST and task.source is None
        if is_start_page and not selector and (api := await self._api(request, tab)):
            return replace(api, memo={"first": True})
        if is_first and (link := _next_link(tab.shown, selector)):
            return link
        return await self._turn_ahead(request, tab, task)

    async def _turn_ahead(self, request: Request, tab: Tab, task: Task) -> Fetch | None:
        """The tab then waits for the crawl to ask for the page that it shows."""
        turn = Fetch(task.fetch.url, TURN, str(tab.turns + 1))
        if not await tab.turn(request.meta["next"]):
            return turn if tab.relay.lost_rows else None
        if len(self._waiting) >= _MAX_WAITING:
            await self._close(self._waiting.pop(next(iter(self._waiting))))
        self._waiting[_Waiting(task.site, task.fetch.url, tab.turns)] = tab
        return turn

    async def _api(self, request: Request, tab: Tab) -> Fetch | None:
        """The request behind the rows, if making it again gives them again."""
        reply = reply_behind(tab.shown, tab.relay.replies)
        if not (reply and reply.request):
            return None
        again = await self._download(request, reply.request, tab.shown.url, headers=False)
        listing = listing_of(Page.decode(again.body, reply.url, header(again, "Content-Type")))
        same = listing and rows_shown(reply) & {row.link or row.text for row in listing.rows}
        return reply.request if same else None

    async def _download(self, request: Request, fetch: Fetch, source: str | None, *, headers: bool) -> Response:
        meta = {name: request.meta[name] for name in ("site", "credentials", "tls")} | {"source": source}
        own = {name: value for name, value in request.headers.items() if headers and not name.startswith(b"If-")}
        plain = Request(fetch.url, NO_CALLBACK, fetch.method, own or fetch.headers, fetch.body, meta=meta)
        return await self._crawler.engine.download_async(plain)

    async def _close(self, tab: Tab) -> None:
        try:
            await asyncio.wait_for(tab.close(), CLOSE_TIMEOUT)
        except TimeoutError:
            await self._chromium.quit()


def _is_renderable(response: Response) -> bool:
    return not failure_in_reply(response) and "html" in (header(response, "Content-Type") or "html")


def _browser_failure(error: Exception) -> FetchError:
    if isinstance(error, TimeoutError):
        return FetchError(Cause.TRANSIENT, "the browser did not finish the page in time")
    return FetchError(Cause.TRANSIENT, f"the browser failed: {str(error).splitlines()[0]}")


def _next_link(page: Page, selector: str | None) -> Fetch | None:
    """A plain link to another page, which needs no click."""
    link = find_pager(page, selector).next
    return link if link and not link.body and link.key != Fetch(page.url).key else None


def _has_rows(page: Page) -> bool:
    """Though they may not look like a list that the page is for."""
    return bool(rows_shown(page)) and gate_in_place_of_list(page) is None
