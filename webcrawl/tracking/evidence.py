"""Keeping each page's evidence as the present model reads it, whatever the runs in which the pages came."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from webcrawl.errors import explain
from webcrawl.filling import Filler, Known
from webcrawl.filling.filler import SAMPLE, Source
from webcrawl.filling.merging import Evidence, Offer
from webcrawl.filling.notices import Part
from webcrawl.filling.rules import Rule
from webcrawl.filling.wording import Wording
from webcrawl.page import Page
from webcrawl.state.database import is_storage_failure
from webcrawl.state.filling import FillStore
from webcrawl.state.store import decompress
from webcrawl.text.normalize import plain_forms

_MENTIONS = 6  # pages of one host that are tried for each known name; a name in a menu is on all of them
_IN_HEADING = 2  # what a known name in a page's heading is worth, where each of the row's other cells is worth 1
_NOT_ALNUM = re.compile(r"[^\w\0]+")


class EvidenceReader:
    """One run's reading. `faults` says, by its place, why a page gave nothing, unless an earlier run has said so."""

    def __init__(
        self, store: FillStore, known: Known, rules: Sequence[Rule], constants: dict[int, dict[int, str]]
    ) -> None:
        """`constants` are by site, and by the place of their column."""
        self._store, self._known, self._rules, self._constants = store, known, rules, constants
        self._constant = {place for own in constants.values() for place in own}
        self._failed: set[int] = set()
        self.filler = Filler(known, rules, self._constant)
        self.faults: dict[int, str] = {}

    def read(self) -> set[int]:
        """Read the new pages, and those whose site's model has changed. The result is their places."""
        self._search_for_known_rows()
        sources = self._fit(self._teaching_pages())
        lessons: dict[tuple[str, bool], str] = {}
        read = set()
        for place, host, is_row, read_by in self._store.lessons():
            if (site := (host, bool(is_row))) not in lessons:
                lessons[site] = self.filler.lesson(site)
            if read_by != lessons[site]:
                found, wording = self._read(place, sources.pop(place, None))
                evidence = json.dumps([(one.key, one.offers) for one in found])
                said = json.dumps(wording)
                self._store.save_evidence(place, evidence, said, lessons[site], refused=place in self._failed)
                read.add(place)
        return read

    def parts(self) -> Iterator[Part]:
        for place, site, key, url, record, is_row, fetched, evidence, wording in self._store.evidence():
            origin = (record, bool(is_row), fetched, place)
            found = [Evidence(own, url, [Offer(*o) for o in offers], *origin) for own, offers in json.loads(evidence)]
            said = Wording.from_json(json.loads(wording)) if wording else Wording()
            yield Part(key, url, found, said, *origin, self._constants.get(site, {}), site)

    @contextmanager
    def guarding(self, place: int) -> Iterator[None]:
        """One bad page never stops the others."""
        try:
            yield
        except Exception as error:
            if is_storage_failure(error):
                raise
            self._failed.add(place)
            if not self._store.was_refused(place):
                self.faults[place] = explain(error)

    def _search_for_known_rows(self) -> None:
        rows = [[plain(cell) for cell in row if cell] for row in self.filler.known.rows]
        for place in self._store.unsearched():
            found = _mentions(decompress(self._store.page(place).words), rows) if rows else ()
            self._store.save_mentions(place, json.dumps(list(found)))

    def _teaching_pages(self) -> list[int]:
        """The first pages of each host, and those that best show each known row, by their heading and its cells."""
        counts: Counter[tuple[str, bool]] = Counter()
        chosen: dict[int, int] = {}
        naming: defaultdict[tuple[str, bool, int], list[tuple[int, int, int]]] = defaultdict(list)
        for turn, (place, host, is_row, mentions) in enumerate(self._store.mentions()):
            counts[host, is_row] += 1
            if counts[host, is_row] <= SAMPLE:
                chosen[turn] = place
            for number, worth in json.loads(mentions):
                naming[host, is_row, number].append((-worth, turn, place))
        chosen |= {turn: place for pages in naming.values() for _, turn, place in sorted(pages)[:_MENTIONS]}
        return [chosen[turn] for turn in sorted(chosen)]

    def _fit(self, places: list[int]) -> dict[int, Source]:
        """If learning fails, it is done again without the pages from which it fails alone."""
        try:
            return self._fit_anew(places)
        except Exception as error:
            if is_storage_failure(error):
                raise
        for place in places:
            with self.guarding(place):
                self._fit_anew([place])
        return self._fit_anew(places)

    def _fit_anew(self, places: list[int]) -> dict[int, Source]:
        self.filler = Filler(self._known, self._rules, self._constant)
        sources = {}
        for place in (place for place in places if place not in self._failed):
            with self.guarding(place):
                sources[place] = self._source(place)
        self.filler.fit(sources.values())
        return sources

    def _read(self, place: int, source: Source | None) -> tuple[list[Evidence], Wording]:
        if place not in self._failed:
            with self.guarding(place):
                source = source or self._source(place)
                return self.filler.read(source), source.wording
        return [], Wording()

    def _source(self, place: int) -> Source:
        stored = self._store.page(place)
        content = decompress(stored.content)
        if stored.is_row:
            assert stored.record
            return self.filler.row(json.loads(content), stored.url, stored.record, stored.fetched)
        page = Page(content, stored.url, datetime.fromisoformat(stored.fetched))
        page.style_sheets = json.loads(decompress(stored.style_sheets)) if stored.style_sheets else {}
        return self.filler.source(page, stored.key, stored.record)


def plain(text: str) -> str:
    """Letters and digits alone, in lower case, and the NUL that ends the heading."""
    return _NOT_ALNUM.sub("", plain_forms(text).casefold())


def _mentions(words: str, rows: list[list[str]]) -> Iterator[tuple[int, int]]:
    """The number of each known row that a page names, and how well the page shows it."""
    for number, (name, *cells) in enumerate(rows):
        if (at := words.find(name)) >= 0:
            yield number, _IN_HEADING * (at < words.find("\0")) + sum(cell in words for cell in cells)
