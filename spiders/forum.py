"""The `forum` spider: from an index, a board or a thread, down through every pager."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from webcrawl.crawl.checks import check_gate, report_nothing, try_browser
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.fetch import Fetch
from webcrawl.forums import find_boards, find_posts, find_threads, thread_key
from webcrawl.forums.addresses import is_action
from webcrawl.forums.indexes import lists_threads
from webcrawl.gates import Gate, gate_in_place_of_list
from webcrawl.items import Status, digest
from webcrawl.kinds import shows_posts
from webcrawl.page import Kind
from webcrawl.paging import find_pager
from webcrawl.paging.controls import links_to_first
from webcrawl.state.frontier import Task
from webcrawl.state.sites import Site
from webcrawl.tracking.threads import KnownThreads, thread_id
from webcrawl.tracking.visit import Visit
from webcrawl.urls import host_of, is_same_site, without_anchor

_ALL_UNREAD = 3  # threads; fewer may merely have been deleted
_MAX_DEPTH = 6  # of boards within boards


class ForumSpider(FrontierSpider):
    """A board's later pages are tasks like any other, so a run that breaks off leaves them to the next."""

    name = "forum"
    accepts = FrontierSpider.accepts | {"next"}

    @cached_property
    def _threads(self) -> KnownThreads:
        return KnownThreads(self.run.state.db)

    @cached_property
    def _unread(self) -> Counter[int]:
        """For each site, its threads that showed no posts."""
        return Counter()

    @cached_property
    def _with_posts(self) -> set[int]:
        return set()

    def wind_up(self) -> None:
        for site, count in self._unread.items():
            if count >= _ALL_UNREAD and site not in self._with_posts:
                self.run.sites[site].alarm(
                    Status.LAYOUT_CHANGED, "no thread shows any posts; they are tried again later"
                )

    @property
    def _ahead(self) -> float:
        """A board's priority. With topics, all boards come before the threads that are on none."""
        return self.run.walk + 0.2 * bool(self.arguments.topics)

    def begin(self, site: Site) -> Iterable[Task]:
        self.is_first_time(site, site.start.key)
        yield Task(site.id, Kind.BOARD, site.start, priority=self.run.walk + 1, fleeting=True, key="start")

    def follow(self, visit: Visit, task: Task) -> Iterable[Task]:
        page = visit.page
        if task.source is None:
            visit.site.host = host_of(page.url)
        if task.kind is Kind.THREAD or ("later" not in task.fetch.memo and shows_posts(page)):
            visit.kind = Kind.THREAD
            return list(self._thread(visit, task))
        visit.kind = Kind.BOARD if lists_threads(page) else Kind.INDEX
        boards = [] if "later" in task.fetch.memo else find_boards(page)
        if visit.kind is Kind.INDEX and (task.source is None or not boards):
            self._check_empty(visit, task, has_boards=bool(boards))
        return [*self._boards(visit, task, boards), *(self._board(visit, task) if visit.kind is Kind.BOARD else ())]

    def _check_empty(self, visit: Visit, task: Task, *, has_boards: bool) -> None:
        gate = None if has_boards else gate_in_place_of_list(visit.page)
        if gate is not Gate.LOGIN or task.source is None:  # an empty board may have a login box
            check_gate(gate)
        if task.source is None and not has_boards:
            report_nothing(visit, gate, "boards, threads or posts")
        elif gate is Gate.LOGIN:
            visit.site.skip(visit.page.url, f"it shows no threads, but {gate}")
        elif gate is not Gate.NOTHING and "later" in task.fetch.memo:
            visit.site.skip(visit.page.url, "it shows no threads")

    def _boards(self, visit: Visit, task: Task, urls: list[str]) -> Iterator[Task]:
        depth = task.fetch.memo.get("depth", 0) + 1
        visit.on_the_way = visit.walk > 1
        for fetch in (Fetch(url, memo={"depth": depth}) for url in urls if depth <= _MAX_DEPTH):
            if self.is_first_time(visit.site, fetch.key):
                yield Task(task.site, Kind.BOARD, fetch, visit.page.url, priority=self._ahead, fleeting=True)

    def _board(self, visit: Visit, task: Task) -> Iterator[Task]:
        site, threads = visit.site, find_threads(visit.page)
        fresh = [thread for thread in threads if self.is_first_time(site, thread_id(visit, thread.link))]
        wanted = [thread for thread in fresh if not self.arguments.is_before(thread.updated)]
        moved = [(thread, movement) for thread in wanted if (movement := self._threads.meet(visit, thread)).moved]
        visit.on_the_way = visit.walk > 1 and not moved
        topics = dict(
            zip((t.link for t in threads), self.run.topics_of([t.title for t in threads], meet=True), strict=True)
        )
        for thread, movement in moved if self.wants(Kind.THREAD) else ():
            (topic, bonus), key = topics[thread.link], thread_id(visit, thread.link)
            fetch = Fetch(movement.resume or without_anchor(thread.link), memo={"topic": topic})
            if is_same_site(fetch.url, visit.page.url):
                yield Task(
                    site.id,
                    Kind.THREAD,
                    fetch,
                    visit.page.url,
                    key,
                    visit.walk + bonus,
                    key=fetch.key if movement.resume else key,
                    again=True,
                )
        # Pinned threads may fill the first page, so it takes a later one to show that nothing more has moved.
        is_first = "later" not in task.fetch.memo
        if (wanted or (is_first and fresh)) and (following := self._following(visit, task)):
            fetch = replace(following, memo=following.memo | {"later": True})
            yield Task(site.id, Kind.BOARD, fetch, visit.page.url, priority=self._ahead, again=bool(moved) or is_first)

    def _thread(self, visit: Visit, task: Task) -> Iterator[Task]:
        page, posts = visit.page, find_posts(visit.page)
        key = visit.parent = task.parent or thread_id(visit, page.url)
        if not posts:
            gate = gate_in_place_of_list(page)
            check_gate(gate)
            if gate is Gate.SHELL:
                report_nothing(visit, gate, "posts")
            self._unread[task.site] += 1
            raise FetchError(Cause.UNREADABLE, f"it shows no posts, but {gate}" if gate else "it shows no posts")
        self._with_posts.add(task.site)
        first = next((url for url in links_to_first(page) if thread_key(url) == thread_key(page.url)), None)
        if task.source is None and first and not self._threads.resume(key):
            visit.is_held = visit.on_the_way = True
            self.forget(visit.site, visit.site.start.key)
            yield Task(task.site, Kind.THREAD, Fetch(first), page.url, key, visit.walk, again=True)
            return
        resume = (
            self._threads.resume(key) if task.source is None and visit.site.memory.known_from < visit.walk else None
        )
        if resume and Fetch(resume).key != Fetch(page.url).key:
            visit.on_the_way = True
            yield Task(task.site, Kind.THREAD, Fetch(resume), page.url, key, visit.walk, again=True)
        elif self.is_first_time(visit.site, digest(key, [(post.author, post.text) for post in posts])):
            if not task.fetch.body:
                self._threads.leave(visit, key)
            if following := self._following(visit, task):
                yield Task(
                    task.site,
                    Kind.THREAD,
                    replace(following, memo=following.memo | {"topic": visit.topic}),
                    page.url,
                    key,
                    visit.walk + 0.5,
                    again=True,
                )

    def _following(self, visit: Visit, task: Task) -> Fetch | None:
        pager = find_pager(visit.page, visit.site.choices.next)
        if pager.stuck:
            try_browser(visit)
            visit.site.alarm(Status.INCOMPLETE, f"a page has more after it: {pager.stuck}: {visit.page.url}")
        fetch = pager.next
        if fetch is None or not is_same_site(fetch.url, visit.page.url) or is_action(fetch.url, visit.page.url):
            return None
        return fetch if self.is_first_time(visit.site, fetch.key) else None
