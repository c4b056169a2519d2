"""A `filled` item for each entity, when the run ends. It takes the members of sets from the stage before."""

from collections.abc import Iterable
from typing import ClassVar

from webcrawl.items import EntityItem, digest
from webcrawl.page import Kind
from webcrawl.run.stage import Ending, Found, Stage
from webcrawl.tracking.visit import Visit


class FillingStage(Stage):
    makes: ClassVar = {"filled": {Kind.LIST, Kind.DETAIL, Kind.ARTICLE, Kind.THREAD}}
    reads: ClassVar = frozenset({"entity"})

    def serves(self, kind: Kind) -> bool:
        return "filled" in self.arguments.types

    def extract(self, visit: Visit) -> Iterable[Found]:
        """A list that a spider walks is kept as its rows."""
        if visit.crawled and visit.kind is Kind.LIST:
            for seen in self.trackers.lists.read(visit).rows:
                if not seen.is_before(self.arguments.since):
                    self.trackers.entities.keep_row(visit, seen)
        elif visit.page.text and (not visit.crawled or visit.kind in self.makes["filled"]):
            self.trackers.entities.keep_page(visit)
        return ()

    def finish(self, ending: Ending) -> Iterable[Found]:
        if "filled" not in self.arguments.types:
            return
        members = [item.name for item in ending.earlier if isinstance(item, EntityItem) and item.member]
        for item in self.trackers.entities.filled(members, self.trackers.sites, ending.fetched):
            values = {name: value and (value["value"], value["unit"]) for name, value in item.attributes.items()}
            life = [item.stage, [(step["date"], step["kind"]) for step in item.history]] if item.stage else []
            yield Found(item, digest("gone") if item.gone else digest(item.entity, values, *life))
