"""The `forum` spider: from an index, a board or a thread, down through every pager."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from webcrawl.crawl.checks import check_gate, check_pager, report_nothing
from webcrawl.crawl.plan import Plan
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.fetch import Fetch
from webcrawl.forums import Thread, find_boards, find_posts, find_threads, thread_key
from webcrawl.forums.addresses import is_action
from webcrawl.forums.indexes import lists_threads
from webcrawl.gates import Gate, gate_in_place_of_list
from webcrawl.items import Status, digest
from webcrawl.kinds import shows_posts
from webcrawl.page import Kind, Page
from webcrawl.paging import find_pager
from webcrawl.paging.controls import links_to_first
from webcrawl.state.frontier import Task
from webcrawl.tracking.site import Site
from webcrawl.tracking.threads import Movement, thread_id
from webcrawl.tracking.visit import Visit
from webcrawl.urls import host_of, is_same_site, without_anchor

_ALL_UNREAD = 3  # threads; fewer may merely have been deleted
_MAX_DEPTH = 6  # of boards within boards

# What is added to the run's number to make a priority
_START = 1.0
_NEXT_OF_THREAD = 0.5
_BOARD_WITH_TOPICS = 0.2  # so that all boards come before the threads that are on no topic


class ForumSpider(FrontierSpider):
    """A board's later pages are tasks like any other, so a run that breaks off leaves them to the next."""

    name = "forum"
    accepts = FrontierSpider.accepts | {"next"}

    def prepare(self) -> None:
        self._unread: Counter[Site] = Counter()  # threads that showed no posts
        self._with_posts: set[Site] = set()

    def begin(self, site: Site) -> Iterable[Task]:
        self.seen.is_new(site, site.start.key)
        yield Task(site.id, Kind.BOARD, site.start, priority=self.run_number + _START, transient=True, key="start")

    def follow(self, visit: Visit, task: Task) -> Plan:
        page, is_later = visit.page, "later" in task.fetch.memo
        if task.is_start:
            visit.site.host = host_of(page.url)
        if task.kind is Kind.THREAD or (not is_later and shows_posts(page)):
            return self._thread(visit, task)
        boards = [] if is_later else find_boards(page)
        if lists_threads(page):
            return self._board(visit, task, boards)
        if task.is_start or not boards:
            _check_empty(visit, task, has_boards=bool(boards))
        return Plan(list(self._boards(visit, task, boards)), Kind.INDEX, only_leads_on=self.run_number > 1)

    def conclude(self) -> None:
        for site, count in self._unread.items():
            if count >= _ALL_UNREAD and site not in self._with_posts:
                site.alarm(Status.LAYOUT_CHANGED, "no thread shows any posts; they are tried again later")

    @property
    def _board_priority(self) -> float:
        return self.run_number + _BOARD_WITH_TOPICS * bool(self.arguments.topics)

    def _boards(self, visit: Visit, task: Task, urls: list[str]) -> Iterator[Task]:
        depth = task.fetch.memo.get("depth", 0) + 1
        for fetch in (Fetch(url, memo={"depth": depth}) for url in urls if depth <= _MAX_DEPTH):
            if self.seen.is_new(visit.site, fetch.key):
                yield Task(task.site, Kind.BOARD, fetch, visit.page.url, priority=self._board_priority, transient=True)

    def _board(self, visit: Visit, task: Task, boards: list[str]) -> Plan:
        tasks, threads = list(self._boards(visit, task, boards)), find_threads(visit.page)
        fresh = [thread for thread in threads if self.seen.is_new(visit.site, thread_id(visit, thread.link))]
        wanted = [thread for thread in fresh if not self.arguments.is_before(thread.updated)]
        self.trackers.topics.meet([thread.title for thread in threads])
        moved = self._moved(visit, wanted)
        tasks += self._threads(visit, moved) if self.wants(Kind.THREAD) else ()
        # Pinned threads may fill the first page, so it takes a later one to show that nothing more has moved.
        is_first = "later" not in task.fetch.memo
        if fresh if is_first else wanted:
            tasks += self._rest_of_board(visit, again=bool(moved) or is_first)
        return Plan(tasks, Kind.BOARD, only_leads_on=self.run_number > 1 and not moved)

    def _moved(self, visit: Visit, threads: list[Thread]) -> list[tuple[Thread, Movement]]:
        movements = ((thread, self.trackers.threads.meet(visit, thread)) for thread in threads)
        return [(thread, movement) for thread, movement in movements if movement.moved]

    def _threads(self, visit: Visit, moved: list[tuple[Thread, Movement]]) -> Iterator[Task]:
        for thread, movement in moved:
            (topic, bonus), parent = self.trackers.topics.judge(thread.title), thread_id(visit, thread.link)
            fetch = Fetch(movement.resume or without_anchor(thread.link), memo={"topic": topic})
            if is_same_site(fetch.url, visit.page.url):
                yield replace(
                    self._page_of_thread(visit, parent, fetch, bonus), key=None if movement.resume else parent
                )

    def _rest_of_board(self, visit: Visit, *, again: bool) -> Iterator[Task]:
        if following := self._following(visit):
            fetch = replace(following, memo=following.memo | {"later": True})
            yield Task(visit.site.id, Kind.BOARD, fetch, visit.page.url, priority=self._board_priority, again=again)

    def _thread(self, visit: Visit, task: Task) -> Plan:
        page, thread = visit.page, task.parent or thread_id(visit, visit.page.url)
        posts = find_posts(page)
        if not posts:
            raise self._without_posts(visit)
        self._with_posts.add(visit.site)
        if task.is_start and (elsewhere := self._start_of_thread(visit, thread)):
            return elsewhere
        if not self.seen.is_new(visit.site, digest(thread, [(post.author, post.text) for post in posts])):
            return Plan(kind=Kind.THREAD, parent=thread)
        if not task.fetch.body:
            self.trackers.threads.leave(visit, thread)
        following = self._following(visit)
        fetches = [replace(following, memo=following.memo | {"topic": visit.topic})] if following else []
        tasks = [self._page_of_thread(visit, thread, fetch, _NEXT_OF_THREAD) for fetch in fetches]
        return Plan(tasks, Kind.THREAD, parent=thread)

    def _start_of_thread(self, visit: Visit, thread: str) -> Plan | None:
        """A thread that the user gave is read from its first page, and on later nights from where it was left."""
        page, resume = visit.page, self.trackers.threads.resume(thread)
        if not resume and (first := _first_page(page)):
            self.seen.forget(visit.site, visit.site.start.key)
            tasks = [self._page_of_thread(visit, thread, Fetch(first))]
            return Plan(tasks, Kind.THREAD, parent=thread, only_leads_on=True, gives_items=False)
        if resume and visit.site.memory.known_from < self.run_number and Fetch(resume).key != Fetch(page.url).key:
            tasks = [self._page_of_thread(visit, thread, Fetch(resume))]
            return Plan(tasks, Kind.THREAD, parent=thread, only_leads_on=True)
        return None

    def _page_of_thread(self, visit: Visit, thread: str, fetch: Fetch, bonus: float = 0.0) -> Task:
        return Task(visit.site.id, Kind.THREAD, fetch, visit.page.url, thread, self.run_number + bonus, again=True)

    def _without_posts(self, visit: Visit) -> FetchError:
        gate = gate_in_place_of_list(visit.page)
        check_gate(gate)
        if gate is Gate.SHELL:
            report_nothing(visit, gate, "posts")
        self._unread[visit.site] += 1
        return FetchError(Cause.UNREADABLE, f"it shows no posts, but {gate}" if gate else "it shows no posts")

    def _following(self, visit: Visit) -> Fetch | None:
        pager = find_pager(visit.page, visit.site.choices.next)
        check_pager(visit, pager)
        fetch = pager.next
        if fetch is None or not is_same_site(fetch.url, visit.page.url) or is_action(fetch.url, visit.page.url):
            return None
        return fetch if self.seen.is_new(visit.site, fetch.key) else None


def _first_page(page: Page) -> str | None:
    return next((url for url in links_to_first(page) if thread_key(url) == thread_key(page.url)), None)


def _check_empty(visit: Visit, task: Task, *, has_boards: bool) -> None:
    gate = None if has_boards else gate_in_place_of_list(visit.page)
    if gate is not Gate.LOGIN or task.is_start:  # an empty board may have a login box
        check_gate(gate)
    if task.is_start and not has_boards:
        report_nothing(visit, gate, "boards, threads or posts")
    elif gate is Gate.LOGIN:
        visit.site.skip(visit.page.url, f"it shows no threads, but {gate}")
    elif gate is not Gate.NOTHING and "later" in task.fetch.memo:
        visit.site.skip(visit.page.url, "it shows no threads")
