"""What to do about a request that failed: try it again later, give it up, or leave its host alone."""

from collections import defaultdict

from scrapy.settings import BaseSettings

from webcrawl.crawl.trouble import Cause, Trouble
from webcrawl.items import Status
from webcrawl.run.frontier import Frontier, Task
from webcrawl.run.sites import Site
from webcrawl.urls import host_of

# One page may be broken or private; this many in a row mean that the host is.
_STREAKS = {Cause.PASSING: 10, Cause.REFUSED: 3}
_STATUSES = {
    Cause.PASSING: Status.DOWN,
    Cause.THROTTLED: Status.BLOCKED,
    Cause.REFUSED: Status.BLOCKED,
    Cause.FORBIDDEN: Status.BLOCKED,
    Cause.GONE: Status.DOWN,
    Cause.UNREADABLE: Status.DOWN,
}


def status_for(trouble: Trouble) -> Status:
    """The status of a site that this trouble keeps us from."""
    return _STATUSES[trouble.cause]


class Setbacks:
    def __init__(self, frontier: Frontier, settings: BaseSettings) -> None:
        self._frontier = frontier
        self._retries = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self._backoff = settings.getfloat("WEBCRAWL_BACKOFF")
        self._max_wait = settings.getfloat("WEBCRAWL_MAX_WAIT")
        self._streaks: defaultdict[str, set[int]] = defaultdict(set)
        self.left_alone: dict[str, Trouble] = {}

    def succeeded(self, task: Task) -> None:
        self._streaks.pop(task.host, None)

    def retry(self, task: Task, trouble: Trouble) -> bool:
        """Arrange another try, if one is worth making."""
        if trouble.cause in _STREAKS and task.attempts == 1:
            self._streaks[task.host].add(task.id)
        wait = max(trouble.wait or 0.0, self._backoff * 3 ** (task.attempts - 1))
        too_long = (trouble.wait or 0.0) > self._max_wait
        asked_to_wait = trouble.cause is Cause.THROTTLED or trouble.wait is not None
        if asked_to_wait:
            self._frontier.pause(task.host, min(wait, self._max_wait))
        if too_long or len(self._streaks[task.host]) >= _STREAKS.get(trouble.cause, float("inf")):
            self.leave_alone(task.host, trouble)
        elif trouble.cause in (Cause.PASSING, Cause.THROTTLED) and task.attempts <= self._retries:
            self._frontier.retry(task, wait)
            return True
        elif trouble.cause is Cause.THROTTLED:
            self.leave_alone(task.host, trouble)
        return False

    def leave_alone(self, host: str, trouble: Trouble) -> None:
        self.left_alone.setdefault(host, trouble)
        self._frontier.close(host)

    def give_up(self, task: Task, site: Site, trouble: Trouble) -> None:
        """Report a page that the site led to. Only the site's own failures raise an alarm; the rest are dead links."""
        site.skip(task.fetch.url, trouble.reason)
        if trouble.cause in (Cause.GONE, Cause.FORBIDDEN, Cause.UNREADABLE):
            self._frontier.finish(task)
        elif trouble.cause is Cause.PASSING and task.host == site.host:
            site.alarm(Status.INCOMPLETE, "some of its pages could not be fetched")

    def report_left_alone(self, site: Site) -> None:
        """Say which of the site's pages were not asked for, because their host was left alone."""
        for host in self._frontier.unfinished(site.id) if self.left_alone else ():
            if trouble := self.left_alone.get(host):
                reason = f"{host} was left alone for the rest of this run: {trouble.reason}"
                if host in (site.host, host_of(site.start.url)):
                    site.alarm(status_for(trouble), reason)
                else:
                    site.notes.append(reason)
