"""A site's detail pages and stories that could not be had, and when they are more than a dead link or two."""

from webcrawl.items import Status, digest
from webcrawl.state.frontier import RECHECKED_FOR, Frontier, Task
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site

_MANY = 3  # pages that fail with none read between them


class UnreadPages:
    """The site's memory keeps its alarm up on the nights on which none of those pages is due."""

    def __init__(self, frontier: Frontier, now: float) -> None:
        self._frontier, self._now = frontier, now
        self._read_now: set[int] = set()  # the sites of which this run has read such a page

    def read(self, task: Task, site: Site) -> None:
        self._read_now.add(site.id)
        site.memory.unread = []
        site.memory.false_pages.pop(task.fetch.url, None)

    def failed(self, task: Task, site: Site, *, is_false: bool) -> None:
        """`is_false` is for a page that stands in another's place, and is no dead link."""
        memory, key = site.memory, digest(task.fetch.key)
        is_news = not (task.failures and self._has_read_any(site))
        if is_news and site.id not in self._read_now and key not in memory.unread:
            memory.unread = [*memory.unread, key][-_MANY:]
        if is_false and (len(memory.false_pages) < _MANY or task.fetch.url in memory.false_pages):
            memory.false_pages.setdefault(task.fetch.url, self._now)
        else:
            memory.false_pages.pop(task.fetch.url, None)

    def are_all_dead(self, site: Site) -> bool:
        unread = site.memory.unread
        return len(unread) >= _MANY or (bool(unread) and not self._has_read_any(site))

    def report(self, site: Site) -> None:
        memory = site.memory
        memory.false_pages = {url: at for url, at in memory.false_pages.items() if self._now - at < RECHECKED_FOR}
        if self.are_all_dead(site) and not site.alarms:
            site.alarm(Status.INCOMPLETE, "none of the pages that its links lead to can be read", Action.CHECK_LINKS)
        if lasting := [url for url, since in memory.false_pages.items() if since < self._now]:
            reason = f"another page is still shown in place of a notice: {lasting[0]}"
            site.alarm(Status.INCOMPLETE, reason, Action.CHECK_LINKS)

    def _has_read_any(self, site: Site) -> bool:
        return site.id in self._read_now or self._frontier.has_read_notice(site.id)
