"""A `filled` item for each entity, when the run ends."""

from collections.abc import Iterable
from typing import ClassVar

from webcrawl.items import digest
from webcrawl.page import Kind
from webcrawl.run.stage import Found, Stage
from webcrawl.tracking.visit import Visit


class FillingStage(Stage):
    makes: ClassVar = {"filled": {Kind.LIST, Kind.DETAIL, Kind.ARTICLE, Kind.THREAD}}
    minds_kind = False

    def serves(self, kind: Kind) -> bool:
        return "filled" in self.run.arguments.types

    def extract(self, visit: Visit) -> Iterable[Found]:
        from webcrawl.tracking.entities import keep_page

        if not visit.crawled or visit.kind in self.makes["filled"]:
            keep_page(self.run, visit)
        return ()

    def finish(self) -> Iterable[Found]:
        from webcrawl.tracking.entities import filled_items

        assert self.run.arguments.known
        for item in filled_items(self.run, self.run.arguments.known):
            values = {name: value and (value["value"], value["unit"]) for name, value in item.attributes.items()}
            yield Found(item, digest(item.entity, values))
