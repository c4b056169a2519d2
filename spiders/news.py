"""The `news` spider: the stories of a front page, a section, a feed or a sitemap, the newest first."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

from webcrawl.crawl.checks import check_detail, check_gate, report_nothing, report_shell
from webcrawl.crawl.plan import Plan
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.fetch import Fetch
from webcrawl.gates import Gate, gate_in_place_of_list
from webcrawl.items import Status
from webcrawl.kinds import kind_of
from webcrawl.news.detection import ENOUGH, is_story, story_score
from webcrawl.news.feeds import links_in_feed, next_of_feed
from webcrawl.news.links import Link, beginning_of, is_front, links_on
from webcrawl.page import Kind, Page
from webcrawl.paging import find_pager
from webcrawl.state.frontier import Task
from webcrawl.tracking.site import Site
from webcrawl.tracking.stories import MAX_PARTS
from webcrawl.tracking.visit import Visit
from webcrawl.urls import host_of

_MAX_SECTIONS = 60

# What is added to the run's number to make a priority
_START = 1.0
_NEXT_OF_STORY = 1.0
_UNDATED_SECTION = 0.9
_ON_TOPIC = 0.4
_SECTION_WITH_TOPICS = 0.2
_A_DAY = 1e-7


class NewsSpider(FrontierSpider):
    """Stories are ranked by their dates. A section's next page is ranked just after the oldest story before it."""

    name = "news"
    accepts = FrontierSpider.accepts | {"next"}

    def prepare(self) -> None:
        self._too_old: dict[str | None, bool] = {}  # by a section's page: whether its stories all lie before `since`
        self._sections_asked: Counter[Site] = Counter()
        self._with_sections: set[Site] = set()  # of which a section or a sitemap had links
        self._feeds: set[Site] = set()  # those that start at a feed or a sitemap, of which `since` left nothing out

    def begin(self, site: Site) -> Iterable[Task]:
        self.seen.is_new(site, site.start.key)
        yield Task(site.id, Kind.INDEX, site.start, priority=self.run_number + _START, transient=True, key="start")

    def rereads(self, task: Task) -> bool:
        return task.is_start

    def follow(self, visit: Visit, task: Task) -> Plan:
        page = visit.page
        if task.is_start:
            visit.site.host = host_of(page.url)
        if (entries := links_in_feed(page)) is not None:
            return self._feed(visit, task, entries)
        if task.kind is Kind.ARTICLE and "story" not in task.fetch.memo:
            check_detail(visit, task, self.trackers.notices)
        if _is_story(page, task):
            return self._story(visit, task)
        if task.kind is not Kind.ARTICLE:
            return self._section(visit, task)
        if page.text and not any(link.is_story for link in links_on(page)):
            visit.site.skip(page.url, "it shows no story")
        return Plan(kind=Kind.INDEX)

    def failed(self, task: Task, site: Site, failure: FetchError) -> Plan | None:
        """A story whose next page is gone ends with the page before."""
        memo = task.fetch.memo
        is_later_part = memo.get("parts", MAX_PARTS) < MAX_PARTS
        if not (task.source and is_later_part and failure.cause in (Cause.GONE, Cause.FORBIDDEN)):
            return None
        site.skip(task.fetch.url, failure.reason)
        fetch = Fetch(task.source, memo=memo | {"parts": MAX_PARTS})
        return Plan([Task(site.id, Kind.ARTICLE, fetch, task.source, priority=task.priority, key=f"end {task.source}")])

    def conclude(self) -> None:
        for site, asked in self._sections_asked.items():
            if asked > 1 and site not in self._with_sections and not self.budget.is_spent:
                site.alarm(Status.INCOMPLETE, "none of its sections could be read")
        for site in self._feeds if self.wants(Kind.ARTICLE) and not self.budget.is_spent else ():
            if not (site.memory.stories or site.alarms):  # in this run or any before
                site.alarm(Status.EMPTY, "none of its entries has led to a story")

    def _story(self, visit: Visit, task: Task) -> Plan:
        url = visit.page.url
        if "story" not in task.fetch.memo and (first := beginning_of(visit.page)):
            beginning = Task(task.site, Kind.ARTICLE, Fetch(first), url, priority=task.priority)
            return Plan([beginning], Kind.INDEX, only_leads_on=True)
        story = self.trackers.stories.read(visit)
        is_old = self.arguments.is_before(story.article.published)
        self._too_old[task.source] = is_old and self._too_old.get(task.source, True)
        if is_old or not story.following:
            return Plan(kind=Kind.ARTICLE)
        priority = self.run_number + _NEXT_OF_STORY
        return Plan([Task(task.site, Kind.ARTICLE, story.following, url, priority=priority, again=True)], Kind.ARTICLE)

    def _feed(self, visit: Visit, task: Task, entries: list[Link]) -> Plan:
        if task.is_start:
            self._feeds.add(visit.site)
        if any(self.arguments.is_before(entry.date) for entry in entries):
            self._feeds.discard(visit.site)
        if task.is_start and not entries:
            report_nothing(visit, None, "stories")
        stories = self._stories(visit, task, entries)
        onward = list(self._sections(visit, entries))
        if (following := next_of_feed(visit.page)) and not self._is_last_wanted(task, entries, stories):
            onward += self._next_page(visit, task, following, stories)
        return self._index(visit, stories, onward)

    def _section(self, visit: Visit, task: Task) -> Plan:
        page, links = visit.page, links_on(visit.page)
        following = find_pager(page, visit.site.choices.next).next
        is_front_page = task.is_start and is_front(page.url)
        leads_on = following or (links and is_front_page) or any(link.is_story for link in links)
        if not links and gate_in_place_of_list(page) is Gate.SHELL:
            report_shell(visit)
        elif task.is_start and not leads_on:
            check_gate(gate := gate_in_place_of_list(page))
            report_nothing(visit, gate, "stories")
        return self._read_section(visit, task, following, is_front_page=is_front_page)

    def _read_section(self, visit: Visit, task: Task, following: Fetch | None, *, is_front_page: bool) -> Plan:
        links = links_on(visit.page)
        stories = self._stories(visit, task, links)
        onward = list(self._sections(visit, links, _MAX_SECTIONS)) if is_front_page else []
        if following and not self._is_last_wanted(task, links, stories):
            onward += self._next_page(visit, task, following, stories)
        return self._index(visit, stories, onward)

    def _index(self, visit: Visit, stories: list[Task], onward: list[Task]) -> Plan:
        only_leads_on = self.run_number > 1 and not self._has_news(visit.site, stories)
        return Plan([*(stories if self.wants(Kind.ARTICLE) else ()), *onward], Kind.INDEX, only_leads_on=only_leads_on)

    def _stories(self, visit: Visit, task: Task, links: list[Link]) -> list[Task]:
        site, judge = visit.site, self.trackers.topics
        if links and not task.is_start:
            self._with_sections.add(site)
        wanted = (link for link in links if link.is_story and not self.arguments.is_before(link.date))
        stories = [link for link in wanted if self.seen.is_new(site, Fetch(link.url).key)]
        judge.meet([link.title for link in stories])
        tasks = []
        for link in stories:
            topic = judge.judge(link.title).topic
            priority = (self._rank(link.date) or self._rank_of_page(visit, task)) + _ON_TOPIC * bool(topic)
            fetch = Fetch(link.url, memo={"topic": topic, "title": link.title})
            tasks.append(
                Task(site.id, Kind.ARTICLE, fetch, visit.page.url, priority=priority, again=self._asks_more(site))
            )
        return tasks

    def _is_last_wanted(self, task: Task, links: list[Link], stories: list[Task]) -> bool:
        has_run_dry = "later" in task.fetch.memo and (not stories or self._too_old.get(task.source, False))
        newest = max((link.date for link in links if link.is_story and link.date), default=None)
        return has_run_dry or self.arguments.is_before(newest)

    def _next_page(self, visit: Visit, task: Task, following: Fetch, stories: list[Task]) -> Iterator[Task]:
        later = following if following.memo.get("first") else replace(following, memo=following.memo | {"later": True})
        if self.seen.is_new(visit.site, later.key):
            oldest = min((story.priority for story in stories), default=self._rank_of_page(visit, task))
            priority = self.run_number + _SECTION_WITH_TOPICS if self.arguments.topics else oldest
            again = self._has_news(visit.site, stories) or not stories
            yield Task(task.site, Kind.INDEX, later, visit.page.url, priority=priority, again=again)

    def _sections(self, visit: Visit, links: list[Link], limit: int | None = None) -> Iterator[Task]:
        sections = [link for link in links if not (link.is_story or self.arguments.is_before(link.date))]
        for link in sections[:limit]:
            if self.seen.is_new(visit.site, Fetch(link.url).key):
                self._sections_asked[visit.site] += 1
                # A sitemap's date is that of its newest story, so it must be read before the stories of that day.
                priority = self._rank(link.date) + _A_DAY if link.date else self.run_number + _UNDATED_SECTION
                yield Task(
                    visit.site.id, Kind.INDEX, Fetch(link.url), visit.page.url, priority=priority, transient=True
                )

    def _asks_more(self, site: Site) -> bool:
        return site.memory.known_from == self.run_number

    def _has_news(self, site: Site, stories: list[Task]) -> bool:
        return self._asks_more(site) or not all(map(self.frontier.knows, stories))

    def _rank_of_page(self, visit: Visit, task: Task) -> float:
        """The rank of a story on it that has no date."""
        return task.priority if "later" in task.fetch.memo else self._rank(visit.page.fetched.date().isoformat())

    def _rank(self, iso: str | None) -> float:
        """A priority within this run's; 0 for no date."""
        with suppress(ValueError):
            if iso:
                minutes = int(iso[11:13] or 0) * 60 + int(iso[14:16] or 0)
                return self.run_number + (date.fromisoformat(iso[:10]).toordinal() + minutes / 1440) * _A_DAY
        return 0.0


def _is_story(page: Page, task: Task) -> bool:
    memo = task.fetch.memo
    if "story" in memo:
        return True
    if task.kind is Kind.ARTICLE:
        return is_story(page)
    return "later" not in memo and (kind_of(page) is Kind.ARTICLE or story_score(page) >= ENOUGH + 1)
