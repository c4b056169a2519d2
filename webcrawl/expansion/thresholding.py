"""The paper's expansion: similarity by shared lists, a set's quality, and static and dynamic thresholding.

The paper does not say how a threshold is picked; we use Otsu's method.
"""

from typing import Literal

import numpy as np

from webcrawl.expansion.graph import Array, ListGraph

Measure = Literal["jaccard", "cosine"]

ALPHA = 0.5  # the weight of likeness to the seeds, against coherence
_CANDIDATES = 1000
_DYNAMIC_ROUNDS = 5


def similarity(graph: ListGraph, rows: Array, columns: Array, measure: Measure) -> Array:
    """Of each name of `rows` to each of `columns`."""
    shared = (graph.by_name[rows] @ graph.by_name[columns].T).toarray()
    one, other = graph.degrees[rows][:, None], graph.degrees[columns][None, :]
    return np.asarray(shared / (one + other - shared if measure == "jaccard" else np.sqrt(one * other)))


def quality(graph: ListGraph, expanded: Array, seeds: Array, measure: Measure) -> float:
    relevance = similarity(graph, expanded, seeds, measure).mean()
    coherence = np.triu(similarity(graph, expanded, expanded, measure), 1).sum() / len(expanded) ** 2
    return float(ALPHA * relevance + (1 - ALPHA) * coherence)


def threshold(graph: ListGraph, seeds: Array, measure: Measure, *, dynamic: bool) -> tuple[Array, Array, Array]:
    """The candidates, their scores, and which are in the expanded set."""
    names = np.setdiff1d(graph.down(*graph.up(seeds, np.ones(len(seeds))))[0], seeds)
    relevance = similarity(graph, names, seeds, measure).mean(axis=1)
    best = np.argsort(-relevance, kind="stable")[:_CANDIDATES]
    names, relevance = names[best], relevance[best]
    among = similarity(graph, names, names, measure)
    inside, scores = np.arange(len(names)) < pick_threshold(relevance), relevance
    for _ in range(min(len(names), _DYNAMIC_ROUNDS if dynamic else _CANDIDATES)):
        scores = ALPHA * relevance + (1 - ALPHA) * among[:, inside].mean(axis=1)
        order = np.argsort(-scores, kind="stable")
        top = order[: pick_threshold(scores[order]) if dynamic else inside.sum()]
        if len(top) == inside.sum() and inside[top].all():
            break
        if dynamic:
            inside = np.isin(np.arange(len(names)), top)
        else:  # the best outsider takes the place of the worst member
            inside[order[inside[order]][-1]], inside[top[~inside[top]][0]] = False, True
    return names, scores, inside


def pick_threshold(falling: Array) -> int:
    """How many scores lie above the cut that leaves the most variance between the two sides."""
    if len(falling) < 2 or falling[0] == falling[-1]:
        return len(falling)
    above, sums = np.arange(1, len(falling)), np.cumsum(falling)[:-1]
    below = len(falling) - above
    return int(np.argmax(above * below * (sums / above - (falling.sum() - sums) / below) ** 2)) + 1
