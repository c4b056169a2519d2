"""The sites of one run, as the state remembers them."""

from collections.abc import Iterator

from webcrawl.fetch import Fetch
from webcrawl.inputs.arguments import Arguments
from webcrawl.items import SiteItem, Status, digest
from webcrawl.state.database import State
from webcrawl.tracking.moves import Moves, Start
from webcrawl.tracking.site import Site
from webcrawl.urls import host_of


class Sites:
    def __init__(self, state: State, arguments: Arguments) -> None:
        self._state, self._arguments = state, arguments
        self._open: dict[int, Site] = {}
        self.were_scrubbed = False  # secrets were taken out of the state, whose files still have them
        self.run_number, self.began = 1, 0.0

    def __iter__(self) -> Iterator[Site]:
        return iter(self._open.values())

    def __getitem__(self, site: int) -> Site:
        """The first site stands for one that is not in this run."""
        return self._open.get(site) or self.first

    @property
    def first(self) -> Site:
        """It stands for all of them, where something belongs to no one site."""
        return next(iter(self))

    def begin_run(self, now: float) -> None:
        self.run_number, self.began = self._state.sites.begin_run(now), now

    def open_all(self, starts: list[Start], spider: str) -> list[Site]:
        """A crawl's sites, each as the state knows it though its URL was edited or its token is another."""
        moves = Moves(self._state, spider, self.run_number)
        moves.recognise(starts)
        sites = [self.open(start.request, moves.key_of(start), start.typed) for start in starts]
        for site, start in zip(sites, starts, strict=True):
            site.detail = start.detail
            moves.settle(site, start)
        self.were_scrubbed = moves.has_scrubbed
        return sites

    def open(self, start: Fetch, key: str = "", typed: Fetch | None = None) -> Site:
        """`key` names it in the state, and `typed` is its request as the user gave it."""
        site_id = self._state.sites.open(key or digest("", start.key), start.url)
        memory = self._state.sites.memory(site_id)
        site = Site(site_id, start, host_of(start.url), memory, choices=self._arguments.choices_for(typed))
        for status, reason in memory.pending_alarms.items():
            site.alarm(Status(status), reason)
        return self._open.setdefault(site.id, site)

    def save(self, site: Site) -> None:
        self._state.sites.save(site.id, site.memory)

    def reload(self, site: Site) -> None:
        site.memory = self._state.sites.memory(site.id)

    def drop(self, site: Site) -> None:
        """The run is done with it."""
        del self._open[site.id]

    def close(self, site: Site, fetched: str) -> SiteItem:
        """The site's item for this run, which is added to its history."""
        item = site.item(fetched)
        self._state.sites.add_outcome(site.id, self.run_number, item)
        site.memory.pending_alarms = {}
        return item

    def asks_more(self, site: Site) -> bool:
        """Take note of what this run asks of the site. The result is whether pages read before must be read again."""
        memory = site.memory
        before, memory.asked = memory.asked, self._arguments.asked_of(site.choices)
        if not before:
            return False
        more_types = not set(memory.asked["types"]) <= set(before["types"])
        earlier = (memory.asked["since"] or "") < (before["since"] or "")
        if site.choices.rows != before["rows"]:
            self._state.templates.clear(site.id)
            memory.baseline, memory.redesigned = {}, self.run_number
        if more_types or earlier or any(memory.asked[name] != before[name] for name in ("rows", "next")):
            memory.known_from, memory.gaps, memory.coverage = self.run_number, [], {}
        if more_types:
            self._state.validators.clear(site.id)
        return more_types
