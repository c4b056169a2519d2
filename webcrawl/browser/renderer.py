"""A request's page as a browser shows it, with the request for what a click or a scroll would show next."""

import asyncio
from dataclasses import dataclass, replace

from playwright.async_api import Error
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from webcrawl.browser.chromium import Chromium
from webcrawl.browser.relay import Files, Relay
from webcrawl.browser.rows import listing_of, reply_behind, rows_shown
from webcrawl.browser.tab import Tab
from webcrawl.downloading.failures import Cause, FetchError, failure_in_reply, header
from webcrawl.fetch import TURN, Fetch
from webcrawl.gates import gate_in_place_of_list, is_bare
from webcrawl.page import Kind, Page, Rendered
from webcrawl.paging import find_pager
from webcrawl.state.frontier import Task
from webcrawl.wrappers import is_list_page

_AT_ONCE = 4  # pages that are being rendered
_KEPT = 8  # tabs that wait for their next turn; an older one is opened again and turned as far
_TO_CLOSE = 10.0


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
        self._limit = settings.getfloat("WEBCRAWL_BROWSER_TIMEOUT")
        self._room = asyncio.Semaphore(_AT_ONCE)
        self._waiting: dict[_Waiting, Tab] = {}
        self._files = Files()

    async def render(self, request: Request) -> Response:
        """An error reply, or one that is not HTML, is given back as it is."""
        task: Task = request.meta["task"]
        turns = int(task.fetch.body) if task.fetch.method == TURN else 0
        tab, document = self._waiting.pop(_Waiting(task.site, task.fetch.url, turns), None), None
        if tab is None:
            document = await self._download(
                request, task.fetch if not turns else Fetch(task.fetch.url), task.source, headers=not turns
            )
            if failure_in_reply(document) or "html" not in (header(document, "Content-Type") or "html"):
                return document.replace(request=request)
        async with self._room:
            try:
                async with asyncio.timeout(self._limit * (1 + turns if document else 1)):
                    if tab is None:
                        assert document
                        tab = await self._chromium.tab(Relay(self._crawler, document, request.meta, self._files))
                        await self._open(request, tab, task, document.url, turns)
                    return await self._show(request, tab, task)
            except (Error, TimeoutError) as error:
                why = (
                    "did not finish the page in time"
                    if isinstance(error, TimeoutError)
                    else f"failed: {str(error).splitlines()[0]}"
                )
                raise FetchError(Cause.TRANSIENT, f"the browser {why}") from None
            finally:
                if tab and tab not in self._waiting.values():
                    await self._close(tab)

    async def close(self) -> None:
        for tab in self._waiting.values():
            tab.relay.stop()
        await self._chromium.close()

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
        onward = (
            None
            if task.kind in (Kind.DETAIL, Kind.ARTICLE) or not rows_shown(shown)
            else await self._onward(request, tab, task)
        )
        request.meta["rendered"] = Rendered(onward)
        self._crawler.stats.inc_value("browser/pages")
        headers = {"Content-Type": "text/html; charset=utf-8"}
        return Response(shown.url, 200, headers, shown.text.encode("utf-8", "replace"), request=request)

    async def _onward(self, request: Request, tab: Tab, task: Task) -> Fetch | None:
        """The browser is one turn ahead of the crawl, for only a turn can tell whether there is another page."""
        shown, is_first = tab.shown, not tab.turns
        if (
            is_first
            and task.kind is Kind.LIST
            and task.source is None
            and not request.meta["next"]
            and (api := await self._api(request, tab))
        ):
            return replace(api, memo={"first": True})
        linked = find_pager(shown, request.meta["next"]).next
        if linked and is_first and not linked.body and linked.key != Fetch(shown.url).key:
            return linked
        turn = Fetch(task.fetch.url, TURN, str(tab.turns + 1))
        if not await tab.turn(request.meta["next"]):
            return turn if tab.relay.lost_rows else None
        if len(self._waiting) >= _KEPT:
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
        meta = {name: request.meta[name] for name in ("site", "credentials")} | {"source": source}
        own = {name: value for name, value in request.headers.items() if headers and not name.startswith(b"If-")}
        plain = Request(fetch.url, NO_CALLBACK, fetch.method, own or fetch.headers, fetch.body, meta=meta)
        return await self._crawler.engine.download_async(plain)

    async def _close(self, tab: Tab) -> None:
        try:
            await asyncio.wait_for(tab.close(), _TO_CLOSE)
        except TimeoutError:
            await self._chromium.close()


def _has_rows(page: Page) -> bool:
    """Though they may not look like a list that the page is for."""
    return bool(rows_shown(page)) and gate_in_place_of_list(page) is None
