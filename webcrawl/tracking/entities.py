"""The pages to fill from. Each is read once; the model is learned anew in each run from a few of them."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import datetime
from typing import Any

from lxml import etree

from webcrawl.errors import PageError
from webcrawl.filling import Entity, Filler, Known
from webcrawl.filling.attributes import key_of
from webcrawl.filling.filler import SAMPLE, Source
from webcrawl.filling.merging import Evidence, Offer, groups_of
from webcrawl.inputs.arguments import Arguments
from webcrawl.items import FilledItem, digest, timestamp
from webcrawl.jsonlists import json_of
from webcrawl.page import Page
from webcrawl.state.filling import FillStore, StoredPage
from webcrawl.state.store import compress, decompress
from webcrawl.tracking.rows import SeenRow
from webcrawl.tracking.site import Site
from webcrawl.tracking.summary import Summary
from webcrawl.tracking.visit import Visit
from webcrawl.urls import host_of, host_or_folder

_MENTIONS = 6  # pages of one host that are tried for each known name; a name in a menu is on all of them
_IN_HEADING = 2  # what a known name in a page's heading is worth, where each of the row's other cells is worth 1
_NOT_ALNUM = re.compile(r"[^\w\0]+")


class EntityTracker:
    def __init__(self, store: FillStore, arguments: Arguments, summary: Summary) -> None:
        assert arguments.known
        self._store, self._arguments, self._summary = store, arguments, summary
        self._known: Known = arguments.known

    def keep_row(self, visit: Visit, seen: SeenRow) -> None:
        self._keep(visit, seen.id, seen.id, json.dumps(seen.row.fields, ensure_ascii=False), f"\0{seen.row.text}")

    def keep_page(self, visit: Visit) -> None:
        page, data = visit.page, json_of(visit.page)
        text = etree.tostring(page.tree, method="text", encoding="unicode") if data is None else str(data)
        heading = " ".join("".join(map(str, node.itertext())) for node in page.tree.iter("title", "h1"))
        self._keep(visit, visit.new_id("page", visit.key), visit.parent, page.text, f"{heading}\0{text}")

    def filled(self, members: list[str], sites: Iterable[Site]) -> Iterator[FilledItem]:
        """The entities that have a new or changed page; all of them, if the user's table or rules have changed.

        Where sets were expanded, only their `members` are entities.
        """
        filler = Filler(self._known, self._arguments.constraints)
        self._store.read_for(digest(self._known, self._arguments.rules, sorted(members)))
        fresh = self._read_unread(filler)
        groups = groups_of(self._evidence(), self._known.attributes) if fresh else []
        entities = list(filler.entities(group for group in groups if any(one.key in fresh for one in group)))
        self._tell_of(filler, entities)
        names, wanted = {site.host: site.choices.name for site in sites}, set(map(key_of, members))
        for entity in entities:
            if not self._arguments.sets or key_of(entity.name or "") in wanted:
                yield _item(entity, self._known, names)

    def _keep(self, visit: Visit, key: str, record: str | None, content: str, words: str) -> None:
        page, is_row = visit.page, key == record
        sheets = compress(json.dumps(page.style_sheets)) if page.style_sheets and not is_row else None
        known = (key, host_or_folder(page.url), page.url, record, is_row, timestamp(page.fetched))
        stored = StoredPage(*known, compress(content), compress(_plain(words)), sheets)
        self._summary.stats["filling/kept"] += self._store.keep(visit.site.id, stored)

    def _read_unread(self, filler: Filler) -> set[str]:
        """Fit the filler, and let it read the new pages. The result is the keys of what they say."""
        sources = {place: source for place in self._teaching_pages() if (source := self._source(filler, place))}
        filler.fit(sources.values())
        fresh: set[str] = set()
        for place in self._store.unread():
            source = sources.pop(place, None) or self._source(filler, place)
            found = filler.read(source) if source else []
            fresh.update(one.key for one in found)
            self._store.save_evidence(place, json.dumps([(one.key, one.offers) for one in found]))
        return fresh

    def _teaching_pages(self) -> list[int]:
        """The first pages of each host, and those that best show each known row, by their heading and its cells."""
        rows = [[_plain(cell) for cell in row if cell] for row in self._known.rows]
        found: dict[tuple[str, bool, int], list[tuple[int, int]]] = {}
        for place, host, is_row, words in self._store.words() if rows else ():
            for number, worth in _mentions(decompress(words), rows):
                found.setdefault((host, is_row, number), []).append((-worth, place))
        best = (place for pages in found.values() for _, place in sorted(pages)[:_MENTIONS])
        return sorted(self._store.first_of_each_host(SAMPLE).union(best))

    def _source(self, filler: Filler, place: int) -> Source | None:
        stored = self._store.page(place)
        content = decompress(stored.content)
        if stored.is_row:
            assert stored.record
            return filler.row(json.loads(content), stored.url, stored.record, stored.fetched)
        page = Page(content, stored.url, datetime.fromisoformat(stored.fetched))
        page.style_sheets = json.loads(decompress(stored.style_sheets)) if stored.style_sheets else {}
        try:
            return filler.source(page, stored.key, stored.record)
        except PageError as error:
            self._summary.failures.append(f"nothing was filled from {stored.url}: {error}")
            return None

    def _evidence(self) -> Iterator[Evidence]:
        for url, record, is_row, fetched, evidence in self._store.evidence():
            for key, offers in json.loads(evidence):
                yield Evidence(key, url, [Offer(*offer) for offer in offers], record, bool(is_row), fetched)

    def _tell_of(self, filler: Filler, entities: list[Entity]) -> None:
        self._summary.stats["filling/solved"] = sum(entity.solved for entity in entities)
        overruled: dict[str, list[str]] = {}
        for entity in entities:
            for name in entity.overruled:
                overruled.setdefault(name, []).append(entity.name or entity.urls[0])
        self._summary.remarks += [
            *(f"the known row '{name}' matches no page" for name in filler.unmatched_),
            *(f"the rules left {name} empty for {len(some)}, as for '{some[0]}'" for name, some in overruled.items()),
            *(
                f"{name} was left empty where a page gives it in a unit that does not fit, as '{text}'"
                for name, text in filler.misfits_.items()
            ),
        ]


def _plain(text: str) -> str:
    """Letters and digits alone, in lower case, and the NUL that ends the heading."""
    return _NOT_ALNUM.sub("", unicodedata.normalize("NFKC", text).casefold())


def _mentions(words: str, rows: list[list[str]]) -> Iterator[tuple[int, int]]:
    """The number of each known row that a page names, and how well the page shows it."""
    for number, (name, *cells) in enumerate(rows):
        if (at := words.find(name)) >= 0:
            yield number, _IN_HEADING * (at < words.find("\0")) + sum(cell in words for cell in cells)


def _item(entity: Entity, known: Known, names: dict[str, str | None]) -> FilledItem:
    first = next((one for one in entity.evidence if not one.is_row), entity.evidence[0])
    values: dict[str, Any] = {
        a.name: asdict(value) if (value := entity.attributes.get(a.name)) else None for a in known.attributes[1:]
    }
    return FilledItem(
        id=digest("filled", first.record or "", first.key.partition(" ")[2] if first.record else first.key),
        url=first.url,
        fetched=max(one.fetched for one in entity.evidence),
        site=names.get(host_of(first.url)),
        entity=entity.name,
        named=known.attributes[0].name,
        urls=entity.urls,
        attributes=values,
        records=list(dict.fromkeys(one.record for one in entity.evidence if one.record)),
    )
