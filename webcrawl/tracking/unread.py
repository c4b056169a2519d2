"""A site's detail pages, stories and attachments that could not be had, and when they are more than a dead link."""

from dataclasses import asdict, dataclass

from webcrawl.items import Status, digest
from webcrawl.state.frontier import RECHECKED_FOR, Frontier, Task
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site

_MANY = 3  # pages that fail with none read between them
_TRIED_NIGHTLY = 20
_MAX_WITHHELD = 1000
_REMEMBERED_FOR = 2 * RECHECKED_FOR  # longer than the longest wait between two tries, so that no alarm starts anew


@dataclass
class Withheld:
    """A page that is there, behind a server error, a block or a false page."""

    url: str
    reason: str
    was_read: bool
    since: float
    last_tried: float


class UnreadPages:
    """The site's memory keeps its alarm up on the nights on which none of those pages is due."""

    def __init__(self, frontier: Frontier, now: float) -> None:
        self._frontier, self._now = frontier, now
        self._read_now: set[int] = set()  # the sites of which this run has read such a page

    def read(self, task: Task, site: Site) -> None:
        self.forget(task, site)
        if task.is_notice:
            self._read_now.add(site.id)
            site.memory.unread = []

    def failed(self, task: Task, site: Site) -> None:
        memory, key = site.memory, digest(task.fetch.key)
        is_news = not (task.failures and self._has_read_any(site))
        if is_news and site.id not in self._read_now and key not in memory.unread:
            memory.unread = [*memory.unread, key][-_MANY:]

    def withheld(self, task: Task, site: Site, reason: str) -> None:
        pages, key = site.memory.withheld, str(task.id)
        if key in pages or len(pages) < _MAX_WITHHELD:
            since = pages[key]["since"] if key in pages else self._now
            pages[key] = asdict(Withheld(task.fetch.url, reason, bool(task.was_read), since, self._now))

    def keeps_alarm_up(self, task: Task, site: Site) -> bool:
        """Whether it is one of a few pages whose return would end the site's alarm."""
        pages = site.memory.withheld
        page = pages.get(str(task.id))
        return page is not None and len(pages) <= _TRIED_NIGHTLY and self._now - page["since"] < RECHECKED_FOR

    def forget(self, task: Task, site: Site) -> None:
        site.memory.withheld.pop(str(task.id), None)

    def are_all_dead(self, site: Site) -> bool:
        unread = site.memory.unread
        return len(unread) >= _MANY or (bool(unread) and not self._has_read_any(site))

    def report(self, site: Site) -> None:
        if self.are_all_dead(site) and not site.alarms:
            site.alarm(Status.INCOMPLETE, "none of the pages that its links lead to can be read", Action.CHECK_LINKS)
        pages, named = self._still_withheld(site), {skipped["url"] for skipped in site.skipped}
        for page in pages:
            if page.url not in named and page.last_tried < self._now:
                site.skip(page.url, page.reason)
        self._raise_alarm(site, pages)

    def _raise_alarm(self, site: Site, pages: list[Withheld]) -> None:
        if lasting := [page.url for page in pages if page.since < self._now]:
            site.alarm(Status.INCOMPLETE, f"a page still cannot be read: {lasting[0]}", Action.CHECK_LINKS)
        elif not site.alarms and any(not page.was_read for page in pages):
            site.alarm(Status.INCOMPLETE, "some of its pages could not be fetched")

    def _still_withheld(self, site: Site) -> list[Withheld]:
        pages = {key: Withheld(**saved) for key, saved in site.memory.withheld.items()}
        for key, page in pages.items():
            if self._now - page.last_tried > _REMEMBERED_FOR:
                del site.memory.withheld[key]
        return [page for page in pages.values() if self._now - page.since < RECHECKED_FOR]

    def _has_read_any(self, site: Site) -> bool:
        return site.id in self._read_now or self._frontier.has_read_notice(site.id)
