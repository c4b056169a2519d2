"""The `forum` spider: from an index, a board or a thread, down through every pager."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from webcrawl.crawl.checks import check_gate, check_pager, report_nothing
from webcrawl.crawl.plan import Plan
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.fetch import Fetch
from webcrawl.forums import Post, Thread, find_boards, find_posts, find_threads, thread_key
from webcrawl.forums.addresses import is_action
from webcrawl.forums.indexes import lists_threads
from webcrawl.gates import Gate, gate_in_place_of_list
from webcrawl.items import Status, digest
from webcrawl.kinds import shows_posts
from webcrawl.page import Kind, Page
from webcrawl.paging import find_pager
from webcrawl.paging.controls import links_to_first
from webcrawl.state.frontier import PATIENCE, Task
from webcrawl.tracking.site import Site
from webcrawl.tracking.threads import REREAD, Movement, thread_id
from webcrawl.tracking.visit import Visit
from webcrawl.urls import host_of, is_same_site, without_anchor

_ALL_UNREAD = 3  # threads; fewer may merely have been deleted
_MAX_DEPTH = 6  # of boards within boards

# In a task's memo
_LATER = "later"  # a pager led to it, in a walk that began in this run
_FIRST = "first"  # a thread is resumed here, and this is its first page
_PROBE = "probe"  # it is fetched only to see whether it still shows posts

# What is added to the run's number to make a priority
_START = 1.0
_NEXT_OF_THREAD = 0.5
_BOARD_WITH_TOPICS = 0.2  # so that all boards come before the threads that are on no topic


class ForumSpider(FrontierSpider):
    """A board's later pages are tasks like any other, so a run that breaks off leaves them to the next."""

    name = "forum"
    accepts = FrontierSpider.accepts | {"next"}

    def prepare(self) -> None:
        self._unread: defaultdict[Site, set[str]] = defaultdict(set)  # threads that showed no posts
        self._probing: set[Site] = set()
        self._with_posts: set[Site] = set()

    def begin(self, site: Site) -> Iterable[Task]:
        self.seen.is_new(site, site.start.key)
        yield Task(site.id, Kind.BOARD, site.start, priority=self.run_number + _START, transient=True, key="start")

    def follow(self, visit: Visit, task: Task) -> Plan:
        page, is_later = visit.page, _LATER in task.fetch.memo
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

    def failed(self, task: Task, site: Site, failure: FetchError) -> Plan | None:
        memo, is_missing = task.fetch.memo, failure.cause in (Cause.GONE, Cause.UNREADABLE)
        if is_missing and _FIRST in memo:
            return Plan([self._reread(task, memo[_FIRST])])
        if _PROBE in memo:
            self._probing.discard(site)
        if failure.cause is Cause.UNREADABLE and task.kind is Kind.THREAD:
            self._note_unread(task, site)
        if is_missing and _LATER in memo and task.failures < PATIENCE:
            site.alarm(Status.INCOMPLETE, "a later page of a board or a thread could not be read")
        task.was_read = False  # what it was asked for is new, so it is awaited like a page that never came
        return Plan() if _PROBE in memo else None

    def conclude(self) -> None:
        for site, threads in self._unread.items():
            if len(threads) >= _ALL_UNREAD and site not in self._with_posts | self._probing:
                site.alarm(Status.LAYOUT_CHANGED, "no thread shows any posts; they are tried again later")

    def _note_unread(self, task: Task, site: Site) -> None:
        """Threads that used to show posts tell whether the fault is this thread's or the whole forum's."""
        unread = self._unread[site]
        unread.add(task.parent or task.fetch.key)
        is_settled = site in self._with_posts or (_PROBE in task.fetch.memo and len(unread) > _ALL_UNREAD)
        if is_settled or site in self._probing:
            return
        if readable := self.trackers.threads.readable_page(site.id, unread):
            thread, url = readable
            fetch = Fetch(url, memo={_PROBE: True})
            self.frontier.add([Task(site.id, Kind.THREAD, fetch, url, thread, transient=True, key=_PROBE + thread)])
            self._probing.add(site)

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
        fresh = self._first_met(visit, threads)
        wanted = [thread for thread in fresh if not self.arguments.is_before(thread.updated)]
        self.trackers.topics.meet([thread.title for thread in threads])
        is_first, is_before_gap = _LATER not in task.fetch.memo, self._is_before_gap(visit, task, threads)
        moved = self._moved(visit, wanted)
        tasks += self._threads(visit, moved) if self.wants(Kind.THREAD) else ()
        # Pinned threads may fill the first page, so it takes a later one to show that nothing more has moved.
        if fresh if is_first else wanted:
            tasks += self._rest_of_board(visit, self._began(task), again=any((moved, is_first, is_before_gap)))
        return Plan(tasks, Kind.BOARD, only_leads_on=self.run_number > 1 and not moved)

    def _first_met(self, visit: Visit, threads: list[Thread]) -> list[Thread]:
        return [thread for thread in threads if self.seen.is_new(visit.site, thread_id(visit, thread.link))]

    def _began(self, task: Task) -> int:
        """The run in which the walk to this page began."""
        return int(task.fetch.memo.get(_LATER, self.run_number))

    def _is_before_gap(self, visit: Visit, task: Task, threads: list[Thread]) -> bool:
        """Since a walk broke off, newer threads may have pushed those that it missed further down."""
        began, was_met_since = self._began(task), self.trackers.threads.was_met_since
        return began < self.run_number and all(was_met_since(visit, thread, began) for thread in threads)

    def _moved(self, visit: Visit, threads: list[Thread]) -> list[tuple[Thread, Movement]]:
        movements = ((thread, self.trackers.threads.meet(visit, thread)) for thread in threads)
        return [(thread, movement) for thread, movement in movements if movement.moved]

    def _threads(self, visit: Visit, moved: list[tuple[Thread, Movement]]) -> Iterator[Task]:
        for thread, movement in moved:
            (topic, bonus), parent = self.trackers.topics.judge(thread.title), thread_id(visit, thread.link)
            first = without_anchor(thread.link)
            fetch = _resumed(movement.resume, first, topic) if movement.resume else Fetch(first, memo={"topic": topic})
            if is_same_site(fetch.url, visit.page.url):
                yield replace(
                    self._page_of_thread(visit, parent, fetch, bonus), key=None if movement.resume else parent
                )

    def _rest_of_board(self, visit: Visit, began: int, *, again: bool) -> Iterator[Task]:
        if following := self._following(visit):
            fetch = replace(following, memo=following.memo | {_LATER: began})
            yield Task(visit.site.id, Kind.BOARD, fetch, visit.page.url, priority=self._board_priority, again=again)

    def _thread(self, visit: Visit, task: Task) -> Plan:
        page, thread = visit.page, task.parent or thread_id(visit, visit.page.url)
        posts = find_posts(page)
        if not posts:
            raise self._without_posts(visit)
        self._with_posts.add(visit.site)
        if _PROBE in task.fetch.memo:
            return Plan(only_leads_on=True, gives_items=False)
        if elsewhere := self._elsewhere(visit, task, thread, posts):
            return Plan([elsewhere], Kind.THREAD, parent=thread, only_leads_on=True, gives_items=False)
        if not self.seen.is_new(visit.site, digest(thread, [(post.author, post.text) for post in posts])):
            return Plan(kind=Kind.THREAD, parent=thread, gives_items=False)
        # Posts may have slipped back past a page that an earlier run left waiting, so it is no place to resume at.
        if not task.fetch.body and self._began(task) == self.run_number:
            self.trackers.threads.leave(visit, thread, posts)
        return Plan(list(self._rest_of_thread(visit, task, thread)), Kind.THREAD, parent=thread)

    def _rest_of_thread(self, visit: Visit, task: Task, thread: str) -> Iterator[Task]:
        memo = {"topic": visit.topic, _LATER: self._began(task)} | ({REREAD: True} if REREAD in task.fetch.memo else {})
        if following := self._following(visit):
            yield self._page_of_thread(visit, thread, replace(following, memo=following.memo | memo), _NEXT_OF_THREAD)

    def _elsewhere(self, visit: Visit, task: Task, thread: str, posts: list[Post]) -> Task | None:
        """The page at which to read the thread, if this is not the one."""
        if task.is_start:
            fetch = self._start_of_thread(visit, thread, posts)
            return self._page_of_thread(visit, thread, fetch) if fetch else None
        first = task.fetch.memo.get(_FIRST)
        return self._reread(task, first) if first and not self.trackers.threads.begins_as_left(thread, posts) else None

    def _start_of_thread(self, visit: Visit, thread: str, posts: list[Post]) -> Fetch | None:
        """A thread that the user gave is read from its first page, and on later nights from where it was left."""
        page, resume, first = visit.page, self.trackers.threads.resume(thread), _first_page(visit.page)
        if first:
            self.seen.forget(visit.site, visit.site.start.key)
        if not resume or visit.site.memory.known_from >= self.run_number:
            return Fetch(first) if first else None
        if Fetch(resume).key != Fetch(page.url).key:
            return _resumed(resume, first or page.url, visit.topic)
        is_shifted = not self.trackers.threads.begins_as_left(thread, posts)
        return Fetch(first, memo={REREAD: True}) if first and is_shifted else None

    def _reread(self, task: Task, first: str) -> Task:
        """Deletions have moved the thread's posts, so it is read from its first page."""
        fetch = Fetch(first, memo={"topic": task.fetch.memo.get("topic"), REREAD: True})
        priority = self.run_number + _NEXT_OF_THREAD
        return Task(task.site, Kind.THREAD, fetch, task.source, task.parent, priority, key=task.parent, again=True)

    def _page_of_thread(self, visit: Visit, thread: str, fetch: Fetch, bonus: float = 0.0) -> Task:
        return Task(visit.site.id, Kind.THREAD, fetch, visit.page.url, thread, self.run_number + bonus, again=True)

    def _without_posts(self, visit: Visit) -> FetchError:
        gate = gate_in_place_of_list(visit.page)
        check_gate(gate)
        if gate is Gate.SHELL:
            report_nothing(visit, gate, "posts")
        return FetchError(Cause.UNREADABLE, f"it shows no posts, but {gate}" if gate else "it shows no posts")

    def _following(self, visit: Visit) -> Fetch | None:
        pager = find_pager(visit.page, visit.site.choices.next)
        check_pager(visit, pager)
        fetch = pager.next
        if fetch is None or not is_same_site(fetch.url, visit.page.url) or is_action(fetch.url, visit.page.url):
            return None
        return fetch if self.seen.is_new(visit.site, fetch.key) else None


def _resumed(last: str, first: str, topic: str | None) -> Fetch:
    is_first = Fetch(last).key == Fetch(first).key
    return Fetch(last, memo={"topic": topic} | ({REREAD: True} if is_first else {_FIRST: first}))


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
    elif gate is not Gate.NOTHING and _LATER in task.fetch.memo:
        raise FetchError(Cause.UNREADABLE, "it shows no threads")
