"""The link graph, in arrays, so that a million URLs take little room and are scored together."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from webcrawl.focus.guards import pattern_of, trap_penalty
from webcrawl.focus.reading import WIDTH, Ints, Vocabulary

SLOTS = 8  # the in-links of a URL whose contexts and sources are kept
_WORDS = 4
_ENDING = re.compile(r"(?:/index)?\.\w{2,5}$")
_FEW_SLOTS = 2  # once there are so many contexts
_MANY_CONTEXTS = 3_000_000
_CAPACITY = 1024  # rows that each array begins with


class Graph:
    """A node is a URL's number. A context is a row of `contexts`, and `sources` has the node on whose page it stood."""

    def __init__(self, owns: Callable[[str], bool] = lambda url: True) -> None:
        """A URL that this worker does not own is never open."""
        self.owns = owns
        self.vocabulary = Vocabulary()
        self.words = np.zeros((_CAPACITY, _WORDS), np.int32)  # the last terms of each node's address
        self.urls: list[str] = []
        self.nodes: dict[str, int] = {}
        self.links: dict[int, Ints] = {}  # of each page that was read
        self.patterns: dict[str, int] = {}
        self.slots = np.zeros((_CAPACITY, SLOTS), np.int32)  # each node's contexts; 0 is none
        self.in_links = np.zeros(_CAPACITY, np.int32)
        self.pattern = np.zeros(_CAPACITY, np.int32)
        self.penalty = np.zeros(_CAPACITY, np.float32)
        self.is_open = np.zeros(_CAPACITY, np.bool_)  # neither fetched nor handed out
        self.contexts = np.zeros((_CAPACITY, WIDTH), np.int32)
        self.sources = np.zeros(_CAPACITY, np.int32)
        self._context_count = 1

    def __len__(self) -> int:
        return len(self.urls)

    def node(self, url: str) -> int:
        node = self.nodes.get(url)
        if node is None:
            node = self.nodes[url] = len(self.urls)
            self.urls.append(url)
            if node == len(self.is_open):
                for name in ("slots", "words", "in_links", "pattern", "penalty", "is_open"):
                    setattr(self, name, grown(getattr(self, name), node + 1))
            self.pattern[node] = self.patterns.setdefault(pattern_of(url), len(self.patterns))
            self.penalty[node] = trap_penalty(url)
            words = self.vocabulary.numbers(_ENDING.sub("", unquote(url.split("/", 3)[-1])).replace("_", " "))[-_WORDS:]
            self.words[node, : len(words)] = words
            self.is_open[node] = self.owns(url)
        return node

    def add_links(self, source: int, targets: Ints, contexts: Ints) -> None:
        """A page that is read again adds only the links that it did not have."""
        known = self.links.get(source, targets[:0])
        new = (targets != source) & ~np.isin(targets, known) if len(known) else targets != source
        targets, contexts = targets[new], contexts[new]
        self.links[source] = np.concatenate([known, targets])
        self.is_open[source] = False
        turns, kept = self.in_links[targets], self.has_room(targets)
        self.in_links[targets] += 1
        rows = np.arange(self._context_count, self._context_count + kept.sum())
        self._context_count += len(rows)
        self.contexts, self.sources = (
            grown(self.contexts, self._context_count),
            grown(self.sources, self._context_count),
        )
        self.contexts[rows], self.sources[rows] = contexts[kept], source
        self.slots[targets[kept], turns[kept]] = rows

    def has_room(self, targets: Ints) -> NDArray[np.bool_]:
        """For each node, whether the context of one more link to it would be kept."""
        return self.in_links[targets] < (SLOTS if self._context_count < _MANY_CONTEXTS else _FEW_SLOTS)

    def first_source(self, node: int) -> int | None:
        return int(self.sources[row]) if (row := self.slots[node, 0]) else None


def grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    """The array, or a longer one that begins with it. The rest takes no memory until it is written."""
    if len(array) >= length:
        return array
    longer = np.zeros((2 * length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer
