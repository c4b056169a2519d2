"""What to do about a request that failed: try it again later, give it up, or leave its host alone."""

from collections import defaultdict
from datetime import UTC, datetime
from http import HTTPStatus

from scrapy.settings import BaseSettings

from webcrawl.downloading.failures import TIMED_OUT, Cause, FalsePageError, FetchError
from webcrawl.items import Status
from webcrawl.page import Kind
from webcrawl.run.clock import Clock
from webcrawl.state.downloads import PauseStore
from webcrawl.state.frontier import PATIENCE, Frontier, Task
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site
from webcrawl.tracking.unread import UnreadPages
from webcrawl.urls import host_of

# One page may be broken or private; this many in a row mean that the host is.
_STREAKS = {Cause.TRANSIENT: 10, Cause.REFUSED: 3}
_MAX_HANGING = 3  # pages in a row that time out, each of which costs DOWNLOAD_TIMEOUT
_LONGEST_PAUSE = 7 * 86_400
_STATUSES = {
    Cause.TRANSIENT: Status.DOWN,
    Cause.THROTTLED: Status.BLOCKED,
    Cause.REFUSED: Status.BLOCKED,
    Cause.FORBIDDEN: Status.BLOCKED,
    Cause.GONE: Status.DOWN,
    Cause.UNREADABLE: Status.DOWN,
}
_ACTIONS = {Cause.THROTTLED: Action.WAIT, Cause.GONE: Action.FIND_ADDRESS, Cause.UNREADABLE: Action.READ_BY_HAND}
_PASSING = (Cause.TRANSIENT, Cause.THROTTLED)
_MEMBERS_ONLY = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)


def raise_alarm(site: Site, failure: FetchError, reason: str | None = None) -> None:
    """For a failure that keeps us from the site."""
    site.alarm(_STATUSES[failure.cause], reason or failure.reason, failure.action or _ACTIONS.get(failure.cause))


def _is_withheld(task: Task, site: Site, failure: FetchError) -> bool:
    """Whether the page is there and meant for us, unlike a dead link or a page for members."""
    if isinstance(failure, FalsePageError):
        is_shell = failure.cause is Cause.UNREADABLE and task.kind is Kind.DETAIL
        return (failure.cause is Cause.TRANSIENT or is_shell) and bool(task.host == site.host or task.was_read)
    if task.was_read or task.host != site.host:
        return False
    return failure.cause in _PASSING or (task.is_notice and _is_block(failure))


def _is_block(failure: FetchError) -> bool:
    is_for_members = failure.status in _MEMBERS_ONLY or failure.action is Action.LOG_IN
    return failure.cause is Cause.REFUSED and not is_for_members


class Retries:
    """A host that asks for a pause gets it from all its sites. Any other failure is one site's own."""

    def __init__(self, frontier: Frontier, pauses: PauseStore, clock: Clock, settings: BaseSettings) -> None:
        self._frontier, self._pauses, self._clock = frontier, pauses, clock
        self._retries = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self._backoff = settings.getfloat("WEBCRAWL_BACKOFF")
        self._max_wait = settings.getfloat("WEBCRAWL_MAX_WAIT")
        self._streaks: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
        self._left_alone: dict[tuple[str, int | None], FetchError] = {}
        self._hanging: defaultdict[tuple[str, int, Kind], dict[int, Task]] = defaultdict(dict)
        self.unread = UnreadPages(frontier, clock().timestamp())

    def resume(self) -> None:
        """Leave alone the hosts whose pauses from earlier runs are not over."""
        for host, until in self._pauses.lasting(self._clock().timestamp()).items():
            moment = datetime.fromtimestamp(until, UTC).isoformat(timespec="minutes")
            self.leave_alone(host, None, FetchError(Cause.THROTTLED, f"it asked for a pause until {moment}"))

    def succeeded(self, task: Task) -> None:
        self._streaks.pop((task.host, task.site), None)
        self._hanging.pop((task.host, task.site, task.kind), None)

    def retry(self, task: Task, failure: FetchError) -> bool:
        """Arrange another try, if one is worth making."""
        is_hanging = failure.reason == TIMED_OUT and self._note_time_out(task)
        return not is_hanging and self._back_off(task, failure)

    def _back_off(self, task: Task, failure: FetchError) -> bool:
        asked, is_streak = failure.wait or 0.0, self._note_streak(task, failure)
        wait = max(asked, self._backoff * 3 ** (task.attempts - 1))
        if failure.cause is Cause.THROTTLED or failure.wait is not None:
            self._frontier.pause(task.host, min(wait, self._max_wait))
        if asked > self._max_wait:
            self._pauses.save(task.host, self._clock().timestamp() + min(asked, _LONGEST_PAUSE))
            self.leave_alone(task.host, None, failure)
        elif is_streak:
            self.leave_alone(task.host, task.site, failure)
        elif failure.cause in _PASSING and task.attempts <= self._retries:
            self._frontier.retry(task, wait)
            return True
        elif failure.cause is Cause.THROTTLED:
            self.leave_alone(task.host, None, failure)
        return False

    def _note_streak(self, task: Task, failure: FetchError) -> bool:
        """The result is whether so many pages in a row have failed that the host is at fault."""
        if failure.cause not in _STREAKS:
            return False
        streak = self._streaks[task.host, task.site]
        if task.attempts == 1 and not task.failures:
            streak.add(task.id)
        return len(streak) >= _STREAKS[failure.cause]

    def _note_time_out(self, task: Task) -> bool:
        """The result is whether other pages hang too, so that a retry is not worth its wait."""
        hanging = self._hanging[task.host, task.site, task.kind]
        hanging[task.id] = task
        if len(hanging) < _MAX_HANGING:
            return len(hanging) > 1
        reason = f"{len(hanging)} pages in a row timed out, so the rest wait for the next run"
        self.leave_alone(task.host, task.site, FetchError(Cause.TRANSIENT, reason))
        for hung in hanging.values():
            if not hung.transient:  # in the next run it must not keep us from the others
                self._frontier.postpone(hung, self._clock().timestamp())
        return True

    def leave_alone(self, host: str, site: int | None, failure: FetchError) -> None:
        self._left_alone.setdefault((host, site), failure)
        self._frontier.close(host, site)

    def give_up(self, task: Task, site: Site, failure: FetchError) -> None:
        """Report a page that cannot be had. Only the site's own failures raise an alarm; the rest are dead links."""
        if task.is_start:
            self._give_up_site(task, site, failure)
            return
        site.skip(task.fetch.url, failure.reason)
        is_awaited = not task.was_read and task.failures < PATIENCE  # a row may be listed before its page is there
        self._note_unread(task, site, failure)
        if task.transient or (not is_awaited and self._is_dead(task, site, failure)):
            self._frontier.finish(task)
        elif not self._why_left_alone(task.host, site):
            self._frontier.postpone(task, self._clock().timestamp(), nightly=self.unread.keeps_alarm_up(task, site))
        if failure.cause is Cause.TRANSIENT and task.host == site.host and is_awaited:
            site.alarm(Status.INCOMPLETE, "some of its pages could not be fetched")

    def _note_unread(self, task: Task, site: Site, failure: FetchError) -> None:
        if task.is_notice and failure.cause is not Cause.FORBIDDEN:
            self.unread.failed(task, site)
        if task.transient or not (task.is_notice or task.is_attachment):
            return
        if _is_withheld(task, site, failure):
            self.unread.withheld(task, site, failure.reason)
        elif failure.cause not in _PASSING:
            self.unread.forget(task, site)

    def _is_dead(self, task: Task, site: Site, failure: FetchError) -> bool:
        """Whether to ask for the page no more. While a site has no other kind, the fault is the site's and may pass."""
        may_return = isinstance(failure, FalsePageError) or (task.is_notice and site.memory.unread)
        return failure.cause in (Cause.GONE, Cause.FORBIDDEN, Cause.UNREADABLE) and not may_return

    def _give_up_site(self, task: Task, site: Site, failure: FetchError) -> None:
        self._frontier.finish(task)
        raise_alarm(site, failure)
        if failure.cause in (Cause.REFUSED, Cause.TRANSIENT):
            self.leave_alone(task.host, site.id, failure)

    def report_left_alone(self, site: Site) -> None:
        """Say which of the site's pages were not asked for, as their host was left alone, or have long been unread."""
        for host in self._frontier.unfinished(site.id) if self._left_alone else ():
            if failure := self._why_left_alone(host, site):
                reason = f"{host} was left alone for the rest of this run: {failure.reason}"
                if host in (site.host, host_of(site.start.url)):
                    raise_alarm(site, failure, reason)
                else:
                    site.notes.append(reason)
        self.unread.report(site)

    def _why_left_alone(self, host: str, site: Site) -> FetchError | None:
        return self._left_alone.get((host, None)) or self._left_alone.get((host, site.id))
