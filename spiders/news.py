"""The `news` spider: the stories of a front page, a section, a feed or a sitemap, the newest first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property

from webcrawl.crawl.checks import check_gate, report_nothing, report_shell
from webcrawl.crawl.spider import FrontierSpider
from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.fetch import Fetch
from webcrawl.gates import Gate, gate_in_place_of_detail, gate_in_place_of_list
from webcrawl.items import Status
from webcrawl.kinds import kind_of
from webcrawl.news.detection import ENOUGH, is_story, story_score
from webcrawl.news.feeds import links_in_feed
from webcrawl.news.links import Link, beginning_of, is_front, links_on
from webcrawl.page import Kind, Page
from webcrawl.paging import find_pager
from webcrawl.state.frontier import Task
from webcrawl.state.sites import Site
from webcrawl.tracking.stories import MAX_PARTS, story_of
from webcrawl.tracking.visit import Visit
from webcrawl.urls import host_of

_MAX_SECTIONS = 60


class NewsSpider(FrontierSpider):
    """Stories are ranked by their dates. A section's next page is ranked just after the oldest story before it."""

    name = "news"
    accepts = FrontierSpider.accepts | {"next"}

    @cached_property
    def _too_old(self) -> dict[str | None, bool]:
        """For each page of a section, whether all its stories that were read lie before `since`."""
        return {}

    @cached_property
    def _sections_of(self) -> defaultdict[int, list[int]]:
        """For each site, how many sections or sitemaps were asked for, and how many of them had links."""
        return defaultdict(lambda: [0, 0])

    def begin(self, site: Site) -> Iterable[Task]:
        self.is_first_time(site, site.start.key)
        yield Task(site.id, Kind.INDEX, site.start, priority=self.run.walk + 1, fleeting=True, key="start")

    def rereads(self, task: Task) -> bool:
        return task.source is None

    def follow(self, visit: Visit, task: Task) -> Iterable[Task]:
        page, memo = visit.page, task.fetch.memo
        if task.source is None:
            visit.site.host = host_of(page.url)
        entries = links_in_feed(page)
        expected = task.kind is Kind.ARTICLE
        if entries is None and self._is_story(page, task):
            if "story" not in memo and (first := beginning_of(page)):
                visit.kind, visit.on_the_way = Kind.INDEX, True
                return [Task(task.site, Kind.ARTICLE, Fetch(first), page.url, priority=task.priority)]
            visit.kind = Kind.ARTICLE
            return list(self._story(visit, task))
        visit.kind = Kind.INDEX
        if expected and entries is None:
            check_gate(gate_in_place_of_detail(page))
            self.run.stats["news/not_stories"] += 1
            if page.text and not any(link.is_story for link in links_on(page)):
                visit.site.skip(page.url, "it shows no story")
            return ()
        return list(self._index(visit, task, entries))

    def failed(self, task: Task, site: Site, failure: FetchError) -> Iterable[Task]:
        """A story whose next page is gone ends with the page before."""
        super().failed(task, site, failure)
        memo = task.fetch.memo
        if task.source and memo.get("parts", MAX_PARTS) < MAX_PARTS and failure.cause in (Cause.GONE, Cause.FORBIDDEN):
            self.frontier.finish(task)
            fetch = Fetch(task.source, memo=memo | {"parts": MAX_PARTS})
            yield Task(site.id, Kind.ARTICLE, fetch, task.source, priority=task.priority, key=f"end {task.source}")

    def wind_up(self) -> None:
        for site, (asked, read) in self._sections_of.items():
            if asked > 1 and not read and self.pages_left > 0:
                self.run.sites[site].alarm(Status.INCOMPLETE, "none of its sections could be read")

    def _is_story(self, page: Page, task: Task) -> bool:
        memo = task.fetch.memo
        if "story" in memo:
            return True
        if task.kind is Kind.ARTICLE:
            return is_story(page)
        return "later" not in memo and (kind_of(page) is Kind.ARTICLE or story_score(page) >= ENOUGH + 1)

    def _story(self, visit: Visit, task: Task) -> Iterator[Task]:
        story = story_of(self.run, visit)
        is_old = self.arguments.is_before(story.article.published)
        self._too_old[task.source] = is_old and self._too_old.get(task.source, True)
        if story.following and not is_old:
            yield Task(task.site, Kind.ARTICLE, story.following, visit.page.url, priority=visit.walk + 1, again=True)

    def _index(self, visit: Visit, task: Task, entries: list[Link] | None) -> Iterator[Task]:
        site, page, memo = visit.site, visit.page, task.fetch.memo
        links = links_on(page) if entries is None else entries
        self._sections_of[site.id][1] += bool(task.source and links)
        following = find_pager(page, visit.site.choices.next).next if entries is None else None
        if not links and entries is None and gate_in_place_of_list(page) is Gate.SHELL:
            report_shell(visit)
        elif task.source is None and not (
            following or any(link.is_story or entries or is_front(page.url) for link in links)
        ):
            gate = gate_in_place_of_list(page) if entries is None else None
            check_gate(gate)
            report_nothing(visit, gate, "stories")
        wanted = [link for link in links if not self.arguments.is_before(link.date)]
        stories = [link for link in wanted if link.is_story and self.is_first_time(site, Fetch(link.url).key)]
        rank = task.priority if "later" in memo else self._rank(page.fetched.date().isoformat())
        topics = self.run.topics_of([link.title for link in stories], meet=True)
        tasks = [
            Task(
                site.id,
                Kind.ARTICLE,
                Fetch(link.url, memo={"topic": topic}),
                page.url,
                priority=(self._rank(link.date) or rank) + 0.4 * bool(topic),
            )
            for link, (topic, _) in zip(stories, topics, strict=True)
        ]
        asks_more = site.memory.known_from == visit.walk
        news = asks_more or not all(map(self.frontier.knows, tasks))
        visit.on_the_way = visit.walk > 1 and not news
        yield from (replace(one, again=asks_more) for one in tasks if self.wants(Kind.ARTICLE))
        if entries is not None or (task.source is None and is_front(page.url)):
            yield from self._sections(
                visit, [link for link in wanted if not link.is_story], all_of_them=entries is not None
            )
        ended = "later" in memo and (not stories or self._too_old.get(task.source))
        dated = [link for link in links if link.is_story and link.date]
        if following and not ended and not (dated and self.arguments.is_before(max(link.date or "" for link in dated))):
            later = (
                following if following.memo.get("first") else replace(following, memo=following.memo | {"later": True})
            )
            if self.is_first_time(site, later.key):
                priority = min((self._rank(link.date) or rank for link in stories), default=rank)
                priority = visit.walk + 0.2 if self.arguments.topics else priority
                yield Task(site.id, Kind.INDEX, later, page.url, priority=priority, again=news or not stories)

    def _sections(self, visit: Visit, links: list[Link], *, all_of_them: bool) -> Iterator[Task]:
        for link in links if all_of_them else links[:_MAX_SECTIONS]:
            if self.is_first_time(visit.site, Fetch(link.url).key):
                self._sections_of[visit.site.id][0] += 1
                # A sitemap's date is that of its newest story, so it must be read before the stories of that day.
                priority = self._rank(link.date) + 1e-7 if link.date else visit.walk + 0.9
                yield Task(visit.site.id, Kind.INDEX, Fetch(link.url), visit.page.url, priority=priority, fleeting=True)

    def _rank(self, iso: str | None) -> float:
        """A priority within this run's; 0 for no date."""
        with suppress(ValueError):
            if iso:
                minutes = int(iso[11:13] or 0) * 60 + int(iso[14:16] or 0)
                return self.run.walk + (date.fromisoformat(iso[:10]).toordinal() + minutes / 1440) / 1e7
        return 0.0
