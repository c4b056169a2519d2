"""Learning what a link is worth before it is fetched, from the links that were."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from webcrawl.focus.graph import Graph
from webcrawl.focus.method import Method
from webcrawl.focus.reading import AROUND, TERMS, Floats
from webcrawl.focus.vectors import Array, Matrix, cosines, idf_of, rows_from_table, unit

_VIEWS = (6.0, 4.5, 2.0)  # the weights of the regressions on the address, the contexts and the sources alone
_JOINT = 10.0  # that of the regression on all three
_JOINT_RIDGE = 2
_WORDS = (0.2, 0.6, 0.8)  # the weights of the topic's terms in a link's text, context and address
_MAX_ADDRESS = 90  # bytes, from its end
_TERM_SCALE = 100  # which brings a term's weight to where arcsinh flattens
_HASH_FACTOR = np.uint32(2654435761)  # of Knuth's multiplicative hash
_HASH_SHIFT = 32 - (TERMS - 1).bit_length()


class Links:
    """Some URLs, each seen three ways: its address, the terms around the links to it, and the pages of those."""

    def __init__(self, graph: Graph, nodes: Array) -> None:
        slots = graph.slots[nodes]
        slots = slots[:, : max(1, int((slots != 0).sum(axis=1).max()))]
        contexts = graph.contexts[slots]
        self.count = np.maximum((slots != 0).sum(axis=1), 1)
        self.around = rows_from_table(contexts[:, :, : 2 * AROUND].reshape(len(nodes), -1))
        self.anchors = contexts[:, :, 2 * AROUND :].reshape(len(nodes), -1)
        self.words = graph.words[nodes]
        self.sources, self.present = graph.sources[slots], slots != 0
        by_source = rows_from_table((self.sources % (TERMS - 1) + 1) * self.present)
        self.views = [_grams([graph.urls[node] for node in nodes]), self.around, by_source]


class TrainingSet:
    """The fetched URLs to learn from, and what all topics share of them."""

    def __init__(self, graph: Graph, nodes: Array) -> None:
        views = Links(graph, nodes).views
        for view in views:
            view.sum_duplicates()
        self.idfs = [idf_of(views[0]), idf_of(views[1]), None]
        self.views = [unit(view, idf) for view, idf in zip(views, self.idfs, strict=True)]
        kernels, identity = [cosines(view) for view in self.views], np.eye(len(nodes), dtype=np.float32)
        self.kernels = [*(kernel + identity for kernel in kernels), sum(kernels) + _JOINT_RIDGE * identity]

    def prepare(self, links: Links) -> list[Matrix]:
        links.views[1].sum_duplicates()
        return [unit(view, idf) for view, idf in zip(links.views, self.idfs, strict=True)]


class LinkScorer:
    def __init__(self, method: Method) -> None:
        self._method = method

    def fit(self, training: TrainingSet, worth: Array, text: Matrix, confidence: Array) -> Self:
        """`worth` is what each fetched URL turned out to be worth; `text` and `confidence` are its page's."""
        worth = worth.astype(np.float32)
        joint = np.linalg.solve(training.kernels[-1], worth - worth.mean())
        duals = (
            share * np.linalg.solve(kernel, worth) + _JOINT * joint
            for share, kernel in zip(_VIEWS, training.kernels, strict=False)
        )
        self.weights_ = [dual @ view for dual, view in zip(duals, training.views, strict=True)]
        rocchio = (confidence / confidence.sum() - (1 - confidence) / ((1 - confidence).sum() + 1)).astype(
            np.float32
        ) @ text
        self.terms_: Floats = rocchio / (np.linalg.norm(rocchio) + 1e-9)
        self.terms_[0] = 0
        return self

    def score(self, links: Links, views: list[Matrix]) -> Array:
        learned = sum(view @ weights for view, weights in zip(views, self.weights_, strict=True))
        own = self.terms_[links.anchors].sum(axis=1) / np.maximum((links.anchors != 0).sum(axis=1), 1)
        around = links.around @ self.terms_ / (2 * AROUND) ** 0.5 / (links.count + 1)
        address = self.terms_[links.words].sum(axis=1) / np.maximum((links.words != 0).sum(axis=1), 1)
        words = sum(
            share * np.arcsinh(_TERM_SCALE * part) for share, part in zip(_WORDS, (own, around, address), strict=True)
        )
        return np.asarray(self._method.learned * learned + self._method.words * words)


def _grams(urls: Sequence[str]) -> Matrix:
    """The hashed runs of three and of four bytes."""
    texts = np.array([url[len("http://") :].encode("utf-8", "replace")[-_MAX_ADDRESS:].ljust(4, b"/") for url in urls])
    signs = texts.view(np.uint8).reshape(len(urls), -1).astype(np.uint32)
    threes = signs[:, :-2] << 16 | signs[:, 1:-1] << 8 | signs[:, 2:]
    grams = np.hstack([threes, threes[:, :-1] << 8 | signs[:, 3:]])
    return rows_from_table((grams * _HASH_FACTOR >> _HASH_SHIFT) * ((grams & 255) != 0))
