"""Each page's kind, where no spider has said it."""

from collections.abc import Iterable

from webcrawl.page import Kind
from webcrawl.run.stage import Stage
from webcrawl.tracking.visit import Visit

_WHATEVER_THE_KIND = frozenset({"entity", "filled", "site", "topic"})  # for these types alone, it is not looked into


class KindStage(Stage):
    def hand_on(self, visit: Visit) -> Iterable[Visit]:
        if visit.needs_kind and self.arguments.types - _WHATEVER_THE_KIND:
            from webcrawl.kinds import kind_of

            kind = Kind.DETAIL if visit.page.extension else kind_of(visit.page)
            visit.kind = Kind.LIST if kind is Kind.DETAIL and self.trackers.lists.fits_known(visit) else kind
        return (visit,)
