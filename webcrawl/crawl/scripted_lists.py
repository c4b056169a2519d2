"""Before a page is read: fetching the scripts that its rows, pager or attachments need, or clicking a few rows."""

from collections.abc import Mapping
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from webcrawl.crawl.rendering import Rendering
from webcrawl.downloading.failures import failure_from
from webcrawl.downloading.linked_files import DAY, SHARED_META
from webcrawl.downloading.script_files import ScriptFiles, own_scripts
from webcrawl.jsonlists import json_of
from webcrawl.page import Kind, Page
from webcrawl.paging import with_embedded_rows
from webcrawl.paging.controls import calls_missing_function
from webcrawl.run.run import Run
from webcrawl.scripting.downloads import lacks_scripts
from webcrawl.state.frontier import Task
from webcrawl.state.sites import Memory
from webcrawl.tracking.openings import with_openings
from webcrawl.tracking.site import Site
from webcrawl.wrappers import Row, infer_wrapper

_PAGED = (Kind.LIST, Kind.BOARD, Kind.THREAD)
_TRUSTED_FOR = 7 * DAY  # what clicks have shown; the address that people see may change unnoticed


class ScriptedLists:
    def __init__(self, crawler: Crawler, run: Run, rendering: Rendering) -> None:
        self._crawler, self._run, self._rendering = crawler, run, rendering
        self._files = ScriptFiles(crawler, run.state, run.now)
        self._needs_files: dict[tuple[int, Kind], bool] = {}  # as a site's first page of that kind did

    async def prepare(self, page: Page, site: Site, task: Task, meta: Mapping[str, Any]) -> None:
        """`meta` is that of the page's request."""
        if _has_closed_attachment(page, task):
            await self._files.attach(page, meta, may_be_stale=False)
        if task.kind not in _PAGED or json_of(page) is not None:
            return
        if not page.rendered and self._lacks_files(page, site, task):
            await self._files.attach(page, meta, may_be_stale=bool(site.memory.unread))
        if self._may_click(site, task) and self._is_worth_clicks(page, site):
            await self._click(page, site, task, meta)

    def _may_click(self, site: Site, task: Task) -> bool:
        return task.is_start and task.kind is Kind.LIST and self._rendering.is_possible(site)

    def _lacks_files(self, page: Page, site: Site, task: Task) -> bool:
        known = self._needs_files.get((site.id, task.kind))
        if known is not None or not own_scripts(page):
            return bool(known)
        rows = _rows(page, site) if task.kind is Kind.LIST else []
        lacks = calls_missing_function(page) or any(map(_may_open_unseen, rows))
        if lacks or task.kind is Kind.LIST:
            self._needs_files[site.id, task.kind] = lacks
        return lacks

    def _is_worth_clicks(self, page: Page, site: Site) -> bool:
        rows = _rows(page, site) if not site.detail and (page.rendered or "<script" in page.text) else []
        return bool(rows) and not any(row.link for row in rows) and self._lacks_rule(page, site.memory, rows)

    def _lacks_rule(self, page: Page, memory: Memory, rows: list[Row]) -> bool:
        is_trusted = self._run.now - memory.clicks.get("at", 0) < _TRUSTED_FOR
        if memory.clicks.get("recipe"):
            return bool(memory.unread) or not is_trusted or not any(map(_opens, rows))
        if any(map(_opens, rows)) and not _goes_on_by_json(page):
            return False
        return any(row.opening for row in rows) or (not is_trusted and bool(page.rendered))

    async def _click(self, page: Page, site: Site, task: Task, meta: Mapping[str, Any]) -> None:
        own: dict[str, Any] = {"task": task, "rows": site.choices.rows, "clicks": {}} | self._rendering.meta_to_render(
            site
        )
        request = Request(page.url, NO_CALLBACK, meta={name: meta[name] for name in SHARED_META if name in meta} | own)
        try:
            await self._crawler.engine.download_async(request)
            found = request.meta["clicks"] | {"at": self._run.now}
        except Exception as error:  # noqa: BLE001  # the rows are read all the same, and the next run tries again
            found = {"seen": f"they could not be clicked ({failure_from(error).reason})", "recipe": None}
        if found["recipe"] or not site.memory.clicks.get("recipe"):
            with self._run.transaction(site):
                site.memory.clicks = found


def _has_closed_attachment(page: Page, task: Task) -> bool:
    return task.kind is Kind.DETAIL and task.is_notice and not page.extension and lacks_scripts(page)


def _rows(page: Page, site: Site) -> list[Row]:
    shown = with_embedded_rows(page)
    wrapper = infer_wrapper(shown, site.choices.rows)
    listing = wrapper.apply(shown) if wrapper else None
    return with_openings(site, shown, listing).rows if listing else []


def _goes_on_by_json(page: Page) -> bool:
    """Its rows will be JSON records, which have no handlers."""
    return bool(page.rendered and page.rendered.onward and page.rendered.onward.memo.get("first"))


def _opens(row: Row) -> bool:
    return bool(row.opening and row.opening.fetch)


def _may_open_unseen(row: Row) -> bool:
    """Its handler may be in a file, or be bound there; so may that of a row whose link is a handler's argument."""
    if row.link:
        return any(name.endswith("click 0") and value in row.link for name, value in row.handles.items())
    return not _opens(row) and bool(row.opening or row.handles)
