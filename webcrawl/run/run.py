"""What the parts of one run share, and the way of a page through the stages."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from webcrawl.errors import Exit, InputError, WriteError, explain
from webcrawl.fetch import Fetch
from webcrawl.focus.steering import Steering
from webcrawl.inputs.arguments import Arguments
from webcrawl.items import ITEM_TYPES, SiteItem, Status, timestamp
from webcrawl.page import Kind
from webcrawl.run.stage import Found, Stage
from webcrawl.state.database import State, is_storage_failure
from webcrawl.state.outbox import Outbox
from webcrawl.state.sites import Site
from webcrawl.tracking.lists import ListReader
from webcrawl.tracking.visit import Visit

Clock = Callable[[], datetime]


def clock_from(start: str | None = None) -> Clock:
    """The system's clock, or one that runs as fast from the ISO time `start`."""
    try:
        shift = datetime.fromisoformat(start).astimezone(UTC) - datetime.now(UTC) if start else timedelta()
    except ValueError:
        raise InputError(f"WEBCRAWL_NOW: '{start}' is no ISO time, such as 2026-03-01T02:00:00+08:00") from None
    return lambda: datetime.now(UTC) + shift


class Run:
    """With `repeats`, an item is written for every page that has it, and not only for the first."""

    def __init__(self, arguments: Arguments, clock: Clock | None = None, *, repeats: bool = False) -> None:
        self.arguments = arguments
        self.clock = clock or clock_from()
        self.state = State(arguments.state)
        self.outbox = Outbox(self.state.db)
        self.stats: Counter[str] = Counter()
        self.lists = ListReader(self.state.db, self.stats, one_list_a_site=not repeats)
        self.steering = Steering() if arguments.topics else None
        self.stages: list[Stage] = []
        self.sites: dict[int, Site] = {}
        self.members: list[str] = []  # of the expanded sets
        self.remarks: list[str] = []
        self.failures: list[str] = []  # that are no one site's
        self.walk = 1
        self._repeats = repeats
        self._outcomes: list[SiteItem] = []

    @property
    def now(self) -> float:
        return self.clock().timestamp()

    @property
    def first_site(self) -> Site:
        """It stands for all of them, where something belongs to no one site."""
        return next(iter(self.sites.values()))

    def begin(self) -> None:
        """Give this run its number, inside the caller's transaction."""
        self.walk = self.state.db.execute("INSERT INTO runs (started) VALUES (?)", (self.now,)).lastrowid or 1

    def site(self, start: Fetch, spider: str = "", typed: str = "") -> Site:
        """`typed` is its URL as the user gave it."""
        site = Site.open(self.state.db, start, spider)
        site.choices = self.arguments.choices_for(typed)
        return self.sites.setdefault(site.id, site)

    def asks_more(self, site: Site) -> bool:
        """Take note of what this run asks of the site. The result is whether pages read before must be read again."""
        arguments, memory = self.arguments, site.memory
        before, memory.asked = memory.asked, arguments.asked_of(site.choices)
        if not before:
            return False
        more_types = not set(memory.asked["types"]) <= set(before["types"])
        earlier = (memory.asked["since"] or "") < (before["since"] or "")
        if site.choices.rows != before["rows"]:
            self.state.db.execute("DELETE FROM wrappers WHERE site = ?", (site.id,))
            memory.usual, memory.redesigned = {}, self.walk
        if more_types or earlier or any(memory.asked[name] != before[name] for name in ("rows", "next")):
            memory.known_from, memory.gaps = self.walk, []
        if more_types:
            self.state.db.execute("DELETE FROM validators WHERE site = ?", (site.id,))
        return more_types

    @contextmanager
    def transaction(self, *sites: Site) -> Iterator[None]:
        """What is remembered of `sites` is kept or undone with the rest."""
        try:
            with self.state.transaction():
                yield
                for site in sites:
                    site.save(self.state.db)
        except Exception as error:
            self.lists.forget_unsaved()
            for site in () if isinstance(error, WriteError) else sites:
                site.reload(self.state.db)
            raise

    def topics_of(self, texts: list[str], *, meet: bool = False) -> list[tuple[str | None, float]]:
        """Each text's topic, and what that adds to the priority of its page. With `meet`, they are new to the run."""
        if self.steering is None:
            return [(None, 0.0)] * len(texts)
        self.steering.meet(texts if meet else ())
        return [(topic, 0.4 + 0.1 * score if topic else 0.0) for topic, score in map(self.steering.judge, texts)]

    def kind_of(self, visit: Visit) -> Kind:
        """A page's kind where no spider has said. It is looked into only if that matters to an item that is wanted."""
        if not any(stage.minds_kind for stage in self.stages):
            return Kind.DETAIL
        from webcrawl.kinds import kind_of

        kind = kind_of(visit.page)
        return Kind.LIST if kind is Kind.DETAIL and self.lists.fits_known(visit) else kind

    def process(self, visit: Visit) -> None:
        """Run the stages on a page, inside the caller's transaction."""
        for stage in self.stages:
            try:
                stage.process_item(visit)
            except Exception as error:  # one bad page never ends a run, nor costs another stage's items
                if is_storage_failure(error):
                    raise
                self.report(visit, explain(error))
        visit.site.pages += 1
        self.stats[f"pages/{visit.kind}"] += 1
        self.stats["links/malformed"] += len(visit.page.malformed_links)

    def finish(self, site: Site) -> None:
        """Let the stages write what they held back, inside the caller's transaction. `site` keeps count of it."""
        written = site.written.copy()
        for stage in (stage for stage in self.stages if any(map(stage.serves, Kind))):
            try:
                for found in stage.finish():
                    self.emit(site, found)
            except Exception as error:  # the other items are delivered all the same
                if is_storage_failure(error):
                    raise
                self.failures.append(explain(error))
        site.written = written  # they are news of all sites together

    def report(self, visit: Visit, reason: str) -> None:
        """Part of a page could not be read."""
        visit.site.skip(visit.page.url, reason)
        visit.site.alarm(Status.INCOMPLETE, "a page could not be read whole")

    def emit(self, site: Site, found: Found) -> None:
        """Send an item on to the feeds if it is wanted, and new or changed."""
        item, mark = found
        if item.type not in self.arguments.types:
            return
        if self._repeats or self.outbox.is_news(site.id, item.id, mark() if callable(mark) else mark):
            self.outbox.put(item)
            self.stats[f"items/{item.type}"] += 1
            site.written[item.type] += 1

    def close_site(self, site: Site) -> None:
        """Write the site's item, whatever `types` says."""
        item = site.item(timestamp(self.clock()))
        self.outbox.put(item)
        self._outcomes.append(item)
        history = (site.id, self.walk, item.status, item.reason, item.pages, item.new)
        self.state.db.execute("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?)", history)
        site.memory.untold = {}

    @property
    def written(self) -> int:
        return sum(self.stats[f"items/{name}"] for name in ITEM_TYPES)

    @property
    def exit(self) -> Exit:
        return Exit.ATTENTION if self.failures or any(site.alarms for site in self.sites.values()) else Exit.OK

    def summary(self) -> str:
        """A line for the run, and one for each site with something to say."""
        pages = sum(self.stats[f"pages/{kind}"] for kind in Kind)
        items = ", ".join(f"{count:,} {name}" for name in ITEM_TYPES if (count := self.stats[f"items/{name}"]))
        statuses = Counter(item.status for item in self._outcomes)
        parts = {
            "pages": f"{pages:,}",
            "items": items or "none",
            "sites": ", ".join(f"{count} {status}" for status, count in statuses.items()),
            "malformed links skipped": self.stats["links/malformed"],
        }
        total = "; ".join(f"{name}: {value}" for name, value in parts.items() if value)
        reasons = (f"  {item.status}: {item.url}: {item.reason}" for item in self._outcomes if item.reason)
        return "\n".join([f"webcrawl: {total}", *reasons, *(f"  {line}" for line in self.failures + self.remarks)])
