"""Which requests go to the browser, and the middleware that sends them there."""

from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings

from webcrawl.browser import INSTALL, find_browser
from webcrawl.errors import InputError
from webcrawl.fetch import TURN
from webcrawl.inputs.arguments import Arguments
from webcrawl.state.frontier import Task
from webcrawl.tracking.site import Site
from webcrawl.urls import without_anchor

if TYPE_CHECKING:
    from webcrawl.browser.renderer import Renderer


class NeedsBrowserError(Exception):
    """The page in hand is to be asked for again, through the browser."""


class Rendering:
    """A site remembers for which kinds of page, on which hosts, it has needed the browser."""

    def __init__(self, arguments: Arguments, settings: BaseSettings) -> None:
        named, self._mode = settings["WEBCRAWL_BROWSER"], arguments.render
        modes = {self._mode, *filter(None, (own.render for own in arguments.urls_file.values()))}
        self._browser = None if modes == {"never"} else find_browser(named)
        if self._browser is None and ("always" in modes or (named and modes != {"never"})):
            raise InputError(f"render: no browser was found{f' at {named}' if named else ''}; {INSTALL}")

    def is_possible(self, site: Site) -> bool:
        return bool(self._browser) and (site.choices.render or self._mode) != "never"

    def meta_for(self, site: Site, task: Task) -> dict[str, Any]:
        """The meta keys that send the task's request to the browser, if it is to go there."""
        is_always = (site.choices.render or self._mode) == "always" and not task.is_attachment
        needs_it = (
            "#" in without_anchor(task.fetch.url) or task.fetch.method == TURN or _name(task) in site.memory.rendered
        )
        return self.meta_to_render(site) if self.is_possible(site) and (is_always or needs_it) else {}

    def meta_to_render(self, site: Site) -> dict[str, Any]:
        return {"next": site.choices.next, "render": self._browser, "dont_redirect": True}

    def remember(self, site: Site, task: Task) -> None:
        site.memory.rendered.append(_name(task))


class RenderMiddleware:
    """Answers a request whose meta key `render` has the browser's path, and `next` the user's selector."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._renderer: Renderer | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware.close, signals.spider_closed)
        return middleware

    async def process_request(self, request: Request) -> Response | None:
        if not request.meta.get("render"):
            return None
        if self._renderer is None:
            from webcrawl.browser.renderer import Renderer

            self._renderer = Renderer(self._crawler, request.meta["render"])
        return await (self._renderer.click_rows if "clicks" in request.meta else self._renderer.render)(request)

    async def close(self) -> None:
        if self._renderer:
            await self._renderer.close()


def _name(task: Task) -> str:
    return f"{task.kind} {task.host}"
