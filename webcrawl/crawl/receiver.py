"""What becomes of each reply: a page is committed with its links and items, and a failure is retried or reported."""

import asyncio
from dataclasses import dataclass
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from scrapy.crawler import Crawler
from scrapy.http import Response

from webcrawl.crawl.bookmarks import Bookmarks
from webcrawl.crawl.checks import DoubtfulPageError
from webcrawl.crawl.frames import Frames
from webcrawl.crawl.plan import Plan
from webcrawl.crawl.rendering import NeedsBrowserError, Rendering
from webcrawl.crawl.scripted_lists import ScriptedLists
from webcrawl.documents import is_document
from webcrawl.documents.pages import as_document
from webcrawl.downloading.conditional import Validators, can_revalidate
from webcrawl.downloading.failures import Cause, FetchError, failure_in_reply
from webcrawl.downloading.responses import page_in
from webcrawl.downloading.retries import Retries
from webcrawl.downloading.style_sheets import StyleSheets
from webcrawl.downloading.truncation import check_whole
from webcrawl.errors import WriteError, explain
from webcrawl.feeds.archive import Archive
from webcrawl.gates import is_bare
from webcrawl.inputs.saved import Saved
from webcrawl.jsonlists import as_notice, json_of, reply_error
from webcrawl.page import Kind, Page
from webcrawl.run.pipeline import Pipeline
from webcrawl.run.run import Run
from webcrawl.state.frontier import Task
from webcrawl.tracking.site import Site
from webcrawl.tracking.visit import Visit
from webcrawl.urls import host_of

if TYPE_CHECKING:
    from webcrawl.crawl.spider import FrontierSpider


@dataclass
class Budget:
    """The pages that `max_pages` still allows."""

    left: int

    @property
    def is_spent(self) -> bool:
        return self.left <= 0


class Receiver:
    def __init__(
        self, crawler: Crawler, spider: "FrontierSpider", run: Run, pipeline: Pipeline, bookmarks: Bookmarks
    ) -> None:
        self._spider, self._run, self._pipeline, self._bookmarks = spider, run, pipeline, bookmarks
        self._frontier, self._sites, self._stats = spider.frontier, run.trackers.sites, run.summary.stats
        self._rendering = Rendering(spider.arguments, crawler.settings)
        self._validators = Validators(run.state.validators) if spider.arguments.state else None
        self._style_sheets = StyleSheets(crawler, run.state, run.now)
        self._frames = Frames(crawler, self._style_sheets)
        self._scripted_lists = ScriptedLists(crawler, run, self._rendering)
        self._archive: Archive | None = None
        self.retries = Retries(self._frontier, run.state.pauses, run.clock, crawler.settings)

    def open(self) -> None:
        """Inside the caller's transaction."""
        self.retries.resume()
        if path := self._spider.arguments.archive:
            self._archive = Archive(path, self._run.state.files)

    def close(self) -> None:
        if self._archive:
            with self._run.transaction():
                self._archive.close()

    def conditions(self, task: Task) -> dict[str, str]:
        """The headers of the task's request."""
        return task.fetch.headers | _referer(task) | (self._validators.headers(task) if self._validators else {})

    def rendering_meta(self, task: Task) -> dict[str, Any]:
        return self._rendering.meta_for(self._sites[task.site], task)

    async def receive(self, task: Task, response: Response) -> bool:
        """The result is whether a page was read."""
        try:
            visit = await self._visit(task, response)
            if visit:
                self._commit(visit, task, response)
        except NeedsBrowserError:
            self._ask_browser(task)
            return False
        except DoubtfulPageError:
            self._hold(task)
            return False
        except WriteError:
            self._frontier.release(task)
            raise
        except Exception as error:  # noqa: BLE001  # one bad page never ends a crawl
            self.fail(task, error if isinstance(error, FetchError) else FetchError(Cause.UNREADABLE, explain(error)))
            return False
        self._frontier.release(task)
        self.retries.succeeded(task)
        return visit is not None

    def fail(self, task: Task, failure: FetchError) -> None:
        self._frontier.release(task)
        site = self._sites[task.site]
        with self._run.transaction(site):
            if self._spider.retries(task) and self.retries.retry(task, failure):
                self._stats["retry/count"] += 1
                return
            self._stats[f"failed/{failure.cause.name.lower()}"] += 1
            plan = self._bookmarks.failed(task, site, failure) or self._spider.failed(task, site, failure)
            if plan is None:
                self.retries.give_up(task, site, failure)
                return
            self._frontier.finish(task)
            if plan.leaves_host:
                self.retries.leave_alone(task.host, site.id, failure)
            self._frontier.add(plan.tasks)

    async def _visit(self, task: Task, response: Response) -> Visit | None:
        """None if the page has not changed, and need not be read again."""
        if response.status == HTTPStatus.NOT_MODIFIED and self._validators:
            self._stats["pages/unchanged"] += 1
            if (kept := self._validators.kept(task, response)) is None:
                self._unchanged(task)
                return None
            response = kept
        elif failure := failure_in_reply(response):
            raise failure
        page = await self._page(task, response)
        await self._scripted_lists.prepare(page, self._sites[task.site], task, response.meta)
        visit = Visit(page, self._sites[task.site], task.kind, task.parent, self._sites.run_number, task.fetch.key)
        visit.key = task.fetch.memo.get("detail", visit.key)
        visit.topic = task.fetch.memo.get("topic")
        visit.body = page.text.encode("utf-8", "replace") if page.is_from_frames else response.body
        visit.may_render = (
            self._rendering.is_possible(visit.site) and not response.meta.get("render") and json_of(page) is None
        )
        if visit.may_render and task.kind in (Kind.DETAIL, Kind.ARTICLE) and is_bare(page):
            raise NeedsBrowserError
        return visit

    async def _page(self, task: Task, response: Response) -> Page:
        """With its style sheets and its frames. A notice may also be a document, or HTML inside JSON."""
        site, page = self._sites[task.site], page_in(response, task.fetch, self._run.clock())
        if task.kind is Kind.DETAIL and is_document(response.body, page.content_type):
            return await asyncio.to_thread(as_document, page, response.body)  # it may take a minute
        check_whole(page, response, site, task.kind)
        await self._style_sheets.attach(page, response.meta)
        if task.is_notice and not reply_error(page):
            page = as_notice(page)
        return await self._frames.open(page, response.meta, site.choices.rows) if self._spider.opens_frames else page

    def _unchanged(self, task: Task) -> None:
        if task.transient:
            raise FetchError(Cause.TRANSIENT, "HTTP 304 Not Modified, which was not asked for")
        site = self._sites[task.site]
        with self._run.transaction(site):
            self._finish(task, site)

    def _finish(self, task: Task, site: Site) -> None:
        self._frontier.finish(task, self._run.now)
        if task.is_notice or task.is_attachment:
            self.retries.unread.read(task, site)

    def _commit(self, visit: Visit, task: Task, response: Response) -> None:
        with self._spider.seen.page(), self._run.transaction(visit.site):
            if self._validators:
                self._validators.note(task, response, keep_body=self._spider.rereads(task) or visit.page.is_from_frames)
            plan = self._bookmarks.follow(visit, task) or self._spider.follow(visit, task)
            _apply(plan, visit)
            self._frontier.add(plan.tasks)
            if plan.gives_items:
                self._pipeline.process(visit)
            if visit.page.extension and not can_revalidate(task, response):
                task.first_seen = None  # no recheck, which would download the whole file again
            self._finish(task, visit.site)
            if self._archive:
                known = (
                    visit.site.first_url,
                    visit.kind,
                    visit.parent,
                    visit.run_number,
                    visit.site.as_first(visit.key),
                )
                self._archive.add(Saved(visit.page, *known), visit.body)
        self._spider.budget.left -= not plan.only_leads_on

    def _hold(self, task: Task) -> None:
        self._frontier.release(task)
        self._stats["pages/held"] += 1
        with self._run.transaction():
            self._frontier.hold(task)

    def _ask_browser(self, task: Task) -> None:
        self._frontier.release(task)
        site = self._sites[task.site]
        with self._run.transaction(site):
            self._rendering.remember(site, task)
        task.attempts = 0
        self._frontier.retry(task, 0)


def _apply(plan: Plan, visit: Visit) -> None:
    visit.kind, visit.key = plan.kind or visit.kind, plan.key or visit.key
    visit.parent, visit.node = plan.parent or visit.parent, plan.node


def _referer(task: Task) -> dict[str, str]:
    """Some sites serve a detail page only to a visitor who comes from their list. Other hosts are told nothing."""
    return {"Referer": task.source} if task.source and host_of(task.source) == task.host else {}
