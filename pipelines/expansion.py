"""An `entity` item for each candidate of a set, when the run ends."""

from collections.abc import Iterable
from typing import ClassVar

from webcrawl.page import Kind
from webcrawl.run.stage import Ending, Found, Stage
from webcrawl.tracking.visit import Visit


class ExpansionStage(Stage):
    makes: ClassVar = {"entity": set(Kind)}

    @property
    def _is_wanted(self) -> bool:
        return bool(self.arguments.sets and {"entity", "filled"} & self.arguments.types)

    def serves(self, kind: Kind) -> bool:
        return self._is_wanted

    def extract(self, visit: Visit) -> Iterable[Found]:
        self.trackers.sets.keep_lists(visit)
        return ()

    def finish(self, ending: Ending) -> Iterable[Found]:
        if self._is_wanted:
            for item in self.trackers.sets.entities(self.arguments.sets, self.arguments.expansion, ending.fetched):
                yield Found(item, str(item.member))
