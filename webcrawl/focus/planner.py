"""Which URL to fetch next. The whole frontier is ranked anew after each round of learning, a slice at a time."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from heapq import nlargest
from itertools import zip_longest

import numpy as np

from webcrawl.focus.graph import Graph, grown
from webcrawl.focus.learner import MAX_PAGES, Learner
from webcrawl.focus.method import Method
from webcrawl.focus.reading import Ints, Reading
from webcrawl.focus.vectors import Array
from webcrawl.urls import host_of

_MIN_ROUND = 6  # pages between two rounds of learning
_MAX_ROUND = 1000
_EARLY_ROUND, _LATE_ROUND = 12, 5  # a round is one part in so many of the pages so far
_SLICE = 20_000  # URLs that are scored in one step
_SHORTLIST = 400
_LONGLIST = 50 * _SHORTLIST
_FOR_PATTERNS = _SHORTLIST // 4  # its places for the best of each pattern of URL
_MIN_SHORTLIST = _SHORTLIST / 4  # below which it is made anew
_MAX_SHORTLIST_AGE = _SHORTLIST / 2  # pages
_SKETCH = 12  # the terms with the lowest hashes, which nearly equal pages share
_DUPLICATE = 1.5  # what a link loses for each doubling of the duplicates among its kind
_CROWDING = 2.0  # what a link loses if its host has had the whole crawl, while others wait
_MIN_CRAWL = 200  # pages, of which a host's share is taken


class Planner:
    def __init__(
        self, bookmarks: dict[str, list[str]], method: Method | None = None, graph: Graph | None = None
    ) -> None:
        self.method, self.graph = method or Method(), Graph() if graph is None else graph
        self.bookmarks = {name: list(map(self.graph.node, urls)) for name, urls in bookmarks.items()}
        self.learner = Learner(self.graph, self.bookmarks, self.method)
        self.pages = 0
        self._learned_at = 0
        self._scores: dict[str, Array] = {}
        self._changed: list[Ints] = []  # nodes with new in-links
        self._stale = np.zeros(0, np.int64)  # nodes that the present models have not scored
        self._shortlists: dict[str, Array] = {}
        self._listed_at = 0
        self._sketches: set[int] = set()
        self._duplicates = np.zeros(0, np.float32)  # by pattern of URL
        self._hosts: Counter[str] = Counter()
        self._turn = 0

    @property
    def is_growing(self) -> bool:
        """BINGO!'s growth phase, of hard focus. The harvest phase after it tunnels through pages off the topic."""
        return self.pages < sum(map(len, self.bookmarks.values())) + self.method.growth * len(self.bookmarks)

    def targets_of(self, reading: Reading) -> Ints:
        return np.fromiter(map(self.graph.node, reading.links), np.int32)

    def add(self, node: int, reading: Reading, targets: Ints) -> None:
        """Take in a page that was fetched."""
        graph, sketch = self.graph, hash(reading.terms[:_SKETCH].tobytes())
        # Of another worker's page we may have only the links.
        is_remote = not (len(reading.terms) or graph.owns(graph.urls[node]))
        if node not in graph.links and not is_remote:
            self.pages += 1
            self._hosts[host_of(graph.urls[node])] += 1
            if sketch in self._sketches:
                self.learner.duplicates.add(node)
                self._duplicates = grown(self._duplicates, len(graph.patterns))
                self._duplicates[graph.pattern[node]] += 1
            self._sketches.add(sketch)
        graph.add_links(node, targets, reading.contexts)
        if self._scores:
            self._changed.append(targets)
        if not is_remote:
            self.learner.add(node, replace(reading, links=[], contexts=reading.contexts[:0].copy()))
        if any(node in nodes for nodes in self.bookmarks.values()):
            self._learned_at = -_MAX_ROUND  # a bookmark that comes late is learned from at once

    def learn(self) -> None:
        self.learner.retrain()
        self._learned_at = self.pages
        self._stale = np.flatnonzero(self.graph.is_open)
        if len(self._stale) > _SLICE and self._scores:  # the best first, since they may be fetched soonest
            best = np.max([grown(scores, len(self.graph))[self._stale] for scores in self._scores.values()], axis=0)
            self._stale = self._stale[np.argsort(best < np.partition(best, -_SLICE)[-_SLICE], kind="stable")]
        self._changed, self._shortlists = [], {}

    def hubs_to_revisit(self, count: int) -> list[int]:
        """Each topic's best hubs, which are the likeliest pages to have gained links since they were read."""
        self.learn()
        bookmarks = {node for nodes in self.bookmarks.values() for node in nodes}
        best = (nlargest(count, b.ranks.hubs, key=b.ranks.hubs.__getitem__) for b in self.learner.branches.values())
        return list(
            dict.fromkeys(
                node
                for nodes in best
                for node in nodes
                if node not in bookmarks and self.graph.owns(self.graph.urls[node])
            )
        )

    def take(self, count: int, admits: Callable[[str], bool] = lambda url: True, margin: float = np.inf) -> list[int]:
        """The best open nodes that are admitted, none worse than its topic's best by `margin`. Topics take turns."""
        if not self.learner.branches or self._is_round_over():
            self.learn()
        if self.learner.branches:
            self._rescore()
        taken: list[int] = []
        for node in self._in_turns(margin):
            if self.graph.is_open[node] and admits(self.graph.urls[node]):
                self.graph.is_open[node] = False
                taken.append(node)
                if len(taken) == count:
                    break
        self._turn += len(taken)
        return taken

    def _is_round_over(self) -> bool:
        length = self.pages / (_EARLY_ROUND if self.pages < MAX_PAGES else _LATE_ROUND)
        return self.pages - self._learned_at >= min(_MAX_ROUND, max(_MIN_ROUND, length))

    def _in_turns(self, margin: float) -> Iterator[int]:
        """Each topic's best node, then each one's next, from the topic whose turn it is."""
        names = deque(self._scores)
        names.rotate(-self._turn)
        for nodes in zip_longest(*(self._best(name, margin) for name in names)):
            yield from (node for node in nodes if node is not None)

    def _rescore(self) -> None:
        graph = self.graph
        nodes = np.unique(np.concatenate([self._stale[:_SLICE], *self._changed]))
        nodes, self._stale, self._changed = nodes[graph.is_open[nodes]], self._stale[_SLICE:], []
        if not len(nodes):
            return
        self._duplicates = grown(self._duplicates, len(graph.patterns))
        penalty = graph.penalty[nodes] + _DUPLICATE * np.log2(
            1 + np.maximum(self._duplicates[graph.pattern[nodes]] - 1, 0)
        )
        for name, scores in self.learner.scores(nodes, growing=self.is_growing):
            self._scores[name] = grown(self._scores.get(name, np.zeros(0, np.float32)), len(graph))
            self._scores[name][nodes] = scores - penalty
            if name in self._shortlists:
                self._shortlists[name] = np.union1d(self._shortlists[name], nodes)

    def _best(self, name: str, margin: float) -> Iterator[int]:
        graph, scores = self.graph, grown(self._scores[name], len(self.graph))
        nodes = self._shortlists.get(name, np.zeros(0, np.int64))
        nodes = nodes[graph.is_open[nodes]]
        if len(nodes) < _MIN_SHORTLIST or self.pages - self._listed_at > _MAX_SHORTLIST_AGE:
            nodes, self._listed_at = np.flatnonzero(graph.is_open), self.pages
        if len(nodes) > _SHORTLIST:
            nodes = self._varied(nodes, scores[nodes])
        self._shortlists[name] = nodes
        shares = np.array([self._hosts[host_of(graph.urls[node])] for node in nodes.tolist()]) / max(
            self.pages, _MIN_CRAWL
        )
        fair = scores[nodes] - _CROWDING * shares**2
        order = np.argsort(-fair, kind="stable")
        yield from nodes[order[fair[order] >= fair.max(initial=-np.inf) - margin]].tolist()

    def _varied(self, nodes: Array, scores: Array) -> Array:
        """The best nodes, and the best of each of many patterns, so that one host cannot fill the list."""
        wide = np.argpartition(-scores, min(len(nodes) - 1, _LONGLIST))[:_LONGLIST]
        wide = nodes[wide[np.argsort(-scores[wide], kind="stable")]]
        firsts = np.sort(np.unique(self.graph.pattern[wide], return_index=True)[1])
        return np.union1d(wide[: _SHORTLIST - _FOR_PATTERNS], wide[firsts[:_FOR_PATTERNS]])
