"""The `lists` spider on a made-up list, in process: no engine and no sockets, so that a month takes a moment."""

import json
import re
from collections import deque
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from importlib import import_module
from urllib.parse import parse_qs, urlsplit

from webcrawl.downloading.failures import Cause, FetchError
from webcrawl.fetch import Fetch
from webcrawl.inputs.arguments import Arguments
from webcrawl.page import Page
from webcrawl.run.pipeline import Pipeline
from webcrawl.run.run import Run
from webcrawl.tracking.visit import Visit

ListsSpider = import_module("webcrawl.spiders.lists").ListsSpider
WrapperStage = import_module("webcrawl.pipelines.wrappers").WrapperStage

START = "http://land.example/list"
FIRST_DAY = date(2026, 7, 1)
ROADS = "Harbour Orchard Mill Quarry Meadow Canal Station Chapel Forge Bridge Abbey".split()


@dataclass
class Notice:
    number: int
    day: date
    title: str = ""

    def __post_init__(self):
        self.title = self.title or f"{ROADS[self.number * 7 % 11]} Road, plot {self.number} for sale"


def backlog(count):
    """Newest first."""
    return [Notice(number, FIRST_DAY - timedelta(count + 1 - number)) for number in range(count, 0, -1)]


@dataclass
class Board:
    """`past_end` is what follows the last page, if that links on. `faults` spoil pages, by their numbers."""

    notices: list[Notice]
    size: int = 5
    states_total: bool = False
    shows_dates: bool = True
    past_end: str | None = None
    can_jump: bool = True
    faults: dict[int, str] = field(default_factory=dict)
    asked: list[int] = field(default_factory=list)
    after_page: object = None  # is called with the number of each page that was served
    night: int = 0
    is_numbered: bool = False
    stale_from: int = 0  # the first page whose total is one too low

    @property
    def pages(self):
        return max(1, -(-len(self.notices) // self.size))

    def answer(self, url):
        query = parse_qs(urlsplit(url).query)
        number = int(query.get("page", ["1"])[0])
        self.asked.append(number)
        fault = self.faults.get(number) or (self.past_end or "404" if number > self.pages else None)
        if not self.can_jump and number > 1 and query.get("view") != ["v" * (self.night + 1)]:
            fault = "404"
        page = self._spoiled(fault, number, url) if fault else (self._page(number, number), url)
        if self.after_page:
            self.after_page(number)
        return page

    def _spoiled(self, fault, number, url):
        if fault in ("404", "503"):
            raise FetchError(Cause.GONE if fault == "404" else Cause.TRANSIENT, f"HTTP {fault}")
        if fault in ("home", "soft home"):
            news = "".join(
                f'<li><a href="/news/{n}.html">Staff meeting {n} was held</a> <i>2026-06-0{n}</i></li>'
                for n in range(1, 7)
            )
            return (
                f'<title>Alby Council</title><ul class="list">{news}</ul>',
                "http://land.example/" if fault == "home" else url,
            )
        if fault == "419":
            raise FetchError(Cause.GONE, "HTTP 419", status=419)
        if fault == "no pager":
            return self._page(number, number).partition('<div class="pager">')[0], url
        if fault == "short":
            return re.sub("<li>.*?</li>", "", self._page(number, number), count=2), url
        if fault == "unknown":
            return "<title>Error</title><p>Something else.</p>", url
        shown = {"empty": 0, "repeat": min(max(1, number - 1), self.pages), "first": 1}[fault]
        return self._page(shown, number), url

    def _page(self, shown, number):
        notices = self.notices[(shown - 1) * self.size : shown * self.size] if shown else []
        rows = "".join(
            f'<li><a href="/notice/{one.number}">{one.title}</a> {f"<i>{one.day}</i>" * self.shows_dates}</li>'
            for one in notices
        )
        view = "" if self.can_jump else f"&view={'v' * (self.night + 1)}"
        following = (
            f'<a href="/list?page={number + 1}{view}">Next</a>'
            if number < self.pages or self.past_end
            else "<span>Next</span>"
        )
        numbers = (
            f"<b>{n}</b>" if n == number else f'<a href="/list?page={n}">{n}</a>' for n in range(1, self.pages + 1)
        )
        following = " ".join(numbers) * self.is_numbered + following
        total = f"共{len(self.notices) - (0 < self.stale_from <= number)}条" * self.states_total
        return f'<title>Land for sale</title><h1>Land for sale</h1><ul class="list">{rows}</ul><div class="pager">{total} {following}</div>'


@dataclass
class Night:
    records: list[dict]
    site: object
    asked: list[int]

    @property
    def numbers(self):
        return [int(record["link"].rpartition("/")[2]) for record in self.records]

    @property
    def is_calm(self):
        return self.site.status in ("ok", "nothing_new")


class Watcher:
    """Each call is one night's crawl, with one state. `stop_after` so many requests it ends, as if killed."""

    def __init__(self, board, since=None):
        self.board, self.now = board, datetime(2026, 6, 30, 2, tzinfo=UTC)
        self.arguments = Arguments(types=frozenset({"record"}), since=since)
        self.run = Run(self.arguments, lambda: self.now)

    def __call__(self, stop_after=1000):
        run, board, sites = self.run, self.board, self.run.trackers.sites
        self.now, board.asked = self.now + timedelta(1), []
        board.night += 1
        pipeline = Pipeline(
            [WrapperStage(self.arguments, run.trackers)], self.arguments.types, run.state.outbox, run.summary
        )
        spider = ListsSpider(self.arguments, run.trackers)
        spider.wants = pipeline.serves
        spider.prepare()
        sites.begin_run(run.now)
        site = sites.open(Fetch(START), "lists")
        sites.save(site)
        tasks = deque(spider.begin(site))
        while tasks and len(board.asked) < stop_after:
            tasks += self._fetch(spider, pipeline, site, tasks.popleft())
        assert not tasks or stop_after < 1000, "the walk does not end"
        item = sites.close(site, "")
        sites.save(site)
        sites.drop(site)
        return Night(list(map(json.loads, run.state.outbox.take())), item, board.asked)

    def _fetch(self, spider, pipeline, site, task):
        try:
            with self.run.transaction(site):
                html, url = self.board.answer(task.fetch.url)
                visit = Visit(Page(html, url, self.now), site, task.kind, None, spider.run_number, task.fetch.key)
                plan = spider.follow(visit, task)
                pipeline.process(visit)
        except FetchError as failure:
            with self.run.transaction(site):
                plan = spider.failed(task, site, failure)
        return plan.tasks
