"""Each page's topic in a focused crawl, and a `topic` item for each topic when the run ends."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from webcrawl.items import digest
from webcrawl.page import Kind
from webcrawl.run.stage import Ending, Found, Stage
from webcrawl.tracking.visit import Visit

_HELD = 300  # the first pages of a crawl wait for their labels until so many have been learned from


class TopicStage(Stage):
    makes: ClassVar = {"topic": set[Kind]()}

    def hand_on(self, visit: Visit) -> Iterator[Visit]:
        focus = self.trackers.focus
        if focus is None or visit.node is None:
            yield visit
        elif focus.planner.pages <= _HELD:
            focus.hold(visit.node, visit.site.id, visit.page)
        else:
            yield from self._released()
            yield self._labelled(visit)

    def flush(self) -> Iterator[Visit]:
        if focus := self.trackers.focus:
            focus.planner.learn()
            yield from self._released()

    def finish(self, ending: Ending) -> Iterable[Found]:
        topics = self.trackers.focus.topics(ending.fetched) if self.trackers.focus else ()
        return (Found(item, digest(item.pages)) for item in topics)

    def _released(self) -> Iterator[Visit]:
        assert self.trackers.focus
        sites = self.trackers.sites
        for node, site, page in self.trackers.focus.release():
            yield self._labelled(Visit(page, sites[site], Kind.DETAIL, run_number=sites.run_number, node=node))

    def _labelled(self, visit: Visit) -> Visit:
        assert self.trackers.focus and visit.node is not None
        learner = self.trackers.focus.planner.learner
        visit.topic, confidence = learner.label(visit.node)
        visit.confidence, visit.authority = round(confidence, 3), round(learner.authority(visit.node, visit.topic), 3)
        visit.crawled = False
        visit.is_kind_known = visit.needs_kind = bool(visit.topic and self.arguments.types - {"page", "topic", "site"})
        return visit
