"""Reading the bookmarks of `topics` before a lists, forum or news crawl begins."""

from webcrawl.dom.content import content_of, title_of
from webcrawl.downloading.failures import FetchError
from webcrawl.fetch import Fetch
from webcrawl.inputs.topics import Topics
from webcrawl.items import Status
from webcrawl.page import Kind
from webcrawl.run.run import Run
from webcrawl.state.frontier import Frontier, Task
from webcrawl.state.sites import Site
from webcrawl.tracking.visit import Visit

_FIRST = 1e9


class Bookmarks:
    def __init__(self, run: Run, frontier: Frontier, topics: Topics | None) -> None:
        self._run, self._frontier = run, frontier
        site = run.first_site.id
        fetches = (Fetch(url, memo={"bookmark": name}) for name, urls in (topics or {}).items() for url in urls)
        tasks = [
            Task(site, Kind.DETAIL, fetch, priority=_FIRST, fleeting=True, key=f"bookmark {n}")
            for n, fetch in enumerate(fetches)
        ]
        frontier.add(tasks)
        self._left = len(tasks)
        self.are_awaited = True

    def are_just_read(self) -> bool:
        """True once: when the last has come, or nothing more will."""
        if not self.are_awaited or (self._left and (self._frontier.in_flight or self._frontier.has_work())):
            return False
        self.are_awaited = False
        return True

    def take_in(self, visit: Visit, task: Task) -> bool:
        """Whether the page is a bookmark's. Any other gets the topic of the row that led to it."""
        memo, steering = task.fetch.memo, self._run.steering
        if "bookmark" not in memo or steering is None:
            visit.topic = memo.get("topic")
            return False
        steering.add_bookmark(memo["bookmark"], f"{title_of(visit.page) or ''} {content_of(visit.page)}")
        visit.is_held = visit.on_the_way = True
        self._left -= 1
        return True

    def give_up(self, task: Task, site: Site, failure: FetchError) -> bool:
        if "bookmark" not in task.fetch.memo:
            return False
        self._frontier.finish(task)
        site.alarm(Status.INCOMPLETE, f"the bookmark {task.fetch.url} could not be fetched: {failure.reason}")
        self._left -= 1
        return True
