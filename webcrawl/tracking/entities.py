"""The pages to fill from, and the entities that they have added, changed or withdrawn."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from lxml import etree

from webcrawl.filling import Entity, Known
from webcrawl.filling.attributes import NAME, key_of
from webcrawl.filling.merging import Evidence, groups_of
from webcrawl.inputs.arguments import Arguments
from webcrawl.items import FilledItem, Status, digest, timestamp
from webcrawl.jsonlists import json_of
from webcrawl.state.filling import FillStore, StoredPage
from webcrawl.state.outbox import Outbox
from webcrawl.state.store import compress
from webcrawl.tracking.actions import Action
from webcrawl.tracking.evidence import EvidenceReader, plain
from webcrawl.tracking.rows import SeenRow
from webcrawl.tracking.site import Site
from webcrawl.tracking.sites import Sites
from webcrawl.tracking.summary import Summary
from webcrawl.tracking.visit import Visit
from webcrawl.tracking.yields import Notice, note_values
from webcrawl.urls import host_of, host_or_folder


class EntityTracker:
    def __init__(
        self, store: FillStore, outbox: Outbox, arguments: Arguments, summary: Summary, *, crawls: bool
    ) -> None:
        assert arguments.known
        self._store, self._outbox, self._arguments, self._summary = store, outbox, arguments, summary
        self._known: Known = arguments.known
        self._crawls = crawls

    def keep_row(self, visit: Visit, seen: SeenRow) -> None:
        self._keep(visit, seen.id, seen.id, json.dumps(seen.row.fields, ensure_ascii=False), f"\0{seen.row.text}")

    def keep_page(self, visit: Visit) -> None:
        page, data = visit.page, json_of(visit.page)
        text = etree.tostring(page.tree, method="text", encoding="unicode") if data is None else str(data)
        heading = " ".join("".join(map(str, node.itertext())) for node in page.tree.iter("title", "h1"))
        self._keep(visit, visit.new_id("page", visit.key), visit.parent, page.text, f"{heading}\0{text}")

    def filled(self, members: list[str], sites: Sites, now: str) -> Iterator[FilledItem]:
        """The entities that may have changed, and those that are gone.

        Where sets were expanded, only their `members` are entities.
        """
        self._store.read_for(digest(self._known, self._arguments.rules, sorted(members)))
        if self._store.unsearched():
            reader = EvidenceReader(self._store, self._known, self._arguments.constraints)
            entities, gone = self._changes(reader, set(map(key_of, members)))
            self._tell_of(list(entities.values()), reader.filler.misfits_)
            self._report(reader.faults, sites)
            self._note_yields(reader, entities, gone, sites)
            names = {site.host: site.choices.name for site in sites}
            for item in (*(_item(*pair, self._known) for pair in entities.items()), *gone):
                item.site = names.get(host_of(item.url))
                if self._outbox.has_delivered(item.id):  # a feed's reader takes the latest form, though pages be older
                    item.fetched = max(item.fetched, now)
                yield item
        unmatched = json.loads(self._store.unmatched())
        self._summary.remarks += (f"the known row '{name}' matches no page" for name in unmatched)

    def coverage(self, site: Site) -> dict[str, float]:
        """The share of the site's entities that have each column."""
        counts = self._store.entities_of(site.id)
        total = sum(count for _, count in counts) or 1
        columns = (attribute.name for attribute in self._known.attributes)
        return {name: round(sum(count for has, count in counts if name in has) / total, 3) for name in columns}

    def _note_yields(
        self, reader: EvidenceReader, entities: dict[str, Entity], gone: list[FilledItem], sites: Sites
    ) -> None:
        if not self._crawls:
            return
        names = [attribute.name for attribute in self._known.attributes]
        site_of, notice_of, notices = self._notices()
        for one in reader.evidence():
            if not (one.is_row and notice_of[one.place].has_page):
                notice_of[one.place].columns.update(names[number] for number in one.best)
        for site in sites:
            if notices[site.id] and not site.scope:
                note_values(site, notices[site.id].values(), names[NAME])
        for own, entity in entities.items():
            columns = [names[NAME]] * bool(entity.name) + list(entity.attributes)
            self._store.save_entity(own, {site_of[one.place] for one in entity.evidence}, columns)
        for item in gone:
            self._store.save_entity(item.id, (), [])

    def _notices(self) -> tuple[dict[int, int], dict[int, Notice], dict[int, dict[object, Notice]]]:
        """Each page's site and notice, by its place; and each site's notices."""
        site_of, notice_of = {}, {}
        notices: defaultdict[int, dict[object, Notice]] = defaultdict(dict)
        for place, site, record, is_row, fetched in self._store.origins():
            notice = notices[site].setdefault(record or place, Notice(fetched.partition("T")[0]))
            notice.has_page |= not is_row
            site_of[place], notice_of[place] = site, notice
        return site_of, notice_of, notices

    def _keep(self, visit: Visit, key: str, record: str | None, content: str, words: str) -> None:
        page, is_row = visit.page, key == record
        sheets = compress(json.dumps(page.style_sheets)) if page.style_sheets and not is_row else None
        known = (key, host_or_folder(page.url), page.url, record, is_row, timestamp(page.fetched))
        stored = StoredPage(*known, compress(content), compress(plain(words)), sheets)
        self._summary.stats["filling/kept"] += self._store.keep(visit.site.id, stored)

    def _changes(self, reader: EvidenceReader, members: set[str]) -> tuple[dict[str, Entity], list[FilledItem]]:
        """By id, the entities that the pages read now may bear on; and the items that withdraw other ids."""
        before = list(reader.evidence())
        read, evidence = reader.read(), list(reader.evidence())
        self._summary.stats["filling/read"] = len(read)
        touched = _touched(before + evidence, read)
        groups = self._with_ids(groups_of(evidence, self._known.attributes))
        changed = {own: group for own, group in groups.items() if any(one.place in touched for one in group)}
        entities = dict(self._entities(reader, changed, members))
        standing = (groups.keys() - changed.keys()) | entities.keys()
        return entities, self._withdrawals([one for one in before + evidence if one.place in touched], standing)

    def _entities(
        self, reader: EvidenceReader, groups: dict[str, list[Evidence]], members: set[str]
    ) -> Iterator[tuple[str, Entity]]:
        for own, group in groups.items():
            with reader.guarding(_first(group).place):
                for entity in reader.filler.entities([group]):
                    if not self._arguments.sets or key_of(entity.name or "") in members:
                        yield own, entity

    def _withdrawals(self, evidence: list[Evidence], standing: set[str]) -> list[FilledItem]:
        former = {own: one for one in evidence for own in _ids_of(one) if own not in standing}
        return [_withdrawal(own, one, self._known) for own, one in former.items() if self._outbox.has_delivered(own)]

    def _with_ids(self, groups: list[list[Evidence]]) -> dict[str, list[Evidence]]:
        """An entity keeps the id under which one of its pages or rows was delivered, the earliest page's first."""
        named: dict[str, list[Evidence]] = {}
        for group in sorted(groups, key=lambda group: min(map(_arrival, group))):
            free = [own for one in sorted(group, key=_arrival) for own in _ids_of(one) if own not in named]
            named[next(filter(self._outbox.has_delivered, free), free[0])] = group
        return named

    def _report(self, faults: dict[int, str], sites: Sites) -> None:
        crawled = {site.id: site for site in sites if self._crawls}
        for place, why in faults.items():
            number, url = self._store.origin(place)
            if site := crawled.get(number):
                site.skip(url, f"nothing was filled from it: {why}")
                site.alarm(Status.INCOMPLETE, "a page could not be read whole", Action.READ_BY_HAND)
            else:
                self._summary.failures.append(f"nothing was filled from {url}: {why}")

    def _tell_of(self, entities: list[Entity], misfits: dict[str, str]) -> None:
        self._summary.stats["filling/solved"] = sum(entity.solved for entity in entities)
        overruled: dict[str, list[str]] = {}
        for entity in entities:
            for name in entity.overruled:
                overruled.setdefault(name, []).append(entity.name or entity.urls[0])
        self._summary.remarks += [
            *(f"the rules left {name} empty for {len(some)}, as for '{some[0]}'" for name, some in overruled.items()),
            *(
                f"{name} was left empty where a page gives it in a unit that does not fit, as '{text}'"
                for name, text in misfits.items()
            ),
        ]


def _touched(evidence: list[Evidence], read: set[int]) -> set[int]:
    """The pages that were read, and those that a row or a name ties them to, or did."""
    records = {one.record for one in evidence if one.place in read} - {None}
    near = [one for one in evidence if one.place in read or one.record in records]
    names = {one.best.get(NAME) for one in near} - {None}
    return {one.place for one in near} | {one.place for one in evidence if one.best.get(NAME) in names}


def _arrival(one: Evidence) -> tuple[bool, int]:
    return one.is_row, one.place


def _first(group: list[Evidence]) -> Evidence:
    return min(group, key=lambda one: one.is_row)


def _ids_of(one: Evidence) -> tuple[str, str]:
    """A row and its page have one id. The second is for another page of that row, about another entity."""
    own = digest("filled", one.record or "", one.key.partition(" ")[2] if one.record else one.key)
    return own, digest(own, one.key)


def _item(own: str, entity: Entity, known: Known) -> FilledItem:
    values: dict[str, Any] = {
        a.name: asdict(value) if (value := entity.attributes.get(a.name)) else None for a in known.attributes[1:]
    }
    return FilledItem(
        id=own,
        url=_first(entity.evidence).url,
        fetched=max(one.fetched for one in entity.evidence),
        entity=entity.name,
        named=known.attributes[0].name,
        urls=entity.urls,
        attributes=values,
        records=list(dict.fromkeys(one.record for one in entity.evidence if one.record)),
    )


def _withdrawal(own: str, former: Evidence, known: Known) -> FilledItem:
    item = _item(own, Entity(None, [former]), known)
    item.gone = True
    return item
