"""One round of learning for all topics: classifiers, HITS, archetypes and link scorers."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import nlargest
from typing import Any

import numpy as np

from webcrawl.focus.bingo import ON_TOPIC, Space, Topic, classify
from webcrawl.focus.graph import Graph, grown
from webcrawl.focus.hits import Ranks, archetypes, rank
from webcrawl.focus.links import Links, LinkScorer, TrainingSet
from webcrawl.focus.method import OTHERS, UNNAMED, Method, is_under
from webcrawl.focus.reading import Reading
from webcrawl.focus.vectors import Array

MAX_PAGES = 500  # that are learned from, bookmarks aside
_MAX_HELD = 4 * MAX_PAGES  # between two rounds
_SHOWN = 20  # authorities and hubs in a topic's summary
_SHARED = 40  # archetypes of other workers
_NAMED = 5.0  # what a link gains if it has the topic's name
_HARD_FOCUS = 2.0  # what a link loses in the growth phase if it stands on no page of its topic


@dataclass
class Branch:
    """A topic with all that is learned for it. Only one with bookmarks of its own steers the crawl."""

    topic: Topic
    scorer: LinkScorer
    archetypes: list[int] = field(default_factory=list)
    shared: deque[int] = field(default_factory=lambda: deque(maxlen=_SHARED))  # other workers' archetypes
    ranks: Ranks = field(default_factory=Ranks)
    confidence: Array = field(default_factory=lambda: np.zeros(0, np.float32))  # by node
    authority: Array = field(default_factory=lambda: np.zeros(0, np.float32))


class Learner:
    def __init__(self, graph: Graph, bookmarks: dict[str, list[int]], method: Method) -> None:
        self._graph, self._given, self._method = graph, bookmarks, method
        self.readings: dict[int, Reading] = {}
        self.duplicates: set[int] = set()  # pages that are nearly the same as an earlier one
        self.branches: dict[str, Branch] = {}
        self.retrains = 0

    @property
    def steering(self) -> list[str]:
        return [name for name in self.branches if any(node in self.readings for node in self._given.get(name, ()))]

    def add(self, node: int, reading: Reading) -> None:
        self.readings[node] = reading
        if len(self.readings) > _MAX_HELD:
            self._forget()
        page = self._space.sample(reading) if self.branches else None
        for branch in self.branches.values():
            branch.confidence = grown(branch.confidence, len(self._graph))
            branch.confidence[node] = branch.topic.confidence(page) if page else 0.0

    def hear(self, node: int, confidence: dict[str, float], archetype: str | None) -> None:
        """What another worker has found of one of its pages."""
        for name, branch in self.branches.items():
            if name in confidence and node not in self.readings:
                branch.confidence = grown(branch.confidence, len(self._graph))
                branch.confidence[node] = confidence[name]
            if name == archetype:
                branch.shared.append(node)

    def label(self, node: int) -> tuple[str | None, float]:
        given = next((name for name, nodes in self._given.items() if node in nodes), None)
        if given:
            return (None, 0.0) if given == OTHERS else (given, 1.0)
        return classify(
            {name: float(grown(branch.confidence, node + 1)[node]) for name, branch in self.branches.items()}
        )

    def authority(self, node: int, topic: str | None) -> float:
        return self.branches[topic].ranks.authorities.get(node, 0.0) if topic in self.branches and topic else 0.0

    def summaries(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each topic with its count of pages, its top terms, and its best authorities, hubs and archetypes."""
        graph = self._graph

        def best(scores: dict[int, float]) -> list[dict[str, Any]]:
            read = (node for node in scores if node in graph.links)
            return [
                {"url": graph.urls[n], "score": round(scores[n], 3)}
                for n in nlargest(_SHOWN, read, key=scores.__getitem__)
            ]

        for name, branch in self.branches.items():
            yield (
                name,
                {
                    "pages": int((branch.confidence > ON_TOPIC).sum()),
                    "terms": [
                        term
                        for number in branch.topic.top_terms_.tolist()
                        if (term := graph.vocabulary.names.get(number))
                    ],
                    "authorities": best(branch.ranks.authorities),
                    "hubs": best(branch.ranks.hubs),
                    "archetypes": [graph.urls[node] for node in branch.archetypes],
                },
            )

    def retrain(self) -> None:
        self._forget()
        nodes = list(self.readings)
        rows = {node: row for row, node in enumerate(nodes)}
        names = [name for name in dict.fromkeys(self._names()) if any(node in rows for node in self._bookmarks(name))]
        if not names:
            return
        self._space, self._training = Space(list(self.readings.values())), TrainingSet(self._graph, np.array(nodes))
        for name in names:
            if name not in self.branches:
                self.branches[name] = Branch(Topic(name, self._words_of(name), self._method), LinkScorer(self._method))
            self._fit(self.branches[name], rows)
        self.retrains += 1

    def scores(self, nodes: Array, *, growing: bool) -> Iterator[tuple[str, Array]]:
        """The priority of each of these URLs for each topic that steers."""
        links, method = Links(self._graph, nodes), self._method
        views = self._training.prepare(links)
        for name in self.steering:
            branch = self.branches[name]
            branch.confidence, branch.authority = (
                grown(values, len(self._graph)) for values in (branch.confidence, branch.authority)
            )
            sources = branch.confidence[links.sources] * links.present
            source, votes = sources.max(axis=1), sources.sum(axis=1)
            named = np.isin(np.hstack([links.anchors, links.words]), branch.topic.words).any(axis=1)
            ranked = (
                method.source * source
                + method.authority * branch.authority[nodes]
                + method.name * _NAMED * named
                + method.votes * np.log1p(votes)
            )
            yield name, branch.scorer.score(links, views) + ranked - _HARD_FOCUS * (growing & (source <= ON_TOPIC))

    def _fit(self, branch: Branch, rows: dict[int, int]) -> None:
        """`rows` has the row in the space of each node that is learned from."""

        def rows_of(nodes: Iterable[int]) -> list[int]:
            return [rows[node] for node in nodes if node in rows]

        name = branch.topic.name
        own = [node for node in self._bookmarks(name) if node in rows]
        negatives = (node for node in self._unrelated_bookmarks(name) if node not in own)
        branch.topic.fit(self._space, rows_of(own), rows_of({*branch.archetypes, *branch.shared}), rows_of(negatives))
        self._rank(branch, list(rows), own)

    def _rank(self, branch: Branch, nodes: list[int], bookmarks: list[int]) -> None:
        topic, size = branch.topic, len(self._graph)
        confidence = dict(zip(nodes, topic.confidence_.tolist(), strict=True))
        branch.confidence = grown(branch.confidence, size)
        branch.confidence[nodes] = topic.confidence_
        novel = np.array([node not in self.duplicates or node in bookmarks for node in nodes])
        branch.ranks = ranks = rank(self._graph, dict(zip(nodes, (topic.confidence_ * novel).tolist(), strict=True)))
        branch.authority = np.zeros(size, np.float32)
        branch.authority[list(ranks.authorities)] = np.sqrt(list(ranks.authorities.values()))
        if self._method.archetypes:
            margins = {
                node: margin for node, margin, new in zip(nodes, topic.margin_.tolist(), novel, strict=True) if new
            }
            branch.archetypes = archetypes(confidence, margins, ranks, bookmarks)
        hubs = np.array([ranks.hubs.get(node, 0.0) for node in nodes])
        worth = np.maximum(topic.confidence_, self._method.hubs * hubs) * novel
        branch.scorer.fit(self._training, worth, self._space.pages.text, topic.confidence_)

    def _words_of(self, name: str) -> Array:
        return self._graph.vocabulary.numbers("" if name == UNNAMED else name.rpartition("/")[2])

    def _names(self) -> Iterator[str]:
        """Every topic, after those above it."""
        for parts in (name.split("/") for name in self._given if name != OTHERS):
            yield from ("/".join(parts[: depth + 1]) for depth in range(len(parts)))

    def _bookmarks(self, name: str) -> list[int]:
        return list(dict.fromkeys(n for other, nodes in self._given.items() if is_under(other, name) for n in nodes))

    def _unrelated_bookmarks(self, name: str) -> list[int]:
        return [node for other, nodes in self._given.items() if not _related(name, other) for node in nodes]

    def _forget(self) -> None:
        """Keep the bookmarks and archetypes, the newest pages, and an even sample of the older ones."""
        needed = {
            n
            for nodes in (*self._given.values(), *([*b.archetypes, *b.shared] for b in self.branches.values()))
            for n in nodes
        }
        others = [node for node in self.readings if node not in needed]
        if len(others) > MAX_PAGES:
            older, newer = others[: -MAX_PAGES // 2], others[-MAX_PAGES // 2 :]
            needed.update(newer, (older[n * len(older) // (MAX_PAGES // 2)] for n in range(MAX_PAGES // 2)))
            self.readings = {node: reading for node, reading in self.readings.items() if node in needed}


def _related(name: str, other: str) -> bool:
    return is_under(name, other) or is_under(other, name)
