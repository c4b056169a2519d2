"""Reading the bookmarks of `topics` before a lists, forum or news crawl begins."""

from webcrawl.crawl.plan import Plan
from webcrawl.downloading.failures import FetchError
from webcrawl.fetch import Fetch
from webcrawl.inputs.topics import Topics
from webcrawl.items import Status
from webcrawl.page import Kind
from webcrawl.state.frontier import Frontier, Task
from webcrawl.tracking.site import Site
from webcrawl.tracking.topics import TopicJudge
from webcrawl.tracking.visit import Visit

_FIRST = 1e9  # a priority


class Bookmarks:
    """It stands before the spider, and answers for its own tasks. For any other its answer is None."""

    def __init__(self, frontier: Frontier, judge: TopicJudge) -> None:
        self._frontier, self._judge = frontier, judge
        self._left = 0
        self.are_awaited = True

    def ask_for(self, topics: Topics | None, site: Site) -> None:
        fetches = [Fetch(url, memo={"bookmark": name}) for name, urls in (topics or {}).items() for url in urls]
        self._left = len(fetches)
        self._frontier.add(
            Task(site.id, Kind.DETAIL, fetch, priority=_FIRST, transient=True, key=f"bookmark {number}")
            for number, fetch in enumerate(fetches)
        )

    def are_just_read(self) -> bool:
        """True once: when the last has come, or nothing more will."""
        if not self.are_awaited or (self._left and self._frontier.is_busy):
            return False
        self.are_awaited = False
        return True

    def follow(self, visit: Visit, task: Task) -> Plan | None:
        if "bookmark" not in task.fetch.memo:
            return None
        self._judge.add_bookmark(task.fetch.memo["bookmark"], visit.page)
        self._left -= 1
        return Plan(only_leads_on=True, gives_items=False)

    def failed(self, task: Task, site: Site, failure: FetchError) -> Plan | None:
        if "bookmark" not in task.fetch.memo:
            return None
        site.alarm(Status.INCOMPLETE, f"the bookmark {task.fetch.url} could not be fetched: {failure.reason}")
        self._left -= 1
        return Plan()
