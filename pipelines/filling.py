"""A `filled` item for each entity, when the run ends. It takes the members of sets from the stage before."""

from collections.abc import Iterable
from typing import ClassVar

from webcrawl.items import EntityItem, FilledItem, digest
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
            self.trackers.attachments.note_page(visit)
        return ()

    def finish(self, ending: Ending) -> Iterable[Found]:
        if "filled" not in self.arguments.types:
            return
        members = [item.name for item in ending.earlier if isinstance(item, EntityItem) and item.member]
        for item in self.trackers.entities.filled(members, self.trackers.sites, ending.fetched):
            values = {name: value and (value["value"], value["unit"]) for name, value in item.attributes.items()}
            rows = item.records if self.trackers.attachments.is_shared_by(item.records) else []
            yield Found(item, digest("gone") if item.gone else digest(item.entity, values, *_life_of(item), *rows))


def _life_of(item: FilledItem) -> list[object]:
    """A lone offer or award shows in the values, so an entity of format 1 does not come again just for its stage."""
    steps = [(step["date"], step["kind"]) for step in item.history]
    return [] if len(steps) <= 1 and item.stage in (None, "offered", "awarded") else [item.stage, steps]
