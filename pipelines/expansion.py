"""An `entity` item for each candidate of a set, when the run ends."""

from collections.abc import Iterable
from typing import ClassVar

from webcrawl.page import Kind
from webcrawl.run.stage import Found, Stage
from webcrawl.tracking.visit import Visit


class ExpansionStage(Stage):
    makes: ClassVar = {"entity": set(Kind)}
    minds_kind = False

    def serves(self, kind: Kind) -> bool:
        return bool(self.run.arguments.sets and {"entity", "filled"} & self.run.arguments.types)

    def extract(self, visit: Visit) -> Iterable[Found]:
        from webcrawl.tracking.sets import keep_lists

        keep_lists(self.run.state.db, visit)
        return ()

    def finish(self) -> Iterable[Found]:
        from webcrawl.tracking.sets import entities

        for item in entities(self.run):
            if item.member:
                self.run.members.append(item.name)
            yield Found(item, str(item.member))
