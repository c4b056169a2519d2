"""The `lists` spider: a list's pages as far as its walk needs them, and each row's detail page."""

from collections.abc import Iterable
from http import HTTPStatus

from webcrawl.crawl.checks import check_attachment, check_detail, check_gate, check_reply
from webcrawl.crawl.list_checks import check_first_page, check_is_list, report_no_list
from webcrawl.crawl.plan import Plan
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.downloading.retries import raise_alarm
from webcrawl.gates import Gate, gate_in_place_of_list
from webcrawl.items import Status
from webcrawl.jsonlists import json_of
from webcrawl.page import Kind, Page
from webcrawl.state.frontier import Task
from webcrawl.tracking import unread_files
from webcrawl.tracking.actions import Action
from webcrawl.tracking.guesses import Miss
from webcrawl.tracking.lists import ListPage, notices_in_rows
from webcrawl.tracking.openings import report_closed_rows
from webcrawl.tracking.rows import SeenRow
from webcrawl.tracking.site import Site
from webcrawl.tracking.visit import Visit
from webcrawl.tracking.walk import Walk
from webcrawl.tracking.yields import note_text
from webcrawl.urls import host_of, is_document

from .attachments import attachment_tasks, report_closed_attachments
from .details import detail_tasks

_REREAD_PAGES = 3  # kept whole in the state, so that a quiet night can ask whether they have changed

# What is added to the run's number to make a priority
_FIRST_PAGE = 1.0
_ATTACHMENT = 0.6  # before other notices, so that a stop at `max_pages` leaves few without theirs
_PAGE_WITH_TOPICS = 0.2  # so that all of the list comes before the rows that are on no topic

_FILE_ACTIONS = {
    Cause.FORBIDDEN: Action.ASK_FOR_FILES,
    Cause.REFUSED: Action.ASK_FOR_FILES,
    Cause.GONE: Action.READ_FILES_BY_HAND,
    Cause.UNREADABLE: Action.READ_FILES_BY_HAND,
}


class ListsSpider(FrontierSpider):
    name = "lists"
    accepts = FrontierSpider.accepts | {"rows", "next", "attachments"}

    def prepare(self) -> None:
        self._walks: dict[int, Walk] = {}

    def begin(self, site: Site) -> Iterable[Task]:
        self._walks[site.id] = Walk(site, self.run_number, self.trackers.sites.began, self.arguments.since)
        yield self._list_task(site)

    def follow(self, visit: Visit, task: Task) -> Plan:
        check_reply(visit.page)
        if visit.kind is Kind.DETAIL:
            return self._notice(visit, task)
        walk = self._walks[visit.site.id]
        key, is_backlog = walk.place.name, walk.has_begun and walk.coverage.catches_up
        found = self._read(visit, task, walk)
        has_news = any(walk.coverage.is_new(seen) or seen.corrected or seen.opens_anew for seen in found.rows)
        goes_on = walk.advance(found, visit.page.url) if found.rows else self._after_no_rows(visit, found, walk)
        tasks = [self._list_task(visit.site)] if goes_on else []
        tasks += self._details(visit, found, key, is_backlog=is_backlog)
        return Plan(tasks, key=key, only_leads_on=self.run_number > 1 and not has_news)

    def rereads(self, task: Task) -> bool:
        return task.kind is Kind.LIST and self._walks[task.site].place.number <= _REREAD_PAGES

    def retries(self, task: Task) -> bool:
        return not (task.kind is Kind.LIST and self._walks[task.site].is_jumping)

    def failed(self, task: Task, site: Site, failure: FetchError) -> Plan | None:
        if task.kind is not Kind.LIST:
            if self.arguments.known and (task.is_attachment or is_document(task.fetch.url)):
                unread_files.note_failure(site, task, failure.reason, _action_for_file(failure))
            return None
        walk = self._walks[site.id]
        if not walk.has_begun:
            raise_alarm(site, failure)
            return Plan(leaves_host=failure.cause in (Cause.REFUSED, Cause.TRANSIENT))
        goes_on = walk.jump_failed() if walk.is_jumping else _after_failure(site, walk, failure)
        return Plan([self._list_task(site)]) if goes_on else Plan(leaves_host=failure.cause is Cause.REFUSED)

    def _notice(self, visit: Visit, task: Task) -> Plan:
        if task.is_attachment:
            check_attachment(visit)
        elif not visit.page.extension:
            check_detail(visit, task, self.trackers.notices)
            note_text(visit, is_new=not task.was_read)
        if self.arguments.known:
            unread_files.note_file(visit.site, task, visit.page)
        return Plan([] if task.is_attachment else list(self._attachments(visit, visit.page, visit.key, task.parent)))

    def _attachments(self, visit: Visit, page: Page, key: str, row: str | None) -> Iterable[Task]:
        if page.extension:
            return ()
        report_closed_attachments(visit, page)
        if self.arguments.known and row:
            unread_files.note_links(visit.site, page, row, are_read=self.arguments.reads_attachments)
        if not self.arguments.reads_attachments:
            return ()
        tasks = list(attachment_tasks(visit, page, key, row, self.run_number + _ATTACHMENT))
        if tasks and row:
            self.trackers.attachments.note_links(visit, row, tasks)
        return tasks

    def _read(self, visit: Visit, task: Task, walk: Walk) -> ListPage:
        found = self.trackers.lists.read(visit, opens_list=not walk.has_begun)
        check_is_list(visit, found, task.fetch, is_first=not walk.has_begun)
        if task.is_start:
            visit.site.host = host_of(visit.page.url)
        if not walk.has_begun:
            walk.is_json = json_of(visit.page) is not None
            check_first_page(visit, found)
        self.trackers.topics.meet([seen.row.text for seen in found.rows])
        return found

    def _details(self, visit: Visit, found: ListPage, key: str, *, is_backlog: bool) -> Iterable[Task]:
        if not self.wants(Kind.DETAIL):
            return ()
        wanted = [seen for seen in found.rows if not seen.is_before(self.arguments.since)]
        self._report_closed(visit.site, wanted)
        tasks = list(detail_tasks(visit, wanted, self.trackers.topics, key, is_backlog=is_backlog))
        minds_attachments = self.arguments.reads_attachments or self.arguments.known
        for seen, notice in notices_in_rows(visit, found) if minds_attachments else ():
            tasks += self._attachments(visit, notice, f"row {seen.id}", seen.id) if seen in wanted else ()
        return tasks

    def _report_closed(self, site: Site, rows: list[SeenRow]) -> None:
        scripted = [seen.row for seen in rows if seen.row.opening and seen.last_run != self.run_number]
        if scripted and not site.detail:
            are_needed = bool(self.arguments.known) or self.frontier.has_read_notice(site.id)
            report_closed_rows(site, scripted, are_needed=are_needed)

    def _list_task(self, site: Site) -> Task:
        # Its key is its turn in the walk: postback pages may differ in nothing but their form state.
        walk = self._walks[site.id]
        walk.requests += 1
        bonus = _PAGE_WITH_TOPICS * bool(self.arguments.topics) if walk.has_begun else _FIRST_PAGE
        place, priority = walk.place, self.run_number + bonus
        return Task(site.id, Kind.LIST, place.fetch, place.source, None, priority, True, key=f"list {walk.requests}")

    def _after_no_rows(self, visit: Visit, found: ListPage, walk: Walk) -> bool:
        """The result is whether the walk goes on."""
        page, following = visit.page, found.pager.next
        if walk.is_jumping:
            return walk.jump_failed()
        if following and following.memo.get("first") and walk.requests == 1:
            walk.go_to_loader(following, page.url)
            return True
        if (goes_on := walk.follow_empty(found.pager)) is not None:
            return goes_on
        return self._after_blank(visit, found, walk)

    def _after_blank(self, visit: Visit, found: ListPage, walk: Walk) -> bool:
        page, following = visit.page, found.pager.next
        gate = None if json_of(page) is not None else gate_in_place_of_list(page)
        check_gate(gate)
        if not walk.has_begun:
            report_no_list(visit, gate, self.trackers.lists)
            return False
        if (goes_on := walk.guess_again(Miss.EMPTY if found.listing else Miss.ERROR)) is not None:
            return goes_on
        return walk.pass_over(
            "shows no rows", following, page.url, may_be_end=bool(found.listing) or gate is Gate.NOTHING
        )


def _action_for_file(failure: FetchError) -> Action:
    return failure.action or _FILE_ACTIONS.get(failure.cause, Action.WAIT)


def _after_failure(site: Site, walk: Walk, failure: FetchError) -> bool:
    """A next link may point past the last page, which servers answer with any error. The result is whether to go on."""
    fault = f"could not be read: {failure.reason}"
    if failure.cause in (Cause.REFUSED, Cause.THROTTLED, Cause.FORBIDDEN):
        raise_alarm(site, failure, f"page {walk.place.number} of the list {fault}")
    elif (failure.cause is Cause.GONE or walk.is_inventing) and (goes_on := walk.guess_again(Miss.ERROR)) is not None:
        return goes_on
    elif failure.cause is Cause.GONE or walk.extent.seems_over or walk.is_looking_past:
        is_missing = failure.status in (None, HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
        return walk.pass_over(fault, may_be_end=is_missing or walk.is_json, has_failed=True)
    else:
        site.alarm(Status.INCOMPLETE, f"page {walk.place.number} of the list {fault}")
    return False
