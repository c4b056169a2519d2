"""A focused crawl's graph and pages from run to run, as plain arrays. The models are learned from them anew."""

from collections.abc import Iterator

import numpy as np

from webcrawl.focus.graph import Graph
from webcrawl.focus.method import is_under
from webcrawl.focus.planner import Planner
from webcrawl.focus.reading import WIDTH, Reading
from webcrawl.inputs.arguments import Arguments
from webcrawl.inputs.topics import Topics
from webcrawl.items import TopicItem, digest
from webcrawl.page import Page
from webcrawl.state.database import State
from webcrawl.tracking.summary import Summary

_ORDER = "<i4"


class FocusTracker:
    def __init__(self, state: State, topics: Topics, arguments: Arguments, summary: Summary) -> None:
        self._store, self.summary, self.transaction = state.graph, summary, state.transaction
        self._lasting = bool(arguments.state)  # else the state is spared the graph, which nothing would ever read
        graph = Graph(arguments.owns)
        for url in self._store.urls():
            graph.node(url)
        self.planner = Planner(topics, graph=graph)
        for node, blobs in self._store.pages():
            if blobs is None:
                graph.is_open[node] = False
            else:
                terms, counts, lead, targets, contexts = (np.frombuffer(blob, _ORDER) for blob in blobs)
                self.planner.add(node, Reading(terms, counts, lead, [], contexts.reshape(-1, WIDTH)), targets)

    def add(self, node: int, reading: Reading) -> None:
        graph, targets = self.planner.graph, self.planner.targets_of(reading)
        if self._lasting:
            contexts = reading.contexts * graph.has_room(targets)[:, None]
            arrays = (reading.terms, reading.counts, reading.lead, targets, contexts)
            self._store.add(node, [array.astype(_ORDER).tobytes() for array in arrays], graph.urls)
        self.planner.add(node, reading, targets)

    def close(self, node: int) -> None:
        """The URL is dead, or only another name for a page."""
        self.planner.graph.is_open[node] = False
        if self._lasting:
            self._store.add(node, None, self.planner.graph.urls)

    def hold(self, node: int, site: int, page: Page) -> None:
        """Keep a page whose items must wait for a better model."""
        self._store.hold(node, site, page)

    def release(self) -> Iterator[tuple[int, int, Page]]:
        """Each held page with its node and its site, in the order in which they came."""
        return self._store.release()

    def topics(self, fetched: str) -> Iterator[TopicItem]:
        learner, stats = self.planner.learner, self.summary.stats
        stats["focus/retrains"] = learner.retrains
        stats["focus/archetypes"] = sum(len(branch.archetypes) for branch in learner.branches.values())
        for name, summary in learner.summaries():
            yield TopicItem(
                id=digest("topic", name), url=self._first_bookmark(name), fetched=fetched, topic=name, **summary
            )

    def _first_bookmark(self, topic: str) -> str:
        planner = self.planner
        return next(planner.graph.urls[nodes[0]] for name, nodes in planner.bookmarks.items() if is_under(name, topic))
