"""The base of every spider."""

from abc import abstractmethod
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any, ClassVar, Self

from scrapy import Spider
from scrapy.crawler import Crawler

from webcrawl.crawl.dupefilter import DupeFilter
from webcrawl.crawl.plan import Plan
from webcrawl.crawl.session import Budget, Session, starts_in
from webcrawl.downloading.failures import FetchError
from webcrawl.inputs.arguments import FOR_STAGES, Arguments
from webcrawl.page import Kind
from webcrawl.run.clock import clock_from
from webcrawl.run.run import Run
from webcrawl.state.frontier import Frontier, Task
from webcrawl.tracking.site import Site
from webcrawl.tracking.trackers import Trackers
from webcrawl.tracking.visit import Visit

_WHERE = ("url", "urls", "urls_file", "curl")
_HOW = ("max_pages", "types", "archive", "state", "since", "topics", "render", "shard")


class FrontierSpider(Spider):
    """A subclass says where each site begins, and what to fetch after each page. Its `session` does the rest."""

    accepts: ClassVar[frozenset[str]] = frozenset({*_WHERE, *_HOW, *FOR_STAGES})
    opens_frames: ClassVar[bool] = True
    is_steered: ClassVar[bool] = True  # by the bookmarks in `topics`, which are read before it begins
    poll_seconds: ClassVar[float | None] = None  # how often `more` is asked while no page comes

    session: Session
    # The session sets these before the first `begin`.
    frontier: Frontier
    budget: Budget
    wants: Callable[[Kind], bool]  # whether pages of a kind are of any use to the user

    @abstractmethod
    def begin(self, site: Site) -> Iterable[Task]: ...

    @abstractmethod
    def follow(self, visit: Visit, task: Task) -> Plan:
        """What to fetch because of this page. Raise FetchError if it is not the page that was asked for."""

    def failed(self, task: Task, site: Site, failure: FetchError) -> Plan | None:
        """What to fetch instead of a page that cannot be had. With None, it is reported and left to a later run."""
        return None

    def more(self) -> list[Task]:
        """Tasks that no one page leads to. It is asked before each request."""
        return []

    @property
    def expects_more(self) -> bool:
        """Whether `more` may have tasks later, though nothing is left to fetch now."""
        return False

    def rereads(self, task: Task) -> bool:
        """Whether the page must be read again even if the server says that it has not changed."""
        return False

    def retries(self, task: Task) -> bool:
        return True

    def prepare(self) -> None:
        """The crawl is about to begin."""

    def conclude(self) -> None:
        """Nothing more will be fetched."""

    @classmethod
    def with_defaults(cls, arguments: Arguments) -> Arguments:
        return arguments

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **given: Any) -> Self:
        given.pop("_job", None)  # Scrapyd's
        given.setdefault("expansion", crawler.settings["WEBCRAWL_EXPANSION"] or "voting")
        arguments = cls.with_defaults(Arguments.read(given, cls.accepts))
        starts = starts_in(arguments)
        run = Run(arguments, clock_from(crawler.settings["WEBCRAWL_NOW"]))
        spider = super().from_crawler(crawler, arguments, run.trackers)
        spider.session = Session(crawler, spider, run, starts)
        return spider

    def __init__(self, arguments: Arguments, trackers: Trackers) -> None:
        super().__init__()
        self.arguments = arguments
        self.trackers = trackers
        self.seen = DupeFilter()

    @property
    def run_number(self) -> int:
        return self.trackers.sites.run_number

    async def start(self) -> AsyncIterator[Any]:
        await self.session.deliver()  # what a killed run left in the outbox
        return
        yield
