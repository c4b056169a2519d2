"""The pages to fill from, and the entities that they have added, changed or withdrawn."""

import json
from collections.abc import Container, Iterator
from dataclasses import asdict, replace
from itertools import chain
from typing import Any

from lxml import etree

from webcrawl.filling import Entity, Known
from webcrawl.filling.attributes import NAME, key_of
from webcrawl.filling.ledger import File, Ledger
from webcrawl.filling.merging import Evidence
from webcrawl.filling.typed import Matches
from webcrawl.inputs.arguments import Arguments
from webcrawl.items import FilledItem, Status, digest, timestamp
from webcrawl.jsonlists import json_of
from webcrawl.state.filling import FillStore, StoredPage
from webcrawl.state.outbox import Outbox
from webcrawl.state.store import compress
from webcrawl.text.quantities import split_unit
from webcrawl.tracking.actions import Action
from webcrawl.tracking.attachments import AttachmentTracker
from webcrawl.tracking.columns import note_yields
from webcrawl.tracking.evidence import EvidenceReader, plain
from webcrawl.tracking.rows import SeenRow
from webcrawl.tracking.site import Site
from webcrawl.tracking.sites import Sites
from webcrawl.tracking.summary import Summary
from webcrawl.tracking.visit import Visit
from webcrawl.urls import host_or_folder

_AMBIGUOUS = "the known row '{}' fits entities of several sites, so none takes it; add more values, or its city"
_DISPUTED = "the known row '{}' has {} {}, which stands; '{}' is on {}"


class EntityTracker:
    def __init__(
        self,
        store: FillStore,
        outbox: Outbox,
        attachments: AttachmentTracker,
        arguments: Arguments,
        summary: Summary,
        *,
        crawls: bool,
    ) -> None:
        assert arguments.known
        self._store, self._outbox, self._arguments, self._summary = store, outbox, arguments, summary
        self._known: Known = arguments.known
        self._attachments, self._crawls = attachments, crawls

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
        are_new = [self._store.save_site(site.id, site.choices.name, self._constants_of(site)) for site in sites]
        site_names, constants = self._choices()
        columns = sorted(set(chain.from_iterable(constants.values())))
        self._store.read_for(digest(self._known, self._arguments.rules, sorted(members), columns))
        if self._store.unsearched() or any(are_new):
            reader = EvidenceReader(self._store, self._known, self._arguments.constraints, constants)
            for item in self._items(reader, set(map(key_of, members)), sites, site_names):
                if self._outbox.has_delivered(item.id):  # a feed's reader takes the latest form, though pages be older
                    item.fetched = max(item.fetched, now)
                yield item
        self._summary.remarks += json.loads(self._store.unmatched())

    def coverage(self, site: Site) -> dict[str, float]:
        """The share of the site's entities that have each column."""
        counts = self._store.entities_of(site.id)
        total = sum(count for _, count in counts) or 1
        columns = (attribute.name for attribute in self._known.attributes)
        return {name: round(sum(count for has, count in counts if name in has) / total, 3) for name in columns}

    def _constants_of(self, site: Site) -> dict[str, str]:
        """Its cells in `urls_file` that stand under the name of a column of `known`."""
        cells = {key_of(split_unit(header)[0]): cell for header, cell in site.choices.cells}
        return {a.name: cells[key_of(a.name)] for a in self._known.attributes[1:] if key_of(a.name) in cells}

    def _items(
        self, reader: EvidenceReader, members: set[str], sites: Sites, site_names: dict[int, str | None]
    ) -> Iterator[FilledItem]:
        """Those of the entities that the pages read now may bear on, and those that withdraw other ids."""
        stored = self._store.entities()
        former = {own: url for own, (url, _) in stored.items()} or _former_ids(reader)
        read, parts = reader.read(), {part.place: part for part in reader.parts()}
        self._summary.stats["filling/read"] = len(read)
        ledger = reader.filler.ledger()
        files = self._with_ids(ledger.files(parts.values()), stored)
        sharing = {own: self._attachments.rows_sharing(file) for own, file in files.items()}
        bases = {own: digest(_basis(file, site_names), ledger.is_prompt, *sharing[own]) for own, file in files.items()}
        changed = {own: file for own, file in files.items() if _has_changed(file, stored.get(own), bases[own], read)}
        entities = dict(self._entities(reader, ledger, changed, members))
        self._tell_of(list(entities.values()), reader.filler.misfits_)
        self._note_unmatched(ledger.matches)
        self._report(reader.faults, sites)
        if self._crawls:
            note_yields(sites, parts.values(), files.values(), self._known)
        for own, entity in entities.items():
            item = replace(_item(own, entity, self._known), site=site_names.get(parts[entity.origin.place].site))
            item.records = list(dict.fromkeys([*item.records, *sharing[own]]))
            self._save(item, files[own], bases[own])
            yield item
        yield from self._withdrawals(former, (files.keys() - changed.keys()) | entities.keys())

    def _save(self, item: FilledItem, file: File, basis: str) -> None:
        columns = [item.named] * bool(item.entity) + [name for name, value in item.attributes.items() if value]
        self._store.save_entity(item.id, {part.site for part in file.parts}, columns, item.url, basis)

    def _choices(self) -> tuple[dict[int, str | None], dict[int, dict[int, str]]]:
        """By site, its name; and its constants, by the place of their column."""
        chosen = self._store.sites()
        places = {attribute.name: place for place, attribute in enumerate(self._known.attributes) if place != NAME}
        constants = {site: {places[n]: own[n] for n in own if n in places} for site, (_, own) in chosen.items()}
        return {site: name for site, (name, _) in chosen.items()}, constants

    def _keep(self, visit: Visit, key: str, record: str | None, content: str, words: str) -> None:
        page, is_row = visit.page, key == record
        sheets = compress(json.dumps(page.style_sheets)) if page.style_sheets and not is_row else None
        known = (key, host_or_folder(page.url), page.url, record, is_row, timestamp(page.fetched))
        stored = StoredPage(*known, compress(content), compress(plain(words)), sheets)
        self._summary.stats["filling/kept"] += self._store.keep(visit.site.id, stored)

    def _entities(
        self, reader: EvidenceReader, ledger: Ledger, files: dict[str, File], members: set[str]
    ) -> Iterator[tuple[str, Entity]]:
        for own, file in files.items():
            with reader.guarding(file.events[0].notice.page.place):
                entity = ledger.entity(file)
                if entity and (not self._arguments.sets or key_of(entity.name or "") in members):
                    yield own, entity

    def _withdrawals(self, former: dict[str, str], standing: set[str]) -> Iterator[FilledItem]:
        """`former` has the URL of each id that may have been delivered."""
        for own, url in former.items():
            if own not in standing and self._outbox.has_delivered(own):
                self._store.save_entity(own, (), [])
                yield replace(_item(own, Entity(None, [Evidence("", url, [])]), self._known), gone=True)

    def _with_ids(self, files: list[File], stored: Container[str]) -> dict[str, File]:
        """An entity keeps the id under which one of its pages or rows stands, or was delivered; the earliest page's."""
        named: dict[str, File] = {}
        for file in sorted(files, key=lambda file: min(map(_arrival, file.evidence))):
            ids = [own for one in sorted(file.evidence, key=_arrival) for own in _ids_of(one)]
            free = [own for own in ids if own not in named] or [digest(ids, file.events[0].name)]
            kept = chain(filter(stored.__contains__, free), filter(self._outbox.has_delivered, free), free)
            named[next(kept)] = file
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

    def _note_unmatched(self, matches: Matches) -> None:
        unmatched = [f"the known row '{name}' matches no page" for name in matches.unmatched]
        unmatched += (_AMBIGUOUS.format(name) for name in matches.ambiguous)
        self._store.save_unmatched(json.dumps(unmatched))

    def _tell_of(self, entities: list[Entity], misfits: dict[str, str]) -> None:
        self._summary.stats["filling/solved"] = sum(entity.solved for entity in entities)
        overruled: dict[str, list[str]] = {}
        for entity in entities:
            for name in entity.overruled:
                overruled.setdefault(name, []).append(entity.name or entity.urls[0])
        self._summary.remarks += [
            *(_DISPUTED.format(entity.name, *dispute) for entity in entities for dispute in entity.disputes),
            *(f"the rules left {name} empty for {len(some)}, as for '{some[0]}'" for name, some in overruled.items()),
            *(
                f"{name} was left empty where a page gives it in a unit that does not fit, as '{text}'"
                for name, text in misfits.items()
            ),
        ]


def _former_ids(reader: EvidenceReader) -> dict[str, str]:
    """A state of format 1 has no list of its entities. These are the ids that they may have, with their URLs."""
    return {own: one.url for part in reader.parts() for one in part.evidence for own in _ids_of(one)}


def _has_changed(file: File, stored: tuple[str, str] | None, basis: str, read: set[int]) -> bool:
    return stored is None or stored[1] != basis or any(part.place in read for part in file.parts)


def _basis(file: File, site_names: dict[int, str | None]) -> str:
    """While this stays the same and none of its pages is read again, the entity stays as it is."""
    events = [(event.name, event.act, len(event.changes), [one.key for one in event.evidence]) for event in file.events]
    return digest(events, [(part.place, part.constants, site_names.get(part.site)) for part in file.parts], file.rows)


def _arrival(one: Evidence) -> tuple[bool, int]:
    return one.is_row, one.place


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
        url=entity.origin.url,
        fetched=max(one.fetched for one in entity.evidence),
        entity=entity.name,
        confidence=entity.confidence,
        stage=entity.stage and entity.stage.value,
        history=[step._asdict() for step in entity.history],
        named=known.attributes[0].name,
        urls=entity.urls,
        attributes=values,
        records=list(dict.fromkeys(one.record for one in entity.evidence if one.record)),
    )
